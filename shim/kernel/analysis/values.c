#include "values.h"

#include "execute.h"
#include "liveness.h"
#include "unrolling.h"

struct value_builder {
    struct kernel *kernel;
    struct executor *executor;
    const struct register_list *live_registers; /* by block */
    struct form ***edge_values; /* by edge: those of the live registers of its target */
    struct atom ***loop_phis;   /* by loop header: one or NULL for each of its live registers */
    const struct loop **writing_loops; /* by register: the latest loop that writes it */
};

/* Returns the inputs from the back edges of `block`, or from its other edges. */
static struct phi_input *list_inputs(const struct value_builder *builder, const struct block *block,
                                     size_t live_index, bool is_back, unsigned *count)
{
    *count = 0;
    for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor)
        *count += is_back_edge(edge) == is_back;
    struct phi_input *inputs = ALLOCATE(builder->kernel->workspace, struct phi_input, *count);
    *count = 0;
    for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor) {
        struct form *value =
            is_back_edge(edge) == is_back ? builder->edge_values[edge->index][live_index] : nullptr;
        if (is_back_edge(edge) == is_back && value != builder->executor->undefined)
            inputs[(*count)++] = (struct phi_input){value, edge};
    }
    return inputs;
}

/* Returns NULL unless `block` follows the optional loop that `remainder` describes. */
static struct form *merge_after_remainder(const struct value_builder *builder,
                                          const struct remainder_loop *remainder, size_t live_index,
                                          unsigned width)
{
    if (!remainder->loop)
        return nullptr;
    return find_value_after_remainder(
        builder->kernel, remainder, builder->edge_values[remainder->skip_edge->index][live_index],
        builder->edge_values[remainder->exit_edge->index][live_index], width);
}

/* A correct program does not use an undefined value, so a phi omits such an input. */
static struct form *merge_values(const struct value_builder *builder, const struct block *block,
                                 size_t live_index)
{
    struct form *common_value = nullptr;
    bool is_uniform = true;
    for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor) {
        if (is_back_edge(edge))
            continue;
        struct form *value = builder->edge_values[edge->index][live_index];
        if (!value)
            return nullptr;
        is_uniform &= !common_value || common_value == value;
        common_value = value;
    }
    if (is_uniform)
        return common_value ? common_value : builder->executor->undefined;
    /* In a loop's header, this merges the ways into the loop, and so precedes the loop. */
    unsigned position = get_value_position(block) - is_loop_header(block);
    struct atom *phi =
        create_leaf(builder->kernel->algebra, ATOM_PHI, position, get_interval(nullptr));
    phi->inputs = list_inputs(builder, block, live_index, false, &phi->input_count);
    update_atom(phi);
    return phi->form;
}

static void mark_written_registers(struct value_builder *builder, const struct loop *loop)
{
    for (unsigned position = loop->header->position; position < loop->end_position; position++) {
        const struct block *block = builder->kernel->flow.blocks[position];
        charge_work(builder->kernel->workspace, block->end - block->begin);
        for (const struct instruction *next = block->begin; next < block->end; next++) {
            for (size_t index = 0; index < next->destination_count; index++) {
                if (next->operands[index].kind == OPERAND_REGISTER)
                    builder->writing_loops[next->operands[index].index] = loop;
            }
        }
    }
}

static void open_loop(struct value_builder *builder, const struct loop *loop)
{
    struct kernel *kernel = builder->kernel;
    unsigned position = get_value_position(loop->header);
    struct register_list live = builder->live_registers[loop->header->position];
    struct atom **phis = ALLOCATE(kernel->workspace, struct atom *, live.count);
    builder->loop_phis[loop->header->position] = phis;
    kernel->counters[loop->header->position] = create_leaf(kernel->algebra, ATOM_COUNTER, position,
                                                           (struct interval){0, INTERVAL_INFINITY})
                                                   ->form;
    mark_written_registers(builder, loop);
    for (size_t index = 0; index < live.count; index++) {
        struct form **value = &builder->executor->registers[live.items[index]];
        unsigned width = kernel->code->register_widths.items[live.items[index]];
        if (builder->writing_loops[live.items[index]] != loop)
            continue;
        if (!*value || width == 1 || width > 64) {
            *value = nullptr;
            continue;
        }
        phis[index] = create_leaf(kernel->algebra, ATOM_LOOP_PHI, position, get_interval(nullptr));
        phis[index]->width = width;
        phis[index]->operands[0] = *value;
        update_atom(phis[index]);
        *value = phis[index]->form;
    }
}

/* Returns what each iteration adds to `phi`, or NULL. A step that can lead from one allocation to
 * another is no stride. */
static struct form *find_step(struct algebra *algebra, const struct atom *phi,
                              const struct loop *loop)
{
    if (phi->input_count == 0 || match_atom(phi->operands[0], ATOM_UNDEFINED))
        return nullptr;
    for (unsigned index = 1; index < phi->input_count; index++) {
        if (phi->inputs[index].value != phi->inputs[0].value)
            return nullptr;
    }
    struct form *step =
        reduce_form(algebra, subtract_forms(algebra, phi->inputs[0].value, phi->form), phi->width);
    if (!is_loop_invariant(step, loop))
        return nullptr;
    return phi->width == 64 && (has_varying_pointer(step) || has_pointer_difference(step)) ? nullptr
                                                                                           : step;
}

/* So far, a phi has been any integer with the register's bits. This chooses which. */
static void close_loop(struct value_builder *builder, const struct loop *loop)
{
    struct algebra *algebra = builder->kernel->algebra;
    unsigned position = loop->header->position;
    for (size_t index = 0; index < builder->live_registers[position].count; index++) {
        struct atom *phi = builder->loop_phis[position][index];
        if (!phi)
            continue;
        phi->inputs = list_inputs(builder, loop->header, index, true, &phi->input_count);
        struct form *progress = make_product(algebra, builder->kernel->counters[position],
                                             find_step(algebra, phi, loop));
        struct form *definition =
            add_forms(algebra, reduce_form(algebra, phi->operands[0], phi->width), progress);
        if (definition) {
            phi->kind = ATOM_ALIAS;
            phi->operands[0] = definition;
            phi->input_count = 0;
        } else {
            phi->range = get_type_interval(phi->width, true);
        }
        update_atom(phi);
    }
}

static void enter_block(struct value_builder *builder, const struct block *block)
{
    struct register_list live = builder->live_registers[block->position];
    builder->executor->block = block;
    struct remainder_loop remainder = match_remainder_loop(builder->kernel, block);
    for (size_t index = 0; index < live.count; index++) {
        uint32_t register_index = live.items[index];
        struct form *value =
            merge_after_remainder(builder, &remainder, index,
                                  builder->kernel->code->register_widths.items[register_index]);
        builder->executor->registers[register_index] =
            value ? value : merge_values(builder, block, index);
    }
    if (is_loop_header(block))
        open_loop(builder, block->loop);
}

static void leave_block(struct value_builder *builder, const struct block *block)
{
    struct kernel *kernel = builder->kernel;
    struct form *guard = block->successor_count == 2 ? read_guard(builder->executor, block->end - 1)
                                                     : make_constant(kernel->algebra, 1);
    for (unsigned successor = 0; successor < block->successor_count; successor++) {
        const struct edge *edge = &block->successors[successor != 0];
        struct register_list live = builder->live_registers[edge->target->position];
        struct form **values = ALLOCATE(kernel->workspace, struct form *, live.count);
        for (size_t index = 0; index < live.count; index++)
            values[index] = builder->executor->registers[live.items[index]];
        builder->edge_values[edge->index] = values;
        kernel->conditions[edge->index] = block->successor_count == 2 && !edge->is_taken
                                              ? negate_predicate(kernel->algebra, guard)
                                              : guard;
    }
    for (const struct loop *loop = block->loop; loop && loop->end_position == block->position + 1;
         loop = loop->parent)
        close_loop(builder, loop);
}

void compute_values(struct kernel *kernel)
{
    struct workspace *workspace = kernel->workspace;
    size_t block_count = kernel->flow.block_count;
    kernel->conditions = ALLOCATE(workspace, struct form *, 2 * block_count);
    kernel->counters = ALLOCATE(workspace, struct form *, block_count);
    kernel->objects = ALLOCATE(workspace, struct object_state, kernel->code->objects.count);
    struct value_builder builder = {
        kernel,
        create_executor(kernel),
        find_live_registers(workspace, kernel->code, kernel->flow),
        ALLOCATE(workspace, struct form **, 2 * block_count),
        ALLOCATE(workspace, struct atom **, block_count),
        ALLOCATE(workspace, const struct loop *, kernel->code->register_widths.count),
    };
    for (size_t position = 0; position < block_count; position++) {
        const struct block *block = kernel->flow.blocks[position];
        enter_block(&builder, block);
        for (const struct instruction *next = block->begin; next < block->end; next++)
            execute_instruction(builder.executor, next);
        leave_block(&builder, block);
    }
    for (size_t index = 0; index < kernel->algebra->atoms.count; index++)
        update_atom(kernel->algebra->atoms.items[index]);
}
