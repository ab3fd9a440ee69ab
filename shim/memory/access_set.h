/* A set of device allocations, by serial number. It may hold more than was added, never less. */
#ifndef SLIPSTREAM_ACCESS_SET_H
#define SLIPSTREAM_ACCESS_SET_H

#include <stdint.h>
#include <string.h>

#define ACCESS_SET_WORDS 16

struct access_set {
    uint64_t bits[ACCESS_SET_WORDS];
};

static inline void access_set_add(struct access_set *set, unsigned serial)
{
    set->bits[serial / 64 % ACCESS_SET_WORDS] |= (uint64_t)1 << serial % 64;
}

static inline void access_set_fill(struct access_set *set)
{
    memset(set, 0xff, sizeof *set);
}

static inline void access_set_merge(struct access_set *set, const struct access_set *other)
{
    for (int i = 0; i < ACCESS_SET_WORDS; i++)
        set->bits[i] |= other->bits[i];
}

static inline bool access_set_is_full(const struct access_set *set)
{
    for (int i = 0; i < ACCESS_SET_WORDS; i++)
        if (set->bits[i] != UINT64_MAX)
            return false;
    return true;
}

/* The full set stands for any memory, so it intersects even the empty one. */
static inline bool access_sets_intersect(const struct access_set *a, const struct access_set *b)
{
    for (int i = 0; i < ACCESS_SET_WORDS; i++)
        if (a->bits[i] & b->bits[i])
            return true;
    return access_set_is_full(a) || access_set_is_full(b);
}

#endif
