/* Reads the image of a module or library, to find what its kernels may do. Knows nothing of the
 * driver or of the rest of the shim, and is not thread-safe for one image. */
#ifndef SLIPSTREAM_IMAGE_H
#define SLIPSTREAM_IMAGE_H

#include "bytes.h"
#include "ptx_module.h"
#include "traits.h"

#include <stddef.h>

struct image;

/* Takes what the driver has accepted in cuModuleLoadData or cuLibraryLoadData: a fatbin, its
 * wrapper, a cubin or PTX text. Parses only headers. With `is_preserved`, `data` outlives the
 * image and is not copied. Returns NULL if the image cannot be read. */
struct image *image_open(const void *data, bool is_preserved);

/* The same for the path given to cuModuleLoad or cuLibraryLoadFromFile. */
struct image *image_open_file(const char *path);

/* Accepts NULL. */
void image_close(struct image *image);

/* Returns how many bytes image_get_traits has yet to decompress and scan for `target`. */
size_t image_count_unread_bytes(const struct image *image, struct image_target target);

/* Returns the kernel_trait bits of the kernel with this symbol. The first call reads the whole
 * module. Returns TRAITS_UNKNOWN for a NULL `image`, and for anything that it does not understand.
 */
unsigned image_get_traits(struct image *image, struct image_target target, const char *symbol);

enum lookup_status {
    LOOKUP_FOUND,
    LOOKUP_UNDEFINED, /* the code for the target has no such kernel */
    LOOKUP_NO_CODE,   /* the image has no code for the target */
    LOOKUP_UNREADABLE,
};

/* Opens the container at the start of `bytes`, which outlives the image. Returns NULL if it cannot
 * be read. */
struct image *image_open_bytes(struct bytes bytes);

/* Accepts a NULL `image`. Adds the kernel's traits to `*traits` if the result is LOOKUP_FOUND. */
enum lookup_status image_find_kernel(struct image *image, struct image_target target,
                                     const char *symbol, unsigned *traits);

/* Returns the PTX from which the code for `target` was compiled; the caller releases it. Returns
 * NULL and fills `failure` if that is absent, ambiguous or unreadable. Accepts a NULL `image`. */
struct ptx_module *image_acquire_ptx(struct image *image, struct image_target target,
                                     struct summary_failure *failure);

/* Returns how many bytes the next image_acquire_ptx has to decompress and scan for `target`. The
 * count returns to its first value when the module is evicted from the cache. */
size_t image_count_unread_ptx_bytes(const struct image *image, struct image_target target);

struct ptx_entry_info {
    int architecture;   /* 10 * major + minor; 0 for PTX outside a fatbin */
    const char *suffix; /* of the architecture's name: "", "f" or "a" */
    size_t text_size;
};

/* Describes the PTX entry with this `index`, counted from 0 among the PTX entries. Returns false
 * after the last one. Accepts a NULL `image`. */
bool image_get_ptx_entry(const struct image *image, size_t index, struct ptx_entry_info *info);

/* Like image_acquire_ptx, for an `index` that image_get_ptx_entry accepts. An image that owns a
 * copy of its data keeps only the PTX for the target of its first image_get_traits. */
struct ptx_module *image_acquire_ptx_entry(struct image *image, size_t index,
                                           struct summary_failure *failure);

#endif
