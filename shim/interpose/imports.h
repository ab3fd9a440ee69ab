/* Direct links to entry points that the table lacks: calls that no trampoline would see. */
#ifndef SLIPSTREAM_IMPORTS_H
#define SLIPSTREAM_IMPORTS_H

#include <stddef.h>

/* Checks the objects that were loaded since the last call, and returns whether there were any. If
 * one imports such an entry point, writes the symbol and the object to `reason`; otherwise leaves
 * `reason` as it is. Takes a lock of the loader, so call it without ours, after attach_driver. */
bool imports_check_new_objects(char *reason, size_t reason_size);

#endif
