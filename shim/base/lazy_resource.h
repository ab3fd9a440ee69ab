/* A resource that is initialized once the savings forgone without it would have paid for it. */
#ifndef SLIPSTREAM_LAZY_RESOURCE_H
#define SLIPSTREAM_LAZY_RESOURCE_H

#include <stdint.h>

struct lazy_resource {
    enum { RESOURCE_UNINITIALIZED, RESOURCE_READY, RESOURCE_UNAVAILABLE } state;
    int64_t forgone;
};

/* Adds `saving`, and returns whether to initialize now. `cost` has the same unit. */
static inline bool resource_is_due(struct lazy_resource *resource, int64_t saving, int64_t cost)
{
    return resource->state == RESOURCE_UNINITIALIZED && (resource->forgone += saving) >= cost;
}

/* Makes the resource earn its cost again, when it is due and cannot be initialized now. */
static inline void resource_postpone(struct lazy_resource *resource)
{
    resource->forgone = 0;
}

static inline void resource_set_result(struct lazy_resource *resource, bool has_succeeded)
{
    resource->state = has_succeeded ? RESOURCE_READY : RESOURCE_UNAVAILABLE;
}

static inline bool resource_is_ready(const struct lazy_resource *resource)
{
    return resource->state == RESOURCE_READY;
}

#endif
