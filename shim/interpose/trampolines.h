/* What trampolines.S defines and calls. */
#ifndef SLIPSTREAM_TRAMPOLINES_H
#define SLIPSTREAM_TRAMPOLINES_H

#include "driver/raw_call.h"
#include "entry_classes.h"

enum {
#define ENTRY(...) +1 /* NOLINT(bugprone-macro-parentheses) */
    KNOWN_ENTRY_COUNT = 0
#include "entries.def"
    ,
#undef ENTRY
    ENTRY_COUNT = KNOWN_ENTRY_COUNT + SPARE_TRAMPOLINES
};

/* The names of the known entry points, one after another. */
extern const char entry_names[];
extern char entry_trampolines[ENTRY_COUNT][TRAMPOLINE_BYTES];

static inline bool is_trampoline(const void *function)
{
    return (uintptr_t)function - (uintptr_t)entry_trampolines < sizeof entry_trampolines;
}

/* A trampoline asks its router where to jump, so the target sees the caller's own stack frame.
 * With NULL, it returns call->result. */
void *route_driver_call(struct raw_call *call);
void *route_libc_call(struct raw_call *call);
void *route_dlsym(struct raw_call *call);
void *route_dlopen(struct raw_call *call);
void *route_dlmopen(struct raw_call *call);

#endif
