#include "memory.h"

constexpr unsigned POINTER_SIZE = 8;

struct form *get_object_address(struct kernel *kernel, const struct object *object)
{
    struct object_state *state = &kernel->objects[object->index];
    if (!state->address) {
        struct atom *atom =
            create_leaf(kernel->algebra, ATOM_OBJECT, POSITION_ENTRY, get_type_interval(60, false));
        atom->object = object;
        state->address = atom->form;
    }
    return state->address;
}

const struct object *find_direct_object(const struct form *address)
{
    const struct object *object = nullptr;
    for (size_t index = 0; address && index < address->term_count; index++) {
        struct term term = address->terms[index];
        if (term.atom->kind != ATOM_OBJECT)
            continue;
        if (object || term.coefficient != 1)
            return nullptr;
        object = term.atom->object;
    }
    return object;
}

static struct form *get_object_offset(struct kernel *kernel, const struct access *access,
                                      const struct object *object, unsigned offset)
{
    struct form *start =
        subtract_forms(kernel->algebra, access->address, get_object_address(kernel, object));
    return add_constant(kernel->algebra, start, offset);
}

bool is_indirect_access(const struct access *access)
{
    return !find_direct_object(access->address) &&
           (access->space == SPACE_LOCAL || access->space == SPACE_PARAMETER ||
            (access->space == SPACE_GENERIC && has_varying_pointer(access->address)));
}

void record_store(struct kernel *kernel, const struct access *access, unsigned offset,
                  unsigned size, struct form *value)
{
    const struct object *object = find_direct_object(access->address);
    if (is_indirect_access(access))
        kernel->last_indirect_store = kernel->accesses.count;
    if (object && object->kind == OBJECT_ARGUMENT)
        fail_analysis(kernel->workspace, "the kernel writes to a parameter");
    if (!object || object->kind != OBJECT_PRIVATE)
        return;
    struct object_state *state = &kernel->objects[object->index];
    struct private_store *store = ALLOCATE(kernel->workspace, struct private_store, 1);
    *store = (struct private_store){
        state->last_store,
        access,
        get_object_offset(kernel, access, object, offset),
        value,
        size,
        kernel->accesses.count,
    };
    state->last_store = store;
}

/* Uses only what holds for every value of each offset, since the two can be from different
 * iterations of a loop. */
static bool may_overlap(const struct private_store *store, const struct form *offset, unsigned size)
{
    struct interval stored = get_interval(store->offset), loaded = get_interval(offset);
    return stored.low < loaded.high + size && loaded.low < stored.high + store->size;
}

/* Returns the outermost loop that has `block` and not `store`, or NULL. */
static const struct loop *find_separating_loop(struct kernel *kernel,
                                               const struct private_store *store,
                                               const struct block *block)
{
    const struct loop *outermost = nullptr;
    for (const struct loop *loop = block->loop; loop && !is_in_loop(store->access->block, loop);
         loop = loop->parent) {
        charge_work(kernel->workspace, 1);
        outermost = loop;
    }
    return outermost;
}

/* Returns whether no store to the bytes of `store` can come between it and a load in `block`, given
 * that no direct one does in the order of the blocks. */
static bool is_latest_store(struct kernel *kernel, const struct object *object,
                            const struct private_store *store, const struct block *block)
{
    const struct loop *loop = find_separating_loop(kernel, store, block);
    if (!loop &&
        (!object->is_address_taken || store->sequence_number > kernel->last_indirect_store))
        return true;
    kernel->needs_second_pass = true;
    if (!kernel->first_pass_objects ||
        kernel->first_pass_objects[object->index].is_written_indirectly)
        return false;
    for (const struct private_store *other = kernel->first_pass_objects[object->index].last_store;
         loop && other; other = other->previous) {
        charge_work(kernel->workspace, 4);
        if (is_in_loop(other->access->block, loop) &&
            may_overlap(other, store->offset, store->size))
            return false;
    }
    return true;
}

static struct form *forward_store(struct kernel *kernel, const struct access *access,
                                  const struct object *object, struct form *offset, unsigned size)
{
    const struct private_store *store = kernel->objects[object->index].last_store;
    for (; store && !may_overlap(store, offset, size); store = store->previous)
        charge_work(kernel->workspace, 4);
    if (!store || !is_constant(offset) || !is_constant(store->offset) ||
        !equals_constant(store->access->guard, 1) ||
        !dominates(kernel->workspace, store->access->block, access->block))
        return nullptr;
    int64_t start = offset->constant - store->offset->constant;
    if (start < 0 || start + size > store->size || !store->value ||
        !is_latest_store(kernel, object, store, access->block))
        return nullptr;
    return make_right_shift(kernel->algebra, store->value,
                            make_constant(kernel->algebra, 8 * start));
}

struct form *find_loaded_value(struct kernel *kernel, const struct access *access, unsigned offset,
                               unsigned size)
{
    const struct object *object = find_direct_object(access->address);
    if (!object || (object->kind != OBJECT_ARGUMENT && object->kind != OBJECT_PRIVATE) ||
        size > POINTER_SIZE)
        return nullptr;
    struct form *start = get_object_offset(kernel, access, object, offset);
    struct form *value = nullptr;
    if (object->kind == OBJECT_PRIVATE)
        value = forward_store(kernel, access, object, start, size);
    else if (is_constant(start) && start->constant >= 0 &&
             start->constant <= (int64_t)object->size - size)
        value = make_argument(kernel->algebra, object->offset + start->constant, 8 * size);
    if (value || size != POINTER_SIZE)
        return value;
    struct atom *load = create_leaf(kernel->algebra, ATOM_LOAD, get_value_position(access->block),
                                    get_type_interval(64, true));
    load->load = access;
    load->offset = (int32_t)offset;
    return load->form;
}

/* Returns whether the two offsets can differ by less than `size`, judging by their strides. */
static bool may_align_within(const struct form *first, const struct form *second, unsigned size)
{
    if (!first || !second)
        return true;
    int64_t stride = compute_gcd(get_common_divisor(first), get_common_divisor(second));
    wide_integer distance = (wide_integer)first->constant - second->constant;
    if (stride == 0)
        return distance < size && -distance < size;
    distance -= stride * divide_down(distance, stride);
    return distance < size || stride - distance < size;
}

static void list_argument_words(struct kernel *kernel, const struct object *object,
                                struct form *offset, form_list *values)
{
    struct interval range = get_interval(offset);
    for (unsigned start = 0; start + POINTER_SIZE <= object->size; start += POINTER_SIZE) {
        if (start >= range.low && start <= range.high &&
            may_align_within(offset, make_constant(kernel->algebra, start), 1)) {
            struct form *word = make_argument(kernel->algebra, object->offset + start, 64);
            *APPEND(kernel->workspace, *values) = word;
        }
    }
}

/* An access of 8 bytes is aligned, so two that overlap coincide. */
static bool list_stored_values(struct kernel *kernel, const struct object *object,
                               const struct form *offset, form_list *values)
{
    for (const struct private_store *store = kernel->objects[object->index].last_store; store;
         store = store->previous) {
        charge_work(kernel->workspace, 8);
        if (!may_overlap(store, offset, POINTER_SIZE) ||
            !may_align_within(store->offset, offset,
                              store->size > POINTER_SIZE ? store->size : POINTER_SIZE))
            continue;
        if (store->size != POINTER_SIZE)
            return false;
        *APPEND(kernel->workspace, *values) = store->value;
    }
    return true;
}

bool list_loaded_values(struct kernel *kernel, const struct atom *load, form_list *values)
{
    const struct object *object = find_direct_object(load->load->address);
    struct form *offset = get_object_offset(kernel, load->load, object, load->offset);
    size_t old_count = values->count;
    if (object->kind == OBJECT_PRIVATE && !list_stored_values(kernel, object, offset, values))
        return false;
    if (object->kind == OBJECT_ARGUMENT && object->offset % POINTER_SIZE == 0)
        list_argument_words(kernel, object, offset, values);
    return values->count != old_count;
}
