#include "roles.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "labels.h"

#define TIME_UNIT "(s|secs?|seconds?|[mun]s|µs|μs|[mun]secs?|(milli|micro)seconds?)"
#define DATA_RATE "([kmgt]i?b(ytes)? (/ )?(s|sec)|[kmgt]flops?( (/ )?s)?)"
#define PER_TIME "(/|per) (s|sec|second|min|minute|h|hour|day)"
#define RATE "([a-z]+ " PER_TIME "|[kmgt](fl)?ops?|flops|fps|[mg]lups|[kmg]bps)"
#define RESULT_NAME                                                                                \
    "(sum|checksum|result|answer|value|hash|digest|crc|norm|error|residual|mismatches|energy)"
#define DATE_NAME "(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"

constexpr size_t MAX_UNIT_LENGTH = 32;
constexpr size_t MAX_ROW_LENGTH = 4096;

static struct phrase_pattern physical_rate = {
    .source = " ([a-z]?m|rad|deg|k?g|mol|k?j|l) ((/|per) )?(s|sec|second|min|h|hour|day) "};
static struct phrase_pattern result_label = {.source = " " RESULT_NAME " ((is|was) )?$"};

/* The words after the number, if only spaces and a bracket precede them. */
static void get_unit(struct phrase *unit, const struct line *line, const char *number_end)
{
    struct span text = get_head((struct span){number_end, line->text.end}, MAX_UNIT_LENGTH);

    text.start = skip_blanks(text.start, text.end);
    text.start += is_one_of(peek_byte(text.start, text.end), "[(");

    char first = peek_byte(text.start, text.end);

    make_phrase(unit, is_letter(first) || is_non_ascii(first) ? text : get_head(text, 0));
}

static bool has_time_unit(const struct line *line, const struct token *value)
{
    struct span suffix = get_suffix(value);
    struct span after = get_head((struct span){value->text.end, line->text.end}, MAX_UNIT_LENGTH);
    const char *bracket = skip_blanks(after.start, after.end);

    if (get_length(suffix))
        return skip_time_unit(suffix.start, suffix.end) == suffix.end;
    if (!is_one_of(peek_byte(bracket, after.end), "[("))
        return false;

    const char *unit_end = skip_time_unit(bracket + 1, after.end);

    return unit_end && is_one_of(peek_byte(unit_end, after.end), "])");
}

static bool is_alone(const struct line *line, const struct token *value)
{
    return get_length(line->text) <= MAX_ROW_LENGTH &&
           are_equal(trim_blanks(line->text), value->text);
}

/* The title above a value: of its column, or of the whole line if it is alone there. */
static void get_title(struct phrase *title, const struct line *line, const struct token *value)
{
    if (is_alone(line, value))
        make_phrase(title, line->follows_heading ? line->heading : make_span(""));
    else
        get_column_title(title, line, value->text.start);
}

static bool names_model_time(const struct phrase *label)
{
    static struct phrase_pattern pattern = {
        .source = " (sim[a-z]*|model|physical|time ?(/ )?step|dt|t|(start|end|stop|final) time) "};

    return matches_phrase(&pattern, label);
}

static bool ends_with_time_name(const struct phrase *label)
{
    static struct phrase_pattern pattern = {
        .source =
            " (time|timing|runtime|walltime|wallclock|wall|elapsed|took|duration|latency|" TIME_UNIT
            "|" DATA_RATE ") $"};

    return matches_phrase(&pattern, label) && !names_model_time(label) &&
           !matches_phrase(&physical_rate, label);
}

/* Beside a step count, a bare "time" is usually the simulation's. */
static bool is_step_time(const struct line *line, const struct phrase *label)
{
    static struct phrase_pattern bare_time = {.source = "^ (/ )?time $"};
    static struct pattern *step;

    if (!step)
        step = compile_pattern("(^|[^A-Za-z])([Ss][Tt][Ee][Pp]|[Cc][Yy][Cc][Ll][Ee]|[Dd][Tt])"
                               "([^A-Za-z]|$)");
    return matches_phrase(&bare_time, label) &&
           (get_length(line->text) > MAX_ROW_LENGTH || matches_pattern(step, line->text));
}

/* A name at most, then only numbers. */
static bool is_numeric_row(struct span text)
{
    static struct pattern *row;

    if (!row)
        row = compile_pattern("^[ \t,|]*[A-Za-z0-9_.-]+([ \t,|]+[-+.0-9eE]+)+[ \t\r,|]*$");
    return matches_pattern(row, text);
}

bool is_labelled_timing(const struct line *line, const struct token *value)
{
    static struct phrase_pattern data_rate = {.source = "^ " DATA_RATE " "};
    struct phrase label, unit, title;

    make_phrase(&label, find_label(line, value->text.start));
    if (names_model_time(&label))
        return false;
    get_unit(&unit, line, value->text.end);
    if (has_time_unit(line, value) || matches_phrase(&data_rate, &unit))
        return true;
    if (is_step_time(line, &label))
        return false;
    if (ends_with_time_name(&label))
        return true;
    get_title(&title, line, value);
    return ends_with_time_name(&title) &&
           (is_alone(line, value) ||
            (contains_byte(value->text, '.') && is_numeric_row(line->text)));
}

static bool names_simulated_time(const struct phrase *label)
{
    static struct phrase_pattern pattern = {
        .source = " (simulated|sim|model|physical) time |^ (time ?step|dt) | dt $"
                  "| time (averag|series|depend)"};

    return matches_phrase(&pattern, label);
}

static bool mentions_time(const struct phrase *label)
{
    static struct phrase_pattern pattern = {
        .source =
            " ((run|wall|cpu|gpu)?time|timings?|timer|timestamp|wallclock|elapsed|took|"
            "duration|latency|uptime|speedup|speed up|bandwidth|throughput|performance|"
            "fom) "
            "| (wall|cpu|clock|date|ts|progress|[mun]s|µs|[mun]?secs?|[a-z]*seconds|" RATE ") $"};

    return matches_phrase(&pattern, label) && !matches_phrase(&result_label, label) &&
           !matches_phrase(&physical_rate, label) && !names_simulated_time(label);
}

/* The end of the number that `value` starts, with a decimal comma or thousands separators. */
static const char *find_number_end(const struct line *line, const struct token *value)
{
    struct span rest = get_head((struct span){value->number_end, line->text.end}, MAX_UNIT_LENGTH);

    if (contains_byte(value->text, '.') || peek_byte(rest.start, rest.end) != ',' ||
        !is_digit(peek_byte(rest.start + 1, rest.end)))
        return rest.start;
    return skip_digits(rest.start + 1, rest.end);
}

static bool has_rate_unit(const struct line *line, const struct token *value)
{
    static struct phrase_pattern rate = {
        .source = "^ (" RATE "|minutes|hours|cycles|ticks|x (faster|slower|speedup)) "};
    static struct phrase_pattern time = {.source = "^ " TIME_UNIT " "};
    const char *number_end = find_number_end(line, value);
    struct phrase unit;

    get_unit(&unit, line, number_end);
    if (number_end != value->number_end && matches_phrase(&time, &unit))
        return true;
    return matches_phrase(&rate, &unit) && !matches_phrase(&physical_rate, &unit);
}

/* As in "[  12.345678] message". */
static bool is_log_prefix(const struct line *line, const struct token *value)
{
    struct span before = {line->text.start, value->text.start};
    struct span after = {value->text.end, line->text.end};

    return get_length(before) < MAX_UNIT_LENGTH && are_equal(trim_blanks(before), make_span("[")) &&
           contains_byte(value->text, '.') && get_length(after) > 2 && *after.start == ']' &&
           is_blank(after.start[1]);
}

/* As in "1.2 s (34%)" and "1.2 s, min 1.1, max 1.3". */
static bool qualifies_timing(const struct line *line, const struct token *value,
                             const struct phrase *label)
{
    static struct phrase_pattern statistic = {
        .source = "^ (min|max|mean|avg|average|median|std|stddev|±) $"};

    if (is_empty_phrase(label))
        return peek_byte(value->text.end, line->text.end) == '%';
    return matches_phrase(&statistic, label);
}

/* A lower-case t is a time, but T is a temperature. */
static bool is_labelled_t(struct span label, const struct phrase *phrase)
{
    return phrase->length == 3 && phrase->text[1] == 't' && contains_byte(label, 't');
}

/* The shell's "time" prints 1m30.5s, whose first token is 1m30. */
static bool is_minutes_and_seconds(const struct line *line, const struct token *value)
{
    if (value->kind != TOKEN_CODE || *value->number_end != 'm')
        return false;

    struct token fraction = read_token(value->text.end, line->text.end);

    return fraction.kind == TOKEN_QUANTITY && has_time_unit(line, &fraction);
}

/* The start of the number that `value` ends, which is earlier in "time: 0,25". */
static const char *find_number_start(const struct line *line, const struct token *value)
{
    const char *limit = get_tail((struct span){line->text.start, value->text.start}, 16).start;
    const char *comma = value->text.start - 1, *start = comma;

    if (comma <= limit || *comma != ',' || contains_byte(value->text, '.'))
        return value->text.start;
    while (start > limit && is_digit(start[-1]))
        start--;
    return start < comma && start > limit && is_one_of(start[-1], " =") ? start : value->text.start;
}

static bool is_timing(const struct line *line, const struct token *value, bool follows_timing)
{
    struct span text = find_short_label(line, find_number_start(line, value));
    struct phrase label, title;

    make_phrase(&label, text);
    if (names_simulated_time(&label))
        return false;
    if (has_time_unit(line, value) || is_log_prefix(line, value) || is_labelled_t(text, &label) ||
        mentions_time(&label) || has_rate_unit(line, value) ||
        (follows_timing && qualifies_timing(line, value, &label)))
        return true;
    if (!line->heading.start || matches_phrase(&result_label, &label))
        return false;
    get_title(&title, line, value);
    return mentions_time(&title);
}

/* The name of a weekday or a month, or the day after one. */
static bool is_part_of_date(const struct line *line, const struct token *value)
{
    static struct phrase_pattern pattern = {.source = " " DATE_NAME " $"};
    struct phrase name;

    if (value->kind == TOKEN_WORD && get_length(value->text) == 3)
        make_phrase(&name, value->text);
    else if (value->kind == TOKEN_QUANTITY && get_length(value->text) <= 2)
        make_phrase(&name, find_label(line, value->text.start));
    else
        return false;
    return matches_phrase(&pattern, &name);
}

/* Whether `value` is in a word that starts with a slash. */
static bool is_in_path(const struct line *line, const struct token *value)
{
    struct span before =
        get_tail((struct span){line->text.start, value->text.start}, MAX_LABEL_LENGTH);
    const char *start = before.end;

    while (start > before.start && !is_blank(start[-1]) && !is_one_of(start[-1], "=:,;'\"(["))
        start--;
    return start + 1 < before.end && start[0] == '/' && is_letter(start[1]);
}

/* Pointers to the heap, the stack and device memory have 12 hexadecimal digits. */
static bool is_address(const struct token *value)
{
    return get_length(value->text) == strlen("0x") + 12 &&
           are_equal(get_head(value->text, 2), make_span("0x"));
}

static bool is_identifier(const struct line *line, const struct token *value)
{
    static struct phrase_pattern pattern = {
        .source = " ([pt]id|process|job|(process|thread|job|run|session) id|uuid|host|hostname|"
                  "port|seed|address|addr|pointer|ptr|buffer|handle) $"};
    struct phrase label;

    make_phrase(&label, find_label(line, value->text.start));
    if (is_in_path(line, value))
        return true;
    if (value->kind == TOKEN_QUANTITY && contains_byte(value->text, '.'))
        return false;
    return matches_phrase(&pattern, &label) ||
           (is_address(value) && !matches_phrase(&result_label, &label));
}

enum role classify_varying_value(const struct line *line, const struct token *value,
                                 bool follows_timing)
{
    if ((value->kind == TOKEN_QUANTITY && is_timing(line, value, follows_timing)) ||
        is_part_of_date(line, value) || is_minutes_and_seconds(line, value))
        return ROLE_TIMING;
    return is_identifier(line, value) ? ROLE_IDENTIFIER : ROLE_RESULT;
}

uint64_t find_result_name(const struct line *line, const struct token *value)
{
    static struct phrase_pattern input = {
        .source = " (initial|input|start[a-z]*|target|expected|reference|default|allowed|seed|"
                  "cutoff|tolerance|threshold|config[a-z]*|param[a-z]*) "};
    struct phrase label;

    make_phrase(&label, find_label(line, value->text.start));
    if (is_empty_phrase(&label) || !matches_phrase(&result_label, &label) ||
        matches_phrase(&input, &label))
        return 0;

    const char *end = label.text + label.length - 1;

    return hash_span((struct span){memrchr(label.text, ' ', label.length - 1), end}) | 1;
}
