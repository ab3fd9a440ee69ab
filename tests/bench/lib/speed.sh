# shellcheck shell=bash
# shellcheck disable=SC2153,SC2154 # The runner sets the paths, limits and targets.
# The tables of loop times.

sample_loop_time() {
    run_arm "$1" "$2" && figure "$1.$2" loop_ms >>"$scratch/$2.samples"
}

measure_loop() {
    local arms
    read -ra arms <<<"${ARMS[$1]}"
    take_turns "$repeats" sample_loop_time "$1" "${arms[@]}"
}

# speed_up BASELINE ARM TARGET: two cells.
speed_up() {
    awk -v before="$(median "$1")" -v after="$(median "$2")" -v target="$3" 'BEGIN {
        ratio = sprintf("%.2f", before / after)
        print ratio "x | " target "x" (ratio + 0 < target + 0 ? " (missed)" : "")
    }'
}

print_rewrite_row() {
    local targets
    read -ra targets <<<"${TARGETS[$1]}"
    printf '| %s | %.1f | %.1f | %.1f | %s | %s |\n' "$1" \
        "$(median legacy)" "$(median rewrite)" "$(median shim)" \
        "$(speed_up legacy shim "${targets[0]}")" "$(speed_up rewrite shim "${targets[1]}")"
}

# The first arm is the baseline.
print_baseline_row() {
    local baseline=${ARMS[$1]%% *}
    printf '| %s | %s | %.1f | %.1f | %s |\n' "$1" "$baseline" "$(median "$baseline")" \
        "$(median shim)" "$(speed_up "$baseline" shim "${TARGETS[$1]}")"
}

# The gain is the time that an arm saves over legacy.
print_phase_row() {
    awk -v program="$1" -v legacy="$(median legacy)" -v shim="$(median shim)" \
        -v second_phase="$(median second_phase)" -v target="${TARGETS[$1]}" 'BEGIN {
        gain = legacy - second_phase
        share = gain > 0 ? sprintf("%.1f%%", 100 * (legacy - shim) / gain) : "no gain"
        printf "| %s | %.1f | %.1f | %.1f | %s | %s%%%s |\n", program, legacy, shim, second_phase,
            share, target, share + 0 < target + 0 ? " (missed)" : ""
    }'
}

# print_loop_table HEADING RULE ROW_FUNCTION PROGRAM...
print_loop_table() {
    local heading=$1 rule=$2 print_rows=$3 program status=0
    shift 3
    printf '\nLoop time in ms, median of %d:\n\n%s\n%s\n' "$repeats" "$heading" "$rule"
    for program; do
        if measure_loop "$program"; then
            "$print_rows" "$program"
        else
            print_failed_row "$program" "$rule"
            status=1
        fi
    done
    return "$status"
}

print_rewrite_table() {
    print_loop_table \
        '| program | legacy | rewrite | shim | over legacy | target | over the rewrite | target |' \
        '| --- | ---: | ---: | ---: | ---: | --- | ---: | --- |' print_rewrite_row "$@"
}

print_baseline_table() {
    print_loop_table '| program | against | baseline | shim | speed-up | target |' \
        '| --- | --- | ---: | ---: | ---: | --- |' print_baseline_row "$@"
}

print_phase_table() {
    print_loop_table \
        '| program | legacy | shim | shim without the first phase | share of the gain | target |' \
        '| --- | ---: | ---: | ---: | ---: | --- |' print_phase_row "$@"
}
