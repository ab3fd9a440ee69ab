/* Extracts the PTX of a fatbin or of a PTX file. Any error ends the process. */
#ifndef ORACLE_PTX_IMAGE_H
#define ORACLE_PTX_IMAGE_H

#include "kernel/image/ptx_module.h"

struct ptx_image {
    char *text;
    struct ptx_module *module;
};

/* Takes what cuLibraryLoadData does, and selects its newest PTX. Both fields are NULL if there is
 * none. */
struct ptx_image extract_ptx_image(const void *data);

struct ptx_image read_ptx_image(const char *path);

void free_ptx_image(struct ptx_image image);

#endif
