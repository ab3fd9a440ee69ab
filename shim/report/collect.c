#include "collect.h"

#include "advice.h"
#include "breakdown.h"
#include "driver/context_table.h"
#include "reasons.h"
#include "stats/costs.h"

#include <stdio.h>

static void count(struct summary *summary, const char *name, uint64_t value)
{
    summary_count(summary, name, (int64_t)value);
}

static void count_kept_waits(struct summary *summary, const struct counters *counters)
{
    char name[128];

    for (enum sync_reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        snprintf(name, sizeof name, "waits kept %s", kept_wait_texts[reason]);
        if (counters->waits_kept[reason])
            count(summary, name, counters->waits_kept[reason]);
    }
}

static void count_algorithm(struct summary *summary, const struct algorithm *algorithm)
{
    const struct {
        const char *name;
        uint64_t value;
    } counters[] = {{"calls", algorithm->calls},
                    {"waits seen", algorithm->waits_seen},
                    {"waits skipped", algorithm->waits_deferred},
                    {"copies redirected", algorithm->copies_redirected}};
    char name[128];

    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        snprintf(name, sizeof name, "algorithm %s %s", algorithm_get_name(algorithm),
                 counters[i].name);
        count(summary, name, counters[i].value);
    }
}

static uint64_t count_pool_misses(const struct counters *counters)
{
    uint64_t total = 0;

    for (enum pool_miss cause = 0; cause < POOL_MISS_COUNT; cause++)
        total += counters->pool_misses_by_cause[cause];
    return total;
}

static void add_counters(struct summary *summary, const struct counters *counters)
{
    count(summary, "waits seen", counters->waits_seen);
    count(summary, "waits skipped", counters->waits_deferred);
    if (process.settings.mode == MODE_OBSERVE)
        count(summary, "waits skippable", counters->waits_deferrable);
    count_kept_waits(summary, counters);
    count(summary, "pool hits", counters->pool_hits);
    count(summary, "pool misses", count_pool_misses(counters));
    count(summary, "launches seen", counters->launches_seen);
    count(summary, "launches replayed", counters->launches_replayed);
    count(summary, "graphs built", counters->graphs_built);
    count(summary, "graphs launched", counters->graphs_launched);
    count(summary, "copies redirected", counters->copies_redirected);
    count(summary, "copies carried", counters->copies_inlined);
    for (unsigned i = 0; i < algorithm_count; i++)
        if (algorithms[i].calls)
            count_algorithm(summary, &algorithms[i]);
    count(summary, "copies piped", counters->copies_pipelined);
    count(summary, POOL_PEAK, counters->pool_peak_bytes);
    count(summary, "settled for clocks", process_counters.drains_for_clocks);
    count(summary, "settled for output", process_counters.drains_for_output);
    count(summary, "copies gathered", counters->copies_gathered);
    count(summary, "waits overlapped", counters->waits_overlapped);
    count(summary, "graphs launched with branches", counters->branched_graphs_launched);
    count(summary, "launches prefetched", counters->launches_prefetched);
    count(summary, "downloads read ahead", counters->downloads_read_ahead);
    if (counters->suspensions)
        count(summary, "suspensions", counters->suspensions);
    if (counters->resumptions)
        count(summary, "resumptions", counters->resumptions);
}

static void collect_kept_waits(struct summary *summary, struct subject *subject)
{
    for (enum sync_reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        struct cost cost = subject->kept[reason];

        if (!cost.count)
            continue;

        const char *algorithm = subject->algorithm ? algorithm_get_name(subject->algorithm) : NULL;

        summary_add(summary, TABLE_KEPT_WAITS,
                    (struct row){.reason = (char *)kept_wait_texts[reason],
                                 .kernel = (char *)subject_get_kernel_name(subject),
                                 .algorithm = (char *)algorithm,
                                 .count = cost.count,
                                 .time = cost.time});
    }
}

static const char *get_access_text(const struct exposed_access *access)
{
    if (!access->description)
        return "has accesses that its code does not bound, which may reach";
    return access->is_written ? "writes" : "reads";
}

static void collect_access(struct summary *summary, struct subject *subject)
{
    const struct exposed_access *access = &subject->access;
    const char *kernel = subject->kept_by_access.count ? subject_get_kernel_name(subject) : nullptr;
    char allocation[96] = "any host-visible or shared memory";

    if (!kernel)
        return;
    if (access->size)
        snprintf(allocation, sizeof allocation, "allocation %u, which is %zu bytes of %s memory",
                 access->serial + 1, access->size, access->description);
    else if (access->description)
        snprintf(allocation, sizeof allocation, "%s memory", access->description);
    summary_add(summary, TABLE_ACCESSES,
                (struct row){.accessor = (char *)kernel,
                             .access = (char *)get_access_text(access),
                             .allocation = allocation,
                             .count = subject->kept_by_access.count,
                             .time = subject->kept_by_access.time});
}

/* A thread that is still running may hold its context's lock for good, so this does not wait. */
struct counters collect_counters(void)
{
    struct counters total = {};

    FOR_EACH_CONTEXT (context) {
        bool is_locked = context_try_lock(context);

        counters_add(&total, &context->counters);
        if (is_locked)
            context_unlock(context);
    }
    return total;
}

/* Returns why the shim is disabled, or why a context is suspended, or NULL. */
static const char *find_stood_down_reason(void)
{
    if (process.disable_reason[0])
        return process.disable_reason;
    FOR_EACH_CONTEXT (context)
        if (context->suspend_reason[0])
            return context->suspend_reason;
    return nullptr;
}

void collect_activity(struct summary *summary, const struct counters *counters)
{
    add_counters(summary, counters);
    collect_breakdown(summary, counters);
    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++)
        summary->times[kind] = costs.times[kind];
    summary->gpu_busy_time = costs.gpu.busy_time;
    summary->gpu_blocked_time = costs.gpu.blocked_time;
    summary->has_gpu_times = true;
    for (struct subject *subject = &subjects; subject; subject = subject->next) {
        collect_kept_waits(summary, subject);
        collect_access(summary, subject);
    }
    rows_rank(&summary->tables[TABLE_KEPT_WAITS]);
    rows_rank(&summary->tables[TABLE_ACCESSES]);
    summary_set(summary, &summary->stood_down, find_stood_down_reason());
    advise(summary, counters);
    summary_set(summary, &summary->escape, process_counters.escape);
    summary->is_dry_run = process.settings.mode == MODE_OBSERVE;
    summary->estimated_saving = (int64_t)counters->estimated_saving;
}

bool has_used_gpu(const struct summary *summary, const struct counters *counters)
{
    return summary->stood_down || counters->waits_seen || counters->launches_seen ||
           summary->times[TIME_COPIES] || summary->times[TIME_ALLOCATIONS];
}
