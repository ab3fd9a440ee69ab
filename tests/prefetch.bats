#!/usr/bin/env bats
# Managed memory is prefetched where that is faster.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

with_page_faults() {
    SIM_PLAIN_COST_MS=1000 holds prefetch "$1"
}

@test "the range that a kernel sweeps is prefetched" {
    with_page_faults large_sweeps
    reported 'launches prefetched' -gt 30
    logged 'prefetch 2097152' -gt 30
}

@test "only for the first launch after a wait" {
    with_page_faults three_sweeps_each
    reported 'launches prefetched' -le 40
}

@test "not after the trial, where it is slower" {
    needs_stand_in 'make prefetches slow'
    SIM_TUNED_COST_MS=1000 holds prefetch large_sweeps
    reported 'launches prefetched' -eq 3
}

@test "not with prefetch = off" {
    SLIPSTREAM_PREFETCH=off with_page_faults large_sweeps
    reported 'launches prefetched' -eq 0
}

@test "not for a small range" {
    with_page_faults small_sweeps
    reported 'launches prefetched' -eq 0
}

@test "not in a program that places its memory itself" {
    with_page_faults own_prefetch
    reported 'launches prefetched' -eq 0
}

@test "the program is not told of our prefetch" {
    with_page_faults last_prefetch_is_queried
    reported 'launches prefetched' -gt 0
}
