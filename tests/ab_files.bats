#!/usr/bin/env bats
# slipstream ab: the files that a program writes, and what is left after Ctrl-C.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

is_gone() {
    [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

all_end() {
    local process
    for process; do
        for _ in {1..100}; do
            is_gone "$process" && continue 2
            sleep 0.1
        done
        kill -KILL "$@"
        return 1
    done
}

# start_ab ARGUMENT...: returns once the program has written its `processes` to ./started
start_ab() {
    mkfifo started
    # A background job ignores SIGINT, and nohup ignores SIGHUP. bash cannot trap a signal that was
    # ignored when it started.
    env --default-signal "$scripts/slipstream" ab "$@" 3>&- &
    ab=$!
    read -ra processes <started
}

# stop_ab SIGNAL STATUS
stop_ab() {
    local status=0
    kill "-$1" "$ab"
    wait "$ab" || status=$?
    [ "$status" = "$2" ]
}

@test "named files are compared as stdout is" {
    write_app <<<'echo "sum 42 after 0.$n s" >"a b"; printf "\0$(either x "$1")" >-c'
    run -0 slipstream ab -n 2 --output-file 'a b' --output-file -c ./app x
    shows "The rest of file 'a b' agrees."
    shows "File -c is identical in every run."
    lacks "no result was compared"
    run -1 slipstream ab -n 2 --output-file 'a b' --output-file -c ./app y
    shows "File -c DIFFERS"
    [[ ! -e 'a b' && ! -e ./-c ]]
}

@test "a stale file does not pass for a run's own" {
    echo 42 >sum
    write_app <<<'[[ $arm$n == shim2 ]] || echo 42 >sum'
    run -1 slipstream ab -n 2 --output-file sum ./app
    shows "File sum DIFFERS: a run with Slipstream did not write it."
    run -2 slipstream ab -n 2 --output-file sum true
    shows "true does not write the file sum, even without Slipstream"
    [ "$(<sum)" = 42 ]
}

@test "a file that was there before is there afterwards, and so is a link and its target" {
    echo precious | tee log >target
    ln -s target link
    local before
    before=$(stat -c '%i %Y %F' log link)
    run -0 slipstream ab -n 2 --output-file log --output-file link sh -c 'echo 42 >>log; echo 7 >link'
    shows "File log is identical"
    [ "$(cat log link target | xargs)" = "precious precious precious" ]
    [ "$(stat -c '%i %Y %F' log link)" = "$before" ]
    [ ! -e log.slipstream-ab ]
}

@test "the program may make the file's directory" {
    run -0 slipstream ab -n 2 --output-file out/sum sh -c 'mkdir -p out; echo 42 >out/sum'
    shows "File out/sum is identical"
}

@test "only regular files can be named, and each once" {
    mkfifo pipe
    echo precious >sum
    for file in tmp pipe new/; do
        run -2 slipstream ab --output-file sum --output-file "$file" touch started
        shows "$file is not a regular file"
    done
    run -2 slipstream ab --output-file sum --output-file ./sum touch started
    shows "named twice"
    [[ $(<sum) == precious && -p pipe && ! -e started ]]
}

@test "a file outlives a killed ab, and the next one says where it is" {
    echo precious >sum
    write_app <<<'echo half >sum; echo $$ >started; exec sleep 600'
    start_ab --output-file sum ./app
    stop_ab KILL 137
    kill "${processes[@]}"
    run -2 slipstream ab --output-file sum true
    shows "sum.slipstream-ab exists"
    [ "$(<sum.slipstream-ab/sum)" = precious ]
}

@test "Ctrl-C ends the program and its children, even stubborn ones" {
    write_app <<<'trap "" TERM INT; env -i sleep 600 & echo $$ $! >started; wait'
    start_ab ./app
    stop_ab INT 130
    all_end "${processes[@]}"
}

@test "Ctrl-C ends children that left the process group, or outlived an earlier run" {
    write_app <<'END'
setsid sh -c 'echo $$ >>strays; echo >detached; exec sleep 600' &
read -r <detached
[[ $arm == plain ]] || { xargs <strays >started; wait; }
END
    mkfifo detached
    start_ab ./app
    stop_ab INT 130
    [ "${#processes[@]}" = 2 ]
    all_end "${processes[@]}"
}

@test "a signal leaves no file of ab's, and puts the user's back" {
    mkdir out
    echo precious >out/sum
    slipstream ab -n 2 --export-json out/old.json true
    cp -r out before
    write_app <<<'echo 42 | tee out/new >out/sum; ((n < 2)) || { echo $$ >started; exec sleep 600; }'
    for signal in "INT 130" "TERM 143" "HUP 129"; do
        rm -f order started
        start_ab --output-file out/sum --output-file out/new --keep out/kept \
            --export-json out/old.json --export-markdown out/new.md ./app
        stop_ab "${signal% *}" "${signal#* }"
        diff -r before out
        [ -z "$(ls tmp)" ]
    done
}
