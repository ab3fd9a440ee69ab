#!/usr/bin/env bats
# Several contexts and devices. On the mock driver each case runs with two contexts on one device,
# and with a context on each of 2 and of 8 devices.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

cross_context_counter='waits kept behind work that involves another context'

# run_on_devices 'DEVICE_COUNT...' CHECK ARGUMENT...: sets context_count for the check.
run_on_devices() {
    local device_count device_counts=$1
    if on_gpu; then
        device_counts=$(grep -c '^GPU ' "$BATS_RUN_TMPDIR/gpus")
        [[ $device_counts -gt 1 || $1 == 1* ]] || skip 'needs several GPUs'
    fi
    for device_count in $device_counts; do
        context_count=$((device_count > 1 ? device_count : 2))
        echo "${*:2}, with $device_count devices"
        SIM_DEVICES=$device_count "${@:2}"
    done
}

# check_scenarios CHECK SCENARIO...: runs the check for each scenario, on each set of devices.
check_scenarios() {
    local scenario
    for scenario in "${@:2}"; do
        run_on_devices '1 2 8' "$1" "$scenario"
    done
}

expect_enabled() {
    run -1 grep '^stood down' "$report"
}

check_result() {
    holds contexts "$1"
    expect_enabled
}

check_order() {
    guarded contexts "$1"
    expect_enabled
}

check_deferred_order() {
    guarded_early contexts "$1"
    expect_enabled
}

check_early_return() {
    holds contexts --expect-early "$1"
    expect_enabled
}

check_real_wait() {
    check_deferred_order "$1"
    reported "$cross_context_counter" -gt 0
}

# check_gain [SCENARIO]: after it, each context runs 2,000 launches and waits. Replay starts after
# about 500.
check_gain() {
    unset SIM_LOG
    hastily holds contexts "$@" interleaved_launches
    reported 'waits skipped' -gt $((context_count * 1800))
    reported 'launches replayed' -gt $((context_count * 1400))
    expect_enabled
}

check_pool_hits() {
    hastily holds contexts "$1"
    reported 'pool hits' -gt $((context_count * 180))
}

@test "each context defers waits and replays launches" {
    run_on_devices '2 8' check_gain
}

@test "two contexts on one device alternate in order, with replay" {
    needs_stand_in 'be limited to one device'
    unset SIM_LOG
    SIM_DEVICES=1 hastily holds contexts interleaved_launches
    reported 'waits skipped' -lt 100
    reported 'launches replayed' -gt 2800
    expect_enabled
}

@test "each context has its own pool" {
    check_scenarios check_pool_hits interleaved_allocations
}

@test "work on one device does not drain another" {
    run_on_devices '2 8' check_early_return independent_work
}

@test "clocks and output drain every context" {
    check_scenarios check_deferred_order clock output
}

@test "timing events, event queries, event waits and memory queries drain every context" {
    check_scenarios check_deferred_order timing_event event_query event_wait memory_query
}

@test "a peer copy follows a deferred wait in the source context" {
    check_scenarios check_deferred_order pull_peer{,_3d}{,_async} copy_in_third_context
}

@test "so does a copy by unified addressing" {
    check_scenarios check_deferred_order pull_{unified,device_to_device}{,_async}
}

@test "so do downloads from another context's memory" {
    check_scenarios check_deferred_order download small_downloads
}

@test "an upload follows a deferred wait in the destination context" {
    run_on_devices 1 check_order upload
    # An upload across contexts is not scanned, so by default it counts as an escape.
    SLIPSTREAM_REACH=arguments run_on_devices '2 8' check_deferred_order upload
}

@test "so does a memset" {
    check_scenarios check_deferred_order memset
}

@test "a wait behind a copy to another context is real, and deferral resumes" {
    check_scenarios check_real_wait push_{peer,peer_3d,unified,device_to_device}
}

@test "a blocking peer copy is serialized with buffered launches" {
    check_scenarios check_early_return peer_copy_between_legacy_streams
}

@test "another context's event covers that context's deferred waits" {
    check_scenarios check_deferred_order event_after_wait
}

@test "a wait behind another context's event is real, and deferral resumes" {
    check_scenarios check_real_wait wait_after_event
}

@test "calls on another context's stream keep their order" {
    check_scenarios check_deferred_order {copy_on,wait_on,query_of,destroy}_foreign_stream
}

@test "a block is freed while another context is current" {
    check_scenarios check_early_return foreign_free
}

@test "waits are real behind kernels that reach another context's pinned memory" {
    check_scenarios check_order portable_{argument,pointer_uploaded,pointer_copied}
}

check_threads() {
    unset SIM_LOG
    hastily holds contexts thread_per_context
    reported 'waits skipped' -eq 0
    SLIPSTREAM_THREADS=order hastily holds contexts thread_per_context
    reported 'waits skipped' -gt 10000 # about half
    reported 'launches replayed' -gt 0
}

@test "eight threads, each with its own context" {
    run_on_devices '8' check_threads
}

check_peer_kernel() {
    check_order peer_kernel
    reported 'waits kept with peer access enabled' -gt 0
}

@test "kernels on a peer's memory keep their order" {
    run_on_devices '2 8' check_peer_kernel
}

check_replay_with_peer_access() {
    unset SIM_LOG
    hastily holds contexts enable_peer_access interleaved_allocations unsynchronized_launches
    reported 'waits skipped' -eq 0
    reported 'pool hits' -eq 0
    reported 'launches replayed' -gt 0
    expect_enabled
}

@test "peer access ends deferral and the pool, but not replay" {
    run_on_devices '2 8' check_replay_with_peer_access
}

@test "a failure to enable peer access changes nothing" {
    run_on_devices '2 8' check_gain fail_to_enable_peer_access
}

@test "the mock driver faults a kernel on another context's memory without peer access" {
    needs_stand_in 'be relied on to fault'
    SIM_DEVICES=2 succeeds plain contexts kernel_without_peer_access
}

check_sibling_pool() {
    SIM_MEMORY=1G hastily holds contexts "$1"
    reported 'pool hits' -gt 0
}

@test "the pool of another context on the device counts as free" {
    check_scenarios check_sibling_pool sibling_pool_counts_as_free
}

@test "it is released before an allocation fails" {
    needs_stand_in 'be filled safely'
    check_scenarios check_sibling_pool sibling_pool_is_released
}

@test "resetting or destroying one context leaves the others in order, and all gain" {
    check_scenarios check_deferred_order replace_context
    run_on_devices '2 8' check_gain replace_context
}

@test "a capture in one context leaves all correct" {
    check_scenarios check_result {global,relaxed}_capture
    unset SIM_LOG
    SIM_DEVICES=2 hastily holds contexts global_capture interleaved_launches
    reported 'launches replayed' -gt 2800
}

@test "64 contexts gain, and a 65th disables Slipstream" {
    needs_stand_in 'create so many contexts quickly'
    unset SIM_LOG
    SIM_DEVICES=8 hastily holds contexts contexts_at_limit
    reported 'waits skipped' -gt 1800
    expect_enabled
    SIM_DEVICES=8 holds contexts contexts_over_limit
    grep -q '^stood down: .*context' "$report"
}

@test "destroyed contexts do not count towards that limit" {
    needs_stand_in 'create so many contexts quickly'
    run_on_devices 2 check_gain short_lived_contexts
}

# check_fault STATUS OUTPUT SCENARIO
check_fault() {
    run_until_fault_is_deferred contexts "$3"
    [[ $status == "$1" && $output == "$2" ]]
}

@test "a fault behind a deferred wait in any context prevents a claim of success" {
    run_on_devices '1 2 8' check_fault 70 '' fault_in_first_then_print
    run_on_devices '1 2 8' check_fault 70 '' fault_in_last_then_return
}

@test "the next download in the faulted context returns the error" {
    run_on_devices '1 2 8' check_fault 3 'the download reported the fault' fault_in_last_then_download
}
