#include "read.h"

#include "complaint.h"
#include "report/format/json.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <string.h>

enum need { OPTIONAL, REQUIRED };

struct reader {
    struct place place;
    struct summary *summary;
    bool is_good;
};

static void fail(struct reader *reader, const char *key, const char *how)
{
    if (reader->is_good)
        policy_complain(reader->place, "the report is damaged: \"%s\" %s", policy_excerpt(key).text,
                        how);
    reader->is_good = false;
}

static json_object *member(struct reader *reader, json_object *object, const char *key,
                           json_type type, enum need need)
{
    static const char *const is_not[] = {[json_type_int] = "is not a whole number",
                                         [json_type_string] = "is not a string",
                                         [json_type_object] = "is not an object",
                                         [json_type_array] = "is not a list"};
    json_object *value = json_object_object_get(object, key);

    if (json_object_is_type(value, type))
        return value;
    if (value || need == REQUIRED)
        fail(reader, key, value ? is_not[type] : "is missing");
    return NULL;
}

static int64_t number_at(struct reader *reader, json_object *object, const char *key)
{
    int64_t number = json_object_get_int64(member(reader, object, key, json_type_int, REQUIRED));

    if (number < 0)
        fail(reader, key, "is negative");
    return number;
}

static const char *text_at(struct reader *reader, json_object *object, const char *key,
                           enum need need)
{
    return json_object_get_string(member(reader, object, key, json_type_string, need));
}

static void read_counters(struct reader *reader, json_object *root)
{
    json_object *counters = member(reader, root, "counters", json_type_object, REQUIRED);
    struct json_object_iter counter;

    if (!counters)
        return;
    if (json_object_object_length(counters) > MAX_COUNTERS) {
        fail(reader, "counters", "has too many members");
        return;
    }
    json_object_object_foreachC(counters, counter)
        summary_count(reader->summary, counter.key, number_at(reader, counters, counter.key));
}

static void read_table(struct reader *reader, json_object *root, enum table table)
{
    const struct table_keys *keys = &table_keys[table];
    json_object *list = member(reader, root, keys->table, json_type_array, REQUIRED);

    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        struct row row = {.count = number_at(reader, item, "count")};

        row.time = number_at(reader, item, "time_ns");
        for (int n = 0; n < ROW_TEXTS; n++)
            row.texts[n] = (char *)text_at(reader, item, keys->texts[n], n ? OPTIONAL : REQUIRED);
        summary_add(reader->summary, table, row);
    }
}

static void read_summary(struct reader *reader, json_object *root)
{
    struct summary *summary = reader->summary;
    json_object *times = member(reader, root, "times_ns", json_type_object, REQUIRED);

    summary_set(summary, &summary->command, text_at(reader, root, "command", OPTIONAL));
    summary_set(summary, &summary->host, text_at(reader, root, "host", OPTIONAL));
    summary_set(summary, &summary->stood_down, text_at(reader, root, "stood_down", OPTIONAL));
    summary_set(summary, &summary->escape, text_at(reader, root, "escape", OPTIONAL));
    summary->process = number_at(reader, root, "process");
    if (json_object_object_get(root, "rank"))
        summary->rank = number_at(reader, root, "rank");
    summary->run_time = number_at(reader, root, "run_time_ns");
    summary->has_gpu_times = json_object_object_get(root, "gpu_busy_ns");
    if (summary->has_gpu_times) {
        summary->gpu_busy_time = number_at(reader, root, "gpu_busy_ns");
        summary->gpu_blocked_time = number_at(reader, root, "gpu_blocked_ns");
    }
    summary->is_dry_run = json_object_object_get(root, "estimated_saving_ns");
    if (summary->is_dry_run)
        summary->estimated_saving = number_at(reader, root, "estimated_saving_ns");
    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++) /* earlier releases lack one */
        if (!time_kind_is_optional(kind) || json_object_object_get(times, time_keys[kind]))
            summary->times[kind] = number_at(reader, times, time_keys[kind]);
    read_counters(reader, root);
    read_table(reader, root, TABLE_KEPT_WAITS);
    if (json_object_object_get(root, table_keys[TABLE_ACCESSES].table))
        read_table(reader, root, TABLE_ACCESSES);
    read_table(reader, root, TABLE_ADVICE);
}

static bool read_root(struct saved_list *list, struct place place, json_object *root)
{
    const char *format = json_object_get_string(json_object_object_get(root, "format"));
    struct reader reader = {place, NULL, true};

    if (json_object_object_get(root, "traceEvents"))
        return policy_complain(place, "this is a trace, not a report; open it in Perfetto");
    if (format && strcmp(format, "slipstream-ab") == 0)
        return policy_complain(place, "this is an export of ab, not a report; "
                                      "ab saves its reports with --keep");
    if (!format || strcmp(format, JSON_FORMAT) != 0)
        return policy_complain(place, "this JSON is not a Slipstream report");

    int64_t version = number_at(&reader, root, "version");

    if (version > JSON_VERSION)
        return policy_complain(place,
                               "the report has version %" PRId64 ", and this Slipstream reads up "
                               "to version %d; use a newer release",
                               version, JSON_VERSION);
    reader.summary = new_report(list, place.source);
    read_summary(&reader, root);
    return reader.is_good;
}

static unsigned line_at(const char *text, const char *at)
{
    unsigned line = 1;

    while (text < at)
        line += *text++ == '\n';
    return line;
}

bool read_json(struct saved_list *list, const char *path, const char *text)
{
    json_tokener *tokener = json_tokener_new();
    const char *at = text, *end = text + strlen(text);
    bool is_good = tokener || policy_complain((struct place){path, 0}, "out of memory");

    while (is_good && at < end) {
        json_object *root = json_tokener_parse_ex(tokener, at, (int)(end - at));
        enum json_tokener_error error = json_tokener_get_error(tokener);

        at += json_tokener_get_parse_end(tokener);
        if (error == json_tokener_continue)
            is_good = policy_complain((struct place){path, 0}, "the file is cut short");
        else if (error != json_tokener_success)
            is_good = policy_complain((struct place){path, line_at(text, at)}, "bad JSON: %s",
                                      json_tokener_error_desc(error));
        else
            is_good = read_root(list, (struct place){path, 0}, root);
        json_object_put(root);
    }
    if (tokener)
        json_tokener_free(tokener);
    return is_good;
}
