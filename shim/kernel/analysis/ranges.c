#include "ranges.h"

#include "hull.h"
#include "indirect_stores.h"
#include "memory.h"
#include "prover.h"
#include "summary.h"

/* Limits how many choices between pointers one address is split at. */
constexpr unsigned MAX_SPLIT_DEPTH = 5;
constexpr unsigned MAX_SPLIT_COUNT = 64;

struct group {
    struct range range;
    struct hull ends, negated_starts;
};

struct range_builder {
    struct kernel *kernel;
    struct prover *prover;
    bool omits_narrow_terms;
    VECTOR(struct group) groups;
    unsigned flags;

    struct access *access; /* the current one */
    unsigned split_count;  /* of its address */
};

static bool is_global_base(const struct base *base)
{
    return !base->object || base->object->kind == OBJECT_GLOBAL ||
           base->object->kind == OBJECT_MANAGED;
}

static struct group *find_group(struct range_builder *builder, const struct base *base)
{
    charge_work(builder->kernel->workspace, builder->groups.count);
    for (size_t index = 0; index < builder->groups.count; index++) {
        struct base *other = &builder->groups.items[index].range.base;
        if (other->object == base->object && other->terms == base->terms) {
            other->bias = other->bias < base->bias ? other->bias : base->bias;
            return &builder->groups.items[index];
        }
    }
    struct group *group = APPEND(builder->kernel->workspace, builder->groups);
    *group = (struct group){.range.base = *base};
    return group;
}

/* `offset` is the address minus the base, or NULL if that is not known. */
static void add_to_group(struct range_builder *builder, const struct context *context,
                         const struct base *base, struct form *offset)
{
    struct algebra *algebra = builder->kernel->algebra;
    struct access *access = builder->access;
    struct form *reachability = get_reachability(builder->prover->facts, context, nullptr);
    if (get_interval(reachability).high < 0)
        return;
    struct group *group = find_group(builder, base);
    group->range.is_read |= access->is_read;
    group->range.is_written |= access->is_written;
    if (is_hull_infinite(&group->ends, reachability) ||
        builder->groups.count > MAX_SUMMARY_ACCESSES)
        return;
    start_query(builder->prover);
    struct form *end =
        find_upper_bound(builder->prover, context, add_forms(algebra, offset, access->size));
    struct form *negated_start =
        end ? find_upper_bound(builder->prover, context, negate_form(algebra, offset)) : nullptr;
    add_to_hull(algebra, &group->ends, reachability, negated_start ? end : nullptr);
    add_to_hull(algebra, &group->negated_starts, reachability, negated_start);
}

/* The bounds of the whole address would span the distance between different pointers. */
static struct form *find_offset(struct range_builder *builder, const struct resolution *resolution,
                                const struct base *base, struct form *address)
{
    struct algebra *algebra = builder->kernel->algebra;
    if (resolution->common_offset || resolution->may_be_null || resolution->flags != 0)
        return resolution->common_offset;
    for (size_t index = 0; index < resolution->bases.count; index++) {
        const struct base *other = &resolution->bases.items[index];
        if (other->object != base->object || other->argument != base->argument ||
            (other != base && has_distance(subtract_forms(algebra, other->terms, base->terms))))
            return nullptr;
    }
    if (base->object)
        address =
            subtract_forms(algebra, address, get_object_address(builder->kernel, base->object));
    return subtract_forms(algebra, address, base->terms);
}

static void add_address(struct range_builder *builder, const struct context *context,
                        struct form *address, unsigned depth);

/* Returns whether `address`, in which a pointer has become 0, has no other. */
static bool is_null_based(struct algebra *algebra, struct form *address)
{
    struct form *varying = get_terms_from(algebra, address, POSITION_ENTRY);
    return !has_pointer_term(address) && is_narrow(get_difference_interval(address, varying));
}

/* Adds each value of the last choice between pointers with its own facts, if there is one. */
static bool split_address(struct range_builder *builder, const struct context *context,
                          struct form *address, unsigned depth)
{
    struct algebra *algebra = builder->kernel->algebra;
    struct fact_table *facts = builder->prover->facts;
    const struct term *term = find_indirect_term(address);
    if (!term || (term->atom->kind != ATOM_PHI && term->atom->kind != ATOM_SELECT))
        return false;
    const struct atom *atom = term->atom;
    unsigned count = atom->kind == ATOM_PHI ? atom->input_count : 2;
    if (depth == MAX_SPLIT_DEPTH || builder->split_count + count > MAX_SPLIT_COUNT)
        return false;
    builder->split_count += count;
    for (unsigned index = 0; index < count; index++) {
        bool is_phi = atom->kind == ATOM_PHI;
        struct form *value = is_phi ? atom->inputs[index].value : atom->operands[1 + index];
        struct form *predicate =
            index == 0 ? atom->operands[0] : negate_predicate(algebra, atom->operands[0]);
        struct form *choice =
            normalize_address(algebra, substitute_atom(algebra, address, atom, value));
        if (equals_constant(value, 0) && is_null_based(algebra, choice))
            continue;
        add_address(builder,
                    is_phi ? assume_edge(facts, context, atom->inputs[index].edge)
                           : assume_predicate(facts, context, predicate),
                    choice, depth + 1);
    }
    return true;
}

static void add_address(struct range_builder *builder, const struct context *context,
                        struct form *address, unsigned depth)
{
    struct access *access = builder->access;
    const struct resolution *resolution =
        resolve_address(builder->kernel, address, builder->omits_narrow_terms);
    builder->flags |= resolution->flags;
    access->may_be_global |= resolution->flags != 0;
    if (resolution->bases.count + resolution->may_be_null + (resolution->flags != 0) > 1 &&
        split_address(builder, context, address, depth))
        return;
    for (size_t index = 0; index < resolution->bases.count; index++) {
        const struct base *base = &resolution->bases.items[index];
        if (!is_global_base(base))
            continue;
        access->may_be_global = true;
        add_to_group(builder, context, base, find_offset(builder, resolution, base, address));
    }
}

static void add_access(struct range_builder *builder, struct access *access)
{
    struct fact_table *facts = builder->prover->facts;
    if (access->space == SPACE_SHARED || access->space == SPACE_LOCAL ||
        access->space == SPACE_PARAMETER)
        return;
    builder->access = access;
    builder->split_count = 0;
    add_address(
        builder,
        assume_predicate(facts, facts->block_contexts[access->block->position], access->guard),
        normalize_address(builder->kernel->algebra, access->address), 0);
}

/* A loaded pointer can be the address of any variable that the kernel has taken. */
static void add_addressed_symbols(struct range_builder *builder)
{
    struct kernel *kernel = builder->kernel;
    for (size_t index = 0; index < kernel->code->objects.count; index++) {
        struct base base = {kernel->code->objects.items[index],
                            .terms = make_constant(kernel->algebra, 0)};
        if (!is_global_base(&base) || !base.object->is_address_taken)
            continue;
        struct group *group = find_group(builder, &base);
        group->range.is_read = group->range.is_written = true;
        add_to_hull(kernel->algebra, &group->ends, nullptr, nullptr);
    }
}

static void build_groups(struct range_builder *builder)
{
    builder->groups.count = 0;
    for (size_t index = 0; index < builder->kernel->accesses.count; index++)
        add_access(builder, builder->kernel->accesses.items[index]);
    if (has_lost_pointer(builder->kernel))
        builder->flags |= SUMMARY_LOADS_POINTER;
    if (builder->flags != 0)
        add_addressed_symbols(builder);
}

struct range_list compute_ranges(struct kernel *kernel)
{
    struct workspace *workspace = kernel->workspace;
    struct range_builder builder = {kernel, .prover = create_prover(kernel)};
    build_groups(&builder);
    if (builder.groups.count > MAX_SUMMARY_ACCESSES) {
        builder.omits_narrow_terms = true;
        build_groups(&builder);
    }
    if (builder.groups.count > MAX_SUMMARY_ACCESSES)
        fail_analysis(workspace, "the kernel accesses memory through too many pointers");
    struct range_list list = {ALLOCATE(workspace, struct range, builder.groups.count),
                              builder.groups.count, builder.flags};
    for (size_t index = 0; index < list.count; index++) {
        struct group *group = &builder.groups.items[index];
        list.items[index] = group->range;
        if (!is_hull_infinite(&group->ends, nullptr))
            list.items[index].bounds =
                (struct bound_pair){get_hull_bound(kernel->algebra, &group->ends),
                                    get_hull_bound(kernel->algebra, &group->negated_starts)};
    }
    return list;
}
