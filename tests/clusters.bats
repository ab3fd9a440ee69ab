#!/usr/bin/env bats
# Several ranks under Open MPI, on one node and one GPU.
# shellcheck source-path=SCRIPTDIR disable=SC2154,SC2016

source "$BATS_TEST_DIRNAME/common.bash"

slipstream=$BATS_TEST_DIRNAME/../scripts/slipstream
mpirun=(mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost:3 -n 3)
export BUILD_DIR=$build

# three_ranks [OPTION...] COMMAND...
three_ranks() {
    unset SIM_LOG
    timeout --kill-after=5 120 "${mpirun[@]}" "$@" </dev/null
}

# all_report FILE...: there are three, each from a whole run of the demo, and they merge.
all_report() {
    (($# == 3))
    run -0 "$slipstream" report "$@"
    report=merged
    printf '%s\n' "$output" >"$report"
    reported 'launches seen' -eq 3060
    reported 'waits skipped' -gt 0
    for rank in 0 1 2; do grep -qE "%  rank $rank on " "$report"; done
    grep -qE '^The slowest is rank [012] on ' "$report"
}

@test "each rank gives the same output as without Slipstream, and its own report" {
    three_ranks "$apps/demo" 1000 | sort >plain.out
    SLIPSTREAM_REPORT=rank%r.json three_ranks -x SLIPSTREAM_REPORT \
        "$slipstream" run -- "$apps/demo" 1000 | sort >shimmed.out
    [[ -s plain.out ]]
    cmp plain.out shimmed.out
    all_report rank?.json
}

@test "ranks do not share a path that lacks %r" {
    SLIPSTREAM_REPORT=job.txt SLIPSTREAM_TRACE=trace.json \
        three_ranks "$slipstream" run -- "$apps/demo" 1000 >/dev/null
    [[ -s trace.0.json && -s trace.1.json && -s trace.2.json ]]
    all_report job*.txt
}

@test "a script around each rank leaves that rank's report alone" {
    SLIPSTREAM_REPORT=%r.txt three_ranks "$slipstream" run -- \
        bash -c '"$0" 1000; ls; /bin/true; exit' "$apps/demo" >/dev/null 2>errors
    run -1 grep slipstream: errors
    all_report ./?.txt
}

@test "so does mpirun itself, under the preload" {
    unset SIM_LOG
    SLIPSTREAM_REPORT=%r.txt timeout --kill-after=5 120 "$slipstream" run -- "${mpirun[@]}" \
        "$apps/demo" 1000 </dev/null >/dev/null
    all_report ./?.txt
}

@test "reports on a shared stderr can be merged from the job's log" {
    SLIPSTREAM_REPORT=stderr three_ranks "$slipstream" run -- "$apps/demo" 1000 >/dev/null 2>log
    run -0 "$slipstream" report log
    [[ $output == *$'\nlaunches seen: 3060\n'*'Merged from 3 reports'* ]]
}
