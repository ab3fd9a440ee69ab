/* Other libraries that would take some driver calls past the trampolines. Seeing only part of a
 * program's work is not safe. Call these functions with no lock held. */
#ifndef SLIPSTREAM_INTERPOSERS_H
#define SLIPSTREAM_INTERPOSERS_H

#include <stddef.h>

/* Disables the shim, now or when it starts, because `function` loads `path` with RTLD_DEEPBIND. */
void note_deep_binding(const char *function, const char *path);

/* Returns the description of the first such call, or NULL. */
const char *get_deep_binding_reason(void);

/* Returns whether another library also exports the function `name`, and if so names both in
 * `reason`. If that library comes after us, its function replaces the driver's in `target`. */
bool find_competing_interposer(const char *name, void **target, char *reason, size_t reason_size);

#endif
