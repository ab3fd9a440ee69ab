/* Decides whether enough results are steady for the outputs to be said to agree. */
#ifndef SLIPSTREAM_AB_EVIDENCE_H
#define SLIPSTREAM_AB_EVIDENCE_H

#include "base/hash.h"
#include "findings.h"
#include "text/tokens.h"

/* Zero-initialized, it is empty. */
struct evidence {
    size_t varying_counts[ALIGN_PARTIAL + 1]; /* results that vary, by the alignment of their row */
    size_t unmatched_line_count;
    size_t passed_check_count, precise_number_count;
    struct hash_table counts_by_name; /* steady results, by the hash of their name */

    /* The first result that varies. */
    uint32_t example_line_number;
    struct excerpt example;
};

/* Takes a token that is equal in all plain runs, or within their rounding noise or the tolerance.
 */
void add_steady_token(struct evidence *evidence, const struct line *line,
                      const struct token *token);

/* Takes a result that cannot be compared, because it varies between plain runs. */
void add_varying_result(struct evidence *evidence, enum alignment alignment,
                        const struct line *line, const struct token *token);

/* Takes the number of lines that match no line of some plain run, and one of them. */
void add_unmatched_lines(struct evidence *evidence, size_t count, const struct line *example);

size_t count_varying_results(const struct evidence *evidence);
size_t count_steady_results(const struct evidence *evidence);

void free_evidence(struct evidence *evidence);

#endif
