# The interface to slipstream-ab (scripts/ab), which compares outputs and writes the results. It
# reads $work/journal, in which the fields of an arm or a run follow the record that names it.
# shellcheck shell=bash disable=SC2154,SC2034

run_helper() {
    "$build_dir/slipstream-ab" "$@"
}

# add_records KEY VALUE...: one record for each value
add_records() {
    local value
    for value in "${@:2}"; do
        printf '%s=%s\0' "$1" "$value"
    done >>"$work/journal" || exit 2
}

# add_variables NAME...: a record for each variable, with its name as the key
add_variables() {
    local name
    for name; do
        add_records "$name" "${!name}"
    done
}

record_options() {
    local file
    add_variables runs warmups strict show_times keep_dir ignore_pattern figure_pattern \
        relative_tolerance absolute_tolerance
    add_records command "$(shell_words "${program[@]}")"
    add_records argument "${program[@]}"
    for file in "${output_files[@]}"; do
        add_records output_file "$(shell_words "$file")"
    done
}

record_arms() {
    local arm index
    for arm in "${arms[@]}"; do
        add_records arm "$arm"
        add_records label "${label_of[$arm]}"
        for index in ${settings_of[$arm]-}; do
            add_records setting "${assignments[index]}"
        done
    done
}

# compare_runs ARM|RUN: sets $verdict, $differing_run_count and $findings
compare_runs() {
    findings=$(run_helper compare "$work" "$1") || die "the comparison failed"
    read -r verdict differing_run_count <<<"${findings##*$'\n'}"
    findings=${findings%$'\n'*}
}
