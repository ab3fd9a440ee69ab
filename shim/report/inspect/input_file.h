/* Finds the modules of device code in a file that is not loaded. */
#ifndef SLIPSTREAM_INSPECT_INPUT_FILE_H
#define SLIPSTREAM_INSPECT_INPUT_FILE_H

#include "kernel/image/container.h"

struct input_file {
    struct bytes mapping;
    struct bytes unread_code;
};

/* Returns false, with a message on stderr, if `path` cannot be read or has no device code. */
bool input_file_open(struct input_file *file, const char *path);

void input_file_close(struct input_file *file);

bool input_file_has_module(const struct input_file *file);

/* Returns false if the next module is damaged. `container` is valid until `file` is closed. */
bool input_file_read_module(struct input_file *file, struct container *container);

#endif
