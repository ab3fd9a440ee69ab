#!/usr/bin/env bats
# Programs on the static CUDA runtime, which does not start on the stand-in driver.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

@test "a loop of launches, waits and allocations" {
    holds runtime_everyday loop
    reported 'waits skipped' -gt 0
    reported 'pool hits' -gt 0
    reported 'launches replayed' -gt 0
}

@test "the same with per-thread default streams" {
    holds runtime_per_thread loop
    reported 'waits skipped' -gt 0
    reported 'pool hits' -gt 0
}

@test "cudaDeviceReset with work held" {
    holds runtime_everyday reset
    reported 'launches replayed' -gt 0
}

@test "an invalid launch shows in cudaGetLastError" {
    holds runtime_everyday invalid_launch
    reported 'launches replayed' -gt 0
}

@test "a mapped pointer uploaded to a symbol" {
    holds runtime_everyday mapped_pointer_in_symbol
    reported 'waits skipped' -gt 0
}

@test "a managed variable" {
    holds runtime_managed
    reported 'waits seen' -gt 0
}

@test "small copies and memsets follow a kernel that invites the next one early" {
    holds runtime_overlapping
    reported 'launches replayed' -gt 1000
}

@test "they follow the kernels that a kernel launches" {
    holds runtime_nested
    reported 'copies carried' -gt 1000
    reported 'launches replayed' -eq 0
}

@test "kernel printf" {
    same_output runtime_printing
    reported 'waits seen' -gt 0
}

@test "a program that handles a device assertion sees it at the same wait" {
    run -0 --separate-stderr shimmed runtime_asserting
    [[ $output == 'round 2000: cudaErrorAssert' && $stderr == *'round < FAILING_ROUND'* ]]
}

@test "a tensor map that is uploaded by a small copy, and used without a fence" {
    holds runtime_tensor_map
}
