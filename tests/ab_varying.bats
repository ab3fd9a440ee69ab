#!/usr/bin/env bats
# slipstream ab: when values vary between plain runs, and whether it can still tell.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

cannot_tell() {
    compare 2 "$@"
    shows "its results vary between plain runs, so ab cannot tell"
    lacks "agrees"
}

# expect_for_formats EXPECTATION FORMAT...: each %s is a number that varies widely between runs.
expect_for_formats() {
    local format
    for format in "${@:2}"; do
        "$1" "printf -- '$format\n' \$((n * 2))" --runs 2
    done
}

@test "a molecular dynamics run cannot be compared, whatever else is steady" {
    cannot_tell 'echo "4000 atoms, box 33.5919, dt 0.005"
        echo "step 0 energy -6.7733 temperature 1.4400"
        echo "step 100 energy -5.${n}574 temperature 0.${n}574"
        echo "Loop time of 0.$n on 1 procs for 100 steps"' --export-json out.json
    shows "2 varying values other than timings and timestamps, as in
  line 3: step 100 energy -5.1574"
    exported '[.verdict, .arms[1].verdict] == ["unknown", "unknown"]'
    cannot_tell 'echo "Step Temp CPU"; echo "0 1.44 0"; echo "100 0.${n}5 0.${n}1"'
    cannot_tell 'seq -f "step %g" 1000; echo "hits $((n * 100)) of 1000"'
}

@test "a wrong steady value is a difference, even if the results vary" {
    differs 'echo "atoms $(either 4000 3999), energy $n.5"'
    differs 'echo "energy $(either $n.5 nan)"'
}

@test "timings may vary" {
    expect_for_formats agrees 'took 0.%s' 'solve: 1.%s ms' 'Total time for the solver: %s' \
        'loop_ms %s.5' '%s.5 GB/s' '%s.5it/s' 'Performance: %s.5 ns/day' 'steps per second: %s' \
        'speedup %s.5' 'step 5 time 0.%s' 't=0.%s' 'real 0m%s.5s' 'Elapsed:\n0.%s' \
        'name  seconds\nsolve 0.%s' 'took %s,5 s' 'time: 0,%s' 'eta 00:0%s'
    agrees 'echo "solve $n.5 s ($n$n%), min $n.1"'
}

@test "timestamps may vary" {
    expect_for_formats agrees '2027-01-07T13:29:0%s,123+01:00 x' '1/7/2027 13:2%s x' \
        'Thu Jan  %s 13:29:03 UTC 2027' '[    %s.123456] x' 'run 20270107_13290%s'
    agrees 'days=(Sun Mon Tue Wed Thu Fri Sat); echo "${days[n % 7]} x"'
    shows "line 1: * x"
}

@test "a clock's reading is a timestamp, and another number of its size is not" {
    agrees 'echo "$(date +%s%N) x"'
    agrees 'perl -MTime::HiRes=clock_gettime,CLOCK_MONOTONIC -e "print clock_gettime(CLOCK_MONOTONIC) * 1e3"'
    cannot_tell 'echo "$(($(date +%s) - n * 1000000)) x"'
}

@test "addresses, paths and process numbers may vary" {
    expect_for_formats agrees 'at 0x7f000000000%s' 'wrote /tmp/a%sb/out' 'pid %s' \
        'uuid 1234567%s-12e4-abcd-0000-0123456789ab'
}

@test "a result is not taken for a timing or an identifier" {
    expect_for_formats cannot_tell '%s' 'T = %s.5' 'speed %s.5 m/s' 'entropy S = %s.5' \
        'simulated time %s.5 s' 'dt = 0.%s' 'time-averaged pressure %s.5' 'CPU time result %s.5' \
        '(time 0.5) pressure %s.5' '9 steps/s pressure %s.5' 'time,pressure\n0.5,%s.5' \
        '13:29:03,%s5' '12:3%s' 'checksum 0x7f000000000%s' 'digest a%sf' 'seed 0.%s'
    cannot_tell 'echo "took 0.$n s $n.5"'
}

@test "text that differs in every run cannot be compared" {
    cannot_tell 'words=(to be or not); echo "${words[*]}"; echo "${words[*]:0:n}."' --runs 2
    agrees '[[ $arm$n != plain1 ]] || echo "filling the cache"; echo 42'
}

@test "results that vary cannot be compared when the number of lines does too" {
    cannot_tell 'for i in $(seq $((n + 1))); do echo "residual $i.$n"; done'
    agrees 'yes 0 | head -n $n; seq 100'
}

@test "steady results outweigh as many varying values, which are named" {
    agrees 'echo "checksum 42, memory $n"'
    shows "Not compared: 1 varying value"
    agrees 'echo "memory $n"; echo "Test PASSED"'
    agrees 'echo "memory $n"; seq -f "%g.12345" 100'
    cannot_tell 'echo "checksum 42, x $n, y $n"'
    cannot_tell 'echo "memory $n"; seq -f "%g.12345" 99'
}

@test "inputs, and a quantity that varies later, are not steady results" {
    cannot_tell 'echo "input checksum 42"; echo "pressure $n.5"'
    cannot_tell 'echo "energy 1.5"; echo "energy $n.5"'
}

@test "--ignore and --tolerance make the outputs comparable" {
    agrees 'echo "x 42"; echo "memory $n"' --ignore memory
    agrees 'echo "energy 100.$n"' --tolerance 0.01
    cannot_tell 'echo "energy 100.$n"' --tolerance 0.0001
}

@test "output files that agree stand for the results, and stdout does not" {
    agrees 'echo "residual $n.5"; echo 42 >out' --output-file out
    cannot_tell 'echo "residual $n.5"; : >out' --output-file out
    compare 2 'echo "checksum 42"; echo "$n.5" >out' --output-file out
    shows "File out CANNOT BE COMPARED"
}

@test "a BOM, CRLF and semicolons change no verdict" {
    agrees 'printf "\357\273\277$n.5 s\r\nx;time (s);y\r\n1,5;0,$n;2,5\r\n"'
    cannot_tell 'printf "x;time (s);y\r\n1,5;0,$n;2,$n\r\n"'
    differs 'printf "$(either "" "\357\273\277")took $n s\n"'
}
