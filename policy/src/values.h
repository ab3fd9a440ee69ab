/* The types that an option can have: how each is read and written. */
#ifndef SLIPSTREAM_POLICY_VALUES_H
#define SLIPSTREAM_POLICY_VALUES_H

#include <stdio.h>

#include "policy.h"

/* Each member has the layout of the fields of struct settings that it is copied to. */
union value {
    int choice;
    bool on;
    size_t bytes;
    struct policy_copy_stream copy_stream;
    const char *path;
};

struct value_type {
    /* Returns NULL, or what is wrong: NOT_LISTED where the option's words say it best. */
    const char *(*parse)(const char *text, const char *const *words, union value *value);
    void (*print)(FILE *out, union value value, const char *const *words);
};

#define NOT_LISTED ""

extern const struct value_type policy_choice, policy_switch, policy_size, policy_stream,
    policy_destination, policy_file;

/* Writes text so that a policy file reads it back the same. */
void policy_print_quoted(FILE *out, const char *text);

#endif
