# The temporary directory $work, and leaving nothing behind.
# shellcheck shell=bash disable=SC2154

# Every run inherits this variable, by which a child that has left its process group is found.
RUN_MARK=STARTED_BY_SLIPSTREAM_AB
runs_are_over=0

marked_processes() {
    grep -lszxF -- "$RUN_MARK=$work" /proc/[0-9]*/environ | cut -d / -f 3
}

# Fails if none of the program's processes is left. The program leads a process group.
signal_program() {
    local signal=$1 marked
    mapfile -t marked < <(marked_processes)
    kill "-$signal" -- "${running[@]}" "${running[@]/#/-}" "${marked[@]}"
}

stop_program() {
    local running
    mapfile -t running < <(jobs -p)
    signal_program TERM || return 0
    for _ in {1..20}; do
        signal_program 0 || return 0
        sleep 0.1
    done
    signal_program KILL || return 0
    # One that is still dying could write an output file after the user's own is back in place.
    wait
}

ignore_signals() {
    trap '' HUP INT QUIT TERM PIPE
}

exit_on_signals() {
    trap 'interrupted 129' HUP
    trap 'interrupted 130' INT
    trap 'interrupted 131' QUIT
    trap 'interrupted 141' PIPE
    trap 'interrupted 143' TERM
}

# For the steps that must not be left half done. A signal that comes meanwhile is lost.
without_interruption() {
    local status=0
    ignore_signals
    "$@" || status=$?
    exit_on_signals
    return "$status"
}

interrupted() {
    ignore_signals
    exit "$1"
}

clean_up() {
    set +e
    ignore_signals
    ((runs_are_over)) || stop_program 2>/dev/null
    progress ""
    restore_output_files
    remove_unused_keep_dir
    rm -rf -- "$work"
}

open_workspace() {
    ignore_signals
    work=$(mktemp -d -t slipstream-ab.XXXXXXXX) || exit 2
    work=$(realpath -- "$work")
    trap clean_up EXIT
    exit_on_signals
}
