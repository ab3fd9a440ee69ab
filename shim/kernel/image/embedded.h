/* Finds a kernel in the fatbins of the process's loaded objects. The CUDA 11 runtime loads those
 * through a private table of the driver, so no hook sees them. All functions are thread-safe. */
#ifndef SLIPSTREAM_IMAGE_EMBEDDED_H
#define SLIPSTREAM_IMAGE_EMBEDDED_H

#include "image.h"

/* Updates the list of loaded objects, if one was loaded or unloaded since the last call. Takes the
 * loader's lock, so the caller must hold no lock that a constructor or a dl_iterate_phdr callback
 * can take. Call it after the kernel's handle exists, and before image_find_embedded_traits. */
void image_collect_embedded_fatbins(void);

/* Returns the cost of the next image_find_embedded_traits, in bytes of code to read. */
size_t image_count_embedded_unread_bytes(struct image_target target);

/* Returns the union of the kernel_trait bits over the collected fatbins that define `symbol`.
 * Returns TRAITS_UNKNOWN if none does, or if code that cannot be read may define it. Never takes
 * the loader's lock. The first call for a `target` reads the fatbins. */
unsigned image_find_embedded_traits(struct image_target target, const char *symbol);

/* Like image_acquire_ptx, for the only collected fatbin that may define `symbol`. Reads the
 * fatbins as image_find_embedded_traits does. */
struct ptx_module *image_acquire_embedded_ptx(struct image_target target, const char *symbol,
                                              struct summary_failure *failure);

/* Returns the cost of the next image_acquire_embedded_ptx, in bytes of code to read. Call it once
 * image_count_embedded_unread_bytes has been paid for: it reads the fatbins too. */
size_t image_count_embedded_unread_ptx_bytes(struct image_target target, const char *symbol);

#endif
