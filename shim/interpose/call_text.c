#include "call_text.h"

#include "entries.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NO_ARGUMENT = -1 };

struct reported_argument {
    char call[56];
    int index;
    char parameter[28];
};

/* Any other call is reported with its first argument. */
static const struct reported_argument reported_arguments[] = {
    {"cuCtxSynchronize", NO_ARGUMENT, ""},
    {"cuDevicePrimaryCtxSetFlags", 1, "flags"},
    {"cuDevicePrimaryCtxSetFlags_v2", 1, "flags"},
    {"cuLaunchKernel", 0, "f"},
    {"cuLaunchKernelEx", 1, "f"},
    {"cuMemAllocManaged", 1, "bytesize"},
    {"cuMemAlloc_v2", 1, "bytesize"},
#undef SHARES
#define SHARES(name, index, parameter) {#name, index, #parameter},
#include "unsupported_entries.def"
};

static const struct reported_argument *find_reported_argument(const char *call)
{
    static const struct reported_argument first = {"", 0, "its first argument"};

    for (size_t i = 0; i < COUNT_OF(reported_arguments); i++)
        if (strcmp(reported_arguments[i].call, call) == 0)
            return &reported_arguments[i];
    return &first;
}

void append_call_text(char *text, size_t capacity, const struct raw_call *call)
{
    const char *name = entry_get_name(&entries[call->index]);
    const struct reported_argument *argument = find_reported_argument(name);

    capacity -= strlen(text);
    text += strlen(text);
    if (argument->index == NO_ARGUMENT)
        snprintf(text, capacity, ", in %s", name);
    else
        snprintf(text, capacity, ", in %s with %s = %#" PRIxPTR, name, argument->parameter,
                 raw_call_get_argument(call, argument->index));
}
