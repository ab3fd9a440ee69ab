#!/usr/bin/env bats
# The opt-ins for start-up, and the report's verdict on where a program's time went.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

expect_in_report() {
    grep -qF -- "$1" "$report" || ! cat "$report"
}

@test "early_context creates the context before the program does, and waits are still skipped" {
    use_policy <<<$'[program startup]\nearly_context = on'
    hastily succeeds shimmed startup finds_context
    reported 'waits skipped' -gt 0
}

@test "a program that exits at once waits for it" {
    SLIPSTREAM_EARLY_CONTEXT=on SIM_STARTUP_MS=200 succeeds shimmed startup exits_at_once
    logged 'call cuDevicePrimaryCtxRetain' -eq 1
}

@test "neither opt-in acts by default, for another program, or with mode = observe" {
    needs_stand_in 'log calls'
    for policy in '' $'[program other]\nearly_context = on\nconnections = 1' \
        $'mode = observe\nearly_context = on\nconnections = 1'; do
        use_policy <<<"$policy"
        succeeds shimmed startup exits_at_once
        logged 'call cuInit' -eq 0
        succeeds shimmed startup short_job
        logged 'connections .*' -eq 0
    done
}

@test "connections sets the driver's variable, unless the user has" {
    export SLIPSTREAM_CONNECTIONS=1
    succeeds shimmed startup short_job
    logged 'connections 1' -eq 1
    CUDA_DEVICE_MAX_CONNECTIONS=16 succeeds shimmed startup short_job
    logged 'connections 16' -eq 1
}

@test "the verdict on a short job is start-up, and names connections" {
    SIM_STARTUP_MS=500 succeeds shimmed startup short_job
    expect_in_report 'Starting CUDA is the largest cost.'
    expect_in_report 'connections = 1, under [program startup]'
}

@test "early_context is named for a program that prepares its input first" {
    SIM_STARTUP_MS=300 succeeds shimmed startup prepares_input
    expect_in_report 'early_context = on, under [program startup]'
}

@test "the verdict on long kernels behind downloads is the GPU" {
    succeeds shimmed startup long_kernels
    [[ $(head -n 1 "$report") == Verdict ]]
    expect_in_report "The GPU's own work is the largest cost."
}

@test "the verdict on a program that hardly uses the GPU is the host" {
    succeeds shimmed startup host_work
    expect_in_report "The host's own work is the largest cost."
}
