#include "embedded.h"

#include "host_object.h"
#include "image.h"

#include <pthread.h>

/* An object past either of these limits is not read. */
constexpr size_t MAX_FATBIN_SECTION_SIZE = (size_t)64 << 20;
constexpr size_t MAX_UNREAD_CODE_SIZE = (size_t)256 << 20;

/* The limit on the .rodata that is searched for a kernel's name. */
constexpr size_t MAX_RODATA_SIZE = (size_t)128 << 20;

/* How much faster that search is than reading code. */
constexpr size_t NAME_SEARCH_SPEEDUP = 4;

struct embedded_object {
    struct host_object host;
    struct image **images; /* one for each fatbin; NULL until the first lookup */
};

/* The loaded objects that have fatbins. */
struct object_list {
    unsigned long long generation; /* the loader's count of loads and unloads */
    bool is_complete;              /* every loaded object could be examined */
    struct embedded_object *objects;
    size_t object_count;
    size_t object_capacity;
};

/* Nothing takes the loader's lock while it holds `mutex`. */
static struct {
    pthread_mutex_t mutex;
    struct object_list list;
} registry = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void clear_object_list(struct object_list *list)
{
    for (size_t index = 0; index < list->object_count; index++) {
        struct embedded_object *object = &list->objects[index];
        for (size_t image = 0; object->images && image < object->host.fatbin_count; image++)
            image_close(object->images[image]);
        free((void *)object->images);
        host_object_close(&object->host);
    }
    free(list->objects);
}

static int read_generation(struct dl_phdr_info *info, size_t, void *generation)
{
    *(unsigned long long *)generation = info->dlpi_adds + info->dlpi_subs;
    return 1;
}

static bool append_object(struct object_list *list, const struct host_object *host)
{
    struct embedded_object *objects = reserve_array(list->objects, &list->object_capacity,
                                                    list->object_count + 1, sizeof *objects);
    if (!objects)
        return false;
    objects[list->object_count++] = (struct embedded_object){.host = *host};
    list->objects = objects;
    return true;
}

static int collect_object(struct dl_phdr_info *info, size_t info_size, void *argument)
{
    struct object_list *list = argument;
    struct host_object host;
    read_generation(info, info_size, &list->generation);
    list->is_complete =
        host_object_open(info, &host) && (host.fatbin_count == 0 || append_object(list, &host));
    if (!list->is_complete || host.fatbin_count == 0)
        host_object_close(&host);
    return !list->is_complete;
}

/* Swaps into `list` each object of `old_list` that has the same file, to keep what has been read.
 * A mapping keeps its inode number from being reused. */
static void reuse_objects(struct object_list *list, struct object_list *old_list)
{
    for (size_t index = 0; index < list->object_count; index++) {
        struct embedded_object object = list->objects[index];
        for (size_t old_index = 0; old_index < old_list->object_count; old_index++) {
            struct embedded_object *old_object = &old_list->objects[old_index];
            if (old_object->images && old_object->host.device == object.host.device &&
                old_object->host.inode == object.host.inode &&
                old_object->host.change_time.tv_sec == object.host.change_time.tv_sec &&
                old_object->host.change_time.tv_nsec == object.host.change_time.tv_nsec) {
                list->objects[index] = *old_object;
                *old_object = object;
                break;
            }
        }
    }
}

void image_collect_embedded_fatbins(void)
{
    struct object_list list = {};
    dl_iterate_phdr(read_generation, &list.generation);
    pthread_mutex_lock(&registry.mutex);
    /* An incomplete list is collected again: another thread may have been relocating an object. */
    bool is_current = registry.list.is_complete && registry.list.generation >= list.generation;
    pthread_mutex_unlock(&registry.mutex);
    if (is_current)
        return;

    dl_iterate_phdr(collect_object, &list);
    pthread_mutex_lock(&registry.mutex);
    if (list.generation >= registry.list.generation) {
        struct object_list old_list = registry.list;
        reuse_objects(&list, &old_list);
        registry.list = list;
        list = old_list;
    }
    pthread_mutex_unlock(&registry.mutex);
    clear_object_list(&list);
}

static size_t count_unread_bytes(const struct embedded_object *object, struct image_target target)
{
    size_t unread_size = 0;
    for (size_t index = 0; index < object->host.fatbin_count; index++)
        unread_size += image_count_unread_bytes(object->images[index], target);
    return unread_size;
}

/* Returns false if the object is too large to read for `target`, or if memory runs out. */
static bool open_images(struct embedded_object *object, struct image_target target)
{
    const struct host_object *host = &object->host;
    if (host->fatbin_section_size > MAX_FATBIN_SECTION_SIZE)
        return false;
    if (!object->images) {
        object->images = (struct image **)calloc(host->fatbin_count, sizeof *object->images);
        if (!object->images)
            return false;
        for (size_t index = 0; index < host->fatbin_count; index++)
            object->images[index] = image_open_bytes(host->fatbins[index].bytes);
    }
    return count_unread_bytes(object, target) <= MAX_UNREAD_CODE_SIZE;
}

size_t image_count_embedded_unread_bytes(struct image_target target)
{
    size_t unread_size = 0;
    pthread_mutex_lock(&registry.mutex);
    for (size_t index = 0; index < registry.list.object_count; index++) {
        struct embedded_object *object = &registry.list.objects[index];
        size_t rodata_size = object->host.rodata.size + object->host.large_rodata.size;
        if (open_images(object, target))
            unread_size += count_unread_bytes(object, target);
        else if (rodata_size <= MAX_RODATA_SIZE)
            unread_size += rodata_size / NAME_SEARCH_SPEEDUP;
    }
    pthread_mutex_unlock(&registry.mutex);
    return unread_size;
}

static bool contains_string(struct bytes bytes, const char *string)
{
    return bytes.size != 0 && memmem(bytes.data, bytes.size, string, strlen(string) + 1);
}

/* The runtime registers a kernel by its name, which nvcc emits as a string literal. */
static bool may_register_kernel(const struct host_object *host, const char *symbol)
{
    size_t size = host->rodata.size + host->large_rodata.size;
    return size == 0 || size > MAX_RODATA_SIZE || contains_string(host->rodata, symbol) ||
           contains_string(host->large_rodata, symbol);
}

/* The fatbins that define a symbol. */
struct definitions {
    unsigned traits; /* their union; TRAITS_UNKNOWN if code that cannot be read may be one */
    size_t count;
    struct image *image; /* the last one */
};

static void find_object_definitions(struct embedded_object *object, struct image_target target,
                                    const char *symbol, struct definitions *definitions)
{
    bool is_open = open_images(object, target);
    bool has_unread_code = !is_open;
    for (size_t index = 0; is_open && index < object->host.fatbin_count; index++) {
        enum lookup_status status =
            image_find_kernel(object->images[index], target, symbol, &definitions->traits);
        if (status == LOOKUP_FOUND) {
            definitions->count++;
            definitions->image = object->images[index];
        }
        has_unread_code |=
            status == LOOKUP_UNREADABLE ||
            (status == LOOKUP_NO_CODE && object->host.fatbins[index].has_link_inputs);
    }
    if (has_unread_code && may_register_kernel(&object->host, symbol))
        definitions->traits = TRAITS_UNKNOWN;
}

/* The caller holds the registry's mutex. */
static struct definitions find_definitions(struct image_target target, const char *symbol)
{
    struct object_list *list = &registry.list;
    struct definitions definitions = {.traits = symbol && list->is_complete ? 0 : TRAITS_UNKNOWN};
    for (size_t index = 0; index < list->object_count && definitions.traits != TRAITS_UNKNOWN;
         index++)
        find_object_definitions(&list->objects[index], target, symbol, &definitions);
    return definitions;
}

unsigned image_find_embedded_traits(struct image_target target, const char *symbol)
{
    pthread_mutex_lock(&registry.mutex);
    struct definitions definitions = find_definitions(target, symbol);
    pthread_mutex_unlock(&registry.mutex);
    return definitions.count != 0 ? definitions.traits : TRAITS_UNKNOWN;
}

/* Returns NULL unless exactly one fatbin may define `symbol`. The caller holds the mutex. */
static struct image *find_only_image(struct image_target target, const char *symbol)
{
    struct definitions definitions = find_definitions(target, symbol);
    return definitions.count == 1 && definitions.traits != TRAITS_UNKNOWN ? definitions.image
                                                                          : nullptr;
}

struct ptx_module *image_acquire_embedded_ptx(struct image_target target, const char *symbol,
                                              struct summary_failure *failure)
{
    pthread_mutex_lock(&registry.mutex);
    struct image *image = find_only_image(target, symbol);
    struct ptx_module *module = image ? image_acquire_ptx(image, target, failure) : nullptr;
    pthread_mutex_unlock(&registry.mutex);
    if (!image)
        set_failure(failure, "no single readable fatbin of the process defines the kernel");
    return module;
}

size_t image_count_embedded_unread_ptx_bytes(struct image_target target, const char *symbol)
{
    pthread_mutex_lock(&registry.mutex);
    size_t size = image_count_unread_ptx_bytes(find_only_image(target, symbol), target);
    pthread_mutex_unlock(&registry.mutex);
    return size;
}
