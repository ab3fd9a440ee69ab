/* The shim's own threads, and how they sleep. */
#ifndef SLIPSTREAM_BACKGROUND_H
#define SLIPSTREAM_BACKGROUND_H

#include "clock.h"

#include <stdatomic.h>

/* Runs `routine` on a new thread, which takes none of the program's signals. */
bool background_start(void (*routine)(void));

/* Sleeps while `word` holds `expected`. A `timeout` of 0 means none. */
void futex_wait(atomic_uint *word, unsigned expected, nanos timeout);
void futex_wake_all(atomic_uint *word);

#endif
