#include "json.h"

#include "words.h"

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

const char *const time_keys[TIME_KINDS] = {
    [TIME_KEPT_WAITS] = "kept_waits",   [TIME_SKIPPED_WAITS] = "skipped_waits",
    [TIME_EVENT_WAITS] = "event_waits", [TIME_COPY_WAITS] = "copy_waits",
    [TIME_SETTLING] = "settling",       [TIME_LAUNCHES] = "launches",
    [TIME_COPIES] = "copies",           [TIME_ALLOCATIONS] = "allocations",
    [TIME_STARTUP] = "startup",         [TIME_OTHER_CALLS] = "other_calls",
};

const struct table_keys table_keys[TABLES] = {
    [TABLE_COUNTERS] = {"counters", {NULL}},
    [TABLE_KEPT_WAITS] = {"kept_waits", {"reason", "kernel", "algorithm"}},
    [TABLE_ACCESSES] = {"accesses", {"kernel", "access", "allocation"}},
    [TABLE_ADVICE] = {"advice", {"setting", "effect", "vouch"}},
};

/* json-c passes on bytes that are not UTF-8, which JSON may not hold. */
static json_object *new_text(const char *text)
{
    char *valid = NULL;
    size_t size;
    FILE *out = open_memstream(&valid, &size);

    if (!out)
        return NULL;
    put_utf8(out, text);

    json_object *string = fclose(out) == 0 && valid ? json_object_new_string(valid) : NULL;

    free(valid);
    return string;
}

char *json_quote(const char *text)
{
    json_object *string = new_text(text);
    const char *quoted = string ? json_object_to_json_string(string) : NULL;
    char *copy = quoted ? strdup(quoted) : NULL;

    json_object_put(string);
    return copy;
}

/* Takes the value over, and adds it to an array if there is no key. Returns it, or else NULL. */
static json_object *put(struct summary *summary, json_object *into, const char *key,
                        json_object *value)
{
    if (into && value &&
        (key ? json_object_object_add(into, key, value) : json_object_array_add(into, value)) == 0)
        return value;
    json_object_put(value);
    summary->lacks_memory = true;
    return NULL;
}

static void put_number(struct summary *summary, json_object *into, const char *key, int64_t number)
{
    put(summary, into, key, json_object_new_int64(number));
}

static void put_text(struct summary *summary, json_object *into, const char *key, const char *text)
{
    if (text && *text)
        put(summary, into, key, new_text(text));
}

static void put_counters(struct summary *summary, json_object *root)
{
    const struct rows *rows = &summary->tables[TABLE_COUNTERS];
    json_object *counters = put(summary, root, "counters", json_object_new_object());

    for (size_t i = 0; i < rows->count; i++)
        put_number(summary, counters, rows->at[i].name, rows->at[i].count);
}

static void put_times(struct summary *summary, json_object *root)
{
    json_object *times = put(summary, root, "times_ns", json_object_new_object());

    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++)
        put_number(summary, times, time_keys[kind], summary->times[kind]);
}

static void put_table(struct summary *summary, json_object *root, enum table table)
{
    const struct rows *rows = &summary->tables[table];
    json_object *list = put(summary, root, table_keys[table].table, json_object_new_array());

    for (size_t i = 0; i < rows->count; i++) {
        json_object *item = put(summary, list, NULL, json_object_new_object());

        for (int text = 0; text < ROW_TEXTS; text++)
            put_text(summary, item, table_keys[table].texts[text], rows->at[i].texts[text]);
        put_number(summary, item, "count", rows->at[i].count);
        put_number(summary, item, "time_ns", rows->at[i].time);
    }
}

static void put_summary(struct summary *summary, json_object *root)
{
    put_text(summary, root, "format", JSON_FORMAT);
    put_number(summary, root, "version", JSON_VERSION);
    put_text(summary, root, "command", summary->command);
    put_text(summary, root, "host", summary->host);
    put_number(summary, root, "process", summary->process);
    if (summary->rank != NO_RANK)
        put_number(summary, root, "rank", summary->rank);
    put(summary, root, "used_cuda", json_object_new_boolean(summary_has_cuda(summary)));
    put_counters(summary, root);
    put_text(summary, root, "stood_down", summary->stood_down);
    put_text(summary, root, "escape", summary->escape);
    put_number(summary, root, "run_time_ns", summary->run_time);
    if (summary->is_dry_run)
        put_number(summary, root, "estimated_saving_ns", summary->estimated_saving);
    if (summary->has_gpu_times) {
        put_number(summary, root, "gpu_busy_ns", summary->gpu_busy_time);
        put_number(summary, root, "gpu_blocked_ns", summary->gpu_blocked_time);
    }
    put_times(summary, root);
    put_table(summary, root, TABLE_KEPT_WAITS);
    if (summary->tables[TABLE_ACCESSES].count)
        put_table(summary, root, TABLE_ACCESSES);
    put_table(summary, root, TABLE_ADVICE);
}

void json_write(FILE *out, struct summary *summary)
{
    enum {
        STYLE = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE
    };
    json_object *root = json_object_new_object();

    put_summary(summary, root);

    const char *text = root ? json_object_to_json_string_ext(root, STYLE) : NULL;

    if (text)
        fprintf(out, "%s\n", text);
    summary->lacks_memory |= !text;
    json_object_put(root);
}
