#include "allocation_map.h"

#include "base/hazards.h"
#include "base/process.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

/* The driver aligns allocations to 512 bytes, and large ones to much more. Hence a prime. */
#define ALIGNMENT 512
#define CACHE_SLOT_COUNT 131071

struct record {
    struct allocation allocation;
    LIST_ENTRY(record) link;
};

/* Most lookups are for an allocation's first byte, and a deep tree is slow to walk. So a record is
 * also in the cache slot for its start, until another is added or sought there. */
struct index {
    void *tree;
    uintptr_t low, high;
    struct record *cache[CACHE_SLOT_COUNT];
};

static struct { /* NOLINT(clang-analyzer-optin.performance.Padding): by cache line */
    alignas(CACHE_LINE_BYTES) atomic_uint live_host_count;
    atomic_uint shared_device_count;
    atomic_size_t live_padding_bytes, live_default_pool_bytes;
    atomic_bool has_had_host;
    _Atomic uint64_t generation;

    alignas(CACHE_LINE_BYTES) pthread_mutex_t mutex; /* all zero is glibc's initializer */
    unsigned next_serial;
    LIST_HEAD(, record) records;
    struct index device, host;
    void *shared_device_tree;
} map;

const char *get_allocation_description(const struct allocation *allocation)
{
    static const char *const host_descriptions[] = {[ALLOCATION_PINNED] = "pinned",
                                                    [ALLOCATION_REGISTERED] = "registered",
                                                    [ALLOCATION_MANAGED] = "managed",
                                                    [ALLOCATION_HOST_MAPPED] = "host-mapped"};

    if (allocation_is_host_visible(allocation))
        return host_descriptions[allocation->kind];
    return allocation->is_shared ? "shared device" : "host";
}

void allocation_map_lock(void)
{
    pthread_mutex_lock(&map.mutex);
}

void allocation_map_unlock(void)
{
    pthread_mutex_unlock(&map.mutex);
}

/* Ranges that overlap compare equal, so a search finds a record that meets the probe. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *a = left, *b = right;

    return (a->start >= b->start + b->size) - (a->start + a->size <= b->start);
}

/* Padding overlaps no other record, so the tree is in this order too. */
static int compare_padded_ranges(const void *left, const void *right)
{
    struct allocation a = allocation_include_padding(*(const struct allocation *)left);
    struct allocation b = allocation_include_padding(*(const struct allocation *)right);

    return compare_ranges(&a, &b);
}

static struct index *get_index(const struct allocation *allocation)
{
    return allocation_is_host_visible(allocation) ? &map.host : &map.device;
}

static struct record **get_cache_slot(struct index *index, uintptr_t address)
{
    return &index->cache[address / ALIGNMENT % CACHE_SLOT_COUNT];
}

static void count_if_live(const struct allocation *allocation, int change)
{
    if (allocation_is_host_visible(allocation) && !allocation->is_cached)
        map.live_host_count += change;
    if (allocation->padding)
        map.live_padding_bytes += change * allocation->padding;
    if (allocation->is_in_default_pool)
        map.live_default_pool_bytes += change * allocation->size;
}

static struct record *search_index(struct index *index, uintptr_t start, size_t size)
{
    if (start >= index->high || start + size <= index->low)
        return nullptr;

    struct allocation probe = {.start = start, .size = size};
    struct record **slot = get_cache_slot(index, start);

    if (*slot && compare_ranges(&probe, *slot) == 0)
        return *slot;

    struct record **found = tfind(&probe, &index->tree, compare_ranges);

    if (found && (*found)->allocation.start == start)
        *slot = *found;
    return found ? *found : nullptr;
}

static struct record *find_record(uintptr_t address)
{
    struct record *record = search_index(&map.device, address, 1);

    return record ? record : search_index(&map.host, address, 1);
}

static bool is_shared_device_memory(const struct allocation *allocation)
{
    return allocation->is_shared && !allocation_is_host_visible(allocation);
}

/* Call for each record that is new, or newly shared. */
static void note_changed_record(struct record *record)
{
    map.generation++;
    if (!is_shared_device_memory(&record->allocation))
        return;
    map.shared_device_count++;
    if (!tsearch(record, &map.shared_device_tree, compare_ranges))
        hazard_keep_waits(REASON_SHARED);
}

static void delete_record(struct record *record)
{
    struct index *index = get_index(&record->allocation);

    if (is_shared_device_memory(&record->allocation)) {
        tdelete(record, &map.shared_device_tree, compare_ranges);
        map.shared_device_count--;
    }
    map.generation++;
    tdelete(record, &index->tree, compare_ranges);
    *get_cache_slot(index, record->allocation.start) = nullptr;
    count_if_live(&record->allocation, -1);
    LIST_REMOVE(record, link);
    free(record);
}

static void delete_mappings(uintptr_t start, size_t size)
{
    struct index *indexes[] = {&map.device, &map.host};

    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        for (struct record *record; (record = search_index(indexes[i], start, size)) &&
                                    allocation_is_mapping(&record->allocation);)
            delete_record(record);
}

/* Returns NULL, or why the record cannot be added. */
static const char *insert_record(struct record *record)
{
    const struct allocation *allocation = &record->allocation;
    struct index *index = get_index(allocation);
    size_t padded_size = allocation->size + allocation->padding;

    delete_mappings(allocation->start, padded_size);

    struct record **found = tsearch(record, &index->tree, compare_ranges);

    if (!found || *found != record)
        return found ? "two allocations overlap" : "out of memory";
    if (!index->high || allocation->start < index->low)
        index->low = allocation->start;
    if (allocation->start + padded_size > index->high)
        index->high = allocation->start + padded_size;
    if (index == &map.host)
        map.has_had_host = true;
    count_if_live(allocation, 1);
    *get_cache_slot(index, allocation->start) = record;
    LIST_INSERT_HEAD(&map.records, record, link);
    note_changed_record(record);
    return nullptr;
}

static bool add_record(struct allocation allocation, bool needs_serial)
{
    struct record *record = malloc(sizeof *record);
    const char *problem = "out of memory";

    if (record) {
        allocation_map_lock();
        record->allocation = allocation;
        if (needs_serial)
            record->allocation.serial = map.next_serial++;
        problem = insert_record(record);
        allocation_map_unlock();
    }
    if (problem) {
        free(record);
        process_disable_and_log(problem);
    }
    return !problem;
}

bool allocation_add(struct allocation allocation)
{
    return add_record(allocation, true);
}

bool allocation_restore(struct allocation allocation)
{
    return add_record(allocation, false);
}

static struct record *find_start(uintptr_t start, bool is_cached)
{
    struct record *record = find_record(start);

    return record && record->allocation.start == start && record->allocation.is_cached == is_cached
               ? record
               : nullptr;
}

struct allocation allocation_remove(uintptr_t start, bool is_cached)
{
    allocation_map_lock();

    struct record *record = find_start(start, is_cached);
    struct allocation allocation = record ? record->allocation : (struct allocation){};

    if (record)
        delete_record(record);
    allocation_map_unlock();
    return allocation;
}

void allocations_remove_context(const struct context *context, bool is_last)
{
    allocation_map_lock();
    for (struct record *record = LIST_FIRST(&map.records), *next; record; record = next) {
        next = LIST_NEXT(record, link);
        if (record->allocation.context == context)
            delete_record(record);
    }
    if (is_last && LIST_EMPTY(&map.records)) {
        map.device.high = map.host.high = 0;
        map.has_had_host = false;
    }
    allocation_map_unlock();
}

void allocation_set_cached(uintptr_t start)
{
    allocation_map_lock();

    struct record *record = find_start(start, false);

    if (record) {
        count_if_live(&record->allocation, -1);
        record->allocation = allocation_include_padding(record->allocation);
        record->allocation.is_cached = true;
    }
    allocation_map_unlock();
}

void allocation_recycle(uintptr_t start, size_t size)
{
    allocation_map_lock();

    struct record *record = find_start(start, true);

    if (record) {
        record->allocation.padding = record->allocation.size - size;
        record->allocation.size = size;
        record->allocation.is_cached = false;
        record->allocation.is_recycled = true;
        count_if_live(&record->allocation, 1);
    }
    allocation_map_unlock();
}

void allocations_remove_mappings(uintptr_t start, size_t size)
{
    allocation_map_lock();
    delete_mappings(start, size);
    allocation_map_unlock();
}

void allocation_note_peer_copy(uintptr_t address)
{
    allocation_map_lock();

    struct record *record = find_record(address);

    if (record)
        record->allocation.has_peer_copy = true;
    allocation_map_unlock();
}

void allocation_note_managed_state(uintptr_t address)
{
    allocation_map_lock();

    struct record *record = find_record(address);

    if (record && record->allocation.kind == ALLOCATION_MANAGED)
        record->allocation.flags |= MANAGED_HAS_STATE;
    allocation_map_unlock();
}

size_t allocation_set_shared(uintptr_t address)
{
    allocation_map_lock();

    struct record *record = find_record(address);
    size_t size = record ? record->allocation.start + record->allocation.size - address : 0;

    if (record && !record->allocation.is_shared && !record->allocation.is_cached) {
        record->allocation.is_shared = true;
        note_changed_record(record);
    }
    allocation_map_unlock();
    return size;
}

struct allocation allocation_find(uintptr_t address)
{
    allocation_map_lock();

    const struct record *record = find_record(address);
    struct allocation allocation = record ? record->allocation : (struct allocation){};

    allocation_map_unlock();
    return allocation;
}

bool range_reaches_padding(uintptr_t start, size_t size)
{
    if (!map.live_padding_bytes || !size)
        return false;
    allocation_map_lock();

    struct allocation probe = {.start = start, .size = 1};
    const struct allocation **found = tfind(&probe, &map.device.tree, compare_padded_ranges);
    bool reaches_padding = found && (*found)->padding && !allocation_contains(*found, start, size);

    allocation_map_unlock();
    return reaches_padding;
}

const struct allocation *find_device_allocation(uintptr_t address)
{
    return (const struct allocation *)search_index(&map.device, address, 1);
}

const struct allocation *find_host_allocation_in(uintptr_t start, size_t size)
{
    return (const struct allocation *)search_index(&map.host, start, size);
}

const struct allocation *find_shared_device_allocation_in(uintptr_t start, size_t size)
{
    struct allocation probe = {.start = start, .size = size};
    const struct allocation **found = tfind(&probe, &map.shared_device_tree, compare_ranges);

    return found ? *found : nullptr;
}

uint64_t allocation_map_get_generation(void)
{
    return map.generation;
}

unsigned count_shared_device_allocations(void)
{
    return map.shared_device_count;
}

size_t count_live_padding_bytes(void)
{
    return map.live_padding_bytes;
}

size_t count_live_default_pool_bytes(void)
{
    return map.live_default_pool_bytes;
}

unsigned count_live_host_allocations(void)
{
    return map.live_host_count;
}

bool has_had_host_allocations(void)
{
    return map.has_had_host;
}

void get_host_allocation_bounds(uintptr_t *low, uintptr_t *high)
{
    *low = map.host.low;
    *high = map.host.high;
}

void allocations_collect_accesses(const void *bytes, size_t size, struct access_set *accesses)
{
    allocation_map_lock();
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset++) {
        uintptr_t value;

        memcpy(&value, (const char *)bytes + offset, sizeof value);

        const struct allocation *allocation = find_device_allocation(value);

        if (!allocation)
            allocation = find_device_allocation(value - 1); /* one past the end */
        if (allocation)
            access_set_add(accesses, allocation->serial);
    }
    allocation_map_unlock();
}
