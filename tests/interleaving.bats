#!/usr/bin/env bats
# A batch for each stream, while the program launches on several in turn.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

# count_batches: the total of the report's lines on batches.
count_batches() {
    awk -F ': ' '/^batches ended/ { total += $2 } END { print total }' "$report"
}

# expect_batches SCENARIO OPERATOR NUMBER
expect_batches() {
    SIM_HASTE=100 hastily holds interleaving "$1"
    test "$(count_batches)" "$2" "$3" || ! cat "$report"
}

@test "4,000 launches on four streams take few batches, and are replayed" {
    expect_batches four_streams -lt 600
    reported 'launches replayed' -gt 2500
}

@test "not with overlap = off, or without PTX" {
    SLIPSTREAM_OVERLAP=off expect_batches four_streams -gt 3500
    WITH_PTX='' expect_batches four_streams -gt 3500
}

@test "not beside a kernel that may spin" {
    expect_batches beside_resident_kernel -gt 350
}

@test "a wait after each launch does not cut them" {
    expect_batches wait_after_each_launch -lt 1000
    reported 'waits overlapped' -gt 3000
}

@test "more streams than there are batches" {
    hastily holds interleaving twelve_streams
}

@test "the default stream follows and precedes parked launches" {
    hastily holds interleaving default_stream_follows_all
}

@test "a wait covers a parked launch" {
    hastily holds interleaving wait_for_parked_stream
}

@test "a parked launch starts while other streams stay busy" {
    SIM_HASTE=100 hastily holds interleaving abandoned_stream
}
