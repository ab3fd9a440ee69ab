/* The router of the libc hooks: deferred waits are drained before clocks, output and exits. */
#include "base/hazards.h"
#include "base/symbols.h"
#include "effects.h"
#include "entries.h"
#include "libc_threads.h"
#include "mapped_files.h"
#include "seccomp.h"
#include "stats/counters.h"
#include "stop_signals.h"
#include "sync/fault.h"
#include "sync/progress_channel.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/sched.h>
#include <sys/mman.h>

/* The strings are inline, so that the table needs no relocations at start-up. */
static const struct hook {
    char name[22];
    char old_version[12]; /* empty for the default version */
    struct hook_rule rule;
} hooks[] = {
#define ON_ALERT(name, kind, argument_index) {#name, "", {kind, argument_index}},
#define ALWAYS ON_ALERT
#define BY_NUMBER ON_ALERT
#define OLD_VERSION(name, version, kind, argument_index) {#name, version, {kind, argument_index}},
#define DEFAULT_VERSION(name, version, kind, argument_index) ON_ALERT(name, kind, argument_index)
#include "libc_hooks.def"
};

/* A hooked call. For syscall(), `rule` and `arguments` are those of the system call. */
struct libc_call {
    struct hook_rule rule;
    uintptr_t arguments[CALL_REGISTERS];
    uintptr_t caller;
};

void *_Atomic libc_targets[COUNT_OF(hooks)];

/* Allocators and sanitizers call hooks before the constructor has run. A successful lookup
 * allocates no memory, but frees a pending dlerror message, and free() may call a hook again.
 * dlsym is not reentrant there, so the nested lookup returns NULL. */
static void *get_target(size_t row)
{
    static thread_local volatile bool is_in_lookup;
    const struct hook *hook = &hooks[row];

    if (!libc_targets[row] && !is_in_lookup) {
        is_in_lookup = true;
        libc_targets[row] = *hook->old_version ? dlvsym(RTLD_NEXT, hook->name, hook->old_version)
                                               : real_dlsym(RTLD_NEXT, hook->name);
        is_in_lookup = false;
    }
    return libc_targets[row];
}

/* Ahead of need, because a signal handler may be the first to call one. */
__attribute__((constructor)) static void find_targets(void)
{
    int saved_errno = errno;

    for (size_t row = 0; row < COUNT_OF(hooks); row++)
        if (!get_target(row))
            dlerror();
    errno = saved_errno;
}

/* Drains, and ends the process if a fault forbids `effect`. `exit_status` is for EFFECT_EXIT. */
static void prepare_for_effect(enum effect effect, int exit_status)
{
    if (effect == EFFECT_POLL && count_contexts_with_deferred_waits())
        hazard_set(HAZARD_STOP_SOURCE);
    if (effect == EFFECT_NONE || effect == EFFECT_POLL ||
        (effect == EFFECT_CLOCK && process.settings.clocks == CLOCKS_IGNORE))
        return;
    this_thread.is_inside = true;
    if (libc_alert & ALERT_DRY_RUN)
        libc_alert &= ~ALERT_DRY_RUN;
    if (count_contexts_with_deferred_waits()) {
        ++*(effect == EFFECT_CLOCK ? &process_counters.drains_for_clocks
                                   : &process_counters.drains_for_output);
        progress_drain();
    }
    if (effect == EFFECT_DIAGNOSTIC)
        fault_check_diagnostic();
    if (effect == EFFECT_OUTPUT)
        fault_check_output();
    if (effect == EFFECT_EXIT)
        fault_check_exit(exit_status);
    this_thread.is_inside = false;
}

static void keep_waits_for_mapping(void)
{
    hazard_keep_waits(REASON_MAPPED_FILE);
    prepare_for_effect(EFFECT_OUTPUT, 0);
}

/* Records what `call` changes for the rest of the process. */
static void note_process_state(const struct libc_call *call)
{
    const uintptr_t *arguments = call->arguments;
    uintptr_t argument = arguments[call->rule.argument_index];

    switch (call->rule.kind) {
    case HOOK_CLONE:
        note_clone(argument);
        break;
    case HOOK_CLONE_ARGS:
        if (argument && arguments[1] >= CLONE_ARGS_SIZE_VER0)
            note_clone(((const struct clone_args *)argument)->flags);
        break;
    case HOOK_NOTIFY:
        note_notification((const struct sigevent *)argument);
        break;
    case HOOK_AIO_READ:
    case HOOK_AIO_WRITE:
        note_aio_request((const struct aiocb *)argument);
        break;
    case HOOK_AIO_LIST:
        note_aio_list((int)arguments[0], (const struct aiocb *const *)arguments[1],
                      (int)arguments[2], (const struct sigevent *)arguments[3]);
        break;
    case HOOK_IO_URING_SETUP:
        hazard_keep_waits(REASON_LIBC_BYPASS);
        break;
    case HOOK_PROTECT:
        if (arguments[2] & PROT_WRITE && overlaps_read_only_mapping(arguments[0], arguments[1]))
            keep_waits_for_mapping();
        break;
    case HOOK_REMAP: /* the new range is not tracked; a size of 0 duplicates the mapping */
        if (overlaps_read_only_mapping(arguments[0], arguments[1] ? arguments[1] : 1))
            keep_waits_for_mapping();
        break;
    case HOOK_SIGNAL_HANDLER:
        note_signal_handler((int)arguments[0], (sighandler_t)arguments[1]);
        break;
    case HOOK_SIGNAL_ACTION: /* every variant of the structure starts with the handler */
        if (arguments[1])
            note_signal_handler((int)arguments[0], *(const sighandler_t *)arguments[1]);
        break;
    case HOOK_SIGNAL_DESCRIPTOR:
        hazard_set(HAZARD_STOP_SOURCE);
        break;
    case HOOK_PRCTL:
        seccomp_note_prctl((int)arguments[0], arguments[1], (const void *)arguments[2]);
        break;
    case HOOK_SECCOMP:
        seccomp_note_system_call(arguments[0], arguments[1], (const void *)arguments[2]);
        break;
    default:
        break;
    }
}

/* Returns true if the mmap call's result must be tracked, because mprotect can make it output. */
static bool inspect_mapping(const struct libc_call *call)
{
    if (!maps_output_file((int)call->arguments[3], (int)call->arguments[4], call->caller))
        return false;
    if (!(call->arguments[2] & PROT_WRITE))
        return true;
    keep_waits_for_mapping();
    return false;
}

/* Calls `target`, which is mmap or syscall, and returns its result. */
static uintptr_t map_and_track(void *target, const struct raw_call *call, size_t size)
{
    const uintptr_t *registers = call->registers;
    uintptr_t address = ((uintptr_t (*)(uintptr_t, ...))target)(
        registers[0], registers[1], registers[2], registers[3], registers[4], registers[5],
        raw_call_get_argument(call, CALL_REGISTERS));
    int saved_errno = errno;

    if (address != (uintptr_t)MAP_FAILED && !track_read_only_mapping(address, size))
        keep_waits_for_mapping();
    errno = saved_errno;
    return address;
}

static struct libc_call decode_call(const struct raw_call *call)
{
    struct libc_call decoded = {.rule = hooks[call->index].rule, .caller = call->stack[0]};
    int first_index = 0;

    if (decoded.rule.kind == HOOK_SYSTEM_CALL) {
        unsigned number = call->registers[first_index++];

        decoded.rule = number < SYSTEM_CALL_COUNT ? system_call_rules[number]
                                                  : (struct hook_rule){.kind = HOOK_NONE};
    }
    for (int i = 0; i < CALL_REGISTERS; i++)
        decoded.arguments[i] = raw_call_get_argument(call, first_index + i);
    return decoded;
}

/* Returns true if the caller must use map_and_track. */
static bool run_hook(const struct libc_call *call)
{
    if (call->rule.kind == HOOK_MAP)
        return inspect_mapping(call);
    note_process_state(call);
    if (libc_alert)
        prepare_for_effect(get_effect(call->rule.kind, call->arguments[call->rule.argument_index]),
                           (int)call->arguments[0]);
    return false;
}

void *route_libc_call(struct raw_call *call)
{
    int saved_errno = errno;
    void *target = get_target(call->index);

    if (!target) { /* a nested lookup, or a libc that lacks the function */
        errno = ENOSYS;
        call->result = (uintptr_t)-1;
        return nullptr;
    }

    struct libc_call decoded = decode_call(call);
    bool needs_tracking =
        !this_thread.is_inside && !is_driver_address(decoded.caller) && run_hook(&decoded);

    errno = saved_errno;
    if (!needs_tracking)
        return target;
    call->result = map_and_track(target, call, decoded.arguments[1]);
    return nullptr;
}
