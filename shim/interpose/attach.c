#include "attach.h"

#include "base/symbols.h"
#include "driver/api.h"
#include "entries.h"
#include "interposers.h"
#include "runtime/lifecycle.h"

#include <dlfcn.h>

struct attachment {
    void *library;
    const char *problem;
    char interposer_reason[MAX_REASON_SIZE];
};

static void *resolve_entry(const char *name, const struct entry *entry, void *argument)
{
    struct attachment *attachment = argument;
    void *target = real_dlsym(attachment->library, name);

    if (entry->hook && find_competing_interposer(name, &target, attachment->interposer_reason,
                                                 sizeof attachment->interposer_reason))
        attachment->problem = attachment->interposer_reason;
    return target;
}

/* The loader is asked first and our lock taken after, since a thread that holds the loader's lock
 * may be on its way here. */
static void attach_library(void *library)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    struct attachment attachment = {.library = library};
    struct segment code = segment_find((uintptr_t)real_dlsym(library, "cuInit"));
    struct object object = object_find(code.start);
    void *targets[KNOWN_ENTRY_COUNT];
    struct driver functions;

    if (!driver_find(library, &functions))
        attachment.problem = "the driver is too old: it must support CUDA 12.4";
    entries_resolve(targets, resolve_entry, &attachment);
    dlerror();

    pthread_mutex_lock(&mutex);
    if (process.state == PROCESS_UNATTACHED) {
        entries_bind(targets, code, object);
        driver = functions;
        lifecycle_start(get_deep_binding_reason() ? get_deep_binding_reason() : attachment.problem);
        if (get_deep_binding_reason()) /* on another thread, meanwhile */
            process_disable_and_log(get_deep_binding_reason());
    }
    pthread_mutex_unlock(&mutex);
}

bool attach_driver(bool may_load)
{
    if (process.state != PROCESS_UNATTACHED)
        return true;

    void *library = dlopen("libcuda.so.1", RTLD_LAZY | (may_load ? 0 : RTLD_NOLOAD));

    if (library)
        attach_library(library);
    return library;
}
