#include "ptx_cache.h"

#include <pthread.h>
#include <sys/queue.h>

/* The limit on the text of one module. */
constexpr size_t MAX_PTX_SIZE = (size_t)64 << 20;

/* The limit on all cached modules. The most recently used one stays even if it is larger. */
constexpr size_t MAX_CACHED_SIZE = (size_t)16 << 20;

/* The limit on all compressed copies. */
constexpr size_t MAX_RETAINED_SIZE = (size_t)32 << 20;

struct ptx_source {
    struct container_entry entry;
    void *copy; /* of the payload; NULL if the image holds that */
    bool is_unreadable;
    struct ptx_module *module; /* NULL unless cached; protected by the cache's mutex */
    TAILQ_ENTRY(ptx_source) link;
};

static struct {
    pthread_mutex_t mutex;
    TAILQ_HEAD(, ptx_source) sources; /* those with a module, least recently used first */
    size_t cached_size;
    size_t retained_size;
} cache = {.mutex = PTHREAD_MUTEX_INITIALIZER, .sources = TAILQ_HEAD_INITIALIZER(cache.sources)};

struct ptx_source *ptx_source_create(const struct container_entry *entry)
{
    struct ptx_source *source = malloc(sizeof *source);
    if (source)
        *source = (struct ptx_source){.entry = *entry};
    return source;
}

/* The caller holds the mutex. */
static void evict_module(struct ptx_source *source)
{
    TAILQ_REMOVE(&cache.sources, source, link);
    cache.cached_size -= ptx_module_get_size(source->module);
    ptx_module_release(source->module);
    source->module = nullptr;
}

/* Evicts modules until `size` more bytes fit, or none is left. The caller holds the mutex. */
static void reserve_cache_space(size_t size)
{
    while (!TAILQ_EMPTY(&cache.sources) && cache.cached_size + size > MAX_CACHED_SIZE)
        evict_module(TAILQ_FIRST(&cache.sources));
}

void ptx_source_destroy(struct ptx_source *source)
{
    if (!source)
        return;
    pthread_mutex_lock(&cache.mutex);
    if (source->module)
        evict_module(source);
    if (source->copy)
        cache.retained_size -= source->entry.payload.size;
    pthread_mutex_unlock(&cache.mutex);
    free(source->copy);
    free(source);
}

bool ptx_source_retain(struct ptx_source *source)
{
    if (!source || source->entry.code_size > MAX_PTX_SIZE)
        return false;
    source->copy = container_copy_entry(&source->entry);
    if (!source->copy)
        return false;
    pthread_mutex_lock(&cache.mutex);
    cache.retained_size += source->entry.payload.size;
    bool is_within_limit = cache.retained_size <= MAX_RETAINED_SIZE;
    pthread_mutex_unlock(&cache.mutex);
    return is_within_limit;
}

/* Returns a new reference if the module is cached. Otherwise frees space for it. */
static struct ptx_module *find_module(struct ptx_source *source)
{
    pthread_mutex_lock(&cache.mutex);
    struct ptx_module *module = source->module;
    if (module) {
        ptx_module_retain(module);
        TAILQ_REMOVE(&cache.sources, source, link);
        TAILQ_INSERT_TAIL(&cache.sources, source, link);
    } else {
        reserve_cache_space(source->entry.code_size);
    }
    pthread_mutex_unlock(&cache.mutex);
    return module;
}

static void insert_module(struct ptx_source *source, struct ptx_module *module)
{
    pthread_mutex_lock(&cache.mutex);
    reserve_cache_space(ptx_module_get_size(module));
    source->module = ptx_module_retain(module);
    cache.cached_size += ptx_module_get_size(module);
    TAILQ_INSERT_TAIL(&cache.sources, source, link);
    pthread_mutex_unlock(&cache.mutex);
}

static struct ptx_module *read_module(struct ptx_source *source)
{
    struct ptx_module *module = find_module(source);
    if (module)
        return module;
    module = ptx_module_create(&source->entry);
    source->is_unreadable = !module;
    if (module)
        insert_module(source, module);
    return module;
}

static bool is_readable(const struct ptx_source *source)
{
    return source && !source->is_unreadable && source->entry.code_size <= MAX_PTX_SIZE;
}

struct ptx_module *ptx_source_acquire(struct ptx_source *source, struct summary_failure *failure)
{
    struct ptx_module *module = is_readable(source) ? read_module(source) : nullptr;
    if (!module)
        set_failure(failure, source && source->is_unreadable
                                 ? "the module's PTX cannot be read"
                                 : "the module's PTX exceeds a memory limit");
    return module;
}

size_t ptx_source_count_unread_bytes(const struct ptx_source *source)
{
    if (!is_readable(source))
        return 0;
    pthread_mutex_lock(&cache.mutex);
    size_t size = source->module ? 0 : source->entry.code_size;
    pthread_mutex_unlock(&cache.mutex);
    return size;
}
