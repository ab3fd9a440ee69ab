#!/usr/bin/env bats
# copy_stream = auto, and waits that order only dependent work.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

expect_overlap() {
    hastily holds overlap "$@"
    reported 'waits overlapped' -gt 0
    reported 'copies redirected' -gt 0
}

expect_early_overlap() {
    hastily guarded_early overlap "$1"
    reported 'waits overlapped' -gt 0
}

@test "a download overtakes the kernel of another stream" {
    expect_early_overlap download_overtakes
}

@test "it does not with copy_stream = keep, overlap = off, reach = any or no PTX" {
    for setting in SLIPSTREAM_COPY_STREAM=keep SLIPSTREAM_OVERLAP=off SLIPSTREAM_REACH=any WITH_PTX=; do
        (
            export "${setting?}"
            hastily holds overlap download_overtakes
            reported 'waits overlapped' -eq 0
        )
    done
}

@test "a reader on another stream follows the awaited kernel" {
    expect_early_overlap consumer_on_other_stream
}

@test "so does a writer" {
    expect_early_overlap writer_on_other_stream
}

@test "so does a kernel without a footprint" {
    expect_early_overlap consumer_without_footprint
}

@test "a clock drains awaited work" {
    expect_early_overlap clock_after_copy
}

@test "an event covers awaited work" {
    expect_early_overlap event_after_copy
}

@test "awaited work outlasts its stream" {
    expect_early_overlap stream_destroyed
}

@test "a drain does not wait for a later resident kernel" {
    expect_overlap --expect-early resident_kernel_after_copy
}

@test "nor for a later long kernel" {
    SIM_PATIENCE_MS=60000 expect_overlap --expect-early long_kernel_after_copy
}

@test "nor for one that is not buffered" {
    SLIPSTREAM_BATCH=off SIM_PATIENCE_MS=60000 expect_overlap --expect-early long_kernel_after_copy
}

@test "a wait is real if the awaited kernel spins" {
    hastily holds overlap awaited_kernel_spins
}

@test "a racing reader sees writes in their order" {
    expect_overlap racing_reader
}

@test "a running kernel cannot observe the order" {
    expect_overlap observer_on_other_stream
}

@test "a moved memset still orders two streams" {
    expect_overlap memset_orders_streams
}

@test "it precedes its consumer" {
    expect_overlap memset_precedes_consumer
}

@test "a wait covers a moved async upload" {
    expect_overlap upload_source_reused_after_wait
}

@test "so does a blocking download" {
    expect_overlap upload_source_reused_after_download
}

@test "so does a blocking upload" {
    expect_overlap upload_source_reused_after_upload
}

@test "an async download precedes later work" {
    expect_overlap async_download_precedes_later_work
}

@test "an upload reads its source after a host function has written it" {
    expect_overlap source_written_by_host_function
}

@test "an invalid memset fails as it does without Slipstream" {
    expect_overlap invalid_copy
}

@test "a stream wait does not order independent work" {
    expect_early_overlap stream_wait_overlaps
}

@test "uploads before launches on four streams" {
    expect_overlap uploads_before_launches
    reported 'copies redirected' -gt 380
    logged 'call cuStreamSynchronize' -lt 40
}

@test "the same on an HMM device" {
    needs_stand_in 'turn HMM on'
    SIM_HMM=1 expect_overlap uploads_before_launches
}

@test "the host runs a limited way ahead" {
    SIM_PATIENCE_MS=60000 expect_overlap run_ahead_is_limited
}

@test "threads read back through the default stream" {
    holds overlap threads_read_back
    reported 'copies redirected' -gt 0
}

@test "not with reach = any, though a thread makes kernels have summaries" {
    SLIPSTREAM_REACH=any hastily holds overlap idle_thread download_overtakes
    reported 'waits overlapped' -eq 0
}

@test "a stream outlasts the copy that has moved to it" {
    holds overlap stream_destroyed_during_copy
    reported 'copies redirected' -eq 1
}

@test "attempts back off where nothing overlaps" {
    needs_stand_in 'turn HMM on'
    WITH_PTX='' SIM_HMM=1 hastily holds overlap uploads_before_launches
    reported 'copies redirected' -lt 200
}
