#!/usr/bin/env bats
# The contract: held work starts, settling ends, and the host stays near the GPU.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "held launches start with no further call" {
    holds progress held_launches_start
    reported 'launches replayed' -gt 0
}

@test "polling a stream or an event ends" {
    holds progress polling_ends
    reported 'waits skipped' -gt 0
}

@test "a program prints beside a kernel that awaits a host flag" {
    guarded progress resident_kernel_with_host_flag
}

@test "a program prints beside a kernel that awaits a device flag" {
    guarded_early progress resident_kernel_with_device_flag
}

@test "the host runs only milliseconds ahead" {
    guarded progress host_stays_near
}

@test "a long wait is kept" {
    guarded progress long_waits_are_kept
}

@test "a signal handler writes and reads a clock at any point" {
    holds progress runs_until_signalled
    reported 'waits skipped' -gt 0
}

@test "a program exits with work held" {
    holds progress exits_with_work_held
    reported 'launches replayed' -gt 0
}

@test "an invalid launch fails at once, amid a replayed sequence" {
    holds batch invalid_launches
    reported 'launches replayed' -gt 0
}

@test "no graph is built beside a resident kernel" {
    holds progress sequence_repeats_beside_resident_kernel
    reported 'graphs built' -eq 0
    reported 'waits skipped' -gt 0
}

@test "no code is loaded beside a resident kernel" {
    needs_stand_in 'be sure to queue an upload behind a running kernel'
    holds progress small_uploads_behind_resident_kernel
}

@test "no block is returned beside a resident kernel" {
    holds progress pool_is_kept_beside_resident_kernel
    reported 'waits seen' -gt 0
}

@test "a kernel is timed anew when an argument grows" {
    guarded progress argument_grows
}

@test "a loop runs until SIGINT, then writes a checkpoint" {
    guarded progress checkpoint_on_interrupt
}

# The driver counts a graph as one entry, and the stand-in counts its nodes.
@test "a launch that blocks on a full queue does not keep other threads out" {
    unset SIM_LOG
    SIM_QUEUE_DEPTH=20000 hastily holds progress full_queue
    reported 'launches replayed' -gt 10000
}

@test "nor does the event before a small pinned upload" {
    needs_stand_in 'let another thread launch beside a blocked memset'
    SIM_QUEUE_DEPTH=999 holds progress full_queue_of_uploads
}

@test "a wait is kept behind a struct whose member has grown" {
    guarded progress struct_member_grows
}

@test "with a stop signal handled, the host is at most 16 waits ahead of a kernel that grows" {
    holds progress length_jumps_before_stop_signal
    reported 'waits skipped' -gt 0
}

@test "buffering ends when the host keeps polling for the last launch of a burst" {
    SIM_HASTE=100 holds progress poll_after_burst
    reported 'graphs launched' -lt 100
}

@test "with CUDA_LAUNCH_BLOCKING=1 each launch returns when its kernel has ended" {
    CUDA_LAUNCH_BLOCKING=1 hastily holds progress launch_is_blocking
    grep -q '^stood down: CUDA_LAUNCH_BLOCKING.*, in cuInit' "$report"
    CUDA_LAUNCH_BLOCKING=0 holds progress host_stays_near
    reported 'waits skipped' -gt 0
}
