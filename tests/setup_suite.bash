# bats loads this for every run of the suites in this directory.
#
# It limits each test, and each command of a setup_file, to TEST_TIMEOUT seconds. bats' own
# BATS_TEST_TIMEOUT kills only a test's direct children, so it does not end a hang inside `run`.
# shellcheck source-path=SCRIPTDIR

# list_expired_processes SUITE_PID TIMEOUT_SECONDS
# Prints a line for each child of a bats-exec-file process that is older than TIMEOUT_SECONDS: its
# PID, followed by those of its descendants.
list_expired_processes() {
    ps -e -ww -o pid=,ppid=,etimes=,args= | awk -v suite="$1" -v timeout="$2" '
        function list_tree(pid,    result, pids, i) {
            result = pid
            for (i = split(children[pid], pids); i > 0; i--)
                result = result " " list_tree(pids[i])
            return result
        }
        function visit(pid,    pids, i) {
            for (i = split(children[pid], pids); i > 0; i--) {
                if (!is_file_runner[pid] || is_file_runner[pids[i]])
                    visit(pids[i])
                else if (age[pids[i]] >= timeout)
                    print list_tree(pids[i])
            }
        }
        {
            children[$2] = children[$2] " " $1
            # For a process that starts while it runs, ps prints an age that has wrapped around.
            age[$1] = $3 < 2 ^ 31 ? $3 : 0
            is_file_runner[$1] = /bats-exec-file /
        }
        END { visit(suite) }'
}

# enforce_timeout SUITE_PID TIMEOUT_SECONDS: runs until SUITE_PID exits.
enforce_timeout() {
    local poll_seconds=$(($2 < 10 ? 1 : 5)) pid descendants
    while sleep "$poll_seconds" && kill -0 "$1"; do
        while read -r pid descendants; do
            echo "# timeout: killed after TEST_TIMEOUT=$2 seconds" >"/proc/$1/fd/3"
            # SIGTERM lets the test's shell run its teardown and report the failure.
            kill -TERM "$pid"
            # shellcheck disable=SC2086 # a list of PIDs
            kill -KILL $descendants
        done < <(list_expired_processes "$1" "$2")
    done
}

setup_suite() {
    local timeout_seconds=${TEST_TIMEOUT:-600} repo_dir=${BASH_SOURCE[0]%/*}/..
    if [[ ! $timeout_seconds =~ ^[1-9][0-9]*$ ]]; then
        echo "TEST_TIMEOUT must be a positive number of seconds, not '$timeout_seconds'" >&2
        return 1
    fi
    source "$repo_dir/scripts/lib/toolkit.sh"
    use_own_cmake

    # A new shell has none of bats' traps. It must not hold the pipes that bats reads to their end.
    # shellcheck disable=SC2016
    bash -c 'source "$0"; enforce_timeout "$@"' "${BASH_SOURCE[0]}" $$ "$timeout_seconds" \
        </dev/null &>/dev/null 3>&- 4>&- &
}
