#include "advice.h"

#include "format/words.h"
#include "process_info.h"
#include "stats/costs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A cost is large if it recurs, and takes this part of the run. */
#define MIN_COUNT 16
#define MIN_PERCENT 2
#define MIN_TIME MILLIS(1)

/* A longer wait is the GPU's own time, which the program would only spend elsewhere. */
#define MAX_AVOIDABLE_WAIT MILLIS(1)

/* For the costs of start-up, which occur once. */
#define MIN_STARTUP_PERCENT 10
#define MIN_STARTUP_TIME MILLIS(20)

#define MIN_LAUNCHES_FOR_GRAPH 1000

struct remedy {
    const char *effect, *vouch;
};

#define REACH_EFFECT "Skips the waits behind kernels that were given no pinned or managed memory."

static const char no_promise[] = "You vouch for nothing.";

static const struct remedy by_reach = {
    REACH_EFFECT, "You vouch that kernels touch only what their own arguments point to."};
static const struct remedy by_launch = {
    REACH_EFFECT,
    "You vouch that kernels touch only what their arguments, or the uploads just before, point "
    "to."};
static const struct remedy by_drop = {
    "Skips the waits behind work that reads host memory, as par_nosync does.",
    "You vouch that the host does not write that memory on the strength of these waits."};
static const struct remedy by_silent_drop = {
    "Skips the waits behind graphs, or behind kernels whose module uses printf or assert.",
    "You vouch that nothing depends on these waits, not even the kernels' text."};
static const struct remedy by_clocks = {
    "Skips the waits before the program reads a clock, unless it prints there too.",
    "You vouch that the program's own timings do not matter."};
static const struct remedy by_threads = {
    "Skips waits although the program has other threads.",
    "You vouch that no kernel spins until another thread gives the GPU more work."};
static const struct remedy by_copy_stream = {
    "Keeps default-stream copies from waiting for the work of other streams.",
    "You vouch that those copies are not there to order unrelated work."};
static const struct remedy by_defer = {"Skips the waits that your policy keeps.", no_promise};
static const struct remedy by_pool = {"Reuses freed blocks.", no_promise};
static const struct remedy by_pool_limit = {
    "Reuses freed blocks that are now too large for the pool.",
    "You vouch for nothing, but other processes find less memory free."};
static const struct remedy by_batch = {"Replays repeating launches as graphs.", no_promise};

static const struct remedy by_connections = {
    "Creates and destroys the context sooner.",
    "You vouch that no kernel waits for another stream, and that streams need not overlap."};
static const struct remedy by_early_context = {
    "Starts CUDA while the program prepares its input.",
    "You vouch that the program uses device 0, and neither forks nor sets CUDA's variables first."};

static bool is_large(const struct summary *summary, struct cost cost)
{
    return cost.count >= MIN_COUNT && cost.time >= MIN_TIME &&
           cost.time >= summary->run_time / 100 * MIN_PERCENT;
}

static void add_advice(struct summary *summary, struct cost cost, const char *setting,
                       struct remedy remedy)
{
    summary_add(summary, TABLE_ADVICE,
                (struct row){.setting = (char *)setting,
                             .effect = (char *)remedy.effect,
                             .vouch = (char *)remedy.vouch,
                             .count = cost.count,
                             .time = cost.time});
}

static void offer(struct summary *summary, struct cost cost, const char *setting,
                  struct remedy remedy)
{
    if (is_large(summary, cost))
        add_advice(summary, cost, setting, remedy);
}

static struct cost avoidable(struct cost waits)
{
    return waits.time <= waits.count * MAX_AVOIDABLE_WAIT ? waits : (struct cost){0};
}

static struct cost sum(struct cost a, struct cost b)
{
    return (struct cost){a.count + b.count, a.time + b.time};
}

/* A template's name would select its other instances too, and an odd one is no pattern. */
static char *section_for(struct subject *subject, const char *sync)
{
    const char *kind = subject->algorithm ? "algorithm" : "kernel";
    struct short_name name = shorten(subject->algorithm ? algorithm_get_name(subject->algorithm)
                                                        : subject_get_kernel_name(subject));
    bool is_plain = !subject->symbol || !strpbrk(name.text, "<([. ");
    char *text;

    if (asprintf(&text, "sync = %s, under [%s %s]", sync, kind,
                 is_plain ? name.text : subject->symbol) < 0)
        return NULL;
    return text;
}

static void offer_section(struct summary *summary, struct subject *subject, struct cost cost,
                          const char *sync, struct remedy remedy)
{
    char *setting = is_large(summary, avoidable(cost)) ? section_for(subject, sync) : NULL;

    if (setting)
        offer(summary, cost, setting, remedy);
    free(setting);
}

static void advise_on_kernel(struct summary *summary, struct subject *subject)
{
    if (subject->sync == SYNC_DEFER) {
        /* A kernel writes host-visible memory so that the host can read it after the wait. */
        if (!subject->access.is_written)
            offer_section(summary, subject, subject->kept_by_reading, "drop", by_drop);
        offer_section(summary, subject, subject->kept[REASON_PRINTING], "drop", by_silent_drop);
    } else if (process.settings.sync != SYNC_KEEP) {
        offer_section(summary, subject, subject->kept[REASON_POLICY], "defer", by_defer);
    }
}

static bool clocks_cause_drains(void)
{
    return process.settings.clocks == CLOCKS_SETTLE &&
           process_counters.drains_for_clocks > 2 * process_counters.drains_for_output;
}

static void advise_on_waits(struct summary *summary)
{
    struct cost draining = {(int64_t)process_counters.drains_for_clocks,
                            summary->times[TIME_SETTLING]};
    struct cost observed = avoidable(draining), by_escape = {0}, by_policy = {0},
                by_other_threads = {0};

    for (struct subject *subject = &subjects; subject; subject = subject->next) {
        observed = sum(observed, avoidable(subject->kept[REASON_OBSERVED]));
        by_policy = sum(by_policy, avoidable(subject->kept[REASON_POLICY]));
        by_other_threads =
            sum(by_other_threads, avoidable(subject->kept[REASON_APPLICATION_THREADS]));
        if (subject->sync == SYNC_DEFER)
            by_escape = sum(by_escape, avoidable(subject->kept_by_escape));
        if (subject != &subjects)
            advise_on_kernel(summary, subject);
    }
    if (process.settings.sync == SYNC_DEFER)
        offer(summary, avoidable(subjects.kept[REASON_PRINTING]), "sync = drop", by_silent_drop);
    if (clocks_cause_drains())
        offer(summary, observed, "clocks = ignore", by_clocks);
    offer(summary, by_other_threads, "threads = order", by_threads);
    if (process_counters.escape_remedy == REACH_LAUNCH)
        offer(summary, by_escape, "reach = launch", by_launch);
    else
        offer(summary, by_escape, "reach = arguments", by_reach);
    if (process.settings.sync == SYNC_KEEP)
        offer(summary, by_policy, "sync = defer", by_defer);
}

static void advise_on_pool(struct summary *summary)
{
    nanos time = summary->times[TIME_ALLOCATIONS];
    char setting[64];

    snprintf(setting, sizeof setting, "pool_limit = %zuM",
             2 * (costs.largest_oversize / MIB(1) + 1));
    if (process.settings.pool)
        offer(summary, (struct cost){costs.oversize_frees, time}, setting, by_pool_limit);
    else
        offer(summary, (struct cost){costs.repeated_frees - costs.oversize_frees, time},
              "pool = on", by_pool);
}

static void offer_for_startup(struct summary *summary, nanos time, const char *setting,
                              struct remedy remedy)
{
    char *text;

    if (time < MIN_STARTUP_TIME || time < summary->run_time / 100 * MIN_STARTUP_PERCENT ||
        asprintf(&text, "%s, under [program %s]", setting, program_invocation_short_name) < 0)
        return;
    add_advice(summary, (struct cost){1, time}, text, remedy);
    free(text);
}

static void advise_on_startup(struct summary *summary)
{
    nanos startup = summary->times[TIME_STARTUP];
    nanos preparation = costs.first_call_time - process_get_start_time();

    if (!getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
        offer_for_startup(summary, startup, "connections = 1", by_connections);
    if (!process.settings.early_context)
        offer_for_startup(summary, preparation < startup ? preparation : startup,
                          "early_context = on", by_early_context);
}

/* A kept wait cuts the batch. */
static bool launches_would_batch(const struct counters *counters)
{
    uint64_t kept = counters->waits_seen - counters->waits_deferred - counters->waits_deferrable;

    return counters->launches_seen >= MIN_LAUNCHES_FOR_GRAPH && counters->launches_seen >= 8 * kept;
}

void advise(struct summary *summary, const struct counters *counters)
{
    struct cost launches = {(int64_t)counters->launches_seen, summary->times[TIME_LAUNCHES]};

    if (summary->stood_down)
        return;
    advise_on_waits(summary);
    advise_on_pool(summary);
    advise_on_startup(summary);
    if (process.settings.copy_stream.kind <= COPY_KEEP)
        offer(summary, costs.coupling_copies, "copy_stream = last", by_copy_stream);
    if (!process.settings.batch && launches_would_batch(counters))
        offer(summary, launches, "batch = on", by_batch);
    rows_rank(&summary->tables[TABLE_ADVICE]);
}
