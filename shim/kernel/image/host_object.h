/* Locates the fatbins that an executable or a shared object registers with the runtime. They are
 * read from a separate mapping of its file, which stays valid after dlclose. */
#ifndef SLIPSTREAM_IMAGE_HOST_OBJECT_H
#define SLIPSTREAM_IMAGE_HOST_OBJECT_H

#include "bytes.h"

#include <link.h>
#include <sys/types.h>
#include <time.h>

struct host_fatbin {
    struct bytes bytes;   /* from the fatbin's start to the end of its segment */
    bool has_link_inputs; /* the driver can link other code in place of this fatbin's */
};

struct host_object {
    struct bytes file;
    dev_t device;
    ino_t inode;
    struct timespec change_time;
    struct bytes rodata;
    struct bytes large_rodata; /* .lrodata */
    size_t fatbin_section_size;
    struct host_fatbin *fatbins;
    size_t fatbin_count;
};

/* Must run inside the dl_iterate_phdr callback for `info`. Returns false if the file cannot be read
 * or differs from what is loaded. The caller closes `object` in either case. */
bool host_object_open(const struct dl_phdr_info *info, struct host_object *object);

void host_object_close(struct host_object *object);

#endif
