#include "attributes.h"

#include "base/tree.h"
#include "base/tuning.h"

#include <pthread.h>

/* A record outlives its handle. If the driver reuses the handle, that costs only speed. */
struct attribute_record {
    const void *handle;
    unsigned change_count;
    int hints[HINT_COUNT]; /* 0 is the driver's default */
};

static struct {
    pthread_mutex_t mutex;
    void *records;
} table = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static struct attribute_record *get_record(const void *handle)
{
    struct attribute_record *record = tree_find(&table.records, handle);

    if (record)
        return record;
    record = calloc(1, sizeof *record);
    if (record)
        record->handle = handle;
    if (record && tree_add(&table.records, record))
        return record;
    free(record);
    return nullptr;
}

bool attributes_are_volatile(const void *handle)
{
    pthread_mutex_lock(&table.mutex);

    const struct attribute_record *record = tree_find(&table.records, handle);
    bool is_volatile = record && record->change_count >= MAX_ATTRIBUTE_CHANGES;

    pthread_mutex_unlock(&table.mutex);
    return is_volatile;
}

void attributes_note_change(const void *handle)
{
    pthread_mutex_lock(&table.mutex);

    struct attribute_record *record = get_record(handle);

    if (record && record->change_count < MAX_ATTRIBUTE_CHANGES)
        record->change_count++;
    pthread_mutex_unlock(&table.mutex);
}

bool attributes_exchange_hint(const void *handle, enum cache_hint hint, int value)
{
    pthread_mutex_lock(&table.mutex);

    struct attribute_record *record = get_record(handle);
    bool differs = !record || record->hints[hint] != value;

    if (record)
        record->hints[hint] = value;
    pthread_mutex_unlock(&table.mutex);
    return differs;
}
