/* The results as JSON. docs/ab.md lists the fields; a change to what one means needs a new version.
 */
#include "results.h"

#include "arm_policy.h"
#include "base/escape.h"
#include "base/support.h"
#include "compare/statuses.h"
#include "options.h"
#include "statistics.h"

#include <ctype.h>
#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>

constexpr int EXPORT_VERSION = 1;
constexpr int STATISTIC_DIGITS = 7;
constexpr int MEASUREMENT_DIGITS = 15;

static void add_member(json_object *object, const char *key, json_object *value)
{
    if (json_object_object_add(object, key, value) != 0)
        exit_with_error("cannot add \"%s\" to the JSON export", key);
}

static void add_element(json_object *array, json_object *value)
{
    if (json_object_array_add(array, value) != 0)
        exit_with_error("cannot extend an array of the JSON export");
}

static json_object *make_object(void)
{
    return check_allocation(json_object_new_object());
}

static json_object *make_array(void)
{
    return check_allocation(json_object_new_array());
}

static json_object *make_integer(int64_t value)
{
    return check_allocation(json_object_new_int64(value));
}

static json_object *make_number(double value, int digit_count)
{
    char text[32];

    snprintf(text, sizeof text, "%.*g", digit_count, value);
    return isfinite(value) ? check_allocation(json_object_new_double_s(value, text)) : nullptr;
}

static json_object *make_text(struct span text)
{
    struct buffer buffer;

    write_escaped(open_buffer(&buffer), text, ESCAPE_UTF8);

    char *data = close_buffer(&buffer);
    json_object *string = check_allocation(json_object_new_string_len(data, (int)buffer.size));

    free(data);
    return string;
}

static json_object *make_string(const char *string)
{
    return make_text(make_span(string));
}

static json_object *make_optional_string(const char *string)
{
    return string && *string ? make_string(string) : nullptr;
}

/* Without the last newline. */
static json_object *make_lines(struct span text)
{
    text.end -= get_length(text) && text.end[-1] == '\n';
    return make_text(text);
}

static json_object *make_verdict(enum ab_verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_AGREE] = "agree", [VERDICT_DIFFER] = "differ", [VERDICT_UNKNOWN] = "unknown"};

    return make_string(names[verdict]);
}

static json_object *make_settings(struct string_list assignments)
{
    json_object *object = make_object();

    for (size_t i = 0; i < assignments.count; i++) {
        char *key = format_string("%s", assignments.items[i] + strlen(VARIABLE_PREFIX)), *c = key;

        for (; *c != '='; c++)
            *c = (char)tolower((unsigned char)*c);
        *c = '\0';
        add_member(object, key, make_string(c + 1));
        free(key);
    }
    return object;
}

static json_object *make_speedup(struct statistics statistics)
{
    if (isnan(statistics.ratio))
        return nullptr;

    json_object *object = make_object();

    add_member(object, "ratio", make_number(statistics.ratio, STATISTIC_DIGITS));
    add_member(object, "low", make_number(statistics.low, STATISTIC_DIGITS));
    add_member(object, "high", make_number(statistics.high, STATISTIC_DIGITS));
    return object;
}

static json_object *make_measure(const struct measure *measure, size_t arm_index)
{
    if (!measure->is_requested)
        return nullptr;

    struct statistics statistics = compute_statistics(measure, arm_index);
    json_object *object = make_object(), *values = make_array();

    for (size_t i = 0; i < measure->run_count; i++)
        add_element(values, make_number(get_values(measure, arm_index)[i], MEASUREMENT_DIGITS));
    add_member(object, "unit", make_optional_string(measure->unit));
    add_member(object, "values", values);
    add_member(object, "mean", make_number(statistics.mean, STATISTIC_DIGITS));
    add_member(object, "min", make_number(statistics.min, STATISTIC_DIGITS));
    add_member(object, "max", make_number(statistics.max, STATISTIC_DIGITS));
    add_member(object, "speedup", make_speedup(statistics));
    return object;
}

static json_object *make_exit_statuses(const struct journal *journal, const struct arm *arm)
{
    struct run_list runs = select_runs(journal, arm->id);
    json_object *array = make_array();

    for (size_t i = 0; i < runs.count; i++)
        if (find_exit_status(runs, runs.items[i]->exit_status) == i)
            add_element(array, make_integer(runs.items[i]->exit_status));
    free(runs.items);
    return array;
}

static json_object *make_policy(const struct policy *policy)
{
    struct buffer buffer;
    FILE *out = open_buffer(&buffer);

    if (policy)
        write_policy(out, policy);

    json_object *text = make_lines(make_span(close_buffer(&buffer)));

    free(buffer.data);
    return text;
}

static json_object *make_report(const struct activity *activity)
{
    const struct rows *rows = &activity->total.tables[TABLE_COUNTERS];
    json_object *object = make_object(), *counters = make_object(), *texts = make_array();

    for (size_t i = 0; i < rows->count; i++)
        add_member(counters, rows->at[i].name, make_integer(rows->at[i].count));
    for (size_t i = 0; i < activity->reports.gl_pathc; i++) {
        struct mapping *file = map_file(activity->reports.gl_pathv[i]);

        add_element(texts, make_lines(file->bytes));
        unmap_file(file);
    }
    add_member(object, "intercepted",
               check_allocation(json_object_new_boolean(summary_has_cuda(&activity->total))));
    add_member(object, "counters", counters);
    add_member(object, "stood_down", make_optional_string(activity->total.stood_down));
    add_member(object, "texts", texts);
    return object;
}

static void add_shim_members(json_object *object, const struct arm_result *result)
{
    json_object *messages = make_array();

    for (size_t i = 0; i < result->activity.message_count; i++)
        add_element(messages, make_text(result->activity.messages[i]));
    add_member(object, "settings", make_settings(result->arm->settings));
    add_member(object, "policy", make_policy(result->policy));
    add_member(object, "verdict", make_verdict(result->arm->verdict));
    add_member(object, "findings", make_lines(result->findings->bytes));
    add_member(object, "remedy", make_settings(result->arm->remedy));
    add_member(object, "messages", messages);
    add_member(object, "report", make_report(&result->activity));
}

static json_object *make_arm(const struct results *results, size_t arm_index)
{
    const struct arm *arm = results->arms[arm_index].arm;
    json_object *object = make_object();

    add_member(object, "id", make_string(arm->id));
    add_member(object, "name", make_string(arm->label));
    add_member(object, "exit_statuses", make_exit_statuses(results->journal, arm));
    add_member(object, "time", make_measure(&results->measures[MEASURE_TIME], arm_index));
    add_member(object, "figure", make_measure(&results->measures[MEASURE_FIGURE], arm_index));
    if (arm_index)
        add_shim_members(object, &results->arms[arm_index]);
    return object;
}

/* scripts/lib/ab/save.sh recognizes an export by its first member. */
static json_object *make_export(const struct results *results)
{
    const struct journal *journal = results->journal;
    struct span figure_line = results->measures[MEASURE_FIGURE].line;
    json_object *object = make_object(), *argv = make_array(), *arms = make_array();
    enum ab_verdict verdict = VERDICT_AGREE;

    for (size_t i = 0; i < journal->argv.count; i++)
        add_element(argv, make_string(journal->argv.items[i]));
    for (size_t i = 0; i < journal->arm_count; i++) {
        add_element(arms, make_arm(results, i));
        verdict = combine_verdicts(verdict, journal->arms[i].verdict);
    }
    add_member(object, "format", make_string("slipstream-ab"));
    add_member(object, "version", make_integer(EXPORT_VERSION));
    add_member(object, "command", make_string(journal->command));
    add_member(object, "argv", argv);
    add_member(object, "gpu", make_optional_string(journal->gpu_name));
    add_member(object, "runs", make_integer(journal->timed_run_count));
    add_member(object, "warmups", make_integer(journal->warmup_count));
    add_member(object, "figure_line", figure_line.start ? make_text(figure_line) : nullptr);
    add_member(object, "verdict", make_verdict(verdict));
    add_member(object, "arms", arms);
    return object;
}

void write_json(FILE *out, const struct results *results)
{
    json_object *export = make_export(results);
    const char *text = json_object_to_json_string_ext(
        export, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);

    if (!text)
        exit_with_error("cannot serialize the JSON export");
    fprintf(out, "%s\n", text);
    json_object_put(export);
}
