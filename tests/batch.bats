#!/usr/bin/env bats
# Repeating launches, replayed as graphs.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

replays() {
    holds batch "$1"
    reported 'launches replayed' -gt 0
}

# Each call fails once, and then from the start for good. Without couriers, memsets stay memsets.
survives_failure_of() {
    needs_stand_in 'fail on demand'
    for call; do
        for when in 1 1+; do
            SIM_FAIL=$call:$when,cuModuleLoadData:2 succeeds shimmed batch memsets_and_copies
            logged "fail $call" -gt 0
        done
    done
}

@test "changed arguments are patched" {
    replays changing_arguments
}

@test "a kernel that may launch kernels is not replayed" {
    needs_stand_in 'load a module that only looks nested'
    holds batch device_runtime
    reported 'waits skipped' -gt 0
    reported 'launches replayed' -eq 0
}

@test "launches with no waits between them" {
    replays without_waits
}

@test "changed grids and blocks" {
    replays changing_grids
}

@test "arguments in a buffer" {
    replays buffer_of_arguments
}

@test "a change at the end of a large argument" {
    replays bulky_arguments
}

@test "a library's kernel" {
    replays library_kernel
}

@test "memsets and copies inside a sequence" {
    replays memsets_and_copies
}

@test "a sequence that is sometimes interrupted" {
    replays interrupted
}

@test "one sequence on two streams" {
    replays same_sequence_on_two_streams
}

@test "the default stream still orders held launches" {
    replays default_stream_orders_held_launches
}

@test "a stream is destroyed with launches held" {
    replays destroyed_stream
}

@test "a changed attribute makes a replayed launch invalid" {
    replays changed_attribute
}

@test "an unloaded kernel is not replayed" {
    replays unloaded_module
}

@test "graphs do not outlive a reset" {
    replays reset
}

@test "cuLaunchKernelEx without attributes" {
    holds batch configured
    reported 'waits skipped' -gt 0
}

@test "a cooperative launch goes through as it is" {
    replays cooperative
    logged 'call cuLaunchCooperativeKernel' -eq 20
}

@test "an attributed launch keeps its attributes" {
    replays attributed
    logged 'attribute 2' -eq 20
}

@test "the per-thread stream" {
    holds batch per_thread_stream
    reported 'waits skipped' -gt 0
}

@test "batch=off builds no graph" {
    SLIPSTREAM_BATCH=off holds batch changing_arguments
    reported 'waits skipped' -gt 0
    reported 'launches replayed' -eq 0
    logged 'call cuGraph.*' -eq 0
}

@test "a graph that cannot be built falls back to launches" {
    survives_failure_of cuGraph{Create,AddKernelNode_v2,AddMemsetNode,AddMemcpyNode,InstantiateWithFlags}
}

@test "a graph that cannot be patched falls back to launches" {
    survives_failure_of cuGraphExec{KernelNodeSetParams_v2,MemsetNodeSetParams,MemcpyNodeSetParams}
}

@test "a graph that cannot be launched falls back to launches" {
    survives_failure_of cuGraphLaunch
}

@test "only so many graphs are kept" {
    needs_stand_in 'count the graphs'
    replays more_sequences_than_are_kept
    logged 'call cuGraphExecDestroy' -gt 0
}

@test "only so many kernels are remembered" {
    needs_stand_in 'load so many kernels quickly'
    holds batch more_kernels_than_are_kept
    logged 'call cuFuncGetName' -gt 17000
}

@test "launches on the per-thread stream are not left to another thread" {
    holds batch pauses_on_per_thread_stream
    reported 'launches seen' -gt 0
}

@test "a sequence that recurs only rarely gets no graph" {
    SLIPSTREAM_SYNC=keep holds batch rare_sequence # so that each kernel is known to be short
    reported 'graphs built' -le 1 # the frequent one's
}

@test "Slipstream steps aside for a host that pauses between launches and seldom waits" {
    unset SIM_LOG
    holds batch long_leisurely_run
    grep -q '^stood down: .*nothing to batch' "$report"
}

@test "it also does if the host's waits have to be kept" {
    unset SIM_LOG
    holds batch leisurely_run_with_waits
    grep -q '^stood down: .*nothing to batch' "$report"
}

@test "it also does if only some launches can be replayed, and those have to be patched" {
    needs_stand_in 'run by a clock that shows no pause'
    unset SIM_LOG
    hastily holds batch mixed_and_changing
    reported suspensions -gt 0
    hastily holds batch mixed_and_constant
    run -1 grep '^suspensions' "$report"
}

@test "it stays for a host that is still allocating" {
    unset SIM_LOG
    replays leisurely_setup
    run -1 grep '^suspensions' "$report"
}

@test "it stays for a host that makes no pause" {
    unset SIM_LOG
    holds batch long_run
    run -1 grep '^stood down' "$report"
}

@test "holding rests while nothing repeats, and resumes" {
    unset SIM_LOG
    hastily holds batch repeats_after_chaos
    reported 'graphs launched' -gt 50000
    reported 'graphs launched' -lt 90000
}
