#!/usr/bin/env bats
# The contract: a kernel faults behind a skipped wait.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

ends_before_claiming_success() {
    run_until_fault_is_deferred faults "$1"
    [[ $status == 70 && -z $output ]]
}

@test "without Slipstream the wait itself reports the fault" {
    run -3 plain faults then_print
    [[ $output == 'the wait reported the fault' ]]
}

@test "the next download returns the error" {
    run_until_fault_is_deferred faults then_download
    [[ $status == 3 && $output == 'the download reported the fault' ]]
}

@test "the next query returns the error" {
    run_until_fault_is_deferred faults then_query
    [[ $status == 3 && $output == 'the query reported the fault' ]]
}

@test "the program cannot print success" {
    ends_before_claiming_success then_print
}

@test "the program cannot return success" {
    ends_before_claiming_success then_return
}

@test "the program cannot _exit with success" {
    ends_before_claiming_success then_exit_at_once
}

@test "the program cannot exec" {
    ends_before_claiming_success then_exec
}

@test "releasing the context does not bury the fault" {
    ends_before_claiming_success then_release_context
}

@test "with sync=keep the wait itself reports the fault" {
    SLIPSTREAM_SYNC=keep run -3 shimmed faults then_print
    [[ $output == 'the wait reported the fault' ]]
}

@test "an unchecked free does not let the program print success" {
    ends_before_claiming_success then_free_and_print
}

@test "calls go on failing after a real wait has reported the fault" {
    holds faults stays_failed
}

@test "the same after a wait for an event, which takes no lock while there is no report" {
    preloaded "$apps/faults" stays_failed_after_event
}

keeps_checkpoint() {
    echo 'last good state' >checkpoint
    ends_before_claiming_success "$1"
    [[ $(<checkpoint) == 'last good state' && $stderr == *'ending the process'* ]]
}

@test "opening the checkpoint does not truncate it" {
    keeps_checkpoint then_open_checkpoint
}

@test "an unchecked download does not permit a new checkpoint" {
    keeps_checkpoint then_download_and_save
}

@test "a wait that returns the error does not permit a write to an open stream" {
    keeps_checkpoint then_wait_and_write_stream
}

@test "a wait that returns the error does not permit a write to an open descriptor" {
    keeps_checkpoint then_wait_and_write_descriptor
}

@test "a wait that returns the error does not permit a writable mapping" {
    keeps_checkpoint then_wait_and_map
}

@test "a reset does not permit removing the checkpoint" {
    keeps_checkpoint then_reset_and_remove
}

@test "diagnostics are allowed once a call has returned the error" {
    run_until_fault_is_deferred faults then_diagnose
    [[ $status == 3 && $output == diagnosis && $(<log) == 'before the fault' ]]
}

@test "ending the process flushes what stdio buffered before the fault" {
    ends_before_claiming_success then_print_with_buffered_log
    [[ $(<log) == 'before the fault' ]]
}

@test "abort drains, and the fault is reported" {
    ends_before_claiming_success then_abort
}

@test "the program cannot exit with success through syscall" {
    ends_before_claiming_success then_exit_by_system_call
}

@test "a fault behind no deferred wait does not fail a later reset" {
    needs_stand_in 'make the kernel fault between two launches'
    SIM_HASTE=100 hastily holds faults reset_after_unobserved_fault
}

@test "every fatal error disables Slipstream" {
    needs_stand_in 'inject an error'
    for error in 220 226 721 810 911; do
        SIM_FAIL=cuStreamQuery:1+=$error succeeds shimmed faults query_fails
        grep -q '^stood down: the GPU reported an error' "$report"
    done
}
