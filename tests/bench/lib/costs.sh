# shellcheck shell=bash
# shellcheck disable=SC2153,SC2154 # The runner sets the paths, limits and targets.
# The table of what the shim adds to a call and to the start of a process.

# Pairs of runs for each of --repeats.
readonly CALL_PAIRS=2
readonly CUDA_START_PAIRS=4
readonly PLAIN_START_PAIRS=60
readonly CALL_CASES=(cuda{GetDevice,ProfilerStop,EventQuery}_{1,16})

# print_cost_row LABEL CASE UNIT SAMPLES_PER_UNIT TARGET: from CASE.legacy and CASE.shim.
print_cost_row() {
    paste "$scratch/$2".{legacy,shim}.samples | awk '{ print $2 - $1 }' | sort -g |
        awk -v label="$1" -v unit="$3" -v scale="$4" -v target="$5" \
            -v plain="$(median "$2.legacy")" -v shim="$(median "$2.shim")" -f "$here/lib/cost.awk"
}

sample_calls() {
    local call
    run_arm "$1" "$2" || return
    for call in "${CALL_CASES[@]}"; do
        figure "$1.$2" "${call}_ns" >>"$scratch/$call.$2.samples" || return
    done
}

print_calls_rows() {
    local call label
    take_turns $((repeats * CALL_PAIRS)) sample_calls calls legacy shim || return
    for call in "${CALL_CASES[@]}"; do
        label="${call/_/, } threads"
        print_cost_row "${label/ 1 threads/ 1 thread}" "$call" ns 1 "${TARGETS[calls]}"
    done
}

sample_launch_time() {
    run_arm "$1" "$2" && figure "$1.$2" launch_ns >>"$scratch/launch.$2.samples"
}

# print_launch_row PROGRAM LABEL
print_launch_row() {
    take_turns $((repeats * CALL_PAIRS)) sample_launch_time "$1" legacy shim || return
    print_cost_row "$2" launch ns 1 "${TARGETS[$1]}"
}

print_suspended_launch_rows() {
    print_launch_row suspended_launch 'launch, while suspended'
}

print_threaded_launch_rows() {
    print_launch_row threaded_launch 'launch, 8 threads on 8 contexts'
}

# time_process FILE ARM: sets start_us. Nothing but the process itself is under the clock.
time_process() {
    local preload='' end_us status=0
    [[ $2 == legacy ]] || preload=$shim
    start_us=${EPOCHREALTIME/./}
    LD_PRELOAD=$preload "$1" >"$scratch/start.out" 2>"$scratch/start.err" || status=$?
    end_us=${EPOCHREALTIME/./}
    echo $((end_us - start_us)) >>"$scratch/whole.$2.samples"
    ((status == 0)) || complain "$1, $2 arm: exit status $status"
    return "$status"
}

sample_cuda_start() {
    local start_us ready_us driver_us
    time_process "$1" "$2" && same_output startup.first start &&
        ready_us=$(figure start ready_us) && driver_us=$(figure start driver_us) || return
    echo $((ready_us - start_us - driver_us)) >>"$scratch/rest.$2.samples"
}

print_startup_rows() {
    local targets
    read -ra targets <<<"${TARGETS[startup]}"
    # These two warm up, and show that the program ends and that the shim loads.
    run_arm startup legacy && run_arm startup shim || return

    take_turns $((repeats * CUDA_START_PAIRS)) sample_cuda_start "$(binary startup legacy)" \
        legacy shim || return
    print_cost_row 'CUDA process, from start to exit' whole ms 1000 "${targets[0]}"
    print_cost_row "CUDA process, to its first result, less the driver's own start" \
        rest ms 1000 "${targets[0]}"

    take_turns $((repeats * PLAIN_START_PAIRS)) time_process "$(type -P true)" legacy shim || return
    print_cost_row 'non-CUDA process, from start to exit' whole ms 1000 "${targets[1]}"
}

print_cost_table() {
    local rule='| --- | ---: | ---: | ---: | ---: | --- | --- |' program status=0
    printf '\nTime that the shim adds, as the median difference within pairs of runs:\n\n'
    printf '%s\n' '| case | pairs | plain | shim | added | 95% interval | target |' "$rule"
    for program; do
        "print_${program}_rows" && continue
        print_failed_row "$program" "$rule"
        status=1
    done
    return "$status"
}
