#include "polling.h"

#include "induction.h"

/* An index of fewer than 32 bits wraps around soon, so its extension stays. */
static struct form *expand_wide_terms(struct algebra *algebra, struct form *form)
{
    return expand_aliases(algebra, form, 32);
}

/* Returns whether each term of `limit` that varies in `loop` is a 32-bit value that each iteration
 * loads from the same global address, as the end of a row is if a store can alias it. */
static bool is_fixed_or_reloaded(const struct form *limit, const struct loop *loop)
{
    for (size_t index = 0; limit && index < limit->term_count; index++) {
        const struct atom *atom = limit->terms[index].atom;
        const struct access *load = atom->kind == ATOM_OPAQUE ? atom->load : nullptr;
        if (!is_loop_invariant(atom->form, loop) &&
            !(load && load->may_be_global && is_narrow(atom->range) &&
              is_loop_invariant(load->address, loop)))
            return false;
    }
    return limit;
}

/* Returns whether `literal` becomes false as the counter grows. */
static bool is_counting_literal(struct kernel *kernel, const struct loop *loop,
                                struct literal literal)
{
    struct algebra *algebra = kernel->algebra;
    int64_t constant_step;
    if (literal.atom->kind == ATOM_IS_ZERO)
        return !literal.is_true && match_counter_test(kernel, loop, literal.atom, &constant_step);
    if (literal.atom->kind != ATOM_NOT_POSITIVE)
        return false;
    struct form *rest;
    struct form *step = split_progress(
        kernel, loop, expand_wide_terms(algebra, get_excess(algebra, literal)), &rest);
    return get_interval(step).low > 0 && is_fixed_or_reloaded(rest, loop);
}

static void scan_blocks(struct kernel *kernel, struct loop_profile *profile,
                        const struct edge **last_exit)
{
    const struct loop *loop = profile->loop;
    for (unsigned position = loop->header->position; position < loop->end_position; position++) {
        const struct block *block = kernel->flow.blocks[position];
        charge_work(kernel->workspace, block->end - block->begin);
        for (const struct instruction *next = block->begin; next < block->end; next++)
            profile->has_fence |= next->mnemonic->operation == OP_FENCE;
        for (unsigned index = 0; index < block->successor_count; index++) {
            if (!is_in_loop(block->successors[index].target, loop)) {
                profile->exit_count++;
                *last_exit = &block->successors[index];
            }
        }
    }
}

struct loop_profile profile_loop(struct kernel *kernel, const struct loop *loop)
{
    struct loop_profile profile = {.loop = loop};
    const struct edge *last_exit = nullptr;
    scan_blocks(kernel, &profile, &last_exit);
    const struct atom *exit_test = profile.exit_count == 1
                                       ? match_literal(kernel->conditions[last_exit->index]).atom
                                       : nullptr;
    struct literal_list list;
    list_continuation_literals(kernel, loop, &list);
    for (size_t index = 0; index < list.count; index++) {
        if (is_counting_literal(kernel, loop, list.items[index])) {
            profile.is_counted = true;
            profile.is_only_counted |= list.items[index].atom == exit_test;
        }
    }
    return profile;
}

/* Returns whether each iteration has another `address`. */
static bool is_advancing(struct kernel *kernel, const struct loop *loop, struct form *address)
{
    struct form *rest;
    struct interval step = get_interval(
        split_progress(kernel, loop, expand_wide_terms(kernel->algebra, address), &rest));
    return (step.low > 0 || step.high < 0) && is_loop_invariant(rest, loop);
}

/* Without a fence, a counted loop ends whatever a plain load returns. Only an address that is the
 * same in each iteration makes it a poll with a timeout. */
bool may_poll(struct kernel *kernel, const struct loop_profile *profile, uint32_t modifiers,
              struct form *address)
{
    if (modifiers & MODIFIER_STRONG)
        return true;
    if (is_advancing(kernel, profile->loop, address))
        return false;
    if (profile->has_fence)
        return true;
    if (profile->is_only_counted)
        return false;
    return is_loop_invariant(address, profile->loop) ||
           !(profile->is_counted || modifiers & MODIFIER_NON_COHERENT);
}
