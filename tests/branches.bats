#!/usr/bin/env bats
# Graphs with parallel branches.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

# On a GPU, at least the trial has branches.
expect_branches() {
    SIM_PLAIN_COST_MS=1000 hastily holds branches "$1"
    reported 'graphs launched with branches' -gt "$(on_gpu && echo 0 || echo 6)"
}

expect_no_branches() {
    SIM_PLAIN_COST_MS=1000 hastily holds branches "$1"
    reported 'launches replayed' -gt 0
    reported 'graphs launched with branches' -eq 0
}

@test "independent launches that share a table" {
    expect_branches independent
}

@test "not with branches = off, reach = any or no PTX" {
    SLIPSTREAM_BRANCHES=off expect_no_branches independent
    SLIPSTREAM_REACH=any expect_no_branches independent
    WITH_PTX='' expect_no_branches independent
}

@test "not after the trial, where branches are slower" {
    needs_stand_in 'make branches slow'
    SIM_TUNED_COST_MS=1000 hastily holds branches independent
    reported 'graphs launched with branches' -gt 0
    reported 'graphs launched with branches' -le 6
}

@test "a chain stays linear" {
    expect_no_branches chain
}

@test "reads and writes keep their order" {
    expect_branches dependent_pairs
}

@test "arguments that come to alias" {
    expect_branches arguments_come_to_alias
}

@test "copies keep their order" {
    expect_branches with_copies
}

@test "accesses to a variable keep their order" {
    expect_branches through_variable
}

@test "a kernel with a loaded index follows all and precedes all" {
    expect_branches with_loaded_index
}

@test "kernels that store the time keep their order" {
    expect_branches timed_by_kernels
}

@test "a running kernel cannot observe the order" {
    expect_branches observer_launched_before
}

@test "nor can a later one" {
    expect_branches observer_launched_after
}

@test "a capture on another stream does not wait for them" {
    expect_branches capture_afterwards
}
