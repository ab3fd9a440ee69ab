#!/usr/bin/env bats
# Medium and large copies of pageable memory, staged once a program has made enough of them.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

needs_two_cpus() {
    (($(nproc) > 1)) || skip 'the pipeline needs two CPUs'
}

# with_slow_driver CHECK ARGUMENT...: on the stand-in, the pipeline measures faster.
with_slow_driver() {
    SIM_PAGEABLE_COPY_US=20000 hastily "$@"
}

# pipes CHECK SCENARIO...: more copies are piped than the two that open the pipeline.
pipes() {
    needs_two_cpus
    with_slow_driver "$1" large_copies open "${@:2}"
    reported 'copies piped' -gt 2
}

# pipes_medium MIN MAX SCENARIO...: that many are piped, beside the three of the opening scenarios.
pipes_medium() {
    needs_stand_in 'make either method the faster'
    needs_two_cpus
    hastily succeeds shimmed large_copies open open_medium "${@:3}"
    reported 'copies piped' -ge $(($1 + 3))
    reported 'copies piped' -le $(($2 + 3))
}

@test "every size and alignment arrives, blocking or async, and nothing beside it" {
    pipes holds round_trips
}

@test "so does every medium size" {
    pipes holds open_medium medium_round_trips
    logged 'call cuMemHostRegister_v2' -eq 2
    reported 'copies piped' -gt 14
}

@test "medium copies are piped if that is faster, but for rare trials of the driver" {
    SIM_PAGEABLE_COPY_US=20000 SIM_PINNED_COPY_US=2000 pipes_medium 782 782 \
        medium_uploads medium_downloads
}

@test "medium copies go to the driver if that is faster, but for rare trials of the pipeline" {
    SIM_PAGEABLE_COPY_US=2000 SIM_PINNED_COPY_US=20000 pipes_medium 18 18 \
        medium_uploads medium_downloads
    logged 'call cuStreamSynchronize' -lt 50
}

@test "a gain of a few percent leaves copies to the driver" {
    SIM_PAGEABLE_COPY_US=5200 SIM_PINNED_COPY_US=5000 pipes_medium 9 9 medium_downloads
}

@test "a pipeline that becomes slow is left at once, and soon tried again" {
    SIM_PAGEABLE_COPY_US=20000 pipes_medium 720 740 \
        medium_uploads briefly_slow_pipeline medium_uploads
}

@test "a copy in an idle context does not wait for earlier work" {
    SIM_PAGEABLE_COPY_US=20000 pipes_medium 390 400 medium_downloads
    logged 'call cuStreamSynchronize' -lt 50
}

@test "no ring is pinned beside a running kernel, and that is rarely retried" {
    needs_two_cpus
    holds large_copies open medium_uploads_beside_resident_kernel
    logged 'call cuMemHostRegister_v2' -eq 1
    logged 'call cuThreadExchangeStreamCaptureMode' -lt 100
}

@test "medium copies of threads that take turns go to the driver" {
    pipes_medium 0 0 medium_uploads_in_turns
}

@test "a download follows a skipped wait" {
    pipes guarded download_follows_a_skipped_wait
}

@test "an upload does not read its source before a host function has written it" {
    pipes holds upload_follows_a_host_function
}

@test "an async upload does not wait for a resident kernel" {
    needs_stand_in 'stage so much without waiting'
    pipes holds round_trips async_upload_behind_resident_kernel
}

@test "another thread's work does not land inside a copy" {
    pipes holds snapshots_are_whole
}

@test "page faults reach the program's handler, on the program's thread" {
    pipes holds handled_page_faults
}

@test "2D and 3D copies are piped, and leave the bytes between rows alone" {
    pipes holds open_medium pitched_round_trips
    logged 'call cuMemcpy(2DUnaligned|3D|3DAsync)_v2' -eq 0
}

@test "boxes that the pipeline or a helper kernel cannot take arrive too" {
    pipes holds open_medium many_small_copies irregular_boxes
}

@test "a small box without gaps is a linear copy" {
    holds large_copies open many_small_copies small_boxes_without_gaps
    reported 'copies gathered' -eq 1
    logged 'call cuMemcpy2D.*' -eq 0
}

@test "pages between rows are not accessed" {
    pipes holds gaps_are_not_touched
}

@test "an invalid 2D or 3D copy gets the driver's result" {
    needs_stand_in 'be sure to survive every invalid descriptor'
    pipes same_output round_trips invalid_boxes
}

@test "a copy past the end of a block fails" {
    holds large_copies open bad_ranges_fail
}

@test "piping resumes after a reset" {
    pipes holds reset open round_trips
    reported 'copies piped' -gt 12
}

@test "pipeline=off leaves copies to the driver" {
    SLIPSTREAM_PIPELINE=off holds large_copies open round_trips
    reported 'copies piped' -eq 0
}

@test "a process with one CPU leaves copies to the driver" {
    local cpus
    cpus=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
    taskset -c "${cpus%%[,-]*}" env LD_PRELOAD="$shim" SLIPSTREAM_REPORT="$report" \
        "$apps/large_copies" open
    reported 'copies piped' -eq 0
}

@test "so does one whose control group has a quota of one CPU" {
    unshare --mount true || skip 'a private mount is not allowed here'
    # shellcheck disable=SC2016
    unshare --mount sh -c 'mount -t tmpfs none /sys/fs/cgroup &&
        echo "150000 100000" >/sys/fs/cgroup/cpu.max && exec env "$@"' sh \
        LD_PRELOAD="$shim" SLIPSTREAM_REPORT="$report" "$apps/large_copies" open
    reported 'copies piped' -eq 0
}

@test "the driver does the whole copy if a part of the pipeline fails" {
    needs_stand_in 'fail on demand'
    needs_two_cpus
    for call in cuMemHostRegister_v2:1 cuThreadExchangeStreamCaptureMode:3 cuEventRecord:20 \
        cuEventSynchronize:20 cuMemcpyHtoDAsync_v2:15 cuMemcpyDtoHAsync_v2:3; do
        SIM_FAIL=$call=999 succeeds shimmed large_copies open round_trips
        logged "fail ${call%:*}" -eq 1
    done
}
