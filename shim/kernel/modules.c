#include "modules.h"

#include "base/tree.h"
#include "base/tuning.h"
#include "image/embedded.h"

#include <pthread.h>
#include <sys/queue.h>

struct module {
    struct image *image;
    size_t paid_bytes;
    LIST_HEAD(, handle_record) handles;
};

struct handle_record {
    const void *handle;
    struct module *module;
    CUcontext owner;
    bool is_alias;
    LIST_ENTRY(handle_record) in_module, in_table;
};

static struct {
    pthread_mutex_t mutex;
    void *by_handle;
    LIST_HEAD(, handle_record) records;
    size_t allowance_bytes;
    size_t embedded_paid_bytes, embedded_required_bytes;
    _Atomic int64_t analysis_balance; /* in work units; an analysis can overdraw it */
} table = {.mutex = PTHREAD_MUTEX_INITIALIZER,
           .allowance_bytes = CODE_READ_ALLOWANCE,
           .analysis_balance = ANALYSIS_ALLOWANCE};

static void delete_record(struct handle_record *record)
{
    tree_remove(&table.by_handle, record->handle);
    LIST_REMOVE(record, in_module);
    LIST_REMOVE(record, in_table);
    free(record);
}

static void delete_module(struct module *module)
{
    for (struct handle_record *record = LIST_FIRST(&module->handles), *next; record;
         record = next) {
        next = LIST_NEXT(record, in_module);
        delete_record(record);
    }
    image_close(module->image);
    free(module);
}

static void remove_handle(const void *handle)
{
    struct handle_record *record = tree_find(&table.by_handle, handle);

    if (record && record->is_alias)
        delete_record(record);
    else if (record)
        delete_module(record->module);
}

static bool add_record(struct handle_record value)
{
    struct handle_record *record = malloc(sizeof *record);

    if (record)
        *record = value;
    if (!record || !tree_add(&table.by_handle, record)) {
        free(record);
        return false;
    }
    LIST_INSERT_HEAD(&record->module->handles, record, in_module);
    LIST_INSERT_HEAD(&table.records, record, in_table);
    return true;
}

static struct module *find_module(const void *handle)
{
    const struct handle_record *record = tree_find(&table.by_handle, handle);

    return record ? record->module : nullptr;
}

void module_add(const void *handle, CUcontext owner, struct image *image)
{
    struct module *module = calloc(1, sizeof *module);

    pthread_mutex_lock(&table.mutex);
    remove_handle(
        handle); /* the driver reuses the handles of an untracked context that has ended */
    if (module) {
        module->image = image;
        if (!add_record((struct handle_record){.handle = handle, .module = module, .owner = owner}))
            delete_module(module);
    } else {
        image_close(image);
    }
    pthread_mutex_unlock(&table.mutex);
}

void module_add_alias(const void *handle, const void *alias, CUcontext owner)
{
    pthread_mutex_lock(&table.mutex);

    struct module *module = find_module(handle);

    if (module != find_module(alias)) {
        remove_handle(alias);
        if (module)
            add_record((struct handle_record){
                .handle = alias, .module = module, .owner = owner, .is_alias = true});
    }
    pthread_mutex_unlock(&table.mutex);
}

void module_remove(const void *handle)
{
    pthread_mutex_lock(&table.mutex);
    remove_handle(handle);
    pthread_mutex_unlock(&table.mutex);
}

/* Only libraries have aliases, and no context owns one. So each removal deletes one record. */
void modules_remove_context(CUcontext owner)
{
    pthread_mutex_lock(&table.mutex);
    for (struct handle_record *record = LIST_FIRST(&table.records), *next; record; record = next) {
        next = LIST_NEXT(record, in_table);
        if (record->owner == owner)
            remove_handle(record->handle);
    }
    pthread_mutex_unlock(&table.mutex);
}

static bool pay_for_reading(size_t *paid_bytes, size_t unread_bytes)
{
    size_t *account = unread_bytes <= *paid_bytes ? paid_bytes : &table.allowance_bytes;

    if (unread_bytes > *account)
        return false;
    *account -= unread_bytes;
    return true;
}

/* Finding the cost takes time too, so that is repeated only when the launches have met the last. */
static bool read_embedded_traits(const struct code_query *query, unsigned *traits)
{
    table.embedded_paid_bytes += CODE_READ_BYTES_PER_LAUNCH;
    if (table.embedded_paid_bytes < table.embedded_required_bytes)
        return false;

    /* A thread that holds the loader's lock may be waiting for ours. */
    pthread_mutex_unlock(&table.mutex);
    image_collect_embedded_fatbins();
    pthread_mutex_lock(&table.mutex);

    table.embedded_required_bytes = image_count_embedded_unread_bytes(query->target);
    if (!pay_for_reading(&table.embedded_paid_bytes, table.embedded_required_bytes))
        return false;
    table.embedded_required_bytes = 0;
    *traits = image_find_embedded_traits(query->target, query->symbol);
    return true;
}

static bool read_module_traits(struct module *module, const struct code_query *query,
                               unsigned *traits)
{
    module->paid_bytes += CODE_READ_BYTES_PER_LAUNCH;
    if (module->image && !pay_for_reading(&module->paid_bytes,
                                          image_count_unread_bytes(module->image, query->target)))
        return false;
    *traits = image_get_traits(module->image, query->target, query->symbol);
    return true;
}

static struct module *find_queried_module(const struct code_query *query)
{
    struct module *module = find_module(query->kernel);

    return module ? module : find_module(query->module);
}

bool module_read_traits(const struct code_query *query, unsigned *traits)
{
    pthread_mutex_lock(&table.mutex);

    struct module *module = find_queried_module(query);
    bool is_read =
        module ? read_module_traits(module, query, traits) : read_embedded_traits(query, traits);

    pthread_mutex_unlock(&table.mutex);
    return is_read;
}

/* Returns false if the launches so far have not paid for reading the PTX. */
static bool acquire_ptx(const struct code_query *query, struct ptx_module **ptx)
{
    struct module *module = find_queried_module(query);
    size_t *paid_bytes = module ? &module->paid_bytes : &table.embedded_paid_bytes;
    struct summary_failure failure;

    *paid_bytes += CODE_READ_BYTES_PER_LAUNCH;
    if (!pay_for_reading(paid_bytes,
                         module
                             ? image_count_unread_ptx_bytes(module->image, query->target)
                             : image_count_embedded_unread_ptx_bytes(query->target, query->symbol)))
        return false;
    *ptx = module ? image_acquire_ptx(module->image, query->target, &failure)
                  : image_acquire_embedded_ptx(query->target, query->symbol, &failure);
    return true;
}

static bool pay_for_analysis(void)
{
    return table.analysis_balance >= 0 ||
           (table.analysis_balance += ANALYSIS_UNITS_PER_LAUNCH) >= 0;
}

bool module_summarize_kernel(const struct code_query *query, struct kernel_summary **summary)
{
    struct ptx_module *ptx = nullptr;
    size_t work_units = 0;

    pthread_mutex_lock(&table.mutex);

    bool is_paid = acquire_ptx(query, &ptx) && (!ptx || pay_for_analysis());

    pthread_mutex_unlock(&table.mutex);
    *summary = is_paid && ptx ? summary_create_metered(ptx, query->symbol,
                                                       &(struct summary_failure){}, &work_units)
                              : nullptr;
    table.analysis_balance -= (int64_t)work_units;
    ptx_module_release(ptx);
    return is_paid;
}
