#include "words.h"

#include <inttypes.h>
#include <string.h>

#define LARGEST_FIGURE 9e18

struct figure as_decimal(double value, int places)
{
    struct figure figure;
    int64_t unit = 1;

    for (int i = 0; i < places; i++)
        unit *= 10;

    double scaled = value * (double)unit + 0.5;
    int64_t units = (int64_t)(scaled < LARGEST_FIGURE ? scaled : LARGEST_FIGURE);

    snprintf(figure.text, sizeof figure.text, "%" PRId64 ".%0*d", units / unit, places,
             (int)(units % unit));
    return figure;
}

struct figure as_seconds(int64_t nanoseconds)
{
    return as_decimal((double)nanoseconds / 1e9, 6);
}

struct figure as_share(int64_t part, int64_t whole)
{
    struct figure figure = as_decimal(whole ? 100 * (double)part / (double)whole : 0, 1);

    memcpy(strchr(figure.text, '\0'), "%", sizeof "%");
    return figure;
}

/* The length of the UTF-8 character here, or 0. mbrlen would follow the host's locale. */
static int character_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};

    if (*at < 0x80)
        return 1;
    if (*at < 0xc0 || *at >= 0xf8)
        return 0;

    int length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = *at & 0x7f >> length;

    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && (code & ~0x7ffU) != 0xd800 ? length : 0;
}

static bool disturbs_line(const unsigned char *at)
{
    bool is_control = at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);

    return is_control || (at[0] == ':' && (at[1] == ' ' || !at[1]));
}

static void put_escaped(FILE *out, const char *text, bool is_in_line)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = is_in_line && disturbs_line(at) ? 0 : character_length(at);

        if (length)
            fwrite(at, 1, length, out);
        else
            fprintf(out, "\\x%02x", *at);
        at += length ? length : 1;
    }
}

void put_utf8(FILE *out, const char *text)
{
    put_escaped(out, text, false);
}

void put_in_line(FILE *out, const char *text)
{
    put_escaped(out, text, true);
}

static size_t length_without_parameters(const char *name)
{
    size_t length = strlen(name), end = length;
    int depth = 0;

    if (!length || name[length - 1] != ')')
        return length;
    do {
        end--;
        depth += (name[end] == ')') - (name[end] == '(');
    } while (depth && end);
    return end ? end : length;
}

static size_t namespace_length(const char *at)
{
    static const char unnamed[] = "(anonymous namespace)";
    size_t length =
        strncmp(at, unnamed, strlen(unnamed)) == 0 ? strlen(unnamed) : strcspn(at, ":<>(){}, *&");

    return length && strncmp(at + length, "::", 2) == 0 ? length + 2 : 0;
}

struct short_name shorten(const char *name)
{
    static const char returned[] = "void ";
    struct short_name brief = {""};
    const char *end = name + length_without_parameters(name);
    char *out = brief.text, *limit = brief.text + sizeof brief.text - sizeof "...";
    bool is_in_arguments = false;

    if (strncmp(name, returned, strlen(returned)) == 0)
        name += strlen(returned);
    while (name < end && out < limit) {
        size_t skipped = is_in_arguments ? namespace_length(name) : 0;

        name += skipped;
        if (!skipped) {
            is_in_arguments |= *name == '<';
            *out++ = *name++;
        }
    }
    if (name < end)
        memcpy(out, "...", sizeof "...");
    return brief;
}
