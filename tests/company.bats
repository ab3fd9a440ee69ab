#!/usr/bin/env bats
# Waits are real while another thread may have to end the awaited kernel, and no longer.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

released() {
    holds company "released_$1"
    reported 'waits kept in case another thread has to end them' -gt 0
}

skips_waits() {
    holds company "$1"
    reported 'waits skipped' -gt 0
}

@test "a thread that has never used CUDA releases the awaited kernel" {
    released by_new_thread
}

@test "a C11 thread releases it" {
    released by_c11_thread
}

@test "the main thread releases it" {
    released by_main_thread
}

@test "a third thread releases it while the main thread joins" {
    released while_main_joins
    reported 'waits skipped' -eq 0
}

@test "a member of an OpenMP team releases it" {
    released by_team_member
}

@test "a thread releases it in the child of a program with threads" {
    holds company released_in_a_child
}

@test "a child starts a thread although the fork left it the loader's lock" {
    holds company fork_while_loader_is_held
}

@test "waits are skipped while the main thread only joins" {
    skips_waits main_only_joins
}

@test "waits are skipped once threads have returned, exited, been cancelled or failed to start" {
    skips_waits threads_are_gone
}

@test "waits are skipped outside a parallel region" {
    skips_waits team_sleeps
}

@test "Slipstream steps aside sooner beside a thread" {
    unset SIM_LOG
    holds company leisurely_launches
    grep -q '^stood down: .*nothing to batch' "$report"
    SLIPSTREAM_THREADS=order holds company leisurely_launches
    run -1 grep '^stood down' "$report"
}
