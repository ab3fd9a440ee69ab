# The verdict on each arm. Its findings go to $work/ARM.findings.
# shellcheck shell=bash disable=SC2154,SC2034

AGREE=0
DIFFER=1

declare -A verdict_of=() differing_run_count_of=()

judge_arms() {
    local arm verdict differing_run_count findings
    progress "comparing"
    for arm in "${shim_arms[@]}"; do
        compare_runs "$arm"
        verdict_of[$arm]=$verdict
        differing_run_count_of[$arm]=$differing_run_count
        printf '%s\n' "$findings" >"$work/$arm.findings" || exit 2
    done
}

overall_verdict() {
    local verdict worst=$AGREE
    for verdict in "${verdict_of[@]}"; do
        ((verdict == AGREE || worst == DIFFER)) || worst=$verdict
    done
    echo "$worst"
}

# A last digit that seldom flips, or a date that rolled over, can land in a shimmed arm by chance.
# Plain runs get more chances to show the same thing before the shim is blamed.
reach_verdicts() {
    local extra
    for extra in 0 1 "$((runs - 1))"; do
        for (( ; extra > 0; extra--)); do
            progress "the arms differ: checking with more plain runs"
            run_arm plain
        done
        judge_arms
        (($(overall_verdict) == DIFFER)) || break
    done
}

record_verdicts() {
    local arm
    for arm in "${shim_arms[@]}"; do
        add_records arm "$arm"
        add_records verdict "${verdict_of[$arm]}"
    done
}
