#include "costs.h"

#include "base/tuning.h"

struct costs costs;

/* Since the last wait, or the last copy on the legacy stream. */
static struct launches {
    CUstream streams[2]; /* the last two that the program created */
    bool is_blocking[2];
    bool any_by_escape, any_without, may_write;
    struct subject *exposed_subject; /* the last with an exposed access */
} launches;

static enum time_kind time_kind_of(const struct span *span)
{
    static const enum time_kind kinds[] = {
        [SPAN_OTHER_CALL] = TIME_OTHER_CALLS, [SPAN_WAIT_CALL] = TIME_EVENT_WAITS,
        [SPAN_LAUNCH] = TIME_LAUNCHES,        [SPAN_COPY] = TIME_COPIES,
        [SPAN_ALLOCATION] = TIME_ALLOCATIONS, [SPAN_WAIT] = TIME_SKIPPED_WAITS,
        [SPAN_DRAIN] = TIME_SETTLING,
    };

    if (span->kind == SPAN_OTHER_CALL && !costs.has_started)
        return TIME_STARTUP;
    return span->kind == SPAN_WAIT && span->reason ? TIME_KEPT_WAITS : kinds[span->kind];
}

static void charge(struct cost *cost, nanos time)
{
    cost->count++;
    cost->time += time;
}

static void note_launch(const struct span *span, struct subject *subject)
{
    bool is_created = span->stream != CU_STREAM_LEGACY && span->stream != CU_STREAM_PER_THREAD;

    if (is_created && span->stream != launches.streams[0]) {
        launches.streams[1] = launches.streams[0];
        launches.is_blocking[1] = launches.is_blocking[0];
        launches.streams[0] = span->stream;
        launches.is_blocking[0] = span->is_blocking_stream;
    }
    if (!span->access.is_exposed)
        return;
    launches.any_by_escape |= span->is_by_escape;
    launches.any_without |= !span->is_by_escape;
    launches.may_write |= span->access.is_written || !span->access.is_complete;
    launches.exposed_subject = subject;
    subject->access = span->access;
}

static void note_wait(const struct span *span, struct subject *subject, nanos time)
{
    if (span->reason)
        charge(&subject->kept[span->reason], time);
    if (span->reason == REASON_HOST_WORK && launches.any_by_escape && !launches.any_without)
        charge(&subject->kept_by_escape, time);
    if (span->reason == REASON_HOST_WORK && launches.exposed_subject && !launches.may_write)
        charge(&subject->kept_by_reading, time);
    if ((span->reason == REASON_HOST_WORK || span->reason == REASON_SHARED_WORK) &&
        launches.exposed_subject)
        charge(&launches.exposed_subject->kept_by_access, time);
    launches = (struct launches){0};
}

static void note_legacy_copy(nanos time)
{
    if (launches.streams[1] && launches.is_blocking[0] && launches.is_blocking[1])
        charge(&costs.coupling_copies, time);
    launches.streams[0] = launches.streams[1] = NULL;
}

static enum copy_size classify_copy_size(size_t size)
{
    return (size > 256) + (size > KIB(64)) + (size > MIB(2));
}

/* A copy's own time is not known, so what exceeds that of a slow one counts as its wait. */
static void note_copy(const struct span *span, nanos time)
{
    nanos wait_time = time - MAX_COPY_LATENCY - (nanos)(span->amount / MIN_COPY_BYTES_PER_NS);

    costs.copy_counts[span->copy_kind][classify_copy_size(span->amount)]++;
    if (span->follows_work && wait_time > 0) {
        costs.times[TIME_COPIES] -= wait_time;
        costs.times[TIME_COPY_WAITS] += wait_time;
    }
    if (span->stream == CU_STREAM_LEGACY)
        note_legacy_copy(time);
}

static void note_repeated_free(size_t size)
{
    costs.repeated_frees++;
    costs.oversize_frees += size > process.settings.pool_limit;
    if (size > process.settings.pool_limit && size > costs.largest_oversize)
        costs.largest_oversize = size;
}

void costs_add(const struct span *span, struct subject *subject, nanos end_time)
{
    static thread_local nanos counted_until;

    if (span->kind == SPAN_BATCH) {
        costs.batch_counts[span->batch_end]++;
        return;
    }

    /* A wait begins with the call that holds it, which is left with the rest. */
    nanos time = end_time - (counted_until > span->start_time ? counted_until : span->start_time);

    counted_until = end_time;
    if (!costs.first_call_time)
        costs.first_call_time = span->start_time;
    costs.has_started |= span->kind != SPAN_OTHER_CALL;
    costs.times[time_kind_of(span)] += time;
    gpu_time_add(&costs.gpu, span, time, end_time);
    if (span->kind == SPAN_LAUNCH)
        note_launch(span, subject);
    else if (span->kind == SPAN_WAIT)
        note_wait(span, subject, time);
    else if (span->kind == SPAN_COPY)
        note_copy(span, time);
    else if (span->kind == SPAN_ALLOCATION && span->is_repeated_free)
        note_repeated_free(span->amount);
}
