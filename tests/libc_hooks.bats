#!/usr/bin/env bats
# The libc hooks: file changes, mappings, libc's threads, input and seccomp filters.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "opening a file for writing drains" {
    guarded_early file_changes opens
}

@test "changing a file or its attributes drains" {
    guarded_early file_changes changes
}

@test "error reporting and wide-character output drain" {
    guarded_early file_changes diagnostics
}

@test "signals, semaphores and messages drain" {
    guarded_early file_changes notifications
}

@test "syscall drains for a clock, a write or a file change" {
    guarded_early file_changes system_calls
}

@test "io_uring_setup drains and keeps later waits" {
    guarded_early file_changes io_uring
}

@test "input, read-only opens and private synchronization do not drain" {
    holds stop_sources --expect-early no_drain
}

@test "signal handlers and signalfd work as without the hooks" {
    holds stop_sources handlers
}

@test "a writable shared mapping of a file drains and keeps later waits" {
    guarded_early mapped_files writable
}

@test "a mapping made before CUDA starts keeps waits" {
    holds mapped_files before_cuda
}

@test "a mapping that mprotect makes writable keeps waits" {
    guarded_early mapped_files made_writable
}

@test "a mapping that mremap has moved keeps waits" {
    guarded_early mapped_files moved_and_made_writable
}

@test "private, read-only, anonymous, unlinked and shared memory mappings keep no wait" {
    holds mapped_files --expect-early not_output
}

counts_thread() {
    holds libc_threads "$1"
    reported 'waits kept in case another thread has to end them' -gt 0
}

@test "a timer's thread releases the awaited kernel" {
    counts_thread timer_thread_stops_kernel
}

@test "the oldest version of timer_create counts, and keeps its ABI" {
    counts_thread old_timer
}

@test "notification threads of message queues, asynchronous I/O and name lookups count" {
    for scenario in message_queue asynchronous_read request_list name_lookup; do
        counts_thread "$scenario"
    done
}

@test "a clone that shares the address space counts" {
    counts_thread shared_address_space
}

@test "a timer without a thread and a vfork do not count" {
    holds libc_threads no_thread
    reported 'waits skipped' -gt 0
}

@test "a filter installed by prctl disables Slipstream" {
    holds sandbox threads_forbidden
    grep -q '^stood down: .*prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER)' "$report"
}

@test "a filter installed by the seccomp system call disables Slipstream" {
    holds sandbox threads_forbidden_everywhere
    grep -q '^stood down: .*seccomp(SECCOMP_SET_MODE_FILTER)' "$report"
}

@test "a filter installed before CUDA starts disables Slipstream" {
    holds sandbox filter_before_cuda
    grep -q '^stood down: .*PR_SET_SECCOMP' "$report"
}

@test "without a report Slipstream makes no unusual system call under a filter" {
    needs_stand_in 'run under this filter'
    unset SIM_LOG
    for scenario in queries_forbidden{,_before_cuda,_without_cuda}; do
        succeeds plain sandbox "$scenario"
        succeeds preloaded "$apps/sandbox" "$scenario"
    done
}

@test "probing for seccomp support disables nothing" {
    holds sandbox probes
    reported 'waits skipped' -gt 0
}
