/* Turns a path into text, or says why it cannot be a policy file. */
#ifndef SLIPSTREAM_POLICY_TEXT_FILE_H
#define SLIPSTREAM_POLICY_TEXT_FILE_H

#include "rules.h"

/* Drops a byte-order mark and makes every line end "\n", in bytes that have a zero after them.
 * Returns NULL, or why they are no text. */
const char *policy_tidy_text(char *bytes, size_t size);

/* The tidied contents, owned by the policy.
 * Complains and returns NULL on failure, naming the variable (or NULL) that gave the path. */
char *policy_read_text(struct policy *policy, const char *path, const char *variable);

#endif
