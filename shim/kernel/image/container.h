/* Splits a container (a fatbin, a cubin or PTX text) into entries, and decompresses them. */
#ifndef SLIPSTREAM_IMAGE_CONTAINER_H
#define SLIPSTREAM_IMAGE_CONTAINER_H

#include "bytes.h"

/* The limit on a container, and on the decompressed code that is read for one target. */
constexpr size_t MAX_IMAGE_SIZE = (size_t)1 << 30;

constexpr uint32_t WRAPPER_MAGIC = 0x466243b1;
enum wrapper_version { WRAPPER_VERSION_PLAIN = 1, WRAPPER_VERSION_LINKED = 2 };

/* What the runtime registers. After a device link, `fatbin` is the linker's output, and `inputs`
 * is a NULL-terminated array of the relocatable fatbins. The driver links those again only if the
 * output has no code for the device. */
struct fatbin_wrapper {
    uint32_t magic;
    uint32_t version;
    const void *fatbin;
    const void *inputs;
};

enum entry_kind { ENTRY_OTHER, ENTRY_PTX, ENTRY_CUBIN };
enum entry_compression { COMPRESSION_NONE, COMPRESSION_LZ4, COMPRESSION_ZSTD };

enum entry_variant {
    VARIANT_PORTABLE,
    VARIANT_FAMILY,        /* such as sm_100f */
    VARIANT_ARCH_SPECIFIC, /* such as sm_90a */
};

struct container {
    struct bytes bytes; /* the entries, without a fatbin's own header */
    bool is_fatbin;     /* otherwise the whole container is its only entry */
};

struct container_entry {
    enum entry_kind kind;
    enum entry_compression compression;
    enum entry_variant variant;
    int architecture; /* 10 * major + minor; 0 for PTX outside a fatbin */
    struct bytes payload;
    size_t code_size; /* after decompression */
};

/* Returns the fatbin of a runtime wrapper, which can be NULL, or `data` if it is no wrapper. */
const void *container_unwrap(const void *data);

/* Identifies the container at the start of `bytes`, and finds its size. `bytes.size` is an upper
 * bound: nothing is read past the size that the container declares. */
bool container_identify(struct bytes bytes, struct container *container);

/* Reads the entry at `*offset`, which starts as 0, and advances `*offset`. That reaches the
 * container's size after the last entry. Returns false if the entry is damaged. */
bool container_read_entry(struct container container, size_t *offset,
                          struct container_entry *entry);

/* Writes `entry->code_size` bytes of a compressed entry to `code`. */
bool container_decompress_entry(const struct container_entry *entry, void *code);

/* Points `entry->payload` to a compressed copy, which the caller frees. Returns NULL and leaves
 * `entry` unchanged if memory runs out. */
void *container_copy_entry(struct container_entry *entry);

#endif
