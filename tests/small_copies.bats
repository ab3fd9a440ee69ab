#!/usr/bin/env bats
# Small copies, carried by Slipstream's own kernels once a program has made enough of them.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

# carries CHECK PROGRAM SCENARIO...
carries() {
    "$1" "$2" many_small_copies "${@:3}"
    reported 'copies carried' -gt 0
}

@test "downloads of every size and alignment" {
    carries holds small_copies downloads
}

@test "uploads of every size and alignment, from a buffer that is reused at once" {
    carries holds small_copies uploads
}

@test "memsets of every width, size and alignment" {
    carries holds small_copies memsets
    logged 'call (cuMemsetD(8|16|32)Async|cuGraphAddMemsetNode)' -lt 10
}

@test "recycled blocks are zeroed to their last byte" {
    succeeds shimmed small_copies many_small_copies recycled_blocks_are_zero
    reported 'pool hits' -gt 0
}

@test "blocks that are freed in a row all read as zero" {
    succeeds shimmed small_copies many_small_copies freed_in_a_row
    reported 'pool hits' -gt 1000
}

@test "a block that is set just before its free is zeroed after that" {
    succeeds shimmed small_copies many_small_copies set_then_freed
    reported 'pool hits' -gt 0
}

@test "every form of copy works" {
    carries holds copy_forms all
}

@test "a stream is idle after a blocking download" {
    carries holds small_copies download_leaves_the_stream_idle
}

@test "a blocking upload is a barrier for its own stream" {
    carries guarded small_copies upload_is_a_barrier
}

@test "a blocking upload is a barrier for blocking streams" {
    carries guarded order upload_as_barrier
}

@test "a blocking download is a barrier for blocking streams" {
    carries guarded order download_as_barrier
}

@test "a pointer in a carried upload is noticed" {
    carries guarded indirect in_table
}

@test "a copy past the end of a block fails" {
    carries holds small_copies bad_ranges_fail
}

@test "carrying resumes after a reset" {
    carries holds small_copies reset downloads
    reported 'copies carried' -gt 400
}

@test "a carried download returns a fault" {
    run -3 --separate-stderr shimmed faults many_small_copies then_download
    [[ $output == *'reported the fault' ]]
}

@test "so does one in the faulting kernel's graph" {
    run -3 --separate-stderr shimmed faults in_a_loop_of_downloads
    [[ $output == 'the download reported the fault' ]]
    reported 'launches replayed' -gt 0
}

@test "copies go to the driver if the kernels cannot be loaded" {
    needs_stand_in 'fail on demand'
    SIM_FAIL=cuModuleLoadData:2 succeeds shimmed small_copies downloads uploads
    logged 'fail cuModuleLoadData' -eq 1
    reported 'copies carried' -eq 0
}

@test "an upload does not read its source before a download has written it" {
    carries holds small_copies upload_follows_a_download
    SLIPSTREAM_COPY_STREAM=keep carries holds small_copies upload_follows_a_download
}

# gathers COUNT CHECK SCENARIO...: more than COUNT uploads are gathered. On a GPU, where real pauses
# end some runs, half of that is enough.
gathers() {
    hastily "$2" small_copies many_small_copies "${@:3}"
    local count=$1
    if on_gpu; then count=$((count / 2)); fi
    reported 'copies gathered' -gt "$count"
}

@test "a download of up to 512 bytes stays in its batch" {
    hastily carries holds small_copies medium_downloads_between_launches
    logged 'call cuMemcpyDtoH(Async)?_v2' -lt 300
    reported 'copies carried' -lt 1100
}

@test "a run of blocking uploads is gathered, with few driver calls" {
    local before=0
    if ! on_gpu; then
        hastily succeeds shimmed small_copies many_small_copies
        before=$(grep -c '^call ' "$SIM_LOG")
    fi
    gathers 1900 holds jagged_rows
    logged 'call .*' -lt $((before + 200))
    on_gpu || reported 'waits seen' -lt 100
}

@test "a run that is longer than the ring does not fill it" {
    SIM_HASTE=100 gathers 7900 holds jagged_rows jagged_rows jagged_rows jagged_rows
    logged 'call cuMemcpyHtoD_v2' -lt 4
}

@test "a run of tiny uploads is gathered" {
    gathers 1000 holds tiny_rows
}

@test "a slot is reused only after its upload has been read" {
    gathers 1000 holds async_rows
}

@test "overlapping uploads keep their order" {
    gathers 2000 holds overlapping_uploads
}

@test "uploads of up to 64 KiB stay in the batch, in order with its launches" {
    gathers 800 holds medium_uploads_between_launches
    reported 'launches replayed' -gt 0
}

@test "a blocking upload that joins async ones waits for the stream" {
    gathers 0 guarded run_is_a_barrier
}

@test "another stream sees the whole of a run that was waited for" {
    gathers 0 holds run_reaches_other_streams
}

@test "an upload does not join the run of another stream" {
    gathers 400 holds runs_on_two_streams
    reported 'waits skipped' -gt 50
}

@test "a full ring does not wait for a resident kernel" {
    needs_stand_in 'stage so much without waiting'
    holds small_copies many_small_copies full_ring_behind_resident_kernel
    reported 'copies gathered' -eq 16
}

@test "a long run does not delay the launch before it" {
    gathers 9000 holds runs_behind_launches
    reported 'waits seen' -gt 180
}

@test "blocking uploads go to the driver while their waits are kept" {
    SLIPSTREAM_SYNC=keep gathers 0 holds jagged_rows
    reported 'copies gathered' -lt 20
}

@test "write-combined memory is left for the driver to read" {
    holds small_copies many_small_copies write_combined_uploads
    reported 'copies gathered' -eq 0
}

@test "a new context gets a new ring" {
    gathers 3500 holds jagged_rows reset jagged_rows
}

@test "gather=off leaves uploads out of the ring" {
    SLIPSTREAM_GATHER=off holds small_copies many_small_copies jagged_rows
    reported 'copies gathered' -eq 0
}
