#include "host_code.h"

#include "base/hazards.h"
#include "base/tuning.h"
#include "exemptions.h"
#include "scanner.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_uint load_generation = 1;
static atomic_uint checked_generation;
static pthread_mutex_t scan_mutex = PTHREAD_MUTEX_INITIALIZER;

/* The first part of the scan is measured in searched bytes, so that an ordinary program is checked
 * by the same wait in every run. The rest is measured in time, since page faults dominate it. */
static struct scan {
    struct object_cursor cursor;
    struct scanner scanner; /* of the object at the cursor */
    size_t total_cost;
    nanos time_credit;

    /* For the current call of dl_iterate_phdr. */
    size_t object_index, cost_limit;
    nanos deadline;
} scan;

static bool has_budget(const struct scan *scan)
{
    return scan->cost_limit ? scan->total_cost < scan->cost_limit : get_time() < scan->deadline;
}

static enum scan_result scan_object(struct scan *scan, const struct dl_phdr_info *info)
{
    struct object object = object_from_info(info);
    enum scan_result result = SCAN_INCOMPLETE;

    if (scan->scanner.header_index == 0) {
        scan->total_cost += HOST_SCAN_BYTES_PER_OBJECT;
        if (is_exempt_from_scan(&object))
            return SCAN_CLEAN;
    }
    do
        result = scanner_step(&scan->scanner, info, &scan->total_cost);
    while (result == SCAN_INCOMPLETE && has_budget(scan));
    return result;
}

/* The loader unmaps no object while this callback runs. Returns nonzero to stop the iteration. */
static int visit_object(struct dl_phdr_info *info, size_t size, void *data)
{
    struct scan *scan = data;

    (void)size;
    if (scan->object_index == 0 && object_cursor_update(&scan->cursor, info))
        scan->scanner = (struct scanner){0};
    if (scan->object_index++ < scan->cursor.index)
        return 0;

    enum scan_result result = scan_object(scan, info);

    if (result == SCAN_FOUND_BYPASS)
        hazard_keep_waits(REASON_LIBC_BYPASS);
    if (result != SCAN_CLEAN)
        return 1;
    scan->cursor.index++;
    scan->scanner = (struct scanner){0};
    return !has_budget(scan);
}

static bool visit_objects(struct scan *scan)
{
    scan->object_index = 0;
    return dl_iterate_phdr(visit_object, scan) == 0;
}

static bool scan_within_allowance(struct scan *scan)
{
    scan->cost_limit = scan->total_cost + HOST_SCAN_BYTES_PER_WAIT;
    return visit_objects(scan);
}

static bool scan_within_time_credit(struct scan *scan)
{
    scan->time_credit += HOST_SCAN_TIME_PER_WAIT;
    if (scan->time_credit <= 0)
        return false;
    scan->cost_limit = 0;
    scan->deadline = get_time() + scan->time_credit;

    bool is_complete = visit_objects(scan);
    nanos remaining = scan->deadline - get_time();

    scan->time_credit = remaining < -HOST_SCAN_MAX_OVERRUN ? -HOST_SCAN_MAX_OVERRUN : remaining;
    return is_complete;
}

bool host_code_is_checked(void)
{
    return checked_generation == load_generation;
}

bool host_code_continue_scan(void)
{
    unsigned generation = load_generation;

    if (pthread_mutex_trylock(&scan_mutex) != 0)
        return false;
    if (scan.total_cost < HOST_SCAN_ALLOWANCE ? scan_within_allowance(&scan)
                                              : scan_within_time_credit(&scan))
        checked_generation = generation;
    pthread_mutex_unlock(&scan_mutex);
    return host_code_is_checked();
}

void host_code_note_load(void)
{
    load_generation++;
}
