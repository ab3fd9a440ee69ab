#!/usr/bin/env bats
# The mutation tables in tests/guards, and the script that validates them.
# shellcheck source-path=SCRIPTDIR

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p shim tests/guards
    cp -r "$scripts" scripts
    cp "$BATS_TEST_DIRNAME/guards/run" tests/guards
    echo 'unique; repeated; repeated;' >shim/a.c
    printf '@%s "%s" {\n}\n' test 'first case' test 'second case' >tests/suite.bats
}

# add_entry FILE OLD_TEXT SUITE TEST_PATTERN
add_entry() {
    printf '%s: property\n  - %s\n  +\n  fails %s: %s\n\n' "$@" >>tests/guards/a.table
}

@test "every mutation matches one source location and one test" {
    "$BATS_TEST_DIRNAME/guards/run" --check
}

@test "--check reports each kind of stale entry" {
    add_entry a.c unique suite first
    run -0 tests/guards/run --check

    add_entry a.c absent suite first
    add_entry a.c repeated suite first
    add_entry b.c unique suite first
    add_entry a.c unique suite case
    add_entry a.c unique suite third
    add_entry a.c unique other first
    printf '%s\n' 'a.c: no replacement' '  - unique' '  fails suite: first' \
        'a.c: no test' '  - unique' '  +' >>tests/guards/a.table
    run -1 tests/guards/run --check
    shows "exactly once: absent"
    shows "exactly once: repeated"
    shows "shim/b.c does not exist"
    shows "'case' matches 2 tests of suite"
    shows "'third' matches 0 tests of suite"
    shows "'first' matches 0 tests of other"
    shows "no replacement: STALE"
    shows "no test: STALE"
    [ "${lines[-1]}" = "1 of 9 mutations are valid" ]
}

@test "--shard partitions the mutations by test" {
    add_entry a.c unique suite first
    add_entry a.c unique suite 'first case'
    add_entry a.c unique suite second
    run -0 tests/guards/run --check --shard 1/2
    shows "2 of 2"
    run -0 tests/guards/run --check --shard 2/2
    shows "1 of 1"
    for shard in 0/2 3/2 1 ''; do
        run -2 tests/guards/run --check --shard "$shard"
    done
}
