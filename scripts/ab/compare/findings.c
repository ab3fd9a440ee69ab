#include "findings.h"

#include "base/support.h"

#include <stdarg.h>
#include <stdlib.h>

static const size_t max_shown[FINDING_KINDS] = {
    [FINDING_SET_ASIDE] = 8, [FINDING_GUESS] = 50, [FINDING_DIFFERENCE] = 8};

struct excerpt make_excerpt(struct span text, const char *focus)
{
    struct excerpt excerpt;
    struct span rest = text;

    if (focus && get_length(text) > EXCERPT_WIDTH)
        rest.start = get_tail((struct span){text.start, focus}, EXCERPT_WIDTH / 2).start;

    struct span shown = get_head(rest, EXCERPT_WIDTH);

    if (shown.end == text.end && get_length(shown) && shown.end[-1] == '\r')
        text.end = --shown.end;
    snprintf(excerpt.text, sizeof excerpt.text, "%s%.*s%s", shown.start > text.start ? "..." : "",
             (int)get_length(shown), shown.start, shown.end < text.end ? "..." : "");
    for (char *c = excerpt.text; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\t') || *c == 0x7f)
            *c = '?';
    return excerpt;
}

void init_findings(struct findings *findings, const struct channel *channel)
{
    size_t max_line_number = 0;

    for (size_t i = 0; i < channel->output_count; i++)
        if (get_length(channel->outputs[i].file->bytes) > max_line_number)
            max_line_number = get_length(channel->outputs[i].file->bytes);
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        findings->lists[kind] =
            (struct finding_list){.texts = allocate_array(max_shown[kind], sizeof(char *)),
                                  .line_is_noted = allocate_array(max_line_number / 8 + 1, 1)};
}

void free_findings(struct findings *findings)
{
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        for (size_t i = 0; i < max_shown[kind]; i++)
            free(findings->lists[kind].texts[i]);
        free(findings->lists[kind].texts);
        free(findings->lists[kind].line_is_noted);
    }
}

bool count_finding(struct findings *findings, enum finding_kind kind, uint32_t line_number)
{
    struct finding_list *list = &findings->lists[kind];
    uint8_t *bits = &list->line_is_noted[line_number / 8], bit = 1 << line_number % 8;

    if (*bits & bit)
        return false;
    *bits |= bit;
    return ++list->count <= max_shown[kind];
}

static void write_quotation(FILE *out, const char *arm, struct quotation quotation)
{
    if (quotation.line)
        fprintf(out, "\n    %-11s %s", arm,
                make_excerpt(quotation.line->text, quotation.focus).text);
}

void describe_finding(struct findings *findings, enum finding_kind kind, uint32_t line_number,
                      struct quotation plain, struct quotation shim, const char *format, ...)
{
    struct finding_list *list = &findings->lists[kind];
    struct buffer buffer;
    FILE *out = open_buffer(&buffer);
    va_list arguments;

    fprintf(out, "  line %u: ", line_number);
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    write_quotation(out, "plain:", plain);
    write_quotation(out, "slipstream:", shim);
    list->texts[list->count - 1] = close_buffer(&buffer);
}

void add_difference(struct findings *findings, struct output *output, struct quotation plain,
                    struct quotation shim, const char *description)
{
    uint32_t line_number = shim.line ? shim.line->number : plain.line ? plain.line->number : 0;

    output->differs = true;
    if (count_finding(findings, FINDING_DIFFERENCE, line_number))
        describe_finding(findings, FINDING_DIFFERENCE, line_number, plain, shim, "%s", description);
}

void add_set_aside(struct findings *findings, uint32_t line_number, const char *prefix,
                   struct span text)
{
    struct finding_list *list = &findings->lists[FINDING_SET_ASIDE];

    if (++list->count <= max_shown[FINDING_SET_ASIDE])
        describe_finding(findings, FINDING_SET_ASIDE, line_number, (struct quotation){},
                         (struct quotation){}, "%s%s", prefix, make_excerpt(text, nullptr).text);
}

void print_findings(const struct findings *findings, enum finding_kind kind, const char *title)
{
    const struct finding_list *list = &findings->lists[kind];

    if (list->count && title)
        puts(title);
    for (size_t i = 0; i < list->count && i < max_shown[kind]; i++)
        puts(list->texts[i]);
    if (list->count > max_shown[kind])
        printf("  and %zu more\n", list->count - max_shown[kind]);
}
