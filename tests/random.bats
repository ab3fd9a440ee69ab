#!/usr/bin/env bats
# A quick slice of the random programs. tests/random/README.md describes them.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

# The programs pass with and without Slipstream, and see the same values.
agree() {
    unset SIM_LOG
    succeeds plain random "$@"
    local expected=$output
    report=$report.%p succeeds shimmed random "$@"
    [[ $output == "$expected" && $output == *digest* ]]
}

# reached COUNTER...: in the reports of all the processes together.
reached() {
    for counter; do
        grep -qE "^$counter: [1-9]" "$report".* || ! echo "no process reported $counter" || return
    done
}

reached_every_speed_up() {
    reached 'waits skipped' 'pool hits' 'launches replayed' 'copies carried'
}

@test "on a lazy device" {
    agree 0 600
    reached_every_speed_up
}

@test "on a device that often starts work at once" {
    SIM_HASTE=30 SIM_SEED=2 agree 1000 600
    reached_every_speed_up
}

@test "with waits skipped beside other threads" {
    SLIPSTREAM_THREADS=order agree 8000 600
    reached_every_speed_up
}

@test "on an HMM device" {
    SIM_HMM=1 agree --per-process 2 2000 200
    reached 'waits skipped' 'pool hits' 'launches replayed'
}

@test "on two devices, and sharing memory" {
    SIM_DEVICES=2 agree --per-process 1 --standing-down 3000 200
    reached_every_speed_up
    reached 'waits kept behind work that involves another context'
    reached 'waits kept behind work that another process can see'
}

@test "with summaries" {
    WITH_PTX=1 agree 10000 400
    reached_every_speed_up
}

@test "with summaries, on an HMM device" {
    WITH_PTX=1 SIM_HMM=1 SIM_HASTE=10 agree 10500 200
    reached_every_speed_up
}

@test "with summaries, several at once" {
    WITH_PTX=1 agree --threads 4 --per-process 20 10800 100
    reached 'pool hits'
}

@test "with summaries, and sharing memory" {
    WITH_PTX=1 SIM_DEVICES=2 agree --per-process 1 --standing-down 11000 100
    reached 'waits skipped' 'waits kept behind work that another process can see'
}

@test "with independent streams and branches" {
    WITH_PTX=1 SIM_PLAIN_COST_MS=1000 agree --independent --per-process 2 11200 120
    reached 'copies redirected' 'waits overlapped' 'graphs launched with branches'
}

@test "with independent streams, several at once" {
    WITH_PTX=1 SIM_HASTE=10 agree --independent --threads 4 --per-process 8 11400 40
    reached 'copies redirected'
}

reached_every_speed_up_across_contexts() {
    reached_every_speed_up
    reached 'waits kept behind work that involves another context'
    run -1 grep -i '^stood down: .*\(context\|peer\)' "$report".*
}

@test "in a context on each of two devices" {
    SIM_DEVICES=2 agree --contexts 2 9000 200
    reached_every_speed_up_across_contexts
}

@test "in a context on each of eight devices" {
    SIM_DEVICES=8 agree --contexts 8 9200 100
    reached_every_speed_up_across_contexts
}

@test "in three contexts on one device" {
    agree --contexts 3 9400 200
    reached_every_speed_up_across_contexts
}

@test "in four contexts on two devices that often start work at once" {
    SIM_DEVICES=2 SIM_HASTE=30 SLIPSTREAM_THREADS=order agree --contexts 4 9600 100
    reached_every_speed_up_across_contexts
}

@test "with peer access" {
    SIM_DEVICES=2 agree --contexts 2 --peer-access --per-process 4 9800 100
    reached_every_speed_up_across_contexts
    reached 'waits kept with peer access enabled'
}

@test "several at once, in two contexts" {
    SIM_DEVICES=2 SLIPSTREAM_THREADS=order agree --contexts 2 --threads 4 --per-process 20 9900 100
    reached 'pool hits'
}

@test "several at once" {
    SLIPSTREAM_THREADS=order agree --threads 4 --per-process 20 4000 200
    reached 'pool hits'
}

@test "with copies moved to the per-thread stream" {
    SLIPSTREAM_COPY_STREAM=thread agree --moved-copies 5000 400
    reached 'copies redirected' 'waits skipped'
}

@test "with copies moved to the last stream used" {
    SLIPSTREAM_COPY_STREAM=last agree --moved-copies 200 600
    reached 'copies redirected' 'waits skipped'
}

@test "with copies moved to the first stream created" {
    SLIPSTREAM_COPY_STREAM=created:1 agree --moved-copies --per-process 1 6000 150
    reached 'copies redirected' 'waits skipped'
}

@test "programs that leave out their waits fail, and shrink to a few lines" {
    SIM_PATIENCE_MS=60000 run -1 plain random --without-waits 0 10
    [[ $output == *'expected'*'failed at program'*'check every buffer' ]]
    ((${#lines[@]} < 10))
}

@test "with no report, where queries pass the lock by" {
    unset SIM_LOG
    run -0 preloaded "$apps/random" --threads 4 --per-process 20 7000 100
    [[ $output == "$(plain random --threads 4 --per-process 20 7000 100)" ]]
}
