#!/usr/bin/env bats
# The layer check that scripts/lint runs, on small source trees.

bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tree
    printf '%s\n' '# Lowest first.' 'base  # no dependencies' '' '  middle' top >tree/layers.txt
}

check_layers() {
    "$BATS_TEST_DIRNAME/../scripts/lib/check_layers" "${1-tree}"
}

# write_source PATH [INCLUDE...]
write_source() {
    local name
    mkdir -p "$(dirname "tree/$1")"
    for name in "${@:2}"; do
        echo "#include \"$name\""
    done >"tree/$1"
}

@test "accepts includes from the same directory, a subdirectory, an earlier layer and outside" {
    write_source base/log.h policy.h
    write_source base/log.c log.h
    write_source middle/parser/token.h base/log.h
    write_source middle/table.h parser/token.h
    write_source top/main.c middle/table.h middle/parser/token.h base/log.h
    write_source top/main.h
    printf '%s\n' '#include <top/main.h>' '// #include "top/main.h"' >>tree/base/log.c
    touch tree/CMakeLists.txt
    run -0 check_layers
    [[ -z $output ]]
}

@test "names the file and the include for every include from a later layer" {
    write_source top/main.h
    write_source base/log.c policy.h top/main.h
    write_source base/entry.S top/main.h
    write_source middle/parser/tokens.def
    echo ' #  include "top/main.h" /* "x" */' >tree/middle/parser/tokens.def
    run -1 check_layers
    diff - <(echo "$output") <<'END'
tree/base/entry.S:1: layer base includes "top/main.h" from later layer top
tree/base/log.c:2: layer base includes "top/main.h" from later layer top
tree/middle/parser/tokens.def:1: layer middle includes "top/main.h" from later layer top
END
}

@test "a subdirectory takes precedence over a layer of the same name" {
    write_source top/main.h
    write_source base/top/main.h
    write_source base/log.c top/main.h
    run -0 check_layers
}

@test "names a source file that is in no listed layer, and an include of it" {
    write_source main.c
    write_source other/table.h
    write_source top/main.c other/table.h
    run -1 check_layers
    diff - <(echo "$output") <<'END'
tree/main.c: source file is in no listed layer
tree/other/table.h: source file is in no listed layer
tree/top/main.c:1: "other/table.h" is in no listed layer
END
}

@test "rejects an include that names no file or a parent directory" {
    write_source top/main.h
    write_source base/log.c missing.h ../top/main.h
    run -1 check_layers
    [[ ${lines[0]} == 'tree/base/log.c:1: "missing.h" is not below this directory or tree' ]]
    [[ ${lines[1]} == 'tree/base/log.c:2: "../top/main.h" is not below'* ]]
}

@test "names a cycle of modules in include order, although the headers form none" {
    write_source base/a.c a.h b.h
    write_source base/b.S sub/c.h
    write_source base/sub/c.c base/a.h
    touch tree/base/{a,b,sub/c}.h
    run -1 check_layers
    [[ $output == 'tree: include cycle: base/'*' -> '*' -> '*' -> '* && ${#lines[@]} == 1 ]]
    [[ $output == *'base/a -> base/b'* && $output == *'base/b -> base/sub/c'* ]]
    [[ $output == *'base/sub/c -> base/a'* ]]
}

@test "names each of several cycles" {
    for layer in base top; do
        write_source "$layer/a.h" b.h
        write_source "$layer/b.h" a.h
    done
    run -1 check_layers
    [[ $output == *'base/a -> base/b'* && $output == *'top/a -> top/b'* && ${#lines[@]} == 2 ]]
}

@test "files with one stem are one module only within a directory" {
    write_source base/table.c table.h
    write_source base/table.def
    write_source base/table.h table.def sub/table.h
    write_source base/sub/table.h
    run -0 check_layers
    write_source base/sub/table.c base/table.h
    run -1 check_layers
}

@test "ignores tests directories within the tree, but not one that contains it" {
    write_source tests/main.c missing.h
    write_source base/tests/log.c top/main.h
    write_source top/main.h
    run -0 check_layers
    write_source base/log.c top/main.h
    mkdir tests
    mv tree tests
    run -1 check_layers tests/tree
}

@test "rejects a duplicate layer, and a missing layers.txt" {
    echo base >>tree/layers.txt
    run -1 check_layers
    [[ $output == 'tree/layers.txt:6: layer base is listed twice' ]]
    rm tree/layers.txt
    run -2 check_layers
    [[ $output == *'tree/layers.txt is missing'* ]]
}
