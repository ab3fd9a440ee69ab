#!/usr/bin/env bats
# Small downloads in a row share one round trip.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

# expect_read_ahead SCENARIO OPERATOR NUMBER
expect_read_ahead() {
    holds read_ahead many_small_copies "$1"
    reported 'downloads read ahead' "$2" "$3"
}

@test "a run that repeats is fetched with its first download" {
    expect_read_ahead five_scalars -gt 380
}

@test "also if each download is async, with a wait" {
    expect_read_ahead async_downloads -gt 190
}

@test "a longer run is fetched in part" {
    expect_read_ahead twelve_scalars -gt 650
}

@test "an array that is read element by element is fetched in windows" {
    expect_read_ahead each_element -gt 9700
}

@test "not with gather = off" {
    SLIPSTREAM_GATHER=off expect_read_ahead five_scalars -eq 0
}

@test "bytes that are read again are fetched again" {
    expect_read_ahead same_element -eq 0
}

@test "a launch, an upload or a memset ends the run" {
    expect_read_ahead work_between -gt 250
}

@test "the pool's zero fill ends the run" {
    succeeds shimmed read_ahead many_small_copies recycled_between
    reported 'pool hits' -gt 0
}

@test "a free by the driver ends the run" {
    needs_stand_in 'promise what new memory holds'
    SLIPSTREAM_POOL=off expect_read_ahead recycled_between -gt 1000
}

@test "another context's copy ends the run" {
    expect_read_ahead other_context_between -gt 90
}

@test "freed memory is not fetched" {
    SLIPSTREAM_POOL=off expect_read_ahead freed_before -gt 90
}

@test "random downloads and uploads agree with a copy on the host" {
    expect_read_ahead random_accesses -gt 5000
}
