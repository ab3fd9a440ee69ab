# slipstream ab: the order of its steps. Its manual is docs/ab.md. Needs common.sh and preload.sh.
# shellcheck shell=bash source-path=SCRIPTDIR/ab disable=SC2154,SC2034

ab_lib=${BASH_SOURCE[0]%/*}/ab
source "$ab_lib/text.sh"
source "$ab_lib/journal.sh"
source "$ab_lib/options.sh"
source "$ab_lib/arms.sh"
source "$ab_lib/progress.sh"
source "$ab_lib/workspace.sh"
source "$ab_lib/output_files.sh"
source "$ab_lib/runs.sh"
source "$ab_lib/compare.sh"
source "$ab_lib/narrow.sh"
source "$ab_lib/save.sh"

# Who goes first rotates, so that drift, and whatever one run leaves warm, favour no arm.
run_round() {
    local round=$1 turn arm
    for turn in "${!arms[@]}"; do
        arm=${arms[(round + turn) % ${#arms[@]}]}
        show_run_progress "$arm"
        if ((round >= warmups)); then
            run_arm "$arm"
            take_measures "$arm"
        elif ((round == 0)); then
            run_arm "$arm" with_report
        else
            run_arm "$arm"
        fi
    done
}

# A report costs time, so no timed run writes one. Without a warm-up it gets a run of its own, after
# the timed ones so as not to warm them.
run_rounds() {
    local round arm
    start_progress $(((warmups + runs) * ${#arms[@]} + (warmups ? 0 : ${#shim_arms[@]})))
    for ((round = 0; round < warmups + runs; round++)); do
        run_round "$round"
    done
    ((warmups == 0)) || return 0
    for arm in "${shim_arms[@]}"; do
        show_run_progress "$arm"
        run_arm "$arm" with_report
    done
}

narrow_differences() {
    local arm
    for arm in "${shim_arms[@]}"; do
        if ((narrowing && verdict_of[$arm] == DIFFER)); then
            narrow_down "$arm" >>"$work/$arm.findings"
        fi
    done
}

ab_main() {
    parse_ab_options "$@"
    require_program "${program[0]}" || exit 2
    require_built slipstream-ab
    prepare_arms
    open_workspace
    record_options
    record_arms
    prepare_saving
    record_input
    without_interruption set_output_files_aside

    run_rounds
    reach_verdicts
    narrow_differences
    runs_are_over=1
    without_interruption restore_output_files
    progress ""

    record_verdicts
    add_records gpu_name "$(gpu_names | sort -u | paste -sd, | sed 's/,/, /g')"
    run_helper render "$work" || exit 2
    warn_of_unused_stdin
    local status
    status=$(overall_verdict)
    save_results || status=2
    if exports_to_stdout; then
        cat -- "$work/results.text" >&2
    else
        cat -- "$work/results.text"
    fi
    exit "$status"
}
