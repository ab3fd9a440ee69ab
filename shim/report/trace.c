#include "trace.h"

#include "base/log.h"
#include "format/json.h"
#include "format/words.h"
#include "process_info.h"
#include "reasons.h"
#include "stats/subjects.h"
#include "stats/trace_buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* Above every real process and thread id. The streams are shown as a process of their own. */
#define FIRST_FREE_ID (1 << 22)

/* A row of the timeline. Its slices must nest, so a stream has one for each thread. */
struct track {
    bool is_of_stream;
    CUstream stream;
    pid_t thread;
    int process, id;
};

static void begin_event(FILE *out, char phase, int process, int thread)
{
    fprintf(out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d", phase, process, thread);
}

static void write_time(FILE *out, const char *key, nanos time)
{
    fprintf(out, ",\"%s\":%" PRId64 ".%03d", key, time / 1000, (int)(time % 1000));
}

static void write_name(FILE *out, const char *of, int process, int thread, const char *name)
{
    char *quoted = json_quote(name);

    begin_event(out, 'M', process, thread);
    fprintf(out, ",\"name\":\"%s_name\",\"args\":{\"name\":%s}}", of, quoted ? quoted : "\"\"");
    free(quoted);
}

static const char *stream_name(CUstream stream, struct figure *room)
{
    if (!stream)
        return "all streams";
    if (stream == CU_STREAM_LEGACY)
        return "default stream";
    if (stream == CU_STREAM_PER_THREAD)
        return "per-thread stream";
    snprintf(room->text, sizeof room->text, "stream %p", (void *)stream);
    return room->text;
}

static void name_track(FILE *out, const struct track *track, bool is_progress_thread)
{
    char thread[32] = "Slipstream's thread", name[96];

    if (!is_progress_thread)
        snprintf(thread, sizeof thread, "thread %d", track->thread);
    snprintf(name, sizeof name, "%s, from %s", stream_name(track->stream, &(struct figure){""}),
             thread);
    write_name(out, "thread", track->process, track->id, track->is_of_stream ? name : thread);
}

static int compare_tracks(const void *left, const void *right)
{
    const struct track *a = left, *b = right;

    if (a->stream != b->stream)
        return (uintptr_t)a->stream < (uintptr_t)b->stream ? -1 : 1;
    return a->thread != b->thread ? a->thread - b->thread : a->is_of_stream - b->is_of_stream;
}

/* Finds the track, or adds and names it. NULL without memory. */
static const struct track *open_track(FILE *out, void **tracks, struct track track,
                                      bool is_progress_thread)
{
    static int next_id = FIRST_FREE_ID + 1;
    struct track **known = tfind(&track, tracks, compare_tracks);

    if (known)
        return *known;
    if (track.is_of_stream)
        track.id = next_id++;

    struct track *added = malloc(sizeof *added);

    if (added)
        *added = track;
    if (!added || !tsearch(added, tracks, compare_tracks)) {
        free(added);
        return NULL;
    }
    name_track(out, added, is_progress_thread);
    return added;
}

static const char *category_of(const struct span *span)
{
    static const char *const categories[] = {
        [SPAN_OTHER_CALL] = "other",      [SPAN_WAIT_CALL] = "wait",
        [SPAN_LAUNCH] = "launch",         [SPAN_COPY] = "copy",
        [SPAN_ALLOCATION] = "allocation", [SPAN_WAIT] = "wait",
        [SPAN_BATCH] = "batch",           [SPAN_DRAIN] = "wait",
    };

    return categories[span->kind];
}

static const char *title_of(const struct span *span)
{
    switch (span->kind) {
    case SPAN_WAIT:
        if (span->reason)
            return "wait kept ";
        return process.settings.mode == MODE_OBSERVE ? "wait skippable" : "wait skipped";
    case SPAN_WAIT_CALL:
        return "event wait or query";
    case SPAN_DRAIN:
        return "settling for a clock, output or exit";
    case SPAN_BATCH:
        return span->is_graph ? "batch replayed" : "batch launched";
    case SPAN_COPY:
        return span->is_redirected ? "copy redirected" : "copy or memset";
    case SPAN_ALLOCATION:
        return "allocation or free";
    case SPAN_LAUNCH:
        return "launch";
    default:
        return "other driver call";
    }
}

static void write_arguments(FILE *out, const struct trace_record *record)
{
    struct subject *subject = record->subject;

    if (subject->symbol && !subject->trace_name)
        subject->trace_name = json_quote(shorten(subject_get_kernel_name(subject)).text);
    if (subject->trace_name)
        fprintf(out, ",\"args\":{\"kernel\":%s}", subject->trace_name);
    else if (subject->algorithm)
        fprintf(out, ",\"args\":{\"algorithm\":\"%s\"}", algorithm_get_name(subject->algorithm));
    else if (record->span.amount)
        fprintf(out, ",\"args\":{\"%s\":%zu}",
                record->span.kind == SPAN_BATCH ? "operations" : "bytes", record->span.amount);
}

static void write_slice(FILE *out, void **tracks, struct track key,
                        const struct trace_record *record)
{
    const struct track *track = open_track(out, tracks, key, record->is_on_progress_thread);
    const struct span *span = &record->span;

    if (!track)
        return;
    begin_event(out, 'X', track->process, track->id);
    write_time(out, "ts", span->start_time - process_get_start_time());
    write_time(out, "dur", record->end_time - span->start_time);
    fprintf(out, ",\"cat\":\"%s\",\"name\":\"%s%s\"", category_of(span), title_of(span),
            span->reason ? kept_wait_texts[span->reason] : "");
    write_arguments(out, record);
    fputc('}', out);
}

static void write_slices(FILE *out, int process)
{
    void *tracks = NULL;

    /* Backwards, so that of two slices that begin together the outer one comes first. */
    for (size_t i = trace_buffer.count; i-- > 0 && !ferror(out);) {
        const struct trace_record *record = &trace_buffer.records[i];
        struct track of_thread = {false, NULL, record->thread, process, record->thread};
        struct track of_stream = {true, record->span.stream, record->thread, FIRST_FREE_ID, 0};

        write_slice(out, &tracks, of_thread, record);
        if (record->span.stream || record->span.kind == SPAN_WAIT)
            write_slice(out, &tracks, of_stream, record);
    }
    tdestroy(tracks, free);
}

static void write_cut(FILE *out, const struct summary *summary)
{
    size_t count = trace_buffer.count;
    nanos at = count ? trace_buffer.records[count - 1].end_time - process_get_start_time() : 0;

    write_name(out, "thread", (int)summary->process, FIRST_FREE_ID - 1, "trace cut short");
    begin_event(out, 'X', (int)summary->process, FIRST_FREE_ID - 1);
    write_time(out, "ts", at);
    write_time(out, "dur", summary->run_time - at);
    fprintf(out, ",\"cat\":\"cut\",\"name\":\"trace cut short: %zu spans left out\"}",
            trace_buffer.dropped_count);
    log_message("the trace was cut short after %zu spans, %s s into a run of %s s", count,
                as_decimal((double)at / 1e9, 3).text,
                as_decimal((double)summary->run_time / 1e9, 3).text);
}

void trace_write(FILE *out, struct summary *summary)
{
    int process = (int)summary->process;

    fprintf(out,
            "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\","
            "\"args\":{\"name\":\"CUDA streams\"}}",
            FIRST_FREE_ID);
    write_name(out, "process", process, process, program_invocation_short_name);
    write_slices(out, process);
    if (trace_buffer.dropped_count)
        write_cut(out, summary);
    fprintf(out, "\n],\"displayTimeUnit\":\"ns\",\"metadata\":{\"spans_left_out\":%zu}}\n",
            trace_buffer.dropped_count);
}
