/* Classifies a value by the words around it. These are the comparison's only heuristics. */
#ifndef SLIPSTREAM_AB_ROLES_H
#define SLIPSTREAM_AB_ROLES_H

#include "lines.h"
#include "tokens.h"

enum role { ROLE_RESULT, ROLE_TIMING, ROLE_IDENTIFIER };

/* The role of a value that varies between plain runs: a result, unless something says otherwise.
 * `follows_timing` says that the previous varying value of `line` is a timing. */
enum role classify_varying_value(const struct line *line, const struct token *value,
                                 bool follows_timing);

/* A stricter test, for a quantity whose change would otherwise be a difference. */
bool is_labelled_timing(const struct line *line, const struct token *value);

/* If the label of `value` names a result, as "checksum" does, returns a hash of that name. Returns
 * 0 otherwise. */
uint64_t find_result_name(const struct line *line, const struct token *value);

#endif
