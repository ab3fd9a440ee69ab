/* What a wait can trail: a kernel or a library algorithm. Kernels go by their symbols, since
 * handles die with their modules. A record lives until exit. */
#ifndef SLIPSTREAM_SUBJECTS_H
#define SLIPSTREAM_SUBJECTS_H

#include "algorithms.h"
#include "base/clock.h"
#include "base/sync_reason.h"
#include "span.h"

struct cost {
    int64_t count;
    nanos time;
};

struct subject {
    const struct algorithm *algorithm; /* or NULL */
    const char *symbol;                /* of a kernel; or NULL */
    enum policy_sync sync;
    struct cost kept[REASON_COUNT];
    struct cost kept_by_escape;   /* of those behind host work: see is_by_escape */
    struct cost kept_by_reading;  /* of those, where all work was known only to read such memory */
    struct cost kept_by_access;   /* the waits that its own access kept, whatever they trail */
    struct exposed_access access; /* the last such access */
    char *demangled, *trace_name;
    struct subject *next;
};

/* A list. Its first record stands for no kernel, an unknown one, and those past the limit. */
extern struct subject subjects;

/* These need the recorder's lock. */
struct subject *subject_get_for_kernel(const char *symbol, enum policy_sync sync);
struct subject *subject_get_for_algorithm(const struct algorithm *algorithm);

/* Looks for the C++ runtime, under the loader's lock. Pass `may_load` at exit only: the program may
 * yet load another version. */
void subjects_find_demangler(bool may_load);

/* Returns the name, demangled if the C++ runtime was found, or NULL. Needs the recorder to be
 * locked or closed. */
const char *subject_get_kernel_name(struct subject *subject);

#endif
