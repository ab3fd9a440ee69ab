/* How often the program has changed the attributes of a function, or a context's cache
 * configuration. A graph keeps the attributes that it was built with, so each change clears the
 * kernel tables. After a few changes the function is no longer buffered, and changes cost nothing.
 * The table is process-wide, and has its own lock. */
#ifndef SLIPSTREAM_ATTRIBUTES_H
#define SLIPSTREAM_ATTRIBUTES_H

enum cache_hint { HINT_CACHE_CONFIG, HINT_SHARED_MEMORY_CONFIG, HINT_COUNT };

/* `handle` is a CUfunction, a CUkernel or a CUcontext. */
bool attributes_are_volatile(const void *handle);
void attributes_note_change(const void *handle);

/* Stores a hint that the driver has no query for. Returns whether `value` differs from the last. */
bool attributes_exchange_hint(const void *handle, enum cache_hint hint, int value);

#endif
