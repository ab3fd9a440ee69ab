#!/usr/bin/env bats
# slipstream ab: the program's own timing, and the exports.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

# figure_is VALUE REGEX PRINTF_FORMAT
figure_is() {
    run -0 slipstream ab -n 2 --figure "$2" --export-json out.json -- printf "$3"
    exported ".arms[0].figure.values == [$1, $1]"
}

@test "JSON holds the command, the GPU, the times, the verdict and the report" {
    fake_gpus "NVIDIA H100"
    write_app <<<'echo 42; report "waits seen: 9" "waits kept by policy: 2"'
    run -0 slipstream ab -n 3 --export-json out.json -- ./app 'a b'
    shows "Stdout is identical"
    exported '.version == 1 and .argv == ["./app", "a b"] and .gpu == "NVIDIA H100"'
    exported '.verdict == "agree" and [.arms[].name] == ["plain", "slipstream"]'
    exported 'all(.arms[].time; (.values | length) == 3 and .min <= .mean and .mean <= .max)'
    exported '.arms[1].time.speedup | .low <= .ratio and .ratio <= .high'
    exported '.arms[0].time.mean / .arms[1].time.mean / .arms[1].time.speedup.ratio - 1 | fabs < 1e-5'
    exported '.arms[1].report.counters == {"waits seen": 9, "waits kept by policy": 2}'
    exported '.arms[1].report | .intercepted and (.texts[0] | endswith("End of report."))'
}

@test "JSON tells a difference from what cannot be compared" {
    write_app <<<'either 1 2; exit $(either 0 3)'
    run -1 slipstream ab -n 2 --no-times --export-json out.json ./app
    exported '.verdict == "differ" and [.arms[].exit_statuses] == [[0], [3]] and .arms[0].time == null'
    exported '.arms[1] | (.findings | contains("1 became 2")) and (.report.intercepted | not)'
    write_app <<<'printf "\0$arm$n"'
    run -2 slipstream ab -n 2 --export-json out.json ./app
    exported '.verdict == "unknown"'
}

@test "any argument stays text in JSON, and the command can be typed again" {
    local words=("\"\\" $'a\nb\t\033\177\n' '' "it's \$(x)" 'é€😀'
        $'\377 \300\200 \355\240\200 \342\202')
    for LC_ALL in C C.UTF-8; do
        run -0 slipstream ab -n 2 --export-json out.json -- true "${words[@]}"
        iconv -f UTF-8 -t UTF-16 out.json >/dev/null
        exported '.argv[1:6] == ["\"\\", "a\nb\t\u001b\u007f\n", "", "it\u0027s $(x)", "é€😀"]'
        exported '.argv[6] == "� �� ��� ��"'
        eval "set -- $(jq -r .command out.json)"
        [ "${*@Q}" = "'true' ${words[*]@Q}" ]
    done
}

@test "any byte of the program's output stays text in JSON" {
    write_app <<'END'
printf 'slipstream: "a\0b\\\377\nloop 5 "\0\364\220\200\200\n' >&2
printf '%s\377"\n' "$(either a b)"
END
    run -1 slipstream ab -n 2 --no-narrow --figure loop --export-json out.json ./app
    iconv -f UTF-8 -t UTF-16 out.json >/dev/null
    exported '.arms[1].messages == ["slipstream: \"a\u0000b\\�"]'
    exported '.figure_line == "loop 5 \"\u0000����"'
    exported '.arms[1].findings | contains("slipstream: b�\"")'
}

@test "JSON has the policy in force, and sums every counter" {
    printf 'pool = off\n[kernel step]\nsync = keep\n[program other]\nbatch = off\n' >policy
    write_app <<<'for pid in 1 2; do report "waits seen: 1" "pool peak bytes: 5"; done'
    run -0 slipstream ab -n 2 --policy policy --export-json out.json ./app
    exported '.arms[1].policy | contains("pool = off") and contains("batch = on")'
    exported '.arms[1].policy | endswith("[kernel step]\nsync = keep")'
    exported '.arms[1].report.counters == {"waits seen": 2, "pool peak bytes": 10}'
}

@test "Markdown has a row for each arm, and markup in users' text stays text" {
    write_app <<<'echo "took $(either 4 2) ms <b>"; printf "$(either a b)\r\377\n"'
    touch 'a|`b`'
    run -1 slipstream ab -n 2 --policy 'a|`b`' --figure took --export-markdown out.md ./app $'`\n# x'
    grep -qxF "    ./app \$'\`\\n# x'" out.md
    grep -qF '"took 2 ms \<b\>"' out.md
    grep -qF 'a\|\`b\`' <(grep -F '| 2 | 2 to 2 | 2.000x | 2.000 to 2.000 | **differ** |' out.md)
    [ "$(sed -n '/^|/ { s/\\|//g; s/[^|]//g; p; }' out.md | uniq -c | xargs)" = "4 |||||||||||" ]
    run -1 grep -q $'[\r\377]' out.md
}

@test "an export to stdout is alone there" {
    slipstream ab -n 2 --export-json - true >out.json 2>errors
    exported '.verdict == "agree"'
    grep -q "Exit status is 0" errors
}

@test "an export replaces an earlier export, through a link too, and no other file" {
    ln -s out.json link
    run -0 slipstream ab -n 2 --export-json out.json --export-markdown out.md true
    run -0 slipstream ab -n 3 --export-json link --export-markdown out.md true
    exported '.runs == 3'
    [ "$(stat -c %a out.json)" = "$(touch new && stat -c %a new)" ]
    echo precious >notes
    run -2 slipstream ab --export-markdown notes touch started
    shows "notes is not an earlier export"
    [[ $(<notes) == precious && ! -e started ]]
}

@test "an export does not replace what the program wrote there" {
    run -2 slipstream ab -n 2 --export-json result -- sh -c 'echo 42 >result'
    shows "Exit status is 0"
    [ "$(<result)" = 42 ]
}

@test "an export that cannot be written is refused before the runs" {
    run -2 slipstream ab --keep kept --export-json absent/out.json touch started
    shows "cannot write absent/out.json"
    run -2 slipstream ab --export-json tmp touch started
    shows "tmp is a directory"
    run -2 slipstream ab --export-json out --export-markdown ./out touch started
    shows "the same file"
    [[ ! -e started && ! -e kept && -z $(ls tmp) ]]
}

@test "--figure takes the timed runs only, from stdout or stderr, in one unit" {
    write_app <<<'echo "loop: $(either "$n s" "${n}00 ms")"'
    run -0 slipstream ab -n 2 --figure loop --export-json out.json ./app
    shows "Whole-process time"
    shows "ratio        10.000x"
    exported '[.arms[].figure | .unit, .values] == ["ms", [2000, 3000], "ms", [200, 300]]'
    run -0 slipstream ab -n 2 --figure loop --export-json out.json sh -c 'echo loop 7 >&2'
    exported '.arms[1].figure.mean == 7'
}

@test "--figure finds the number in the ways that programs print it" {
    figure_is 0.5 elapsed '0.5 s elapsed for 100 steps\n'
    figure_is 0.5 'took [0-9.]+' 'step 100 took 0.5\r\n'
    figure_is 0.002 time 'jacobi2D time=2e-3'
    figure_is 3 Wallclock 'Wallclock: 1\nWallclock: 3\nWallclock is above\ndone 4\n'
    figure_is 0.25 'GPU Time' 'GPU Time in seconds:\n0.250000\nCPU Time in seconds:\n9\n'
    figure_is 1234.5 loop 'loop 1,234.5 ms\n'
    figure_is 100 Copy 'Copy,100,250\n'
    figure_is 7 loop '\033[1;32mloop\033[0m 7\n'
    figure_is 12 loop 'loop....12\n'
}

@test "a figure that is missing or zero gives no ratio" {
    run -0 slipstream ab -n 2 --figure loop --export-json out.json --export-markdown out.md echo 42
    shows "No figure"
    write_app <<<'[[ $arm$n == shim2 ]] || echo "loop 5" >&2'
    run -0 slipstream ab -n 2 --figure loop --export-json out.json ./app
    shows "not printed in every run"
    exported '.arms[1].figure | .values == [null, 5] and .speedup == null'
    write_app <<<'echo "loop $(either 0.01 0.00)"'
    run -0 slipstream ab -n 2 --figure loop --export-json out.json ./app
    shows "a figure is missing or zero"
    exported '.arms[1].figure | .mean == 0 and .speedup == null'
}

@test "the figure is no result, and the rest of its line is" {
    write_app <<<'printf "loop %6s, sum 42\n" "$(either 1000 25)"'
    run -1 slipstream ab -n 2 ./app
    run -0 slipstream ab -n 2 --figure loop ./app
    write_app <<<'echo "loop $(either 1000 25), sum $(either 42 43)"'
    run -1 slipstream ab -n 2 --figure loop ./app
    shows "42 became 43"
}
