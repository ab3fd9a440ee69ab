#!/usr/bin/env bats
# What each setting changes in a running program.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

# For 1000 steps of the demo, which allocates 20 times in its loop.
reaches_the_driver_unchanged() {
    logged 'call cuLaunchKernel' -eq 1020
    logged 'call cuCtxSynchronize' -ge 1020
    logged 'call cuMemFree_v2' -eq 22
}

@test "mode=off changes nothing" {
    SLIPSTREAM_MODE=off same_output demo 1000
    reaches_the_driver_unchanged
}

@test "mode=observe changes nothing, and counts what it could skip" {
    SLIPSTREAM_MODE=observe same_output demo 1000
    reaches_the_driver_unchanged
    reported 'waits skippable' -gt 0
    reported 'waits skipped' -eq 0
    reported 'pool hits' -eq 0
    reported 'launches replayed' -eq 0
}

@test "a bad policy is named, and none of it is applied" {
    use_policy <<<$'sync = drop\npool = perhaps'
    run -0 --separate-stderr shimmed vouched waits_are_real
    [[ $stderr == *test.policy:2*perhaps* && ! -e $report ]]
}

@test "an unknown variable leaves the program untouched" {
    SLIPSTREAM_SYNK=keep same_output demo 1000 2>errors
    grep -q SLIPSTREAM_SYNC errors
    reaches_the_driver_unchanged
}

@test "sync=keep keeps every wait" {
    SLIPSTREAM_SYNC=keep holds vouched waits_are_real
    reported 'waits seen' -gt 0
    reported 'waits skipped' -eq 0
}

@test "sync=drop skips waits that the contract would keep" {
    SLIPSTREAM_SYNC=drop holds vouched --expect-early waits_behind_pinned_writes_return_early
}

@test "sync=drop breaks a program that needed its waits" {
    needs_stand_in 'lose a race every time'
    SLIPSTREAM_SYNC=drop SIM_PATIENCE_MS=1000 run -1 shimmed visible pinned
    [[ $output == *"the buffer's value is"* ]]
}

@test "a kernel section keeps the waits behind that kernel alone" {
    use_policy <<<$'[kernel *witnessed]\nsync = keep'
    holds vouched waits_are_real other_kernel
    reported 'waits skipped' -gt 0
}

@test "a kernel section drops the waits behind that kernel alone" {
    use_policy <<<$'[kernel *witnessed]\nsync = drop'
    holds vouched --expect-early waits_behind_pinned_writes_return_early pointer_escapes
}

@test "a program section applies to that program alone" {
    use_policy <<<$'[program vouch*]\nsync = keep'
    holds vouched waits_are_real
    succeeds shimmed demo 1000
    reported 'waits skipped' -gt 0
}

@test "reach=any keeps every wait once a pointer has escaped" {
    holds vouched pointer_escapes waits_are_real
    reported 'waits skipped' -eq 0
}

@test "reach=arguments keeps only the waits behind kernels given the pointer" {
    SLIPSTREAM_REACH=arguments holds vouched --expect-early pointer_escapes waits_return_early
}

@test "reach=arguments counts a symbol upload as arguments" {
    SLIPSTREAM_REACH=arguments guarded indirect in_symbol
}

@test "the Kokkos policy counts a symbol upload for the next launch, and no later one" {
    SLIPSTREAM_POLICY=$BATS_TEST_DIRNAME/../policy/examples/kokkos.policy \
        holds vouched --expect-early arguments_in_symbol pointer_escapes waits_return_early
}

@test "the Thrust policy keeps only the waits behind kernels given the pointer" {
    SLIPSTREAM_POLICY=$BATS_TEST_DIRNAME/../policy/examples/thrust.policy \
        holds vouched --expect-early pointer_escapes waits_return_early
}

@test "clocks=ignore lets a clock run ahead of the GPU" {
    SLIPSTREAM_CLOCKS=ignore holds vouched --expect-early clocks_run_ahead
}

@test "clocks=ignore still settles for output" {
    SLIPSTREAM_CLOCKS=ignore guarded_early outside buffered_stdio
}
