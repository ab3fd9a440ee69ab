#include "reach.h"

#include "base/tuning.h"
#include "driver/api.h"
#include "pointer_scan.h"
#include "stats/counters.h"
#include "stats/recorder.h"

/* Each value of `reach` rules out more kinds of escape than the one before. */
#define REACH_NO_REMEDY (REACH_LAUNCH + 1)

static struct {
    _Atomic enum policy_reach remedy; /* the value that would have ruled out every escape so far */
    atomic_uint epoch;
    atomic_bool has_managed_variable, has_seen_work;

    /* Scanning uploads pays only through deferred waits, which refill its budget. */
    atomic_size_t spent_scan_bytes;
} reach;

static thread_local bool next_launch_reaches_host;

static bool has_escaped(void)
{
    return reach.remedy > process.settings.reach;
}

unsigned reach_get_epoch(void)
{
    return reach.epoch;
}

bool reach_needs_scan(void)
{
    return host_memory_was_visible() && (process.settings.reach > REACH_ANY || !has_escaped());
}

static bool would_be_new(enum policy_reach remedy)
{
    return remedy > process.settings.reach && remedy > reach.remedy;
}

static void record_escape(enum policy_reach remedy, const char *description)
{
    enum policy_reach previous = reach.remedy;

    do {
        if (remedy <= process.settings.reach || remedy <= previous)
            return;
    } while (!atomic_compare_exchange_weak(&reach.remedy, &previous, remedy));
    if (previous <= process.settings.reach && host_memory_is_visible())
        reach.epoch++;
    process_counters.escape = description;
}

/* With another value of `reach`, the user vouches for what a pointer points to. */
static bool may_be_biased(const void *bytes, size_t size)
{
    return process.settings.reach <= REACH_ANY && may_contain_biased_pointer(bytes, size);
}

static bool arguments_contain_pointer(const struct launch_arguments *arguments)
{
    if (!host_memory_was_visible())
        return false;
    if (!arguments->bytes || may_contain_host_pointer(arguments->bytes, arguments->size))
        return true;
    for (unsigned i = 0; i < arguments->parameter_count; i++)
        if (may_be_biased(arguments->bytes + arguments->parameters[i].offset,
                          arguments->parameters[i].size))
            return true;
    return false;
}

static bool take_scan_budget(size_t size)
{
    if (size <= MAX_UNMETERED_UPLOAD)
        return true;
    if (size > MAX_SCANNED_UPLOAD || reach.spent_scan_bytes + size > MAX_SCAN_BUDGET)
        return false;
    reach.spent_scan_bytes += size;
    return true;
}

void reach_note_deferred_wait(void)
{
    size_t spent = reach.spent_scan_bytes;

    if (spent)
        reach.spent_scan_bytes = spent > SCAN_BUDGET_PER_WAIT ? spent - SCAN_BUDGET_PER_WAIT : 0;
}

static bool upload_contains_pointer(const void *bytes, size_t size)
{
    return host_memory_was_visible() &&
           (!bytes || !take_scan_budget(size) || may_contain_host_pointer(bytes, size) ||
            may_be_biased(bytes, size));
}

static bool is_only_by_escape(const struct launch_arguments *arguments)
{
    if (!is_recording || reach.remedy == REACH_NO_REMEDY || !arguments->bytes ||
        may_contain_host_pointer(arguments->bytes, arguments->size))
        return false;
    process_counters.escape_remedy = reach.remedy;
    return true;
}

enum launch_reach reach_note_launch(const struct launch_arguments *arguments)
{
    bool follows_upload = next_launch_reaches_host;

    next_launch_reaches_host = false;
    if (reach.has_managed_variable || (follows_upload && host_memory_is_visible()))
        return REACHES_HOST_MEMORY;
    if (!has_escaped()) {
        if (!arguments_contain_pointer(arguments))
            return REACHES_NO_HOST_MEMORY;
        reach_note_host_access();
    }
    if (!host_memory_is_visible())
        return REACHES_NO_HOST_MEMORY;
    return has_escaped() && is_only_by_escape(arguments) ? REACHES_BY_ESCAPE : REACHES_HOST_MEMORY;
}

void reach_note_host_access(void)
{
    record_escape(REACH_ARGUMENTS, "as a kernel's argument");
}

bool reach_has_unlisted_host_memory(void)
{
    return has_pageable_access() || reach.has_managed_variable || reach.remedy == REACH_NO_REMEDY;
}

bool reach_may_include_textures(void)
{
    return reach.has_managed_variable || reach.remedy == REACH_NO_REMEDY;
}

void reach_note_sharing(void)
{
    reach.epoch++;
}

void reach_note_descriptor(uintptr_t address)
{
    if (would_be_new(REACH_NO_REMEDY) && may_contain_host_pointer(&address, sizeof address))
        record_escape(REACH_NO_REMEDY, "in a texture or a tensor map");
}

void reach_note_upload(const void *bytes, size_t size, bool is_to_allocation)
{
    enum policy_reach remedy = is_to_allocation ? REACH_ARGUMENTS : REACH_LAUNCH;

    if (process.settings.reach == REACH_LAUNCH)
        next_launch_reaches_host = next_launch_reaches_host || upload_contains_pointer(bytes, size);
    else if (would_be_new(remedy) && upload_contains_pointer(bytes, size))
        record_escape(remedy, is_to_allocation ? "in an upload or a graph" : "in a symbol");
}

static bool has_other_device_address(const struct allocation *allocation)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
    CUdeviceptr address = 0;

    driver.cuPointerGetAttributes(1, &attribute, (void *[]){&address}, allocation->start);
    return address != allocation->start;
}

void reach_note_allocation(const struct allocation *allocation)
{
    if (!allocation_is_host_visible(allocation))
        return;

    /* A kernel that is running may hold this address from before. */
    if (has_escaped() && count_live_host_allocations() == 1)
        reach.epoch++;

    /* Registered or mapped memory had its address before we knew to look for it. */
    if (allocation->kind == ALLOCATION_REGISTERED && reach.has_seen_work)
        record_escape(REACH_ARGUMENTS, "in memory that was registered after GPU work");
    if (allocation_is_mapping(allocation))
        record_escape(REACH_ARGUMENTS, "in memory that was mapped on the host");
    else if (has_other_device_address(allocation))
        record_escape(REACH_NO_REMEDY, "under another address");
}

void reach_note_managed_variable(void)
{
    if (!atomic_exchange(&reach.has_managed_variable, true))
        reach.epoch++;
}

void reach_note_gpu_work(void)
{
    if (!reach.has_seen_work) /* other threads read this cache line */
        reach.has_seen_work = true;
}

void reach_reset(void)
{
    reach.remedy = REACH_AUTO;
}
