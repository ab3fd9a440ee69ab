#!/usr/bin/env bats
# slipstream ab: large outputs, and its limits.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

# Makes each call of slipstream-ab append its peak resident memory, in KiB, to ./peaks.
record_peak_memory() {
    rm "$BUILD_DIR/slipstream-ab"
    write_script "$BUILD_DIR/slipstream-ab" <<END
exec /usr/bin/time -q -f %M -a -o ${PWD@Q}/peaks ${real_build@Q}/slipstream-ab "\$@"
END
}

# Six outputs of 30 MB are compared, so holding them would take three times this much.
expect_bounded_memory() {
    (($(sort -n peaks | tail -n 1) < 60000))
}

@test "one wrong value is found among 30 MB of timestamps, in bounded memory" {
    record_peak_memory
    seq -f 'step %.0f' 1000000 >steps
    differs 'sed "s/^/2027-01-07 13:29:0$n /; $(either "" s/987654/0/)" steps' --runs 2
    shows "line 987654: 987654 became 0"
    expect_bounded_memory
}

@test "a missing line is found among 30 MB of timestamps, in bounded memory" {
    record_peak_memory
    seq -f 'step %.0f' 1000000 >steps
    differs 'either start "" | grep .; sed "s/^/2027-01-07 13:29:0$n /" steps' --runs 2
    shows $'DIFFERS:\n  line 1: missing with Slipstream\n    plain:      start'
    expect_bounded_memory
}

@test "one wrong value is found in a line of 30 MB, in bounded memory" {
    record_peak_memory
    seq -s ' ' 4000000 | tr -d '\n' >numbers
    differs 'printf "took %s s " $((9 ** n)); cat numbers; echo " $(either 7 8)"' --runs 2
    shows "7 became 8"
    expect_bounded_memory
}

@test "one wrong byte is found after a very long word, or very many spaces" {
    differs 'printf "took $n s "; printf "%0100000d" 0 | tr 0 x; either a b'
    differs 'printf "took $n s %100000s\n" $(either a b)'
}

@test "more forms of line than the limit are refused" {
    seq -f 'name%.0f' 250001 >names
    compare 2 'seq $n; cat names' --runs 2
    shows "of 250,000 forms of line"
    agrees 'echo "took $n s"; cat names' --runs 2
}

@test "more distinct words than the limit are refused" {
    seq -s ' ' -f 'w%.0f' 3000001 >words
    compare 2 'seq $n; cat words' --runs 2
    shows "of 3 million distinct words"
}

# compare_files PLAIN SHIM: the helper's findings for one run of each arm, without copying the files
compare_files() {
    printf '%s\0' run=plain.1 arm_id=plain "output=$1" run=shim.1 arm_id=shim "output=$2" >journal
    "$BUILD_DIR/slipstream-ab" compare . shim
}

@test "text beyond 1 GiB is refused, unless it is identical" {
    yes | head -c $(((1 << 30) + 1)) >large
    ln large same
    echo y >small
    run -0 compare_files large same
    shows "identical"
    run -0 compare_files small large
    shows "exceeds the limit of"$'\n'"1 GiB"
    [ "${lines[-1]}" = "2 0" ]
    rm large same
}
