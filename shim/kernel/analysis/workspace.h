/* The memory and the work budget of one analysis. Any step can abandon the analysis: control then
 * returns to workspace_run, which frees everything. */
#ifndef SLIPSTREAM_ANALYSIS_WORKSPACE_H
#define SLIPSTREAM_ANALYSIS_WORKSPACE_H

#include "kernel/image/bytes.h"
#include "kernel/image/ptx_module.h"

struct workspace;

/* Returns the result of `function`, or NULL after filling `failure`. Stores the work done. */
void *workspace_run(void *(*function)(struct workspace *, const void *), const void *argument,
                    struct summary_failure *failure, size_t *work_units);

/* The failure's text is `reason`, followed by `name` in backquotes unless that is empty. */
[[noreturn]] void fail_with_name(struct workspace *workspace, const char *reason,
                                 struct bytes name);

[[noreturn]] void fail_analysis(struct workspace *workspace, const char *reason);

/* Fails if the analysis exceeds its work limit. A unit is a few nanoseconds. */
void charge_work(struct workspace *workspace, size_t unit_count);

/* Returns zeroed memory. Fails if the analysis exceeds its memory limit. */
[[gnu::returns_nonnull]] void *allocate_array(struct workspace *workspace, size_t count,
                                              size_t element_size);

/* Returns `array`, or a larger copy of it if `count` has reached `*capacity`. */
[[gnu::returns_nonnull]] void *grow_array(struct workspace *workspace, void *array, size_t count,
                                          size_t *capacity, size_t element_size);

size_t get_allocated_size(const struct workspace *workspace);

#define ALLOCATE(workspace, type, count) ((type *)allocate_array(workspace, count, sizeof(type)))

/* A growable array. All zero is empty. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        typeof(type) *items;                                                                       \
        size_t count, capacity;                                                                    \
    }

/* Appends an element to a VECTOR, and returns its address. The caller assigns it. */
#define APPEND(workspace, vector)                                                                  \
    ((vector).items =                                                                              \
         (typeof((vector).items))grow_array(workspace, (void *)(vector).items, (vector).count,     \
                                            &(vector).capacity, sizeof(typeof(*(vector).items))),  \
     &(vector).items[(vector).count++])

#endif
