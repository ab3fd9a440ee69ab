#include "pending_loads.h"

#include <stdatomic.h>

static struct {
    atomic_uint pending_count, mapped_count;
} loads = {1, 1};

static thread_local bool is_loading;

void pending_loads_begin(void)
{
    if (!is_loading) {
        is_loading = true;
        loads.pending_count++;
    }
}

void pending_loads_note_mapped(void)
{
    if (is_loading) {
        is_loading = false;
        loads.mapped_count++;
    }
}

void pending_loads_schedule_check(void)
{
    loads.pending_count++;
    loads.mapped_count++;
}

void pending_loads_run_check(void (*check)(void))
{
    if (!loads.pending_count)
        return;
    pending_loads_note_mapped();

    unsigned mapped_count = loads.mapped_count ? atomic_exchange(&loads.mapped_count, 0) : 0;

    check();
    if (mapped_count)
        loads.pending_count -= mapped_count;
}
