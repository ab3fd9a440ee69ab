/* Reads PTX text. */
#ifndef SLIPSTREAM_IMAGE_PTX_H
#define SLIPSTREAM_IMAGE_PTX_H

#include "name_table.h"

enum variable_kind {
    VARIABLE_NONE,
    VARIABLE_GLOBAL,
    VARIABLE_MANAGED,
    VARIABLE_CONSTANT,
    VARIABLE_SHARED,
    VARIABLE_LOCAL,
};

struct ptx_function {
    struct bytes name;
    struct bytes text;     /* of the definition, from after .entry or .func to the closing brace */
    uint32_t alias_target; /* the index of the function that defines an alias, otherwise 0 */
    bool is_kernel;
    bool is_defined;
};

/* The names that a module declares outside its functions. All zero is empty. */
struct ptx_index {
    struct name_table functions_by_name; /* the value is an index of `functions` */
    struct ptx_function *functions;      /* element 0 is unused */
    size_t function_count;
    size_t function_capacity;
    struct name_table variables; /* the value is a variable_kind */
    bool has_64_bit_addresses;
    bool has_duplicates; /* a name has two definitions */
};

/* Returns VARIABLE_NONE unless `directive` is the state space of a variable. */
enum variable_kind get_variable_kind(struct bytes directive);

/* Returns whether the first token is .version. The text ends at a NUL or at `text.size`. */
bool ptx_has_header(struct bytes text);

/* Inserts each kernel's traits into `kernels`. Returns false if the text cannot be read. */
bool ptx_read_kernels(struct bytes text, struct name_table *kernels);

/* Fills the empty `index`, which then refers to `text`. Returns false if the text cannot be read.
 * The caller clears `index` in either case. */
bool ptx_read_index(struct bytes text, struct ptx_index *index);

void ptx_clear_index(struct ptx_index *index);

#endif
