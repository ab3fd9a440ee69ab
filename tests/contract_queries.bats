#!/usr/bin/env bats
# The contract: queries, timing events and host functions.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "a stream is idle after its wait" {
    guarded_early queries stream
}

@test "an event has happened after its stream's wait" {
    guarded_early queries event
}

@test "an event on an idle stream follows an earlier wait" {
    guarded_early queries event_on_other_stream
}

@test "asking for free memory settles" {
    guarded_early queries free_memory
}

@test "recording a timing event settles" {
    guarded_early queries timing_event
}

@test "elapsed time is ready and true after a wait" {
    guarded queries elapsed_time
}

@test "a host function has run when the wait returns" {
    guarded queries host_function
}

@test "a callback has run when the wait returns" {
    guarded queries callback
}

@test "a host function on another stream follows an earlier wait" {
    guarded_early queries host_function_on_other_stream
}

@test "a host function may print beside skipped waits" {
    guarded queries host_function_beside_skipped_waits
}

@test "with no report, a query passes the lock by only when nothing is owed" {
    preloaded "$apps/queries" --expect-early stream event event_on_other_stream
}
