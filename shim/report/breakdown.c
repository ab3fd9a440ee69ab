#include "breakdown.h"

#include "stats/costs.h"

#include <stdio.h>

static const char *const copy_kind_texts[COPY_KIND_COUNT] = {
    [COPY_KIND_MEMSET] = "memsets",     [COPY_KIND_UPLOAD] = "uploads",
    [COPY_KIND_DOWNLOAD] = "downloads", [COPY_KIND_ON_DEVICE] = "device copies",
    [COPY_KIND_OTHER] = "other copies",
};

static const char *const copy_size_texts[COPY_SIZE_COUNT] = {
    [COPY_SIZE_INLINE] = "up to 256 bytes",
    [COPY_SIZE_STAGED] = "up to 64 KiB",
    [COPY_SIZE_MEDIUM] = "up to 2 MiB",
    [COPY_SIZE_LARGE] = "over 2 MiB",
};

static const char *const batch_end_texts[BATCH_END_COUNT] = {
    [BATCH_END_LIMIT] = "at the length limit",
    [BATCH_END_WAIT] = "by a wait",
    [BATCH_END_COPY] = "by a copy",
    [BATCH_END_ALLOCATION] = "by an allocation or a free",
    [BATCH_END_LAUNCH] = "by a launch",
    [BATCH_END_OTHER_CALL] = "by another call",
    [BATCH_END_HOST] = "by a pause, a clock or output",
};

static const char *const pool_miss_texts[POOL_MISS_COUNT] = {
    [POOL_MISS_OVERSIZE] = "over the limit",
    [POOL_MISS_NEW_SIZE] = "of a size not freed lately",
    [POOL_MISS_IN_USE] = "with every such block in use",
    [POOL_MISS_NOT_KEPT] = "after a free that was not kept",
};

static void add_counter(struct summary *summary, const char *subject, const char *detail,
                        int64_t count)
{
    char name[128];

    if (!count)
        return;
    snprintf(name, sizeof name, "%s %s", subject, detail);
    summary_count(summary, name, count);
}

void collect_breakdown(struct summary *summary, const struct counters *counters)
{
    for (enum copy_kind kind = 0; kind < COPY_KIND_COUNT; kind++)
        for (enum copy_size size = 0; size < COPY_SIZE_COUNT; size++)
            add_counter(summary, copy_kind_texts[kind], copy_size_texts[size],
                        costs.copy_counts[kind][size]);
    for (enum batch_end end = 0; end < BATCH_END_COUNT; end++)
        add_counter(summary, "batches ended", batch_end_texts[end], costs.batch_counts[end]);
    for (enum pool_miss miss = 0; miss < POOL_MISS_COUNT; miss++)
        add_counter(summary, "pool misses", pool_miss_texts[miss],
                    (int64_t)counters->pool_misses_by_cause[miss]);
}
