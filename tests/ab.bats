#!/usr/bin/env bats
# slipstream ab: how it runs a program, and what it says about times and exit statuses.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

# statistics "PLAIN SHIMMED"...: the chart of a program that prints these timings.
statistics() {
    printf '%s\n' "$@" >pairs
    write_app <<<'read -r a b < <(sed -n "${n}p" pairs); echo "took $(either "$a" "$b") s" >&2'
    slipstream ab -n $# -w 0 --no-times --figure took ./app
}

@test "ab warms up, then alternates which arm goes first" {
    write_app <<<'echo 42'
    run -0 slipstream ab --runs 3 --warmups=1 -- ./app
    [ "$(xargs <order)" = "plain shim shim plain plain shim shim plain" ]
    shows "3 runs in each arm"
    shows "95% interval"
    shows "Stdout is identical in every run."
    [ -z "$(ls tmp)" ]
}

@test "a count may be joined to its short option" {
    write_app <<<'echo 42'
    run -0 slipstream ab -n2 -w0 ./app
    [ "$(xargs <order)" = "plain shim shim plain shim" ]
}

@test "the plain arm is plain even when ab inherits the shim" {
    write_app <<<'echo "$arm ${LD_PRELOAD-} ${SLIPSTREAM_SYNC-unset}" >>seen'
    LD_PRELOAD=$BUILD_DIR/libslipstream.so:libm.so.6 SLIPSTREAM_SYNC=drop \
        run -0 slipstream ab -n 2 -- ./app
    [ "$(sort -u seen)" = "plain libm.so.6 unset
shim libm.so.6:$BUILD_DIR/libslipstream.so drop" ]
}

@test "the program gets its arguments and locale untouched, and an empty stdin" {
    write_app <<<'printf "[%s]" "$@" "$(cat)" "$LC_ALL" >seen'
    LC_ALL=POSIX run -0 slipstream ab -n 2 -- ./app 'a b' '' "'\"\$(x)" --runs '*' <<<input
    [ "$(<seen)" = "[a b][]['\"\$(x)][--runs][*][][POSIX]" ]
    shows "Stdout is empty in every run, so no result was compared."
}

@test "the program's variables are its own, whatever their names" {
    run -0 env runs=a arm='b c' program=$'d\n=e' status_of=f "$scripts/slipstream" ab -n 2 -- \
        sh -c 'printf "[%s]" "$runs" "$arm" "$program" "$status_of" >seen'
    [ "$(<seen)" = $'[a][b c][d\n=e][f]' ]
}

@test "the interval matches a worked example" {
    # Logarithms of 2, 2.5 and 1.6: mean ln 2, deviation ln 1.25, and t = 4.303.
    run -0 statistics "2 1" "2.5 1" "1.6 1"
    shows "plain              2 s  (1.6 to 2.5)"
    shows "2.000x    (95% interval 1.149 to 3.482): lower"
}

@test "the interval narrows with many runs" {
    # Twenty ratios of 2.5 and 1.6: the standard error is ln 1.25 / sqrt 19, and t = 2.093.
    local pairs=()
    for _ in {1..10}; do
        pairs+=("250 100" "160 100")
    done
    run -0 statistics "${pairs[@]}"
    shows "(95% interval 1.797 to 2.226)"
}

@test "an interval that spans 1 is noise, and one below it is not" {
    run -0 statistics "110 100" "95 100" "104 100"
    shows "the difference is noise"
    run -0 statistics "100 100" "100 100" "100 100"
    shows "the difference is noise"
    run -0 statistics "90 100" "180 201" "361 400"
    shows "HIGHER"
}

@test "a large ratio or two runs are too few runs, not noise" {
    run -0 statistics "1.5 1" "1.7 1"
    shows "1.597x    (95% interval 0.721 to 3.537): too few runs"
    run -0 statistics "1.01 1" "1 1.01"
    shows "too few runs"
    run -0 statistics "3 1" "1 1" "1.5 1" "0.9 1"
    shows "too few runs"
    run -0 statistics "1.6 1" "1.601 1"
    shows "lower with Slipstream"
}

# render_times PLAIN_MICROSECONDS SHIM_MICROSECONDS: the text for two rounds of these times
render_times() {
    printf '%s\0' runs=2 show_times=1 command=app argument=app arm=plain label=plain arm=shim label=shim \
        run=plain.{1,2}$'\n'arm_id=plain$'\n'end_us="$1"$'\n'is_timed=1 \
        run=shim.{1,2}$'\n'arm_id=shim$'\n'end_us="$2"$'\n'is_timed=1 | tr '\n' '\0' >journal
    "$BUILD_DIR/slipstream-ab" render .
    cat results.text
}

@test "whole-process times are called faster or slower" {
    run -0 render_times 2000000 1000000
    shows "speed-up      2.000x    (95% interval 2.000 to 2.000): faster"
    run -0 render_times 2000000 4000000
    shows "speed-up      0.500x    (95% interval 0.500 to 0.500): SLOWER"
}

@test "bars are to scale, in the characters that the locale has" {
    run -0 statistics "3 1" "3 1"
    shows "(3 to 3)  ##############################"$'\n'
    shows "(1 to 1)  ##########"$'\n'
    LC_ALL=C.UTF-8 run -0 statistics "4 1" "4 1"
    shows "(1 to 1)  ███████▌"$'\n'
}

@test "no timed run has the report on" {
    write_app <<<'echo "$arm${SLIPSTREAM_REPORT:++report}" >>seen'
    run -0 slipstream ab -n 2 ./app
    [ "$(xargs <seen)" = "plain shim+report shim plain plain shim" ]
    rm seen
    run -0 slipstream ab -n 2 --warmup 0 --export-json out.json ./app
    [ "$(xargs <seen)" = "plain shim shim plain shim+report" ]
    exported '[.arms[].time.values | length] == [2, 2]'
}

@test "progress is shown on a terminal only, and erased" {
    run -0 slipstream ab -n 2 true
    lacks $'\r'
    TERM=xterm run -0 script -qec "${scripts@Q}/slipstream ab -n 2 true" /dev/null </dev/null
    shows "[##########          ] run 4 of 6: plain"
    shows $'\r\033[K\033[?7l\033[?7hWhole-process'
}

@test "--input replays a file or ab's own stdin in every run" {
    write_app <<<'cmp - given && echo read >>seen'
    printf 'a\0b\r\n\377' >given
    run -0 slipstream ab -n 2 --input given ./app
    run -0 slipstream ab -n 2 --input - ./app < <(cat given)
    lacks "empty stdin"
    [ "$(wc -l <seen)" = 12 ]
    run -2 slipstream ab --input absent ./app
    shows "cannot read absent"
    run -0 slipstream ab -n 2 true <given
    shows "add --input -"
}

@test "the GPU is named when there is one" {
    run -0 slipstream ab -n 2 true
    shows "runs in each arm:"
    fake_gpus "NVIDIA H100" "NVIDIA H100"
    run -0 slipstream ab -n 2 true
    shows "runs in each arm, on NVIDIA H100:"
}

@test "--no-times prints no time and no ratio" {
    run -0 slipstream ab -n 2 --no-times echo 42
    lacks "time"
    lacks "speed-up"
}

@test "ab says when no CUDA call was intercepted" {
    run -0 slipstream ab -n 2 true
    shows "No CUDA call was intercepted"
    write_app <<<'report "No CUDA call was intercepted in this process."'
    run -0 slipstream ab -n 2 ./app
    shows "No CUDA call was intercepted"
}

@test "ab sums the reports of one run's processes, and repeats the shim's messages once" {
    write_app <<'END'
echo "the program's own noise" >&2
[[ $arm == shim ]] || exit 0
echo "slipstream: something odd" >&2
for pid in 1 2; do
    report "waits seen: 10" "waits skipped: 7" "pool hits: 2" "launches replayed: 3" \
        "stood down: cuIpcGetMemHandle"
done
END
    run -0 slipstream ab -n 2 -w 0 ./app
    shows "skipped 14 of 20 waits, served 4 allocations"
    shows "replayed 6 launches"
    shows "from then on: cuIpcGetMemHandle"
    [ "$(grep -c "something odd" <<<"$output")" = 1 ]
    lacks "own noise"
}

@test "a truncated report is named, and its counters are shown" {
    write_app <<<'[[ -z ${SLIPSTREAM_REPORT-} ]] || echo "waits seen: 9" >"${SLIPSTREAM_REPORT/\%p/1}"'
    run -0 slipstream ab -n 2 ./app
    shows "the report is cut short"
    shows "0 of 9 waits"
}

@test "reports are found in a TMPDIR with any name" {
    mkdir 'tmp/a [b]*'
    write_app <<<'report "waits seen: 9"'
    TMPDIR='tmp/a [b]*' run -0 slipstream ab -n 2 ./app
    shows "0 of 9 waits"
}

@test "a missing or failing slipstream-ab gives no verdict" {
    rm "$BUILD_DIR/slipstream-ab"
    run -2 slipstream ab touch started
    shows "slipstream-ab is missing"
    [ ! -e started ]
    write_script "$BUILD_DIR/slipstream-ab" <<<'[[ $1 != compare ]] || { printf "\n0 0\n"; exit 3; }'
    run -2 slipstream ab -n 2 true
    shows "the comparison failed"
}

@test "outputs with equal checksums are still compared" {
    write_script bin/cksum <<<'echo 0 0'
    write_app <<<'[[ $arm$n == shim2 ]] && echo 43 || echo 42'
    run -1 slipstream ab -n 2 --no-narrow ./app
    shows "42 became 43"
}

@test "one of something is singular" {
    write_app <<<'report "waits seen: 1" "pool hits: 1" "launches replayed: 1"'
    run -0 slipstream ab -n 2 ./app
    shows $'0 of 1 wait, served 1 allocation from its pool\nand replayed 1 launch.'
}

@test "a crash in one shimmed run fails, and shows its stderr" {
    write_app <<<'[[ $arm$n != shim2 ]] || { echo last words >&2; kill -KILL $$; }'
    run -1 slipstream ab -n 2 ./app
    shows "Exit status DIFFERS: 137 with Slipstream, 0 without."
    shows "last words"
}

@test "a program that fails in both arms alike agrees, with a warning" {
    run -0 slipstream ab -n 2 -- sh -c 'echo no device >&2; exit 3'
    shows "Exit status is 3 in every run: the program FAILS even without Slipstream."
    shows "no device"
}

@test "a status that varies between plain runs may vary with the shim" {
    write_app <<<'exit $((n % 2))'
    run -0 slipstream ab -n 2 ./app
    shows "already varies between plain runs: 1 or 0"
}

@test "a program that is missing or cannot start is not compared" {
    run -2 slipstream ab -- ./absent
    shows "no such program"
    run -2 slipstream ab 'echo 42'
    shows "as separate words"
    run -2 slipstream ab -- env ./absent
    shows "does not start, even without Slipstream"
    [ -z "$(ls tmp)" ]
}

@test "ab starts nothing under a mistaken policy" {
    SLIPSTREAM_MISTAKE=1 run -2 slipstream ab -- touch started
    [ ! -e started ]
}

@test "bad options are named" {
    for count in 1 -3 2.5 x '' 'a[$(touch started)]' 99999999999999999999; do
        run -2 slipstream ab --runs "$count" touch started
        shows "--runs takes a whole number from 2"
    done
    run -2 slipstream ab --warmups
    shows "--warmups needs a value"
    run -2 slipstream ab --ignore '(' touch started
    shows "--ignore takes a regular expression"
    run -2 slipstream ab --figure '(' touch started
    shows "--figure takes a regular expression"
    for tolerance in -1 1% 0,1 nan ''; do
        run -2 slipstream ab --tolerance "$tolerance" touch started
        shows "--tolerance takes a number"
    done
    run -2 slipstream ab --strict=1 touch started
    shows "no option '--strict=1'"
    run -2 slipstream ab --quick touch started
    shows "no option '--quick'"
    run -2 slipstream ab -n 08
    shows "ab needs a program"
    [ ! -e started ]
}

@test "--keep saves each distinct output and the reports, and overwrites nothing" {
    write_app <<<'either 1 2; echo 3 >sum; report "waits seen: 4"'
    run -1 slipstream ab -n 2 --keep "my outputs" --output-file sum ./app
    shows "of 4 waits"
    [ "$(cd "my outputs" && grep -m 1 '' -- *)" = "plain.1.file1.sum:3
plain.1.stdout:1
shim.1.file1.sum:3
shim.1.stdout:2
shim.report.1:waits seen: 4" ]
    run -2 slipstream ab -n 2 --keep "my outputs" ./app
}

@test "a locale with a decimal comma changes no figure, and its timings are single values" {
    mkdir locales
    # localedef warns of every category that is left out.
    printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' |
        localedef -c locales/comma 2>/dev/null || [ -f locales/comma/LC_NUMERIC ] ||
        skip "localedef cannot make a locale here"
    write_app <<<'echo "sum 3,5 after $(either 1 0),12$n laps"'
    run -0 env -u LC_ALL LOCPATH="$PWD/locales" LC_NUMERIC=comma "$scripts/slipstream" ab -n 2 ./app
    [[ $output =~ plain\ +[0-9]+\.[0-9]{4}\ s ]]
    shows "sum 3.5 after * laps"
}
