#!/usr/bin/env bats
# The benchmark runner, on fake programs and a fake card.

# fake NAME BODY: a program that logs how it was started, then runs BODY.
fake() {
    cat >"$BUILD_DIR/tests/bench/$1" <<END
#!/bin/sh
echo "$1\${LD_PRELOAD:+ shim}" >>"$LOG"
$2
END
    chmod +x "$BUILD_DIR/tests/bench/$1"
}

# shellcheck disable=SC2016 # The fake programs expand these variables.
setup() {
    export BUILD_DIR=$BATS_TEST_TMPDIR/build
    LOG=$BATS_TEST_TMPDIR/log
    BENCH=$BATS_TEST_DIRNAME/bench/run
    mkdir -p "$BUILD_DIR/tests/bench"
    cc -shared -x c /dev/null -o "$BUILD_DIR/libslipstream.so"

    for program in chain stencil cg sort threads gpu_bound readback upload big_{up,down}load \
        multithreaded pinned halo streams memory; do
        fake "${program}_legacy" 'echo 42; [ "$LD_PRELOAD" ] && t=100 || t=450; echo loop_ms $t >&2'
        fake "${program}_rewrite" 'echo 42; echo loop_ms 150 >&2'
    done
    fake slowdowns_legacy 'echo 42; [ "$LD_PRELOAD" ] && t=100 || t=96; echo loop_ms $t >&2'
    fake contexts_legacy 'case $1${LD_PRELOAD:+ shim} in
        contexts) echo loop_ms 240 ;;
        "contexts shim") echo loop_ms 60 ;;
        threaded_launch) echo launch_ns 4000 ;;
        "threaded_launch shim") echo launch_ns 4300 ;;
        esac >&2'
    fake phases_legacy 'case $1${LD_PRELOAD:+ shim} in
        two_phases) echo loop_ms 240 ;;
        "two_phases shim") echo loop_ms 50 ;;
        "second_phase shim") echo loop_ms 40 ;;
        suspended_launch) echo launch_ns 3000 ;;
        "suspended_launch shim") echo launch_ns 3150 ;;
        esac >&2'
    fake copy_sweep_legacy '[ "$LD_PRELOAD" ] && t=2000 || t=5000
        printf "upload 1 $t\ndownload 1024 4000\n" >&2'
    fake chain_graph 'echo 42; echo loop_ms 90 >&2'
    fake stencil_graph 'echo 42; echo loop_ms 80 >&2'
    fake calls_legacy '[ "$LD_PRELOAD" ] && set 21 700 || set 20 600
        printf "cuda%s_ns $1\n" GetDevice_1 GetDevice_16 ProfilerStop_1 ProfilerStop_16 >&2
        printf "cudaEventQuery_%s_ns $2\n" 1 16 >&2'
    # Claims a first result 1000 s from now: 700 s of the driver's, 100 s of the shim's.
    fake startup_legacy '[ "$LD_PRELOAD" ] && t=1000 || t=900
        printf "ready_us %s\ndriver_us 700000000\n" "$(date -d "$t seconds" +%s%6N)" >&2'
    fake soak 'echo correct; [ "$LD_PRELOAD" ] && set 4096 4608 || set 1024 1024
        printf "rss_warm_kib $1\nrss_end_kib $2\n" >&2'
    printf '#!/bin/sh\necho "Fake Card, 580.1"\n' >"$BUILD_DIR/nvidia-smi"
    chmod +x "$BUILD_DIR/nvidia-smi"
    PATH=$BUILD_DIR:$PATH
}

@test "names the card, and prints each ratio beside its target" {
    run "$BENCH"
    [ "$status" -eq 0 ]
    [[ $output == *'Fake Card, driver 580.1'* ]]
    [[ $output == *'| chain | 450.0 | 150.0 | 100.0 | 4.50x | 4.5x | 1.50x | 2x (missed) |'* ]]
    [ "$(wc -l <"$LOG")" -eq $((6 * 3 * 5)) ]
}

@test "interleaves the arms" {
    run "$BENCH" --repeats 2 threads
    diff "$LOG" - <<END
threads_legacy
threads_rewrite
threads_legacy shim
threads_rewrite
threads_legacy shim
threads_legacy
END
}

@test "takes the median" {
    # This arm is started as the 2nd, 4th and 9th run.
    fake cg_rewrite "echo 42; echo loop_ms \$((\$(wc -l <'$LOG') * 20)) >&2"
    run "$BENCH" --repeats 3 cg
    [[ $output == *'| cg | 450.0 | 80.0 |'* ]]
}

@test "fails when outputs differ, and still measures the other programs" {
    fake cg_rewrite 'echo 43; echo loop_ms 1 >&2'
    run "$BENCH" --repeats 1 cg sort
    [ "$status" -eq 1 ]
    [[ $output == *'cg.rewrite: the output differs'*'| cg | failed |'*'| sort | 450.0 |'* ]]
}

@test "fails on a program that fails, hangs or prints no time" {
    fake chain_rewrite 'exit 3'
    fake sort_rewrite 'echo 42'
    run "$BENCH" --repeats 1 chain sort
    [ "$status" -eq 1 ]
    [[ $output == *'exit status 3'*'printed no loop_ms'* ]]

    fake cg_legacy 'exec sleep 60'
    run "$BENCH" --timeout 1 cg
    [ "$status" -eq 1 ]
    [[ $output == *'cg.legacy: still running after 1 s'* ]]
}

@test "fails when the shim does not load" {
    : >"$BUILD_DIR/libslipstream.so"
    run "$BENCH" cg
    [ "$status" -eq 1 ]
    [[ $output == *'the shim did not load'* ]]
}

@test "all measures against legacy code and graphs, and leaves out kokkos if it is not built" {
    run "$BENCH" --repeats 1 all
    [ "$status" -eq 0 ]
    [[ $output == *'leaving out kokkos'*'| sort | 450.0 | 150.0 | 100.0 | 4.50x | 4x | 1.50x | 1.5x |'* ]]
    [[ $output == *'| big_download | legacy | 450.0 | 100.0 | 4.50x | 2.5x |'* ]]
    [[ $output == *'| chain_graph | graph | 90.0 | 100.0 | 0.90x | 0.87x |'* ]]
    [[ $output == *'| stencil_graph | graph | 80.0 | 100.0 | 0.80x | 0.87x (missed) |'* ]]
    [[ $output == *'| cudaGetDevice, 1 thread | 2 |'*'| too few pairs | 50 ns (unresolved) |'* ]]
    [[ $output == *'| replicas | rewrite | 150.0 | 100.0 | 1.50x | 0.85x |'* ]]
    [[ $output == *'| 1 | upload | 5000 | 2000 | 2.50x | 0.97x |'*'| 1024 | download | 4000 | 4000 |'* ]]
    [[ $output != *soak* ]]
}

@test "fails when a graph's output differs" {
    fake chain_graph 'echo 43; echo loop_ms 90 >&2'
    run "$BENCH" chain_graph
    [ "$status" -eq 1 ]
    [[ $output == *'the output differs'*'| chain_graph | failed | | | | |' ]]
}

# shellcheck disable=SC2016 # The fake program expands this variable.
@test "kokkos runs plain and under the shim" {
    fake kokkos_cg 'echo loop_ms ${LD_PRELOAD:+200} 300 >&2'
    run "$BENCH" --repeats 1 kokkos
    [[ $output == *'| kokkos | legacy | 300.0 | 200.0 | 1.50x | 1.8x (missed) |' ]]
}

@test "calls prints what the shim adds to each call" {
    run "$BENCH" --repeats 3 calls
    [ "$status" -eq 0 ]
    [[ $output == *'| cudaGetDevice, 16 threads | 6 | 20.0 ns | 21.0 ns | 1.0 ns | 1.0 to 1.0 | 50 ns |'* ]]
    [[ $output == *'| cudaEventQuery, 1 thread | 6 |'*'| 100.0 to 100.0 | 50 ns (missed) |'* ]]
}

@test "contexts is measured against legacy code" {
    run "$BENCH" --repeats 1 contexts
    [ "$status" -eq 0 ]
    [[ $output == *'| contexts | legacy | 240.0 | 60.0 | 4.00x | 3x |' ]]
}

# shellcheck disable=SC2016 # The fake programs expand these variables.
@test "two_phases prints the share of the gain that remains, and marks a low or undefined one" {
    run "$BENCH" --repeats 1 two_phases
    [ "$status" -eq 0 ]
    [[ $output == *'| two_phases | 240.0 | 50.0 | 40.0 | 95.0% | 90% |' ]]

    fake phases_legacy '[ "$1" = second_phase ] && t=40 || t=240; echo loop_ms $t >&2'
    run "$BENCH" --repeats 1 two_phases
    [[ $output == *'| 0.0% | 90% (missed) |' ]]

    fake phases_legacy 'echo loop_ms 240 >&2'
    run "$BENCH" --repeats 1 two_phases
    [[ $output == *'| no gain | 90% (missed) |' ]]
}

@test "a launch's added time is compared with an absolute or a relative target" {
    run "$BENCH" --repeats 3 suspended_launch threaded_launch
    [ "$status" -eq 0 ]
    [[ $output == *'while suspended | 6 | 3000.0 ns | 3150.0 ns |'*'150.0 | 100 ns (missed) |'* ]]
    [[ $output == *'8 contexts | 6 | 4000.0 ns | 4300.0 ns |'*'300.0 | 10%, or 400.0 ns |' ]]

    sed -i s/4300/4500/ "$BUILD_DIR/tests/bench/contexts_legacy"
    run "$BENCH" --repeats 3 threaded_launch
    [[ $output == *'| 10%, or 400.0 ns (missed) |' ]]
}

@test "slowdowns passes each case to one executable, and restricts one row to one CPU" {
    local cases=$BATS_TEST_TMPDIR/cases cpu_count
    unset OMP_NUM_THREADS OMP_THREAD_LIMIT # nproc reads them
    cpu_count=$(nproc)
    echo "echo \$* \$(nproc) >>'$cases'" >>"$BUILD_DIR/tests/bench/slowdowns_legacy"
    run "$BENCH" --repeats 1 slowdowns
    [ "$status" -eq 0 ]
    [[ $output == *'| poll_after_burst_one_cpu | legacy | 96.0 | 100.0 | 0.96x | 0.97x (missed) |'* ]]
    diff <(sed p <<END
int_max_upload $cpu_count
attribute_per_launch $cpu_count
poll_after_burst $cpu_count
poll_after_burst 1
varying_large_sizes $cpu_count
varying_small_sizes $cpu_count
END
    ) "$cases"
}

@test "an added time has an interval from ranks, and is unresolved if that spans the target" {
    run awk -v label=x -v unit=ns -v scale=1 -v target=12 -v plain=1 -v shim=2 \
        -f "$BATS_TEST_DIRNAME/bench/lib/cost.awk" <(seq 19 && echo 9999)
    [ "$output" = '| x | 20 | 1.0 ns | 2.0 ns | 10.5 ns | 6.0 to 15.0 | 12 ns (unresolved) |' ]
}

@test "startup takes the driver's own time out, and fails with its program" {
    run "$BENCH" --repeats 1 startup
    [ "$status" -eq 0 ]
    [[ $output =~ "own start | 4 | 20"[0-9]{4}\...' ms | 30'[0-9]{4}\. ]]
    [[ $output == *'| non-CUDA process, from start to exit | 60 |'* ]]

    fake startup_legacy "[ \$(wc -l <'$LOG') -le 12 ]"
    run "$BENCH" --repeats 1 startup
    [ "$status" -eq 1 ]
    [[ $output == *'legacy arm: exit status 1'*'| startup | failed |'* ]]
}

@test "soak prints the shim's growth and what it adds" {
    run "$BENCH" soak
    [ "$status" -eq 0 ]
    [[ $output == *'| soak | 1.00 | 1.00 | 4.00 | 4.50 | 0.50 | 3.50 | under 32 |'* ]]
}

@test "rejects bad arguments and a missing build before it runs anything" {
    run "$BENCH" chian
    [ "$status" -eq 2 ]
    run "$BENCH" --repeats 0
    [ "$status" -eq 2 ]
    rm "$BUILD_DIR/tests/bench/sort_rewrite"
    run "$BENCH"
    [ "$status" -eq 2 ]
    [ ! -e "$LOG" ]
}

# A copy of the benchmark whose "slipstream" logs its arguments, and exports the JSON file that its
# last argument names.
with_fake_ab() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tests scripts
    cp -r "$BATS_TEST_DIRNAME/bench" tests
    cat >scripts/slipstream <<'END'
#!/bin/bash
(IFS='|' && echo "$*") >>log
[[ ${!#} != hang ]] || exec sleep 60
until [[ $1 == --export-json ]]; do shift; done
cp "${!#}" "$2" || exit 2
! grep -q '"differ"' "$2"
END
    chmod +x scripts/slipstream
    cat >good.json <<'END'
{"runs": 6, "arms": [
  {"exit_statuses": [0], "time": {"mean": 1.4512}, "figure": {"unit": "ms", "mean": 0.01234}},
  {"verdict": "agree", "report": {"intercepted": true},
   "time": {"mean": 0.0698, "speedup": {"ratio": 2.079, "low": 0.996, "high": 2.12}},
   "figure": {"unit": "ms", "mean": 412.34, "values": [412, 413], "speedup": {"ratio": 3}}}]}
END
}

@test "public gives ab each program's arguments as they are, and carries on after a failure" {
    with_fake_ab
    printf '\xef\xbb\xbf# saved on Windows\r\n\r\ngone\t--\tnone\r\n' >list
    printf 'one\t--figure\tTime * ;.\t--\tgood.json' >>list
    run tests/bench/public run list out --runs 6
    [ "$status" -eq 1 ]
    [[ $output == gone*'no verdict; see out/gone.log'*one*agrees ]]
    [ "$(tail -n 1 log)" = 'ab|--runs|6|--export-json|out/one.json|--figure|Time * ;.|--|good.json' ]
}

@test "public stops a program that hangs" {
    with_fake_ab
    printf 'slow\t--\thang\n' >list
    run tests/bench/public run --timeout 1 list out
    [ "$status" -eq 1 ]
    [[ $output == slow*'timed out' ]]
}

@test "public's table has both times, and shows every way in which a program fell short" {
    with_fake_ab
    jq '.arms[1].verdict = "differ" | .arms[].figure = null' good.json >differs.json
    jq '.arms[0].exit_statuses = [3]' good.json >crashes.json
    jq '.arms[1].report.intercepted = false' good.json >unseen.json
    jq '.arms[1].figure.values = [0.02, 0.03]' good.json >coarse.json
    for name in good differs crashes unseen coarse gone; do
        printf '%s\t%s.json\n' "$name" "$name"
    done >list
    mkdir out
    cp good.json out/gone.json
    run tests/bench/public run list out
    [[ $output == *'differs; see out/differs.log'* ]]

    run tests/bench/public table list out
    [ "$status" -eq 1 ]
    diff <(tail -n 6 <<<"$output") - <<END
| good | 6 | 1.451 | 0.070 | 2.08x | 1.00 to 2.12 | 0.0123 ms | 412.3 ms | 3.00x | agrees |
| differs | 6 | 1.451 | 0.070 | 2.08x | 1.00 to 2.12 |  |  |  | differs |
| crashes | 6 | 1.451 | 0.070 | 2.08x | 1.00 to 2.12 | 0.0123 ms | 412.3 ms | 3.00x | exit status 3 |
| unseen | 6 | 1.451 | 0.070 | 2.08x | 1.00 to 2.12 | 0.0123 ms | 412.3 ms | 3.00x | no CUDA call seen |
| coarse | 6 | 1.451 | 0.070 | 2.08x | 1.00 to 2.12 | 0.0123 ms | 412.3 ms |  | agrees |
| gone | failed | | | | | | | | |
END
    run tests/bench/chart <<<"$output"
    [[ $output == *'>Public programs<'*'>2.08x<'*'>3.00x<'*'>differs (output: differs)<'*'>failed<'* ]]
}

@test "public refuses a bad list before it runs anything" {
    with_fake_ab
    for mistake in 'b ./b:needs a name, a tab' $'../b\tx:a name may have only' $'a\tx:a is listed twice'; do
        printf 'a\tgood.json\n%s\n' "${mistake%:*}" >list
        run tests/bench/public run list out
        [ "$status" -eq 2 ]
        [[ $output == *"list:2: ${mistake#*:}"* ]]
    done
    [ ! -e log ]
}

@test "chart draws the runner's speed-ups to scale, with a line at 1x" {
    "$BENCH" --repeats 1 chain chain_graph calls >"$BATS_TEST_TMPDIR/tables"
    run "$BATS_TEST_DIRNAME/bench/chart" "$BATS_TEST_TMPDIR/tables"
    [ "$status" -eq 0 ]
    [[ $output == '<svg '*'>chain<'*'>4.50x<'*'>1.50x<'*'>chain_graph (against the graph)<'*'>0.90x<'*'</svg>' ]]
    [[ $output != *cudaGetDevice* ]]
    # The first axis ends at 4.5x, and is 520 wide.
    [[ $output =~ x=\"([0-9]+)[^$'\n']*'width="520.0"'.*'width="173.3"' ]]
    local left=${BASH_REMATCH[1]}
    [[ $output =~ d=\"M([0-9]+)[^$'\n']*'#d1242f' ]]
    ((BASH_REMATCH[1] - left == 115 || BASH_REMATCH[1] - left == 116))
}

@test "chart keeps names as text, and refuses input without a speed-up" {
    run "$BATS_TEST_DIRNAME/bench/chart" <<<$'| program | speed-up |\r\n|-|-|\r\n| <a&b>\\|%s | 2x |\r'
    [[ $output == *'>&lt;a&amp;b&gt;|%s<'*'>2.00x<'* ]]
    run "$BATS_TEST_DIRNAME/bench/chart" <<<'no table'
    [ "$status" -eq 2 ]
}
