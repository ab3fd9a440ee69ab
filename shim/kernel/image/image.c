/* Selects the entries that can be the running code, reads them once, and looks kernels up. */
#include "image.h"

#include "container.h"
#include "cubin.h"
#include "ptx.h"
#include "ptx_cache.h"
#include "sass.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr size_t MAX_ENTRY_COUNT = 1024;

enum entry_state { ENTRY_UNREAD, ENTRY_READ, ENTRY_UNREADABLE };

struct image_entry {
    struct container_entry source;
    enum entry_state state;
    struct name_table kernels;
    struct ptx_source *ptx; /* NULL unless the entry is PTX that can still be read */
};

struct image {
    void *copy; /* of the container, until the first read; NULL if the caller preserves it */
    bool is_fatbin;
    struct image_entry *entries;
    size_t entry_count;
};

/* Which entries of an image answer for `target`. */
struct selection {
    struct image_target target;
    bool is_checkable; /* false if the running code can come from an entry that is not understood */
    bool uses_ptx;
    unsigned variants; /* a bit for the entry_variant of each entry that can be the running code */
};

static bool read_entry_headers(struct image *image, struct container container)
{
    size_t capacity = 0;
    for (size_t offset = 0; offset < container.bytes.size;) {
        struct container_entry source;
        if (image->entry_count == MAX_ENTRY_COUNT ||
            !container_read_entry(container, &offset, &source))
            return false;
        struct image_entry *entries =
            reserve_array(image->entries, &capacity, image->entry_count + 1, sizeof *entries);
        if (!entries)
            return false;
        entries[image->entry_count++] = (struct image_entry){
            .source = source,
            .ptx = source.kind == ENTRY_PTX ? ptx_source_create(&source) : nullptr,
        };
        image->entries = entries;
    }
    return true;
}

/* Takes ownership of `copy`, which is NULL or the allocation that holds `container`. */
static struct image *create_image(struct container container, void *copy)
{
    struct image *image = malloc(sizeof *image);
    if (!image) {
        free(copy);
        return nullptr;
    }
    *image = (struct image){.copy = copy, .is_fatbin = container.is_fatbin};
    if (read_entry_headers(image, container))
        return image;
    image_close(image);
    return nullptr;
}

struct image *image_open_bytes(struct bytes bytes)
{
    struct container container;
    return container_identify(bytes, &container) ? create_image(container, nullptr) : nullptr;
}

struct image *image_open(const void *data, bool is_preserved)
{
    struct container container;
    data = container_unwrap(data);
    if (!data || !container_identify((struct bytes){data, MAX_IMAGE_SIZE}, &container))
        return nullptr;
    if (is_preserved || container.bytes.size == 0)
        return create_image(container, nullptr);
    void *copy = duplicate_bytes(container.bytes);
    if (!copy)
        return nullptr;
    container.bytes.data = copy;
    return create_image(container, copy);
}

/* Returns the allocated contents of a regular file, or NULL. */
static void *read_file(int descriptor, size_t *size)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        (size_t)status.st_size >= MAX_IMAGE_SIZE)
        return nullptr;
    *size = status.st_size;
    char *contents = malloc(*size);
    for (size_t offset = 0; contents && offset < *size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, contents + offset, *size - offset));
        if (count <= 0) {
            free(contents);
            return nullptr;
        }
        offset += count;
    }
    return contents;
}

struct image *image_open_file(const char *path)
{
    /* Opening a FIFO would block without O_NONBLOCK. */
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return nullptr;
    size_t size = 0;
    void *contents = read_file(descriptor, &size);
    close(descriptor);

    struct container container;
    if (contents && container_identify((struct bytes){contents, size}, &container))
        return create_image(container, contents);
    free(contents);
    return nullptr;
}

void image_close(struct image *image)
{
    if (!image)
        return;
    for (size_t index = 0; index < image->entry_count; index++) {
        name_table_clear(&image->entries[index].kernels);
        ptx_source_destroy(image->entries[index].ptx);
    }
    free(image->entries);
    free(image->copy);
    free(image);
}

/* binary_version is that of the cubin or of the device, which can have a later minor version.
 * A cubin's architecture is at least that of the PTX from which it was compiled. */
static bool is_matching_cubin(const struct container_entry *entry, struct image_target target)
{
    if (entry->kind != ENTRY_CUBIN || target.binary_version == 0 ||
        entry->architecture < target.ptx_version)
        return false;
    if (entry->variant == VARIANT_ARCH_SPECIFIC)
        return entry->architecture == target.binary_version;
    return entry->architecture / 10 == target.binary_version / 10 &&
           entry->architecture <= target.binary_version;
}

static bool is_matching_ptx(const struct container_entry *entry, struct image_target target)
{
    return entry->kind == ENTRY_PTX && entry->architecture == target.ptx_version;
}

static struct selection select_entries(const struct image *image, struct image_target target)
{
    if (!image->is_fatbin)
        return (struct selection){target, .is_checkable = true};
    unsigned ptx_variants = 0;
    unsigned cubin_variants = 0;
    unsigned undecodable_variants = 0;
    bool has_exact_cubin = false;
    bool has_other_code = false;
    for (size_t index = 0; index < image->entry_count; index++) {
        const struct container_entry *entry = &image->entries[index].source;
        if (is_matching_ptx(entry, target))
            ptx_variants |= 1U << entry->variant;
        if (is_matching_cubin(entry, target)) {
            cubin_variants |= 1U << entry->variant;
            has_exact_cubin |= entry->architecture == target.binary_version;
            if (!sass_find_architecture(entry->architecture))
                undecodable_variants |= 1U << entry->variant;
        }
        has_other_code |=
            entry->kind == ENTRY_OTHER && entry->architecture >= target.ptx_version &&
            (target.binary_version == 0 || entry->architecture <= target.binary_version);
    }
    /* An undecodable cubin needs the PTX of its own variant, since variants differ in macros. */
    if ((undecodable_variants & ~ptx_variants) != 0 || (has_other_code && !has_exact_cubin))
        return (struct selection){.target = target};
    /* The driver prefers an exact cubin to PTX. If the two versions differ, it can also have
     * rejected that cubin and compiled older PTX. */
    bool runs_cubin = has_exact_cubin && target.ptx_version == target.binary_version;
    return (struct selection){target, .is_checkable = true,
                              .uses_ptx = !runs_cubin || undecodable_variants != 0,
                              .variants = cubin_variants | (runs_cubin ? 0 : ptx_variants)};
}

/* Returns the PTX entry from which the code for `target` was compiled, or NULL and a reason. */
static const struct image_entry *find_ptx_entry(const struct image *image,
                                                struct image_target target, const char **reason)
{
    *reason = "the module's image cannot be read";
    if (!image)
        return nullptr;
    struct selection selection = select_entries(image, target);
    const struct image_entry *match = nullptr;
    size_t match_count = 0;
    for (size_t index = 0; index < image->entry_count; index++) {
        const struct container_entry *entry = &image->entries[index].source;
        if (image->is_fatbin
                ? is_matching_ptx(entry, target) && selection.variants >> entry->variant & 1
                : entry->kind == ENTRY_PTX) {
            match = &image->entries[index];
            match_count++;
        }
    }
    *reason = "the module has no PTX for the running code";
    if (!match)
        return nullptr;
    *reason = "the running code can come from more than one source";
    bool has_one_variant = (selection.variants & (selection.variants - 1)) == 0;
    return match_count == 1 && has_one_variant ? match : nullptr;
}

static bool is_selected(const struct image *image, struct selection selection, size_t index)
{
    const struct container_entry *entry = &image->entries[index].source;
    if (!image->is_fatbin)
        return true;
    if (is_matching_cubin(entry, selection.target))
        return sass_find_architecture(entry->architecture) != nullptr;
    return selection.uses_ptx && is_matching_ptx(entry, selection.target);
}

/* Returns false if the selection cannot be read, or exceeds MAX_IMAGE_SIZE. */
static bool count_unread_bytes(const struct image *image, struct selection selection,
                               size_t *unread_size)
{
    size_t total_size = 0;
    *unread_size = 0;
    if (!selection.is_checkable)
        return false;
    for (size_t index = 0; index < image->entry_count; index++) {
        const struct image_entry *entry = &image->entries[index];
        if (!is_selected(image, selection, index))
            continue;
        if (entry->state == ENTRY_UNREADABLE ||
            entry->source.code_size > MAX_IMAGE_SIZE - total_size)
            return false;
        total_size += entry->source.code_size;
        if (entry->state == ENTRY_UNREAD)
            *unread_size += entry->source.code_size;
    }
    return true;
}

size_t image_count_unread_bytes(const struct image *image, struct image_target target)
{
    size_t size;
    return image && count_unread_bytes(image, select_entries(image, target), &size) ? size : 0;
}

static bool read_code(struct image_entry *entry, struct bytes code)
{
    return entry->source.kind == ENTRY_PTX ? ptx_read_kernels(code, &entry->kernels)
                                           : cubin_read_kernels(code, &entry->kernels);
}

static bool read_entry(struct image_entry *entry)
{
    if (entry->source.compression == COMPRESSION_NONE)
        return read_code(entry, entry->source.payload);
    void *code = entry->source.code_size != 0 ? malloc(entry->source.code_size) : nullptr;
    bool is_read = code && container_decompress_entry(&entry->source, code) &&
                   read_code(entry, (struct bytes){code, entry->source.code_size});
    free(code);
    return is_read;
}

/* Frees the copy, which makes every unread entry unreadable. Retains the PTX for `target`. */
static void release_copy(struct image *image, struct image_target target)
{
    if (!image->copy)
        return;
    const char *reason;
    const struct image_entry *retained_entry = find_ptx_entry(image, target, &reason);
    for (size_t index = 0; index < image->entry_count; index++) {
        struct image_entry *entry = &image->entries[index];
        if (entry->state == ENTRY_UNREAD)
            entry->state = ENTRY_UNREADABLE;
        if (entry != retained_entry || !ptx_source_retain(entry->ptx)) {
            ptx_source_destroy(entry->ptx);
            entry->ptx = nullptr;
        }
    }
    free(image->copy);
    image->copy = nullptr;
}

/* Returns false unless every selected entry has been read. */
static bool read_selected_entries(struct image *image, struct selection selection)
{
    size_t unread_size;
    bool is_read = count_unread_bytes(image, selection, &unread_size);
    for (size_t index = 0; is_read && index < image->entry_count; index++) {
        struct image_entry *entry = &image->entries[index];
        if (entry->state != ENTRY_UNREAD || !is_selected(image, selection, index))
            continue;
        is_read = read_entry(entry);
        entry->state = is_read ? ENTRY_READ : ENTRY_UNREADABLE;
        if (!is_read)
            name_table_clear(&entry->kernels);
    }
    release_copy(image, selection.target);
    return is_read;
}

enum lookup_status image_find_kernel(struct image *image, struct image_target target,
                                     const char *symbol, unsigned *traits)
{
    if (!image)
        return LOOKUP_UNREADABLE;
    struct selection selection = select_entries(image, target);
    if (!read_selected_entries(image, selection))
        return LOOKUP_UNREADABLE;

    struct bytes name = {(const unsigned char *)symbol, strlen(symbol)};
    enum lookup_status status = LOOKUP_NO_CODE;
    for (size_t index = 0; index < image->entry_count; index++) {
        if (!is_selected(image, selection, index))
            continue;
        const unsigned *entry_traits = name_table_find(&image->entries[index].kernels, name);
        if (entry_traits)
            *traits |= *entry_traits;
        status = entry_traits || status == LOOKUP_FOUND ? LOOKUP_FOUND : LOOKUP_UNDEFINED;
    }
    return status;
}

unsigned image_get_traits(struct image *image, struct image_target target, const char *symbol)
{
    unsigned traits = 0;
    return symbol && image_find_kernel(image, target, symbol, &traits) == LOOKUP_FOUND
               ? traits
               : TRAITS_UNKNOWN;
}

struct ptx_module *image_acquire_ptx(struct image *image, struct image_target target,
                                     struct summary_failure *failure)
{
    const char *reason;
    const struct image_entry *entry = find_ptx_entry(image, target, &reason);
    if (entry)
        return ptx_source_acquire(entry->ptx, failure);
    set_failure(failure, reason);
    return nullptr;
}

size_t image_count_unread_ptx_bytes(const struct image *image, struct image_target target)
{
    const char *reason;
    const struct image_entry *entry = find_ptx_entry(image, target, &reason);
    return entry ? ptx_source_count_unread_bytes(entry->ptx) : 0;
}

/* Returns NULL if `image` has at most `ptx_index` PTX entries. */
static const struct image_entry *get_ptx_entry(const struct image *image, size_t ptx_index)
{
    for (size_t index = 0; image && index < image->entry_count; index++) {
        if (image->entries[index].source.kind == ENTRY_PTX && ptx_index-- == 0)
            return &image->entries[index];
    }
    return nullptr;
}

bool image_get_ptx_entry(const struct image *image, size_t index, struct ptx_entry_info *info)
{
    static const char *const suffixes[] = {
        [VARIANT_PORTABLE] = "", [VARIANT_FAMILY] = "f", [VARIANT_ARCH_SPECIFIC] = "a"};
    const struct image_entry *entry = get_ptx_entry(image, index);
    if (!entry)
        return false;
    *info = (struct ptx_entry_info){entry->source.architecture, suffixes[entry->source.variant],
                                    entry->source.code_size};
    return true;
}

struct ptx_module *image_acquire_ptx_entry(struct image *image, size_t index,
                                           struct summary_failure *failure)
{
    const struct image_entry *entry = get_ptx_entry(image, index);
    return ptx_source_acquire(entry ? entry->ptx : nullptr, failure);
}
