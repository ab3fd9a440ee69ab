#include "entries.h"

#include "hooks/hooks.h"
#include "submit/drain.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME_SIZE 80

static CUresult on_resolve(const char *name, void **function);

const struct entry entries[ENTRY_COUNT] = {
#define ENTRY(name, exported, hook, role, stream, per_thread, async)                               \
    {(any_function)(hook), role, stream, async, per_thread},
#include "entries.def"
};

/* trampolines.S jumps straight to these. */
void *_Atomic entry_shortcuts[ENTRY_COUNT];

static struct {
    void *targets[ENTRY_COUNT];
    uint8_t fast_paths[ENTRY_COUNT];
    struct segment driver_code;
    struct object driver_object;

    pthread_mutex_t mutex; /* serializes the use of spare rows */
    atomic_size_t spare_count;
    char spare_names[SPARE_TRAMPOLINES][MAX_NAME_SIZE];
    atomic_bool has_given_trampolines;
} table;

static size_t count_rows(void)
{
    return KNOWN_ENTRY_COUNT + table.spare_count;
}

static const char *get_next_name(const char *name)
{
    return name + strlen(name) + 1;
}

const char *entry_get_name(const struct entry *entry)
{
    const char *name = entry_names;

    if (entry >= entries + KNOWN_ENTRY_COUNT)
        return table.spare_names[entry - entries - KNOWN_ENTRY_COUNT];
    for (const struct entry *row = entries; row < entry; row++)
        name = get_next_name(name);
    return name;
}

const struct entry *entry_find(const char *expected)
{
    const char *name = entry_names;

    for (size_t row = 0; row < KNOWN_ENTRY_COUNT; row++, name = get_next_name(name))
        if (strcmp(name, expected) == 0)
            return &entries[row];
    return nullptr;
}

any_function entry_get_target(const struct entry *entry)
{
    return (any_function)table.targets[entry - entries];
}

enum fast_path entry_get_fast_path(const struct entry *entry)
{
    return table.fast_paths[entry - entries];
}

bool entry_is_resolver(const struct entry *entry)
{
    return entry->hook == (any_function)on_resolve;
}

static enum fast_path find_fast_path(any_function hook)
{
#define HOOK_PATH(hook, path)                                                                      \
    {                                                                                              \
        (any_function)(hook), FAST_PATH_##path                                                     \
    }
    static const struct {
        any_function hook;
        enum fast_path path;
    } paths[] = {
        HOOK_PATH(on_drains, IF_DRAINED),
        HOOK_PATH(on_event_wait, IF_DRAINED),
        HOOK_PATH(on_stream_query, STREAM_QUERY),
        HOOK_PATH(on_launch, IF_SUSPENDED),
        HOOK_PATH(on_cooperative_launch, IF_SUSPENDED),
        HOOK_PATH(on_configured_launch, IF_SUSPENDED),
        HOOK_PATH(on_stream_wait, IF_SUSPENDED),
        HOOK_PATH(on_context_wait, IF_SUSPENDED),
        HOOK_PATH(on_event_record, IF_SUSPENDED),
        HOOK_PATH(on_named_context_wait, IF_ALONE),
        HOOK_PATH(on_stream_wait_event, IF_ALONE),
        HOOK_PATH(on_graph_launch, IF_ALONE),
        HOOK_PATH(on_copy, IF_ALONE),
        HOOK_PATH(on_upload, IF_ALONE),
        HOOK_PATH(on_download, IF_ALONE),
        HOOK_PATH(on_memset_8, IF_ALONE),
        HOOK_PATH(on_memset_16, IF_ALONE),
        HOOK_PATH(on_memset_32, IF_ALONE),
    };

    for (size_t i = 0; hook && i < COUNT_OF(paths); i++)
        if (paths[i].hook == hook)
            return paths[i].path;
    return FAST_PATH_NONE;
}

void entries_resolve(void *targets[KNOWN_ENTRY_COUNT], entry_resolver *resolve, void *argument)
{
    const char *name = entry_names;

    for (size_t row = 0; row < KNOWN_ENTRY_COUNT; row++, name = get_next_name(name))
        targets[row] = resolve(name, &entries[row], argument);
}

void entries_bind(void *const targets[KNOWN_ENTRY_COUNT], struct segment driver_code,
                  struct object driver_object)
{
    for (size_t row = 0; row < KNOWN_ENTRY_COUNT; row++) {
        table.targets[row] = targets[row];
        table.fast_paths[row] = find_fast_path(entries[row].hook);
    }
    table.driver_code = driver_code;
    table.driver_object = driver_object;
}

void entries_open_shortcuts(void)
{
    for (size_t row = 0, row_count = count_rows(); row < row_count; row++)
        if (!entry_is_resolver(&entries[row]))
            entry_shortcuts[row] = table.targets[row];
}

bool is_driver_address(uintptr_t address)
{
    return segment_contains(&table.driver_code, address);
}

bool is_driver_export(const char *name)
{
    return object_find_export(&table.driver_object, name);
}

/* By pointer, not by name: the resolver gives one name several meanings. Returns ENTRY_COUNT if no
 * row has this target. */
static size_t find_row(const void *function)
{
    for (size_t row = 0, row_count = count_rows(); row < row_count; row++)
        if (table.targets[row] == function)
            return row;
    return ENTRY_COUNT;
}

static size_t add_spare_row(void *function, const char *name)
{
    pthread_mutex_lock(&table.mutex);

    size_t row = find_row(function);

    if (row == ENTRY_COUNT && count_rows() < ENTRY_COUNT) {
        row = count_rows();
        table.targets[row] = function;
        snprintf(table.spare_names[table.spare_count], MAX_NAME_SIZE, "%s", name);
        table.spare_count++;
    }
    pthread_mutex_unlock(&table.mutex);
    return row;
}

void *entry_intercept(struct context *held, void *function, const char *name)
{
    bool is_disabled = process.state == PROCESS_DISABLED;
    size_t row = is_disabled && !table.has_given_trampolines ? ENTRY_COUNT : find_row(function);

    if (row == ENTRY_COUNT && is_disabled)
        return function;
    if (row == ENTRY_COUNT)
        row = add_spare_row(function, name);
    if (row == ENTRY_COUNT) {
        char reason[MAX_REASON_SIZE];

        snprintf(
            reason, sizeof reason,
            "the program looked up too many entry points that we do not know, the last being %s",
            name);
        disable_and_drain(held, reason);
        return function;
    }
    entries_note_trampoline_lookup();
    return row < KNOWN_ENTRY_COUNT && !entries[row].hook ? function : entry_trampolines[row];
}

void entries_note_trampoline_lookup(void)
{
    table.has_given_trampolines = true;
}

/* Serves both ABIs of cuGetProcAddress, which differ only in their later arguments. */
static CUresult on_resolve(const char *name, void **function)
{
    struct api_call *call = this_thread.call;
    CUresult result = call_driver(call);

    if (result == CUDA_SUCCESS && *function && !is_trampoline(*function))
        *function = entry_intercept(call->context, *function, name);
    return result;
}
