#include "execute.h"

#include "memory.h"
#include "semantics.h"

static struct form *create_index(struct algebra *algebra, enum atom_kind kind, unsigned axis,
                                 wide_integer count)
{
    struct atom *atom = create_leaf(algebra, kind, POSITION_ENTRY, (struct interval){0, count - 1});
    atom->offset = (int32_t)axis;
    return atom->form;
}

struct executor *create_executor(struct kernel *kernel)
{
    static const struct object shared_memory = {.kind = OBJECT_SHARED};
    struct algebra *algebra = kernel->algebra;
    struct executor *executor = ALLOCATE(kernel->workspace, struct executor, 1);
    executor->kernel = kernel;
    executor->undefined = create_index(algebra, ATOM_UNDEFINED, 0, 1);
    executor->lane_index = create_index(algebra, ATOM_SMALL, 0, 32);
    for (unsigned axis = 0; axis < 3; axis++) {
        wide_integer grid_size = get_interval(make_dimension(algebra, ATOM_GRID_SIZE, axis)).high;
        executor->block_indexes[axis] = create_index(algebra, ATOM_BLOCK_INDEX, axis, grid_size);
        executor->thread_indexes[axis] =
            create_index(algebra, ATOM_THREAD_INDEX, axis, kernel->code->max_block_size);
    }
    struct atom *window =
        create_leaf(algebra, ATOM_OBJECT, POSITION_ENTRY, get_type_interval(60, false));
    window->object = &shared_memory;
    executor->shared_window = window->form;
    size_t count = kernel->code->register_widths.count;
    executor->registers = ALLOCATE(kernel->workspace, struct form *, count);
    for (size_t index = 0; index < count; index++)
        executor->registers[index] = executor->undefined;
    return executor;
}

static struct form *create_opaque(struct executor *executor, unsigned width, bool is_signed)
{
    return create_leaf(executor->kernel->algebra, ATOM_OPAQUE, get_value_position(executor->block),
                       get_type_interval(width < 64 ? width : 64, is_signed && width != 1))
        ->form;
}

static unsigned get_register_width(const struct executor *executor, struct operand operand)
{
    return operand.kind == OPERAND_REGISTER
               ? executor->kernel->code->register_widths.items[operand.index]
               : 0;
}

/* With `needs_value`, gives an unknown register an atom, so that later reads are related. */
static struct form *read_register(struct executor *executor, struct operand operand,
                                  bool needs_value)
{
    struct form **value = &executor->registers[operand.index];
    if (*value == executor->undefined)
        *value = nullptr;
    if (!*value && needs_value)
        *value = create_opaque(executor, get_register_width(executor, operand), true);
    return *value;
}

static struct form *read_base_value(struct executor *executor, struct operand operand,
                                    bool needs_value)
{
    struct kernel *kernel = executor->kernel;
    switch (operand.kind) {
    case OPERAND_REGISTER:
        return read_register(executor, operand, needs_value);
    case OPERAND_CONSTANT:
        return make_constant(kernel->algebra, 0);
    case OPERAND_OBJECT:
        return get_object_address(kernel, kernel->code->objects.items[operand.index]);
    case OPERAND_THREAD_INDEX:
        return executor->thread_indexes[operand.index];
    case OPERAND_BLOCK_INDEX:
        return executor->block_indexes[operand.index];
    case OPERAND_BLOCK_SIZE:
        return make_dimension(kernel->algebra, ATOM_BLOCK_SIZE, operand.index);
    case OPERAND_GRID_SIZE:
        return make_dimension(kernel->algebra, ATOM_GRID_SIZE, operand.index);
    case OPERAND_LANE_INDEX:
        return executor->lane_index;
    default:
        return nullptr;
    }
}

static struct form *read_operand(struct executor *executor, struct operand operand,
                                 bool needs_value)
{
    struct algebra *algebra = executor->kernel->algebra;
    struct form *value =
        add_constant(algebra, read_base_value(executor, operand, needs_value), operand.offset);
    return operand.is_negated ? negate_predicate(algebra, value) : value;
}

struct form *read_guard(struct executor *executor, const struct instruction *instruction)
{
    struct operand guard = {OPERAND_REGISTER, instruction->is_guard_negated,
                            .index = instruction->guard};
    if (instruction->guard == 0)
        return make_constant(executor->kernel->algebra, 1);
    struct form *predicate = read_operand(executor, guard, true);
    return predicate ? predicate : create_opaque(executor, 1, false);
}

static bool is_computed_from_arguments(const struct executor *executor,
                                       const struct instruction *instruction)
{
    enum operation operation = instruction->mnemonic->operation;
    if (operation == OP_TEXTURE || operation >= OP_LOAD)
        return false;
    for (size_t index = instruction->destination_count; index < instruction->operand_count;
         index++) {
        struct operand operand = instruction->operands[index];
        if (operand.kind == OPERAND_REGISTER && uses_arguments(executor->registers[operand.index]))
            return true;
    }
    return false;
}

/* An integer that is not known gets its atom here, so that it is invariant in a later loop. */
static void write_destination(struct executor *executor, const struct instruction *instruction,
                              size_t index, struct form *guard, struct form *value)
{
    struct operand operand = instruction->operands[index];
    unsigned width = get_register_width(executor, operand);
    if (width == 0)
        return;
    if (!value && instruction->mnemonic->types[0].class != TYPE_OTHER) {
        value = create_opaque(executor, width, true);
        value->terms[0].atom->uses_arguments = is_computed_from_arguments(executor, instruction);
    }
    struct form **old_value = &executor->registers[operand.index];
    *old_value = equals_constant(guard, 1) || *old_value == executor->undefined
                     ? value
                     : make_select(executor->kernel->algebra, guard, value, *old_value);
}

static void note_dereference(const struct form *address)
{
    struct atom *argument = (struct atom *)find_pointer_argument(address);
    if (argument)
        argument->is_dereferenced = true;
}

/* Addresses of the other spaces keep their forms, which identify the object. */
static struct form *convert_address(struct executor *executor, const struct mnemonic *mnemonic,
                                    struct form *address)
{
    note_dereference(address);
    if (mnemonic->spaces[0] != SPACE_SHARED)
        return address;
    struct form *offset = create_opaque(executor, 32, false);
    return mnemonic->modifiers & MODIFIER_TO
               ? offset
               : add_forms(executor->kernel->algebra, executor->shared_window, offset);
}

/* A predicate's constant is true unless it is 0. */
static struct form *read_source(struct executor *executor, const struct mnemonic *mnemonic,
                                struct operand operand, bool is_predicate)
{
    if (operand.kind == OPERAND_CONSTANT && is_predicate)
        operand.offset = operand.offset != 0;
    if (operand.kind == OPERAND_CONSTANT && mnemonic->types[0].class == TYPE_OTHER && !is_predicate)
        return nullptr;
    return read_operand(executor, operand, mnemonic->operation >= OP_ADD);
}

static void compute_instruction(struct executor *executor, const struct instruction *instruction,
                                struct computation *computation)
{
    const struct mnemonic *mnemonic = instruction->mnemonic;
    bool takes_predicate = mnemonic->operation == OP_SELECT || mnemonic->operation == OP_COMPARE;
    for (size_t index = 0; index < computation->source_count; index++)
        computation->sources[index] = read_source(
            executor, mnemonic, instruction->operands[computation->result_count + index],
            mnemonic->types[0].width == 1 || (takes_predicate && index == 2));
    computation->result_width = get_register_width(executor, instruction->operands[0]);
    if (mnemonic->operation == OP_SELECT && !computation->sources[2])
        computation->sources[2] = create_opaque(executor, 1, false);
    if (mnemonic->operation == OP_CONVERT_ADDRESS)
        computation->results[0] = convert_address(executor, mnemonic, computation->sources[0]);
    else if (mnemonic->operation == OP_COUNT_BITS)
        computation->results[0] =
            create_leaf(executor->kernel->algebra, ATOM_SMALL, get_value_position(executor->block),
                        (struct interval){0, mnemonic->types[0].width})
                ->form;
    else
        compute_results(executor->kernel->algebra, computation);
}

static void execute_computation(struct executor *executor, const struct instruction *instruction,
                                struct form *guard)
{
    struct computation computation = {
        instruction->mnemonic,
        .source_count = instruction->operand_count - instruction->destination_count,
        .result_count = instruction->destination_count,
    };
    bool is_known = is_modeled(instruction->mnemonic) && computation.result_count != 0 &&
                    computation.result_count <= MAX_MODELED_OPERANDS &&
                    computation.source_count <= MAX_MODELED_OPERANDS;
    if (is_known)
        compute_instruction(executor, instruction, &computation);
    for (size_t index = 0; index < computation.result_count; index++)
        write_destination(executor, instruction, index, guard,
                          is_known ? computation.results[index] : nullptr);
}

/* `address_index` counts from the first source. */
static struct access *add_access(struct executor *executor, const struct instruction *instruction,
                                 struct form *guard, size_t address_index)
{
    struct kernel *kernel = executor->kernel;
    const struct mnemonic *mnemonic = instruction->mnemonic;
    size_t index = instruction->destination_count + address_index;
    if (index >= instruction->operand_count || !instruction->operands[index].is_address)
        fail_analysis(kernel->workspace, "a memory instruction has no address");
    struct access *access = ALLOCATE(kernel->workspace, struct access, 1);
    *access = (struct access){
        instruction,
        executor->block,
        .address = read_operand(executor, instruction->operands[index], true),
        .guard = guard,
        .space = mnemonic->spaces[address_index],
    };
    if (!(mnemonic->modifiers & MODIFIER_STRIDED))
        access->size =
            make_constant(kernel->algebra, mnemonic->vector_length * mnemonic->types[0].width / 8);
    note_dereference(access->address);
    *APPEND(kernel->workspace, kernel->accesses) = access;
    return access;
}

static struct form *load_element(struct executor *executor, const struct access *access,
                                 size_t index)
{
    struct type type = access->instruction->mnemonic->types[0];
    unsigned size = type.width / 8;
    bool is_extended =
        get_register_width(executor, access->instruction->operands[index]) > type.width;
    bool is_signed = !is_extended || type.class == TYPE_SIGNED;
    struct form *value = find_loaded_value(executor->kernel, access, index * size, size);
    if (value && is_extended)
        return make_extension(executor->kernel->algebra, value, type.width, is_signed);
    if (value || type.class == TYPE_OTHER)
        return value;
    value = create_opaque(executor, type.width, is_signed);
    value->terms[0].atom->load = access;
    return value;
}

static void execute_load(struct executor *executor, const struct instruction *instruction,
                         struct form *guard)
{
    struct access *access = add_access(executor, instruction, guard, 0);
    access->is_read = true;
    for (size_t index = 0; index < instruction->destination_count; index++)
        write_destination(executor, instruction, index, guard,
                          access->size ? load_element(executor, access, index) : nullptr);
}

static void execute_store(struct executor *executor, const struct instruction *instruction,
                          struct form *guard)
{
    struct access *access = add_access(executor, instruction, guard, 0);
    const struct mnemonic *mnemonic = instruction->mnemonic;
    unsigned size = mnemonic->types[0].width / 8;
    access->is_written = true;
    access->is_read = mnemonic->operation == OP_ATOMIC;
    if (access->is_read || !access->size) {
        record_store(executor->kernel, access, 0, UINT32_MAX, nullptr);
    } else if (access->space != SPACE_GLOBAL && access->space != SPACE_SHARED) {
        if (instruction->destination_count != 0 ||
            instruction->operand_count <= mnemonic->vector_length)
            fail_analysis(executor->kernel->workspace, "a store has no value");
        for (size_t index = 0; index < mnemonic->vector_length; index++)
            record_store(executor->kernel, access, index * size, size,
                         read_source(executor, mnemonic, instruction->operands[1 + index], false));
    }
    for (size_t index = 0; index < instruction->destination_count; index++)
        write_destination(executor, instruction, index, guard, nullptr);
}

/* The operands are the destination's address, the source's, and the size. */
static void execute_copy(struct executor *executor, const struct instruction *instruction,
                         struct form *guard)
{
    if (instruction->destination_count != 0 || instruction->operand_count < 3 ||
        instruction->mnemonic->spaces[1] == SPACE_GENERIC)
        fail_analysis(executor->kernel->workspace, "a copy has no size or no state space");
    struct form *size =
        make_extension(executor->kernel->algebra,
                       read_operand(executor, instruction->operands[2], true), 32, false);
    for (size_t index = 0; index < 2; index++) {
        struct access *access = add_access(executor, instruction, guard, index);
        access->size = size;
        access->is_written = index == 0;
        access->is_read = index == 1 || instruction->mnemonic->modifiers & MODIFIER_REDUCTION;
    }
}

void execute_instruction(struct executor *executor, const struct instruction *instruction)
{
    enum operation operation = instruction->mnemonic->operation;
    if (operation == OP_BRANCH)
        return;
    struct form *guard = read_guard(executor, instruction);
    if (operation == OP_LOAD)
        execute_load(executor, instruction, guard);
    else if (operation == OP_STORE || operation == OP_ATOMIC)
        execute_store(executor, instruction, guard);
    else if (operation == OP_COPY)
        execute_copy(executor, instruction, guard);
    else
        execute_computation(executor, instruction, guard);
}
