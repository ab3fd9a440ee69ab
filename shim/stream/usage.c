#include "usage.h"

static void count_holders(struct usage_totals *totals, int word, uint64_t bits, int change)
{
    for (; bits; bits &= bits - 1)
        totals->holder_counts[64 * word + __builtin_ctzll(bits)] += change;
}

void usage_add(struct usage_totals *totals, struct usage *usage, const struct access_set *accesses)
{
    if (usage->is_unbounded)
        return;
    if (!accesses || access_set_is_full(accesses)) {
        usage->is_unbounded = true;
        totals->unbounded_count++;
        return;
    }
    for (int word = 0; word < ACCESS_SET_WORDS; word++)
        count_holders(totals, word, accesses->bits[word] & ~usage->accesses.bits[word], 1);
    access_set_merge(&usage->accesses, accesses);
}

void usage_clear(struct usage_totals *totals, struct usage *usage)
{
    if (usage->is_unbounded)
        totals->unbounded_count--;
    for (int word = 0; word < ACCESS_SET_WORDS; word++)
        count_holders(totals, word, usage->accesses.bits[word], -1);
    *usage = (struct usage){};
}

bool usage_intersects(const struct usage *usage, const struct access_set *accesses)
{
    return usage->is_unbounded || access_sets_intersect(&usage->accesses, accesses);
}

bool other_usage_may_intersect(const struct usage_totals *totals, const struct usage *own,
                               const struct access_set *accesses)
{
    if (totals->unbounded_count > own->is_unbounded || access_set_is_full(accesses))
        return true;
    for (int word = 0; word < ACCESS_SET_WORDS; word++) {
        for (uint64_t bits = accesses->bits[word]; bits; bits &= bits - 1) {
            int bit = __builtin_ctzll(bits);

            if (totals->holder_counts[64 * word + bit] > (int)(own->accesses.bits[word] >> bit & 1))
                return true;
        }
    }
    return false;
}
