#!/usr/bin/env bats
# slipstream ab: when two arms' outputs agree. In each app, $n differs from run to run.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

@test "a wrong result is shown" {
    differs 'echo start; echo "sum $(either 42 43)"'
    shows "line 2: 42 became 43
    plain:      sum 42
    slipstream: sum 43"
}

@test "a result that is wrong in one run only is caught" {
    differs '[[ $arm$n == shim3 ]] && echo "sum 41, $n" || echo "sum 42, $n"'
}

@test "timings are set aside and shown, whatever their width" {
    agrees 'printf "sum 42 in %10s ms (%s)\n" $((9 ** n)).5 "$(either 1 7)$n"'
    shows "Set aside"
    shows "line 1: sum 42 in        * (*)"
    lacks "identical"
}

@test "a wrong result beside a timing is caught" {
    differs 'echo "took 0.12$n s, sum $(either 42 43)"'
    differs 'echo "elapsed 0.12$n result $(either 0.5 0.6)"'
    differs 'echo "$(either 42 43),1$n"'
    differs 'echo "time=0.12${n}s;sum=$(either 42 -42)"'
    differs 'echo "0.12$n $(either PASSED FAILED)"'
}

@test "numbers are compared as text" {
    differs 'echo "$n"; either 1.0 1.00'
    differs 'echo "$n $(either 9007199254740992 9007199254740993)"'
}

@test "addresses, names and dates that vary are set aside" {
    agrees 'printf "buffer 0x%x in /tmp/%s sum 42\n" $((n * 4011)) "$(mktemp -u aXXXXXXX)"; date -Ins'
    differs 'echo "in /tmp/$(mktemp -u aXXXXXXX) sum $(either 42 43)"'
}

@test "a random name is one value, wherever its digits lie" {
    agrees 'echo "in /tmp/$(either "a${n}x" "aIib${n}0iX") sum 42"'
    agrees 'echo "in /tmp/$(either "a${n}x" "aX${n}89zM7") sum 42"'
}

@test "a timing may change its unit" {
    agrees 'echo "done in $(either "1.2$n s" "60$n ms")"'
}

@test "a varying number may not become nan" {
    differs 'echo "residual $(either "0.$n" nan)"'
    differs 'echo "residual $(either "0.$n" inf)"'
}

@test "a result with rounding noise may wander, but not far" {
    agrees 'echo "energy $(either "1234.567$n" 1234.5691)"'
    differs 'echo "energy $(either "1234.567$n" 1190.1)"'
    agrees 'echo "elapsed $(either "10.00000$n" 5.000001)"'
}

@test "a coarse timing that flips only with the shim is listed, and not called the same" {
    for line in 'Elapsed time         =  %10s (s)' 'Wallclock: %ss' 'kernel: %s ms' \
        'GPU Time in seconds:\n%s' 'sum 42, runtime %s' 'copy %s GB/s' 'Time (ms): %s'; do
        agrees "printf '$line\n' \$(either 0.02 0.01)"
        shows " became 0.01"
        shows "agrees only if those are timings"
    done
}

@test "--strict makes no such guess" {
    differs 'echo "Elapsed time = $(either 0.02 0.01) (s)"' --strict
}

@test "the guess does not cover results, precise times or a simulation's own clock" {
    for line in 'time 0.5 s error %s' 'Simulated time: %s s' 'time step = %s s' 't = %s s' \
        'cycle = 9, time = %s' 'speed %s m/s' 'speed (m/s): %s' 'Elapsed time: %s1234 s' \
        'GPU Time in seconds:\n0.5\n%s' 'elapsed: 3 s\nsum %s' 'x = %s s = 4'; do
        differs "printf '$line\n' \$(either 0.02 0.01)"
    done
    differs 'echo "Elapsed time = $(either 0.02 nan) (s)"'
}

@test "a coarse timing is known by its column's heading, and a result beside it is not" {
    local table='echo "Function    MBytes/sec  Min (sec)   Max         Errors      Average"
        printf "%-12s%-12s%-12s%-12s%-12s%-12s\n" Copy 2500000.12$n'
    agrees "$table"' $(either 0.00021 0.00020) $(either 0.00022 0.00023) 0.0 0.1'
    shows "0.00021 became 0.00020"
    differs "$table"' 0.00021 0.00022 $(either 0.0 0.5) 0.1'
    differs "$table"' 0.00021 0.00022 0.0 $(either 0.1 0.2)'
    agrees 'echo function,num_times,min_runtime; echo "Copy,100,$(either 0.002 0.001)"'
    differs 'echo function,num_times,min_runtime; echo "Copy,$(either 100 99),0.002"'
}

@test "a value that plain runs seldom change gets more plain runs to show it" {
    agrees 'if [[ $arm == shim ]] || ((n == 7)); then echo "1.00001"; else echo "1.000011"; fi'
    shows "line 1: *"
}

@test "missing, extra, reordered and respaced lines are differences" {
    differs 'echo "$n"; either "" extra | grep .; echo end'
    shows "line 2: printed only with Slipstream"
    differs 'echo "$n"; seq "$(either 5 4)"'
    shows "line 6: missing with Slipstream"
    differs 'echo "$n"; either a b; either b a'
    shows "lines changed places"
    differs 'echo "$n"; either "a b" "a  b"'
    shows "spacing changed"
    differs 'echo "$n"; printf "end$(either "\n" "")"'
    shows "No newline"
    differs '[[ $arm == shim ]] || echo "$n"'
}

@test "results are still checked when the number of lines varies" {
    local ticks='for i in $(seq $(either $n 9)); do echo "tick $i"; done'
    agrees "$ticks"'; echo "sum 42 at $n"'
    shows "the number of lines like: tick"
    differs "$ticks"'; echo "sum $(either 42 43) at $n"'
    differs "$ticks"'; echo "tick $(either 100 99)"'
    differs "$ticks"'; either done failed'
    differs '[[ $arm == shim ]] || seq -f "tick %g" $n; echo done'
    differs 'seq -f "tick %g" $(either $((n + 5)) 3)'
    shows "line 4: missing with Slipstream"
}

@test "a line that takes one of several forms may not vanish" {
    agrees 'echo "left or right $n s, sum 42"; ((n % 2)) && echo left || echo right'
    differs 'echo "left or right $n s, sum 42"; [[ $arm == plain ]] || exit 0
        ((n % 2)) && echo left || echo right'
}

@test "results are still checked when threads print in any order" {
    local threads='for i in 0 1 2; do t=$(((i + n) % 3)); echo "thread $t sum ${sums[t]} in $n$i"; done'
    agrees "sums=(10 11 12); $threads"
    shows "the order of lines"
    differs 'sums=(10 $(either 11 99) 12); '"$threads"
    differs 'sums=($(either "10 11" "11 10") 12); '"$threads"
    shows "no plain run has these values together"
}

@test "a line is checked by its thread's name, whatever the other threads print" {
    differs 'lines=("gpu0 $(either 11 99)" "gpu1 $n s"); echo "${lines[n % 2]}"; echo "${lines[1 - n % 2]}"'
    shows "11 became 99"
}

@test "a timestamp is one value, and must stay a timestamp" {
    agrees 'echo "2027-01-0$(either 7 8) $(either 23:59 00:00):0$n sum 42"' --runs 2
    shows "line 1: * sum 42"
    differs 'echo "$(either 23:59:0$n 12345) sum 42"'
    differs 'echo "eclipse at $(either 23:59:01 23:59:02), took $n s"'
}

@test "a last line without a newline is compared" {
    differs 'printf "took $n s\nsum $(either 42 43)"'
    differs 'printf "took $n s\nsum 42$(either "" "\n")"'
    shows "No newline at the end without Slipstream"
}

@test "--ignore leaves lines out, and says so" {
    agrees 'echo "build $arm"; echo "lib $arm"; echo "sum 42"' --ignore '^build' --ignore 'l.b '
    shows "--ignore were left out"
    differs 'echo "build $arm"; echo "sum $(either 42 43)"' --ignore '^build'
    shows "line 2"
}

@test "--ignore takes the escapes and literal braces of awk, and lines that end with CRLF" {
    agrees 'printf "a\t$arm\n\033[1m$arm\n{$arm\n/$arm.\n"' \
        --ignore '^a[\t]' --ignore '^\033\[' --ignore '^{' --ignore '^\/.*\.$'
    agrees 'printf "$arm build\r\nsum 42\r\n"' --ignore 'build$'
    differs 'echo "at$arm"' --ignore '^a\t'
}

@test "--ignore matches anywhere in a long line" {
    agrees 'echo "$(seq -s " " 2000) $arm: build"' --ignore '[a-z]+: build$'
    differs 'echo "$(seq -s " " 2000) $arm: build"' --ignore '^[a-z]+: build$'
}

@test "binary output is compared byte for byte" {
    agrees 'printf "a\0\377b"'
    shows "identical"
    differs 'printf "a\0$(either b c)"'
    shows "byte 3"
    differs 'printf "$n$(either "" "\0")"'
}

@test "binary output that varies is not said to agree" {
    compare 2 'printf "\0%s" "$(either "$n" "x$n")"'
    shows "CANNOT BE COMPARED"
}

@test "UTF-16 output that varies is named as such" {
    compare 2 'echo "took $(either 1 2).$n s" | iconv -t UTF-16'
    shows "UTF-16"
}

@test "text in any encoding is compared, and shown without control characters" {
    differs 'printf "\351t\351 $n \033[2J $(either "\303\251" "\303\250")\n"'
    lacks $'\033'
    shows '\xe9t\xe9'
}

@test "one wrong value in a large output is found" {
    differs 'seq $n; seq 50000; either 7 8; seq 50000; echo "took $n"' --runs 2 --warmups 0
    shows "7 became 8"
    differs 'echo "$n $(seq -s " " 20000) $(either right wrong) 5"' --runs 2 --warmups 0
    shows "wrong 5"
    ((${#output} < 2000))
}

@test "a tolerance lets numbers differ so far, and no further" {
    agrees 'echo "sum $(either 1000.0 1000.9), $(either -2.0e-9 -2.001e-9)"' --tolerance 1e-3
    shows "within the tolerance, and furthest at line 1: 1000.0 became 1000.9"
    differs 'echo "sum $(either 1000.0 1001.1)"' --tolerance 1e-3
    differs 'echo "error $(either 0 -1e-15)"' --tolerance 1e-3
    agrees 'printf "error %8s\n" $(either 0 -1e-15)' --abs-tolerance 1e-12
    agrees 'echo "x $(either 1.0 1.1)"' --abs-tolerance 0.1
    agrees 'echo "energy $(either "1234.567$n" 1190.1)"' --tolerance 0.05
}

@test "a tolerance that covers the plain runs applies to a result that varies" {
    agrees 'echo "energy $(either "100.$n" 101.3)"' --tolerance 0.01
    differs 'echo "energy $(either "100.$n" 150)"' --tolerance 0.01
    agrees 'echo "took $(either "100.$n" 50) s"' --tolerance 0.01
}

@test "a tolerance covers nothing but finite numbers in text" {
    for pair in '1 nan' '1 inf' '5MB 5GB' '0xab 0xcd' '12e3456 13e3456' 'PASSED FAILED'; do
        differs "echo \"result \$(either $pair)\"" --tolerance 0.5
    done
    differs 'printf "\0 $(either 1.0 1.1)"' --tolerance 0.5
    shows "applies only to text"
}
