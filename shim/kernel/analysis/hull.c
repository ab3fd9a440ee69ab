#include "hull.h"

static bool covers_entry(struct hull_entry first, struct hull_entry second)
{
    return (!first.reachability || first.reachability == second.reachability) &&
           (!first.bound || get_difference_interval(first.bound, second.bound).low >= 0);
}

void add_to_hull(struct algebra *algebra, struct hull *hull, struct form *reachability,
                 struct form *bound)
{
    struct hull_entry entry = {reachability, bound};
    charge_work(algebra->workspace, 16 * hull->entries.count);
    for (size_t index = 0; index < hull->entries.count; index++) {
        if (covers_entry(hull->entries.items[index], entry))
            return;
    }
    size_t count = 0;
    for (size_t index = 0; index < hull->entries.count; index++) {
        if (!covers_entry(entry, hull->entries.items[index]))
            hull->entries.items[count++] = hull->entries.items[index];
    }
    hull->entries.count = count;
    *APPEND(algebra->workspace, hull->entries) = entry;
}

bool is_hull_infinite(const struct hull *hull, struct form *reachability)
{
    for (size_t index = 0; index < hull->entries.count; index++) {
        if (!hull->entries.items[index].bound &&
            covers_entry(hull->entries.items[index],
                         (struct hull_entry){.reachability = reachability}))
            return true;
    }
    return false;
}

/* Adjacent entries that are reached in the same launches share one test. */
struct form *get_hull_bound(struct algebra *algebra, const struct hull *hull)
{
    struct form *result = nullptr;
    for (size_t index = 0; index < hull->entries.count;) {
        bool is_first = index == 0;
        struct hull_entry run = hull->entries.items[index++];
        while (index < hull->entries.count &&
               hull->entries.items[index].reachability == run.reachability)
            run.bound = make_greatest(algebra, run.bound, hull->entries.items[index++].bound);
        struct form *bound = make_if_reached(algebra, run.reachability, run.bound);
        result = is_first ? bound : make_greatest(algebra, result, bound);
    }
    return result;
}
