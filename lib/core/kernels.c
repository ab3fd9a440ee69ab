#include "kernels.h"

#include "disk_cache.h"
#include "source.h"
#include "types.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Everything that decides a plan's code. A caller's strings are compared by their contents. */
struct key {
    unsigned char *bytes;
    size_t size, capacity; /* what does not fit is only counted */
};

struct entry {
    struct entry *next;
    struct kernel kernel;
    size_t key_size;
    unsigned char key[];
};

/* Entries are only ever added, so readers take no lock. */
static struct entry *_Atomic buckets[1024];

static inline void put(struct key *key, const void *bytes, size_t size)
{
    if (key->size + size <= key->capacity)
        memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

static void put_string(struct key *key, const char *string)
{
    put(key, string, strlen(string) + 1);
}

static void put_type(struct key *key, const slip_type *type)
{
    uint8_t kind = type ? type->kind : SLIP_NO_KIND;

    put(key, &kind, sizeof kind);
    if (!type || !is_struct(type))
        return;
    put(key, &type->size, sizeof type->size);
    put(key, &type->alignment, sizeof type->alignment);
    put_string(key, type->name);
    put_string(key, type->members);
}

static void put_node(struct key *key, const struct node *node)
{
    uint8_t traits[] = {node->kind, node->role, node->operands, node->is_aligned, !node->text};

    put(key, traits, sizeof traits);
    put_type(key, node->type);
    if (node->kind == NODE_BINDING)
        put(key, &node->text, sizeof node->text);
    else if (node->text)
        put_string(key, node->text);
}

static void write_key(struct key *key, const struct plan *plan, const void *owner)
{
    const struct job *job = plan->job;
    uint8_t traits[] = {job->primitive,   job->sum.values, job->sum.indexes,
                        job->merge,       job->in_place,   job->is_dry,
                        job->looks_ahead, plan->is_wide,   plan->result_count};

    put(key, &owner, sizeof owner);
    put(key, traits, sizeof traits);
    put(key, &job->code, sizeof job->code);
    put(key, &plan->shape, sizeof plan->shape);
    put_type(key, job->sum.type);
    put_type(key, plan->result_type);
    for (int k = 0; k < plan->node_count; k++)
        put_node(key, &plan->nodes[k]);
}

static bool out_of_memory(struct call *call)
{
    return sl_fail(call, SLIP_OUT_OF_MEMORY, "no host memory to build a kernel");
}

/* An intact entry may still not load, as when it was built against a newer C library. That is a
 * miss, and no failure of the caller's. */
static bool load_cached(const struct call *call, const struct compiler *compiler,
                        const struct plan *plan, const struct text *source, struct kernel *kernel)
{
    struct call attempt = *call;
    struct text binary = {0};

    attempt.is_silent = true;

    bool is_loaded =
        sl_disk_cache_get(source, &binary) && compiler->load(&attempt, plan, &binary, kernel);

    sl_text_free(&binary);
    return is_loaded;
}

static bool compile_and_load(struct call *call, const struct compiler *compiler,
                             const struct plan *plan, const struct text *source,
                             struct kernel *kernel)
{
    struct text binary = {0};
    bool is_compiled =
        compiler->compile(call, source, &binary) && (!binary.is_lost || out_of_memory(call));

    if (is_compiled)
        sl_disk_cache_put(source, &binary);

    bool is_loaded = is_compiled && compiler->load(call, plan, &binary, kernel);

    sl_text_free(&binary);
    return is_loaded;
}

static bool build(struct call *call, const struct plan *plan, const struct compiler *compiler,
                  struct kernel *kernel)
{
    struct text source = {0};

    compiler->write_identity(call, &source);
    sl_write_source(&source, plan, compiler->dialect);

    bool is_built = source.is_lost ? out_of_memory(call)
                                   : load_cached(call, compiler, plan, &source, kernel) ||
                                         compile_and_load(call, compiler, plan, &source, kernel);

    sl_text_free(&source);
    return is_built;
}

/* Threads that miss together each add an entry, and either serves. */
static const struct kernel *add(struct call *call, const struct plan *plan,
                                const struct compiler *compiler, const struct key *key,
                                struct entry *_Atomic *bucket)
{
    struct entry *entry = calloc(1, sizeof *entry + key->size);

    if (!entry || !build(call, plan, compiler, &entry->kernel)) {
        out_of_memory(call);
        free(entry);
        return NULL;
    }
    entry->key_size = key->size;
    memcpy(entry->key, key->bytes, key->size);
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
    return &entry->kernel;
}

static const struct kernel *find_or_add(struct call *call, const struct plan *plan,
                                        const struct compiler *compiler, const struct key *key)
{
    struct entry *_Atomic *bucket = &buckets[sl_hash(key->bytes, key->size) % COUNT_OF(buckets)];

    for (const struct entry *entry = *bucket; entry; entry = entry->next)
        if (entry->key_size == key->size && memcmp(entry->key, key->bytes, key->size) == 0)
            return &entry->kernel;
    return add(call, plan, compiler, key, bucket);
}

const struct kernel *sl_kernel(struct call *call, const struct plan *plan,
                               const struct compiler *compiler)
{
    unsigned char room[2048];
    struct key key = {room, .capacity = sizeof room};

    write_key(&key, plan, compiler->owner);
    if (key.size <= key.capacity)
        return find_or_add(call, plan, compiler, &key);

    key = (struct key){malloc(key.size), .capacity = key.size};
    if (!key.bytes) {
        out_of_memory(call);
        return NULL;
    }
    write_key(&key, plan, compiler->owner);

    const struct kernel *kernel = find_or_add(call, plan, compiler, &key);

    free(key.bytes);
    return kernel;
}
