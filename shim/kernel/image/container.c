#include "container.h"

#include "cubin.h"
#include "ptx.h"

#include <lz4.h>
#include <zstd.h>

constexpr uint32_t FATBIN_MAGIC = 0xba55ed50;

struct fatbin_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t entries_size;
};

struct entry_header {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t padded_payload_size;
    uint32_t compressed_size;
    uint32_t options_offset;
    uint32_t code_version;
    uint32_t architecture;
    uint32_t name_offset;
    uint32_t name_size;
    uint64_t flags;
    uint64_t obfuscation_key;
    uint64_t decompressed_size;
};

constexpr unsigned FATBIN_KIND_PTX = 1;
constexpr unsigned FATBIN_KIND_CUBIN = 2;
constexpr uint64_t FLAG_LZ4 = 0x2000;
constexpr uint64_t FLAG_ZSTD = 0x8000;
constexpr uint64_t FLAG_ARCH_SPECIFIC = 0x100000;
constexpr uint64_t FLAG_FAMILY = 0x200000;

/* Compares a byte at a time, because `bytes` can be a string that is shorter than `magic`. */
static bool has_magic(struct bytes bytes, uint32_t magic)
{
    for (size_t index = 0; index < sizeof magic; index++) {
        if (index >= bytes.size || bytes.data[index] != (uint8_t)(magic >> 8 * index))
            return false;
    }
    return true;
}

const void *container_unwrap(const void *data)
{
    struct fatbin_wrapper wrapper;
    if (!data || !has_magic((struct bytes){data, sizeof wrapper}, WRAPPER_MAGIC))
        return data;
    memcpy(&wrapper, data, sizeof wrapper);
    return wrapper.version == WRAPPER_VERSION_PLAIN || wrapper.version == WRAPPER_VERSION_LINKED
               ? wrapper.fatbin
               : nullptr;
}

/* There can be none: nvcc emits an empty fatbin into a program that has only PTX. */
static bool find_fatbin_entries(struct bytes bytes, struct bytes *entries)
{
    struct fatbin_header header;
    return read_bytes(bytes, 0, sizeof header, &header) && header.version == 1 &&
           header.header_size == sizeof header &&
           slice_bytes(bytes, sizeof header, header.entries_size, entries);
}

bool container_identify(struct bytes bytes, struct container *container)
{
    container->is_fatbin = has_magic(bytes, FATBIN_MAGIC);
    if (container->is_fatbin)
        return find_fatbin_entries(bytes, &container->bytes) &&
               container->bytes.size < MAX_IMAGE_SIZE;
    size_t size = ptx_has_header(bytes) ? strnlen((const char *)bytes.data, bytes.size)
                                        : cubin_get_size(bytes);
    container->bytes = (struct bytes){bytes.data, size};
    return size != 0 && size < MAX_IMAGE_SIZE;
}

static struct container_entry parse_entry_header(const struct entry_header *header)
{
    return (struct container_entry){
        .kind = header->kind == FATBIN_KIND_PTX     ? ENTRY_PTX
                : header->kind == FATBIN_KIND_CUBIN ? ENTRY_CUBIN
                                                    : ENTRY_OTHER,
        .compression = header->flags & FLAG_ZSTD  ? COMPRESSION_ZSTD
                       : header->flags & FLAG_LZ4 ? COMPRESSION_LZ4
                                                  : COMPRESSION_NONE,
        .variant = header->flags & FLAG_ARCH_SPECIFIC ? VARIANT_ARCH_SPECIFIC
                   : header->flags & FLAG_FAMILY      ? VARIANT_FAMILY
                                                      : VARIANT_PORTABLE,
        .architecture = (int)header->architecture,
    };
}

static bool read_fatbin_entry(struct bytes fatbin, size_t *offset, struct container_entry *entry)
{
    struct entry_header header;
    struct bytes payload;
    if (!read_bytes(fatbin, *offset, sizeof header, &header) ||
        header.header_size < sizeof header ||
        !slice_bytes(fatbin, *offset + header.header_size, header.padded_payload_size, &payload))
        return false;
    *offset += header.header_size + payload.size;
    *entry = parse_entry_header(&header);
    bool is_compressed = entry->compression != COMPRESSION_NONE;
    entry->code_size = is_compressed ? header.decompressed_size : payload.size;
    return slice_bytes(payload, 0, is_compressed ? header.compressed_size : payload.size,
                       &entry->payload);
}

bool container_read_entry(struct container container, size_t *offset, struct container_entry *entry)
{
    if (container.is_fatbin)
        return read_fatbin_entry(container.bytes, offset, entry);
    *offset = container.bytes.size;
    *entry = (struct container_entry){
        .kind = ptx_has_header(container.bytes) ? ENTRY_PTX : ENTRY_CUBIN,
        .architecture = cubin_get_architecture(container.bytes),
        .payload = container.bytes,
        .code_size = container.bytes.size,
    };
    return true;
}

bool container_decompress_entry(const struct container_entry *entry, void *code)
{
    struct bytes payload = entry->payload;
    if (entry->compression == COMPRESSION_ZSTD)
        return ZSTD_decompress(code, entry->code_size, payload.data, payload.size) ==
               entry->code_size;
    return entry->code_size <= MAX_IMAGE_SIZE &&
           LZ4_decompress_safe((const char *)payload.data, code, (int)payload.size,
                               (int)entry->code_size) == (int)entry->code_size;
}

/* Returns the allocated LZ4 block, or NULL. */
static void *compress_bytes(struct bytes bytes, size_t *size)
{
    int capacity = LZ4_compressBound((int)bytes.size);
    void *state = malloc(LZ4_sizeofState()); /* too large for an application thread's stack */
    char *block = state ? malloc(capacity) : nullptr;
    *size = block ? LZ4_compress_fast_extState(state, (const char *)bytes.data, block,
                                               (int)bytes.size, capacity, 1)
                  : 0;
    void *result = *size != 0 ? duplicate_bytes((struct bytes){(void *)block, *size}) : nullptr;
    free(block);
    free(state);
    return result;
}

void *container_copy_entry(struct container_entry *entry)
{
    bool is_compressed = entry->compression != COMPRESSION_NONE;
    size_t size = entry->payload.size;
    void *copy =
        is_compressed ? duplicate_bytes(entry->payload) : compress_bytes(entry->payload, &size);
    if (!copy)
        return nullptr;
    entry->payload = (struct bytes){copy, size};
    if (!is_compressed)
        entry->compression = COMPRESSION_LZ4;
    return copy;
}
