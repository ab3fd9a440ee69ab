#!/usr/bin/env bats
# Low benefit suspends a context, and a change in the program resumes it.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

# 90% of the 20,000 launches, or waits, of a second phase.
min_gain=18000

# On the mock driver the clock is counted, and work stays unfinished until a wait needs it.
run_phases() {
    unset SIM_LOG
    SIM_PATIENCE_MS=60000 hastily holds suspension "$@"
}

expect_resumed() {
    reported suspensions -gt 0
    reported resumptions -gt 0
}

expect_active_at_exit() {
    run -1 grep '^stood down' "$report"
}

check_resumption() {
    run_phases "$@"
    expect_resumed
}

# As check_resumption, for a scenario that must fail without its critical wait.
check_order() {
    on_gpu || SIM_LOG='' SIM_PATIENCE_MS=60000 run -1 plain suspension --without-wait "$1"
    check_resumption "$1"
}

@test "a context that is still suspended at exit is reported" {
    run_phases slow_phase
    grep -q '^stood down: .*nothing to batch' "$report"
    reported suspensions -eq 1
    run -1 grep '^resumptions' "$report"
}

@test "a run with no suspension reports neither counter" {
    run_phases fast_phase
    reported 'waits skipped' -ge $min_gain
    reported 'launches replayed' -ge $min_gain
    run -1 grep -E '^(stood down|suspensions|resumptions)' "$report"
}

@test "a launch-bound second phase gets 90% of its gain" {
    check_resumption slow_phase fast_phase
    reported 'waits skipped' -ge $min_gain
    reported 'launches replayed' -ge $min_gain
    expect_active_at_exit
}

@test "a higher launch rate alone resumes the context" {
    check_resumption slow_phase fast_phase_without_waits
    reported 'launches replayed' -ge $min_gain
    expect_active_at_exit
}

@test "more frequent waits alone resume it" {
    check_resumption slow_phase slow_phase_with_waits
    reported 'waits skipped' -ge $min_gain
    expect_active_at_exit
}

@test "the end of the last other thread alone resumes it" {
    check_resumption slow_phase_beside_thread slow_phase_with_waits
    reported 'waits skipped' -ge $min_gain
    expect_active_at_exit
}

@test "with no change it tries again after 65,536 launches, and is suspended again" {
    check_resumption slow_phase slow_phase_until_retry
    reported suspensions -ge 2
}

@test "a suspended context does not keep another from gaining" {
    run_phases slow_phase switch_to_new_context fast_phase
    reported 'waits skipped' -ge $min_gain
    reported 'launches replayed' -ge $min_gain
    grep -q '^stood down: .*nothing to batch' "$report"
}

@test "a pinned pointer that was uploaded while suspended" {
    check_order pointer_uploaded
}

@test "a pinned pointer that was passed to a kernel while suspended" {
    check_order pointer_passed
}

@test "host-visible memory that was allocated or registered while suspended" {
    check_order pinned_allocated
    check_order managed_allocated
    check_order host_memory_registered
}

@test "a stream that was created while suspended, with unfinished work" {
    check_order stream_created
}

@test "a stream that was destroyed while suspended, with unfinished work" {
    check_order stream_destroyed
}

@test "a stream whose handle was reused while suspended" {
    check_resumption stream_replaced
}

@test "a download that was enqueued while suspended" {
    check_order download_unfinished
}

@test "a resident kernel that was launched while suspended" {
    check_resumption resident_kernel
}

@test "a module that was replaced while suspended" {
    check_resumption module_replaced
    reported 'launches replayed' -ge $min_gain
}

@test "a kernel that was loaded while suspended traps at its own wait" {
    check_resumption trapping_module_loaded
    [[ $output != *'skipped wait'* ]]
}

@test "a capture that began while suspended" {
    check_resumption global_capture
    check_resumption relaxed_capture
}

@test "device memory that was allocated or freed while suspended" {
    check_resumption allocations
    reported 'pool hits' -gt 0
}

@test "a thread that was started while suspended keeps waits real" {
    check_order thread_started
}

@test "another thread's calls in the context complete while a graph is instantiated" {
    needs_stand_in 'block an instantiation'
    hastily holds suspension call_during_instantiation
    logged 'call cuGraphInstantiateWithFlags' -gt 0
}
