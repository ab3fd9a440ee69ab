#!/usr/bin/env bats
# slipstream run, check, report, --help and --version.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2030,SC2031

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
}

@test "run preloads the shim" {
    run -0 slipstream run -- printenv LD_PRELOAD
    [ "$output" = "$BUILD_DIR/libslipstream.so" ]
}

@test "run keeps other preloads, and loads the shim once" {
    LD_PRELOAD="libm.so.6 $BUILD_DIR/libslipstream.so" run -0 slipstream run printenv LD_PRELOAD
    [ "$output" = "libm.so.6:$BUILD_DIR/libslipstream.so" ]
}

@test "run passes on arguments, stdin and the exit status" {
    run -7 slipstream run -- sh -c 'printf "[%s]" "$@"; cat; exit 7' sh 'a b' '' "'\"\$(x)" -- \
        <<<input
    [ "$output" = "[a b][]['\"\$(x)][--]input" ]
}

@test "run becomes the program" {
    "$scripts/slipstream" run -- sh -c 'echo $$' >pid &
    wait $!
    [ "$(<pid)" = $! ]
}

@test "run checks the policy under the program's own name" {
    run -0 slipstream run -- /bin/true
    [ "$(<check.arguments)" = "[--program][true]" ]
}

@test "run starts nothing under a mistaken policy" {
    SLIPSTREAM_MISTAKE=1 run -1 slipstream run -- touch started
    shows "SLIPSTREAM_MISTAKE: unknown"
    [ ! -e started ]
}

@test "run tells a missing program from one that cannot be run" {
    run -127 slipstream run -- ./absent
    shows "./absent: no such program"
    touch data
    run -126 slipstream run -- ./data
    shows "./data: not an executable file"
    run -126 slipstream run -- ./tmp
}

@test "the usual ways to misname a program each get a hint" {
    write_script solver <<<'exit'
    run -127 slipstream run -- solver
    shows "write ./solver"
    run -127 slipstream run -- SLIPSTREAM_REPORT=stderr ./solver
    shows "set variables before the word slipstream"
    run -127 slipstream run -- './solver case.in'
    shows "as separate words"
    run -2 slipstream ./solver
    shows "slipstream run -- APP"
}

@test "help COMMAND is that command's help" {
    [ "$(slipstream help ab)" = "$(slipstream ab --help)" ]
    [ "$(slipstream help)" = "$(slipstream --help)" ]
}

@test "a missing build is named" {
    rm "$BUILD_DIR/libslipstream.so"
    run -2 slipstream run -- touch started
    shows "$BUILD_DIR/libslipstream.so is missing"
    [ ! -e started ]
}

@test "a relative BUILD_DIR survives the program's change of directory" {
    BUILD_DIR=build run -0 slipstream run -- sh -c 'cd / && test -f "$LD_PRELOAD"'
    [ -z "$output" ]
}

@test "the command works through a link to a checkout with a space and a colon in its path" {
    mkdir "odd: place"
    cp -r "$scripts" "odd: place"
    make_fake_build "$PWD/odd: place/build"
    unset BUILD_DIR
    ln -s "../odd: place/scripts/slipstream" bin/linked

    run -0 linked run -- sh -c 'cd "${LD_PRELOAD%/*}" && pwd -P'
    [ "$output" = "$PWD/odd: place/build" ]
    run -0 linked ab -n 2 -- date -Ins
    lacks "cannot be preloaded"
}

@test "a path that LD_PRELOAD cannot hold is refused when there is nowhere to link it" {
    make_fake_build "$PWD/a b"
    XDG_CACHE_HOME="$PWD/c d" run -2 slipstream run -- touch started
    shows "set XDG_CACHE_HOME"
    [ ! -e started ]
}

@test "check hands its arguments and its status on" {
    run -0 slipstream check "my policy"
    [ "$(<check.arguments)" = "[my policy]" ]
    SLIPSTREAM_MISTAKE=1 run -1 slipstream check
}

@test "report hands its arguments and its status on" {
    write_script "$BUILD_DIR/slipstream-report" <<<'printf "[%s]" "$@"; exit 3'
    run -3 slipstream report "rank 0.json" 1.json
    [ "$output" = "[rank 0.json][1.json]" ]
}

@test "the version is the changelog's newest, and needs no build" {
    BUILD_DIR=absent run -0 slipstream --version
    [ "$output" = "slipstream $(grep -m 1 -oP '^## \K[0-9.]+' "$scripts/../CHANGELOG.md")" ]
}

@test "help includes the option table, and works before the build" {
    run -0 slipstream --help
    shows "  ab  "
    shows "checked --options"
    BUILD_DIR=absent run -0 slipstream --help
    shows "once Slipstream is built"
}

@test "mistakes in the command line are named" {
    run -2 slipstream
    shows "name a command"
    run -2 slipstream rnu
    shows "unknown command 'rnu'"
    run -2 slipstream run --
    shows "run needs a program"
    run -2 slipstream run --fast true
    shows "no option '--fast'"
}
