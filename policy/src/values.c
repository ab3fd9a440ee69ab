#include "values.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "path.h"
#include "spelling.h"
#include "text.h"

static const char size_units[] = "KMGT";

static bool says_on(const char *text)
{
    return policy_word_index(text, WORDS("on", "yes", "true", "1")) >= 0;
}

static bool says_off(const char *text)
{
    return policy_word_index(text, WORDS("off", "no", "false", "0")) >= 0;
}

static const char *parse_choice(const char *text, const char *const *words, union value *value)
{
    value->choice = policy_word_index(text, words);
    if (value->choice < 0 && (says_on(text) || says_off(text)))
        value->choice = policy_word_index(says_on(text) ? "on" : "off", words);
    return value->choice < 0 ? NOT_LISTED : NULL;
}

static void print_choice(FILE *out, union value value, const char *const *words)
{
    fputs(words[value.choice], out);
}

static const char *parse_switch(const char *text, const char *const *words, union value *value)
{
    (void)words;
    value->on = says_on(text);
    return value->on || says_off(text) ? NULL : NOT_LISTED;
}

static void print_switch(FILE *out, union value value, const char *const *words)
{
    (void)words;
    fputs(value.on ? "on" : "off", out);
}

/* False on overflow. */
static bool read_digits(const char *digits, size_t count, size_t *number)
{
    *number = 0;
    for (size_t i = 0; i < count; i++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, digits[i] - '0', number))
            return false;
    return true;
}

/* The bytes in a unit, or 0 if it is none. */
static size_t unit_bytes(const char *unit)
{
    if (policy_word_index(unit, WORDS("", "B")) >= 0)
        return 1;

    const char *letter = strchr(size_units, policy_upper(*unit));
    if (!letter || policy_word_index(unit + 1, WORDS("", "B", "iB")) < 0)
        return 0;
    return (size_t)1024 << 10 * (letter - size_units);
}

/* Whole numbers only: strtod would take its decimal point from the host program's locale. */
static size_t fraction_of(size_t unit, const char *digits, size_t count)
{
    size_t bytes = 0;

    while (count-- > 0)
        bytes = (bytes + unit * (size_t)(digits[count] - '0')) / 10;
    return bytes;
}

static const char *parse_size(const char *text, const char *const *words, union value *value)
{
    size_t whole_digits = strspn(text, DIGITS), whole;
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    size_t fraction_digits = strspn(fraction, DIGITS);
    const char *rest = fraction + fraction_digits;
    size_t unit = unit_bytes(rest + strspn(rest, BLANKS));

    (void)words;
    if (whole_digits + fraction_digits == 0 || unit == 0)
        return "expected a size such as 512M, 2GiB, 1.5G or 1048576";
    if (unit == 1 && fraction_digits > 0)
        return "a fraction needs a unit, as in 1.5G";
    if (!read_digits(text, whole_digits, &whole) || whole > SIZE_MAX / unit)
        return "the size is too large";
    value->bytes = whole * unit + fraction_of(unit, fraction, fraction_digits);
    return NULL;
}

static void print_size(FILE *out, union value value, const char *const *words)
{
    size_t number = value.bytes, steps = 0;

    (void)words;
    for (; number > 0 && number % 1024 == 0 && size_units[steps]; steps++)
        number /= 1024;
    fprintf(out, "%zu", number);
    if (steps > 0)
        fputc(size_units[steps - 1], out);
}

static const char *parse_stream_number(const char *text, union value *value)
{
    size_t nth;

    text += strspn(text, BLANKS);
    size_t digits = strspn(text, DIGITS);
    if (text[digits] || !read_digits(text, digits, &nth) || nth < 1 || nth > UINT_MAX)
        return "created:N takes the number of a stream, counting from 1";
    value->copy_stream = (struct policy_copy_stream){COPY_CREATED, (unsigned)nth};
    return NULL;
}

static const char *parse_stream(const char *text, const char *const *words, union value *value)
{
    char head[sizeof "created:"] = "";

    memcpy(head, text, strnlen(text, sizeof head - 1));
    if (policy_same_word(head, "created:"))
        return parse_stream_number(text + strlen(head), value);

    int kind = policy_word_index(text, words);
    if (kind < 0)
        return NOT_LISTED;
    value->copy_stream = (struct policy_copy_stream){(enum policy_copy_kind)kind, 0};
    return NULL;
}

static void print_stream(FILE *out, union value value, const char *const *words)
{
    if (value.copy_stream.kind == COPY_CREATED)
        fprintf(out, "created:%u", value.copy_stream.nth);
    else
        fputs(words[value.copy_stream.kind], out);
}

static bool names_stdout(const char *text)
{
    return policy_word_index(
               text, WORDS("stdout", "-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")) >= 0;
}

/* Any word is a valid file name, so a slip would otherwise leave a stray file and no report. */
static bool seems_meant_for_stderr(const char *text)
{
    return says_on(text) || (!strpbrk(text, "/.%") && policy_nearest(text, WORDS("stderr")));
}

static const char *parse_destination(const char *text, const char *const *words, union value *value)
{
    (void)words;
    if (says_off(text) || policy_same_word(text, "none"))
        value->path = NULL;
    else if (policy_word_index(text, WORDS("stderr", "/dev/stderr")) >= 0)
        value->path = "stderr";
    else if (names_stdout(text))
        return "stdout belongs to the program; use stderr or a path";
    else if (seems_meant_for_stderr(text))
        return "did you mean \"stderr\"? For a file of this name, put ./ in front";
    else {
        value->path = text;
        return policy_path_problem(text);
    }
    return NULL;
}

static const char *parse_file(const char *text, const char *const *words, union value *value)
{
    if (names_stdout(text) || seems_meant_for_stderr(text) || policy_same_word(text, "/dev/stderr"))
        return "expected the path of a file, such as trace.json";
    return parse_destination(text, words, value);
}

void policy_print_quoted(FILE *out, const char *text)
{
    const char *quote = !strpbrk(text, BLANKS "#;") ? "" : strchr(text, '"') ? "'" : "\"";

    fprintf(out, "%s%s%s", quote, text, quote);
}

static void print_destination(FILE *out, union value value, const char *const *words)
{
    (void)words;
    policy_print_quoted(out, value.path ? value.path : "none");
}

const struct value_type policy_choice = {parse_choice, print_choice};
const struct value_type policy_switch = {parse_switch, print_switch};
const struct value_type policy_size = {parse_size, print_size};
const struct value_type policy_stream = {parse_stream, print_stream};
const struct value_type policy_destination = {parse_destination, print_destination};
const struct value_type policy_file = {parse_file, print_destination};
