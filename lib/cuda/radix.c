#include "radix.h"

#include "core/temporary.h"
#include "radix/request.h"
#include "stream.h"

#include <dlfcn.h>
#include <string.h>

#define RADIX_FILE "libslip_radix.so"

typedef const char *sorter(struct slip_radix_request *request);

static sorter *_Atomic loaded;

/* The loader has resolved the origin, so a later change of directory does no harm. */
static bool name_file(char path[PATH_MAX + sizeof RADIX_FILE])
{
    Dl_info info;
    void *self;

    if (!dladdr1((void *)name_file, &info, &self, RTLD_DL_LINKMAP) ||
        dlinfo(self, RTLD_DI_ORIGIN, path) != 0)
        return false;
    memcpy(path + strlen(path), "/" RADIX_FILE, sizeof "/" RADIX_FILE);
    return true;
}

static sorter *load(struct call *call)
{
    char path[PATH_MAX + sizeof RADIX_FILE];

    if (loaded)
        return loaded;

    void *library = name_file(path) ? dlopen(path, RTLD_NOW) : NULL;

    if (library)
        loaded = dlsym(library, "slip_radix_sort");
    if (!loaded)
        sl_fail(call, SLIP_UNAVAILABLE, "cannot load " RADIX_FILE ": %s", dlerror());
    return loaded;
}

static bool ask(struct call *call, sorter *sort, struct slip_radix_request *request)
{
    const char *error = failed(call) ? "" : sort(request);

    return !error || sl_fail(call, SLIP_DEVICE_ERROR, "the radix sort failed: %s", error);
}

void sl_device_radix_sort(struct call *call, const slip_range *keys, const slip_range *values,
                          bool descending)
{
    sorter *sort = failed(call) ? NULL : load(call);
    size_t key_bytes = keys->length * keys->type.size;
    size_t value_bytes = values ? keys->length * values->type.size : 0;
    struct slip_radix_request request = {
        .key_kind = keys->type.kind,
        .value_size = values ? values->type.size : 0,
        .descending = descending,
        .length = keys->length,
        .keys = {keys->as.memory.data, sl_temporary(call, key_bytes)},
        .values = {values ? values->as.memory.data : NULL,
                   values ? sl_temporary(call, value_bytes) : NULL},
        .stream = call->exec.stream,
    };

    if (!sort || !ask(call, sort, &request))
        return;
    request.storage = sl_temporary(call, request.storage_size);
    call->has_queued_writes = true;
    if (!ask(call, sort, &request) || request.current == 0)
        return;
    sl_stream_copy(call, request.keys[0], request.keys[1], key_bytes);
    sl_stream_copy(call, request.values[0], request.values[1], value_bytes);
}
