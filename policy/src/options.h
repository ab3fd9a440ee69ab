/* The option table: the one place that names a setting. */
#ifndef SLIPSTREAM_POLICY_OPTIONS_H
#define SLIPSTREAM_POLICY_OPTIONS_H

#include "values.h"

#define VARIABLE_PREFIX "SLIPSTREAM_"

enum { OPTION_COUNT = 19 };

/* From weakest to strongest. */
enum scope { SCOPE_ALL, SCOPE_PROGRAM, SCOPE_KERNEL, SCOPE_ALGORITHM };
#define IN(scope) (1U << (scope))

struct policy_option {
    const char *key;
    size_t offset, size; /* of its field in struct settings */
    const struct value_type *type;
    const char *const *words; /* its values as help shows them; a choice's in the enum's order */
    const char *default_text;
    unsigned also_in; /* the narrow sections that may set it, as IN(scope) bits */
    const char *help;
};

/* A key in capitals: the name of its variable, less the prefix. */
struct capitals {
    char text[32];
};

extern const struct policy_option policy_options[];

/* Ignores letter case. NULL if there is none. */
const struct policy_option *policy_find_option(const char *key);

/* The word that starts such a section. */
const char *policy_scope_word(enum scope scope);
bool policy_option_fits(const struct policy_option *option, enum scope scope);

struct capitals policy_capitals(const struct policy_option *option);

#endif
