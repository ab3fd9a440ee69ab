/* What a libc call can reveal about a deferred wait. None of this needs the lock. */
#ifndef SLIPSTREAM_EFFECTS_H
#define SLIPSTREAM_EFFECTS_H

#include "hook_rules.h"

enum effect {
    EFFECT_NONE,
    EFFECT_POLL, /* reads input, which may end the program's loop; needs no drain */
    EFFECT_CLOCK,
    EFFECT_DIAGNOSTIC, /* see fault.h */
    EFFECT_OUTPUT,
    EFFECT_EXIT, /* the first argument is the status */
};

/* Returns the effect of a call of `kind`, given the argument that its rule selects. */
enum effect get_effect(enum hook_kind kind, uintptr_t argument);

#endif
