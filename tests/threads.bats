#!/usr/bin/env bats
# Many threads in the driver at once.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "Slipstream steps aside when threads only queue for it" {
    unset SIM_LOG
    holds threads only_queue
    reported suspensions -gt 0
}

@test "moved read-backs that land together stay apart" {
    SLIPSTREAM_COPY_STREAM=created:1 holds threads read_back_together
    reported 'copies redirected' -gt 300
    logged 'call cuMemHostAlloc' -eq 1
}

@test "64 random programs at once" {
    unset SIM_LOG
    succeeds shimmed random --threads 64 --per-process 64 0 128
    reported 'launches seen' -gt 0
}

@test "zeroing a freed block does not follow another thread's new work" {
    SLIPSTREAM_SYNC=keep holds threads resident_kernel_starts_during_a_free
    logged 'queue memset .*' -eq 1
}
