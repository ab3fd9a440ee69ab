/* Resolves the names of a function: its registers, variables and labels, the module's variables,
 * and the special registers. */
#ifndef SLIPSTREAM_ANALYSIS_SCOPE_H
#define SLIPSTREAM_ANALYSIS_SCOPE_H

#include "code.h"
#include "kernel/image/ptx.h"
#include "map.h"

/* A pair of braces, or a function's parameter list. */
struct scope {
    struct scope *parent; /* NULL in a function's outermost scope */
    struct declaration *declarations;
};

struct name_resolver {
    struct workspace *workspace;
    const struct ptx_index *index;
    struct code *code;
    struct map module_objects;
    struct map labels;
    VECTOR(struct label_reference *) label_references;
};

/* Returns the first of `count` new registers. */
uint32_t create_registers(struct name_resolver *resolver, uint64_t count, unsigned width);

struct object *create_object(struct name_resolver *resolver, enum variable_kind kind,
                             struct bytes name);

/* With a `count` other than 0, declares that many registers: `name` followed by a number. */
void declare_name(struct name_resolver *resolver, struct scope *scope, struct bytes name,
                  uint32_t count, struct operand operand);

/* Fails if `name` is not declared. */
struct operand resolve_name(struct name_resolver *resolver, const struct scope *scope,
                            struct bytes name);

/* Defines `name` at the next instruction. */
void define_label(struct name_resolver *resolver, const struct scope *scope, struct bytes name);

/* The result is valid after resolve_labels. */
const struct label *reference_label(struct name_resolver *resolver, const struct scope *scope,
                                    struct bytes name);

/* Fails if a label is not defined. */
void resolve_labels(struct name_resolver *resolver);

#endif
