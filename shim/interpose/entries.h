/* The table of entry points, tied to the driver that the process has loaded. */
#ifndef SLIPSTREAM_ENTRIES_H
#define SLIPSTREAM_ENTRIES_H

#include "driver/api_call.h"
#include "loader/objects.h"
#include "loader/segments.h"
#include "trampolines.h"

/* What a call can skip. */
enum fast_path {
    FAST_PATH_NONE,
    FAST_PATH_IF_DRAINED,   /* it only drains, so it needs no lock while no work is pending */
    FAST_PATH_STREAM_QUERY, /* both the one above and the one below */
    FAST_PATH_IF_SUSPENDED, /* it may pass through a suspended context */
    FAST_PATH_IF_ALONE,     /* the same, while there is no other context for it to involve */
};

struct entry {
    any_function hook; /* NULL for a harmless or a spare entry */
    enum call_role role;
    short stream_index;
    short async_offset; /* from this row to that of its async form; 0 if there is none */
    bool is_per_thread;
};

extern const struct entry entries[];

/* Returns the target for a known entry. */
typedef void *entry_resolver(const char *name, const struct entry *entry, void *argument);

/* Finds every entry's target, which takes the loader's lock. entries_bind then puts them in force.
 */
void entries_resolve(void *targets[KNOWN_ENTRY_COUNT], entry_resolver *resolve, void *argument);
void entries_bind(void *const targets[KNOWN_ENTRY_COUNT], struct segment driver_code,
                  struct object driver_object);

any_function entry_get_target(const struct entry *entry);
enum fast_path entry_get_fast_path(const struct entry *entry);
bool entry_is_resolver(const struct entry *entry);

/* For a spare entry, returns the name under which the program first requested it. */
const char *entry_get_name(const struct entry *entry);
const struct entry *entry_find(const char *name);

/* Returns what to give the program in place of the driver's `function`, which it requested as
 * `name`. `held` is the context whose lock the caller has, or NULL. A library may have patched a
 * trampoline that it was given, so the answer stays the same after the shim is disabled. */
void *entry_intercept(struct context *held, void *function, const char *name);

/* Records that the program was given a trampoline from the global scope. */
void entries_note_trampoline_lookup(void);

/* From now on, trampolines jump straight to the driver, except those of the resolver. */
void entries_open_shortcuts(void);

bool is_driver_address(uintptr_t address);
bool is_driver_export(const char *name);

static inline bool is_driver_name(const char *name)
{
    return name[0] == 'c' && name[1] == 'u' && name[2] >= 'A' && name[2] <= 'Z';
}

#endif
