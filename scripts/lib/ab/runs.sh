# One run of the program. The Nth run of an arm is called ARM.N, and leaves in $work:
#   ARM.N.stdout      its stdout, unless an earlier run of the arm wrote the same
#   ARM.N.fileK.NAME  the Kth --output-file, likewise
#   ARM.N.stderr      the end of its stderr, if it failed
#   ARM.N.figure      the number that --figure names, if the run was timed
#   ARM.messages      what the shim and the loader said
#   ARM.report.PID    the shim's reports, from the one run that is asked for them
# shellcheck shell=bash disable=SC2154,SC2034

# run_outcome_of[RUN] is equal for runs of one arm with the same exit status and outputs.
declare -A runs_done=() status_of=() run_outcome_of=() path_with_checksum=()
stdin_replay=/dev/null
mapfile -d '' inherited_variables < <(LC_ALL=C grep -zE '^[a-z][a-z_]*=' "/proc/$$/environ")

record_input() {
    [[ -n $stdin_source ]] || return 0
    stdin_replay=$work/stdin
    # In the background, because bash would put off a signal until the input ends.
    cat -- "$stdin_source" <&0 >"$stdin_replay" &
    wait $! || die "--input: cannot read $stdin_source"
}

warn_of_unused_stdin() {
    if [[ -z $stdin_source && (-p /dev/stdin || -s /dev/stdin) ]] && read -r -t 0; then
        say "the program got an empty stdin; to replay ab's own, add --input -"
    fi
}

# A variable of the user's may have the name of one of ours, which would change or hide it.
exec_with_inherited_variables() {
    ((${#inherited_variables[@]} == 0)) || local -x -- "${inherited_variables[@]}"
    exec -- "$@"
}

exec_arm() {
    export "$RUN_MARK=$work"
    if [[ $1 == plain ]]; then
        unset "${!SLIPSTREAM_@}"
        [[ -z $plain_preload ]] || export LD_PRELOAD=$plain_preload
    else
        apply_settings "$1"
        [[ -z $2 ]] || export SLIPSTREAM_REPORT=${work//%/%%}/$1.report.%p SLIPSTREAM_SNAPSHOT=report
        export LD_PRELOAD=$shim_preload
    fi
    exec_with_inherited_variables "${program[@]}"
}

# store_output RUN CHANNEL SOURCE NAME, where CHANNEL is "stdout" or "fileK"
# Equal outputs are stored once, so that a large one costs little disk and no time to compare.
store_output() {
    local key path
    key=${1%.*},$2,$(cksum <"$3") || exit 2
    path=${path_with_checksum[$key]-}
    if [[ -z $path ]] || ! cmp -s -- "$3" "$path"; then
        path=$work/$1.$4
        cp -- "$3" "$path" || exit 2
    fi
    path_with_checksum[$key]=$path
    run_outcome_of[$1]+=,$path
    add_records output "$path"
}

# give_up RUN MESSAGE
give_up() {
    progress ""
    [[ ! -e $work/$1.stderr ]] || run_helper escape "$work/$1.stderr" >&2
    die "$2, even without Slipstream (exit status ${status_of[$1]})"
}

collect_output_files() {
    local run=$1 file count=0
    for file in "${output_files[@]}"; do
        count=$((count + 1))
        if [[ -f $file ]]; then
            store_output "$run" "file$count" "$file" "file$count.${file##*/}"
            rm -- "$file" || exit 2
        elif [[ $run == plain.* ]]; then
            give_up "$run" "${program[0]} does not write the file $file"
        else
            add_records output ""
        fi
    done
}

collect_stderr() {
    local run=$1
    if ((status_of[$run])); then
        tail -c 2000 -- "$work/stderr" | tail -n 5 >"$work/$run.stderr"
    fi
    LC_ALL=C grep -a -m 10 -e '^slipstream: ' -e 'libslipstream.*cannot be preloaded' \
        -- "$work/stderr" >>"$work/${run%.*}.messages" || true
}

# run_arm ARM [with_report]
run_arm() {
    local arm=$1 status=0 start end
    runs_done[$arm]=$((${runs_done[$arm]-0} + 1))
    local run=$arm.${runs_done[$arm]}
    # Truncating a large file takes time, which must not count as the program's.
    rm -f -- "$work/stdout" "$work/stderr"

    set -m
    start=$EPOCHREALTIME
    exec_arm "$arm" "${2-}" <"$stdin_replay" >"$work/stdout" 2>"$work/stderr" &
    set +m
    wait $! 2>/dev/null || status=$?
    end=$EPOCHREALTIME

    status_of[$run]=$status
    run_outcome_of[$run]=$status
    add_records run "$run"
    add_records arm_id "$arm"
    add_records exit_status "$status"
    # The clock is written with the locale's decimal mark.
    add_records start_us "${start//[![:digit:]]/}"
    add_records end_us "${end//[![:digit:]]/}"
    collect_stderr "$run"
    if [[ $arm == plain ]] && ((status == 126 || status == 127)); then
        give_up "$run" "${program[0]} does not start"
    fi
    store_output "$run" stdout "$work/stdout" stdout
    collect_output_files "$run"
}

# take_measures ARM: marks the run that has just ended as timed
take_measures() {
    add_records is_timed 1
    [[ -z $figure_pattern ]] ||
        run_helper figure "$work" "$work/stdout" "$work/stderr" >"$work/$1.${runs_done[$1]}.figure" ||
        exit 2
}
