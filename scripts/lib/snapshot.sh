# Makes the report of `slipstream run` survive any exit of the program.
# shellcheck shell=bash

# is_running PID: false for a zombie too, whose parent may first be reading stderr to its end.
is_running() {
    local status
    read -r status <"/proc/$1/stat" && [[ ${status##*) } != Z* ]]
} 2>/dev/null

# print_snapshots_after PID DIRECTORY: a process that ends normally has removed its snapshot.
print_snapshots_after() {
    trap '' HUP INT QUIT TERM PIPE
    while is_running "$1"; do
        sleep 0.05
    done
    find "$2" -type f ! -name '.*' -exec cat {} + >&2 || true
    rm -rf -- "$2"
}

# request_snapshots POLICY: for this process, which is about to exec the program. POLICY is the
# output of slipstream-check.
request_snapshots() {
    local policy=$1 directory
    local unset_pattern=$'\nsnapshot += none\t# default' report_pattern=$'\nreport += ([^\t]*)'
    [[ $policy =~ $unset_pattern && $policy =~ $report_pattern && ${BASH_REMATCH[1]} != none ]] ||
        return 0
    export SLIPSTREAM_SNAPSHOT=report
    if [[ ${BASH_REMATCH[1]} == stderr ]] && directory=$(mktemp -d); then
        SLIPSTREAM_SNAPSHOT=${directory//%/%%}/%p
        # The subshell exits at once, so that the program has no child that it did not start.
        (print_snapshots_after $$ "$directory" </dev/null >/dev/null &)
    fi
}
