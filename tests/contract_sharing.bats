#!/usr/bin/env bats
# The contract: device memory shared with another process or device.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "another process reads a recycled block after each wait" {
    guarded sharing other_process
    reported 'pool hits' -gt 0
}

@test "waits are real after an IPC handle" {
    guarded_early sharing ipc_handle
    run -1 grep '^stood down' "$report"
}

@test "an unsupported call disables Slipstream, and the report names it" {
    guarded_early sharing unsupported_call
    grep -q '^stood down: .*, in cuCtxRecordEvent with hCtx = 0x' "$report"
}

@test "all waits are real after a variable's buffer id" {
    WITH_PTX=1 guarded_early sharing variable_buffer_id
    reported 'waits kept after a query that may precede sharing' -gt 0
}

@test "waits are real after SYNC_MEMOPS" {
    guarded_early sharing sync_memops
}

@test "waits are real after a buffer id" {
    guarded_early sharing buffer_id
}

@test "waits are real after a buffer id among other attributes" {
    guarded_early sharing buffer_id_among_attributes
}

@test "a shared block leaves the pool" {
    holds sharing leaves_the_pool
    reported 'pool hits' -eq 1
}

@test "waits are real after an unknown entry point from dlsym" {
    needs_stand_in 'be from the future'
    guarded_early sharing future_entry_point_by_dlsym
}

@test "waits are real after an unknown entry point from the resolver" {
    needs_stand_in 'be from the future'
    guarded_early sharing future_entry_point_by_resolver
}

@test "pack, wait, and send from the device as a CUDA-aware MPI does" {
    guarded_early sharing pack_wait_send
}

# The limit is to this memory as the default is to 16 GiB.
@test "two processes each use nearly half of the device" {
    needs_stand_in 'be filled cheaply'
    SIM_MEMORY=128M SLIPSTREAM_POOL_LIMIT=4M holds sharing two_halves
    reported 'pool misses' -gt 44
}

@test "waits are real in a program that links to an unknown entry point" {
    needs_stand_in 'be from the future'
    holds future reads_through_a_view
    grep -q '^stood down: .*links to an entry point' "$report"
}

@test "replay and the pool go on after a buffer id" {
    hastily holds sharing loop_after_buffer_id
    reported 'launches replayed' -gt 3000
    reported 'pool hits' -eq 1
    reported 'waits skipped' -eq 0
    run -1 grep '^stood down' "$report"
}

@test "probes that fail share nothing" {
    holds sharing probes_of_host_buffer
    reported 'waits skipped' -gt 0
}

@test "asking for a default memory pool shares nothing" {
    holds sharing default_pools
    reported 'waits skipped' -gt 0
}

@test "waits are real after an allocation from a pool of host memory" {
    needs_stand_in 'give the device access to that pool unasked'
    guarded sharing block_from_host_pool
}
