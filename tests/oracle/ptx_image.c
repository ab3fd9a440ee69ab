#include "ptx_image.h"

#include "harness/check.h"
#include "kernel/image/container.h"

#include <stdio.h>

struct ptx_image extract_ptx_image(const void *data)
{
    struct container container;
    struct container_entry newest = {};

    EXPECT(container_identify((struct bytes){container_unwrap(data), MAX_IMAGE_SIZE}, &container));
    for (size_t offset = 0; offset < container.bytes.size;) {
        struct container_entry entry;
        EXPECT(container_read_entry(container, &offset, &entry));
        if (entry.kind == ENTRY_PTX && entry.architecture >= newest.architecture)
            newest = entry;
    }
    if (newest.kind != ENTRY_PTX)
        return (struct ptx_image){};

    struct ptx_image image = {calloc(newest.code_size + 1, 1), ptx_module_create(&newest)};
    EXPECT(image.text && image.module);
    if (newest.compression == COMPRESSION_NONE)
        memcpy(image.text, newest.payload.data, newest.code_size);
    else
        EXPECT(container_decompress_entry(&newest, image.text));
    return image;
}

struct ptx_image read_ptx_image(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        FAIL("cannot read %s: %m", path);
    long size = ftell(file);
    EXPECT(size >= 0 && fseek(file, 0, SEEK_SET) == 0);
    char *contents = calloc(size + 1, 1);
    EXPECT(contents && fread(contents, 1, size, file) == (size_t)size);
    fclose(file);

    struct ptx_image image = extract_ptx_image(contents);
    free(contents);
    if (!image.text)
        FAIL("%s has no PTX", path);
    return image;
}

void free_ptx_image(struct ptx_image image)
{
    free(image.text);
    ptx_module_release(image.module);
}
