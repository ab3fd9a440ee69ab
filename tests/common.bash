# Runs the programs of tests/apps, with and without Slipstream.
#
# A suite runs on the stand-in driver. Under a name that starts with gpu_ (a symbolic link, as a
# rule) the same cases run on the GPU.
# shellcheck disable=SC2154 # bats' run sets status and output

bats_require_minimum_version 1.5.0

build=$(realpath -m -- "${BUILD_DIR:-$BATS_TEST_DIRNAME/../build}")
shim=$build/libslipstream.so
apps=$build/tests/apps

# configured NAME: a variable's value in the build's CMake cache.
configured() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

on_gpu() {
    [[ ${BATS_TEST_FILENAME##*/} == gpu_* ]]
}

# shellcheck disable=SC2034 # bats reads it
if on_gpu; then BATS_TEST_NAME_PREFIX='GPU: '; else BATS_TEST_NAME_PREFIX='stand-in: '; fi

# Asks once in a whole run, since nvidia-smi is slow to start.
has_gpu() {
    local list=$BATS_RUN_TMPDIR/gpus
    [[ -e $list ]] || timeout 30 nvidia-smi -L >"$list" 2>&1 || true
    grep -q '^GPU ' "$list"
}

setup() {
    if on_gpu; then
        has_gpu || skip 'there is no GPU'
    else
        export LD_LIBRARY_PATH=$build/tests/sim
        export SIM_LOG=$BATS_TEST_TMPDIR/driver.log
    fi
    unset LD_PRELOAD "${!SLIPSTREAM_@}" SIM_{CONCURRENT_MANAGED,DEVICES,EAGER_UPLOADS,FAIL}
    unset SIM_{PAGEABLE,PINNED}_COPY_US
    unset SIM_{HASTE,HMM,MEMORY,PATIENCE_MS,PLAIN_COST_MS,QUEUE_DEPTH,STARTUP_MS,TUNED_COST_MS}
    export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/config
    report=$BATS_TEST_TMPDIR/report
    cd "$BATS_TEST_TMPDIR" || return
}

needs_stand_in() {
    if on_gpu; then skip "only the stand-in driver can $1"; fi
}

# launch PRELOAD PROGRAM [ARGUMENT...]
launch() {
    rm -f -- "$report" "${SIM_LOG:-}"
    timeout --kill-after=5 60 env LD_PRELOAD="$1" SLIPSTREAM_REPORT="$report" "$apps/$2" "${@:3}"
}

plain() {
    launch '' "$@"
}

shimmed() {
    launch "$shim" "$@"
}

# preloaded COMMAND...: any command, under the settings in force.
preloaded() {
    timeout 60 env LD_PRELOAD="$shim" "$@"
}

# hastily CHECK ARGUMENT...: on the stand-in, Slipstream sees no pause, however slow the machine is.
hastily() {
    local shim=$shim
    on_gpu || shim+=:$apps/libcounted_clock.so
    COUNTED_CLOCK_STEP_NS=100 "$@"
}

# run_until_fault_is_deferred PROGRAM SCENARIO
# Any one wait may be kept, and a process can fault only once, so this may take several runs.
run_until_fault_is_deferred() {
    for _ in {1..8}; do
        run --separate-stderr shimmed "$@"
        [[ $status == 3 && $output == 'the wait reported the fault' ]] || break
    done
    printf 'status %d\n%s\n%s\n' "$status" "$output" "$stderr"
    [[ $stderr == *'skipped wait'* ]]
}

# Writes standard input to a policy file, and puts that in force.
use_policy() {
    export SLIPSTREAM_POLICY=$BATS_TEST_TMPDIR/test.policy
    cat >"$SLIPSTREAM_POLICY"
}

# reported NAME OPERATOR NUMBER, as in: reported 'pool hits' -gt 0
reported() {
    local count
    count=$(sed -n "s/^$1: //p" "$report")
    test "$count" "$2" "$3" || ! cat "$report"
}

# logged PATTERN OPERATOR NUMBER: counts the stand-in's log lines. On a GPU there is no log.
logged() {
    on_gpu && return
    local count
    count=$(grep -cEx -- "$1" "$SIM_LOG" || true)
    test "$count" "$2" "$3" || ! echo "the driver logged '$1' $count times"
}

# succeeds plain|shimmed PROGRAM [ARGUMENT...]
succeeds() {
    run "$@"
    ((status != 77)) || skip "$output"
    ((status == 0)) || ! printf '%s\nended with status %d:\n%s\n' "$*" "$status" "$(tail -n 20 <<<"$output")"
}

# holds PROGRAM [--expect-early] SCENARIO...: the program's own checks pass under Slipstream.
# Starting a GPU is slow, so there the plain run is made only to explain a failure.
holds() {
    local plain_arguments=("$@")
    [[ ${2:-} != --expect-early ]] || plain_arguments=("$1" "${@:3}")

    on_gpu || succeeds plain "${plain_arguments[@]}" || return
    succeeds shimmed "$@" && return
    on_gpu && succeeds plain "${plain_arguments[@]}" && echo 'It passes without Slipstream.'
    return 1
}

# As holds, for a scenario that depends on a wait: it has to fail when that is left out, and
# Slipstream has to be skipping waits in it.
guarded() {
    if ! on_gpu; then
        SIM_PATIENCE_MS=1000 run plain "$1" --without-wait "${@: -1}"
        ((status != 77)) || skip "$output"
        ((status == 1)) || ! echo "without its wait the scenario ended with status $status" || return
    fi
    holds "$@"
    reported 'waits skipped' -gt 0
}

# As guarded, and the very wait that the scenario depends on has to be seen returning early.
guarded_early() {
    guarded "$1" --expect-early "${@:2}"
}

# same_output PROGRAM [ARGUMENT...]: with and without Slipstream.
same_output() {
    plain "$@" >plain.out
    shimmed "$@" >shimmed.out
    [[ -s plain.out ]]
    cmp plain.out shimmed.out
}
