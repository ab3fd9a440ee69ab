#include "api.h"

#include "base/symbols.h"

struct driver driver;

bool driver_find(void *library, struct driver *functions)
{
    bool has_all = true;

#define QUOTE(name) #name
#define FIND(name)                                                                                 \
    functions->name = real_dlsym(library, QUOTE(name));                                            \
    has_all = has_all && functions->name;
    DRIVER_FUNCTIONS(FIND)
    return has_all;
}

bool driver_create_event(CUevent *event)
{
    return driver.cuEventCreate(event, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS;
}
