/* Collects what the comparison of one channel finds, and prints it. */
#ifndef SLIPSTREAM_AB_FINDINGS_H
#define SLIPSTREAM_AB_FINDINGS_H

#include "channel.h"

constexpr size_t EXCERPT_WIDTH = 150;

enum finding_kind { FINDING_SET_ASIDE, FINDING_GUESS, FINDING_DIFFERENCE, FINDING_KINDS };

struct finding_list {
    size_t count;
    char **texts;           /* of the first few */
    uint8_t *line_is_noted; /* a bit for each line number */
};

struct findings {
    struct finding_list lists[FINDING_KINDS];
};

struct excerpt {
    char text[EXCERPT_WIDTH + 2 * sizeof "..."];
};

/* A line, if it is not null, and the position in it that matters. */
struct quotation {
    const struct line *line;
    const char *focus;
};

/* The part of `text` around `focus`, or its start if `focus` is null. */
struct excerpt make_excerpt(struct span text, const char *focus);

void init_findings(struct findings *findings, const struct channel *channel);
void free_findings(struct findings *findings);

/* Counts a finding, once for each line number. Returns true if describe_finding() must follow. */
bool count_finding(struct findings *findings, enum finding_kind kind, uint32_t line_number);

/* Describes the finding that was counted last. */
[[gnu::format(printf, 6, 7)]] void describe_finding(struct findings *findings,
                                                    enum finding_kind kind, uint32_t line_number,
                                                    struct quotation plain, struct quotation shim,
                                                    const char *format, ...);

/* Counts and describes a difference in `output`. */
void add_difference(struct findings *findings, struct output *output, struct quotation plain,
                    struct quotation shim, const char *description);

void add_set_aside(struct findings *findings, uint32_t line_number, const char *prefix,
                   struct span text);

/* Prints the findings of this kind, below `title` if there are any and it is not null. */
void print_findings(const struct findings *findings, enum finding_kind kind, const char *title);

#endif
