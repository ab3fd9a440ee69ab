#!/usr/bin/env bats
# The contract: work on other streams, threads and contexts, and implicit barriers.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "a second stream follows a skipped wait" {
    guarded_early order second_stream
}

@test "a second stream follows a skipped default-stream wait" {
    guarded order default_stream_wait
}

@test "a second stream follows a skipped context wait" {
    guarded_early order context_wait
}

@test "a skipped wait outlives its stream" {
    guarded_early order destroyed_stream
}

@test "a block passes to a new stream after a wait" {
    guarded_early order block_changes_streams
}

@test "a second thread follows a skipped wait" {
    guarded_early order second_thread
}

@test "each thread's per-thread stream is a stream of its own" {
    guarded_early order per_thread_streams
}

@test "many threads launch, wait, allocate and free at once" {
    holds order many_threads
    reported 'waits skipped' -gt 0
}

@test "a second context's first copy follows a skipped wait" {
    guarded_early order second_context
}

@test "a second device's first copy follows a skipped wait" {
    SIM_DEVICES=2 guarded_early order second_device
}

@test "a free is a barrier" {
    guarded_early order free_as_barrier
}

@test "a free that reaches the driver is a barrier" {
    SLIPSTREAM_POOL=off guarded order free_as_barrier
}

@test "a free on another thread is a barrier" {
    guarded order free_on_other_thread
}

@test "a free of pinned memory is a barrier" {
    guarded order pinned_free_as_barrier
}

@test "a blocking upload is a barrier" {
    guarded order upload_as_barrier
}

@test "a blocking download is a barrier" {
    guarded order download_as_barrier
}

@test "a block freed in use goes safely to another thread" {
    holds order --expect-early block_changes_threads
    reported 'pool hits' -gt 0
}

@test "a launch that may overlap finds the wait before it settled" {
    guarded_early order overlapping_launch
}

@test "a small pinned upload follows a coupled kernel, even where the driver reads it early" {
    holds order upload_behind_coupled_stream
    on_gpu && return
    export SIM_EAGER_UPLOADS=1
    run -1 plain order upload_behind_coupled_stream
    succeeds shimmed order upload_behind_coupled_stream
}

@test "it follows the same coupled work only once" {
    holds order uploads_behind_old_memset
    logged 'call cuStreamWaitEvent' -eq 1
}
