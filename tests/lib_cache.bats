#!/usr/bin/env bats
# The algorithm library's compile cache.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2030,SC2031

setup() {
    source "$BATS_TEST_DIRNAME/lib/helpers.bash"
    cd "$BATS_TEST_TMPDIR" || return
    export SLIP_CACHE_DIR=$PWD/cache
}

use_a_kernel() {
    "$programs/usage" host one_kernel
}

without_a_compiler() {
    PATH=/nonexistent "$programs/usage" host one_kernel
}

@test "a second process needs no compiler" {
    run -1 without_a_compiler
    [[ $output == *"cannot run cc"* ]]
    use_a_kernel
    without_a_compiler
}

@test "the cache is private, and holds nothing but its entry" {
    umask 0
    use_a_kernel
    [ "$(stat -c %a cache cache/*)" = $'700\n600' ]
}

@test "the cache follows XDG_CACHE_HOME, then HOME" {
    unset SLIP_CACHE_DIR
    XDG_CACHE_HOME=$PWD/xdg HOME=$PWD/home use_a_kernel
    [ -n "$(ls xdg/slipstream)" ]
    [ ! -e home ]
    XDG_CACHE_HOME='' HOME=$PWD/home use_a_kernel
    [ -n "$(ls home/.cache/slipstream)" ]
}

@test "a cache that others can write is neither read nor written" {
    use_a_kernel
    chmod 777 cache
    run -1 without_a_compiler
    rm cache/*
    use_a_kernel
    [ -z "$(ls cache)" ]
}

@test "a damaged entry is rebuilt" {
    use_a_kernel
    entry=$(echo cache/*)
    for size in 0 7 2000; do
        truncate -s "$size" "$entry"
        use_a_kernel
        without_a_compiler
    done
    printf damage | dd of="$entry" bs=1 seek=4200 conv=notrunc status=none
    run -1 without_a_compiler
    use_a_kernel
    without_a_compiler
}

@test "another kernel's entry under the same name is not used" {
    SLIP_CACHE_DIR=$PWD/other "$programs/usage" host long_expression
    use_a_kernel
    cp other/* "$(echo cache/*)"
    use_a_kernel
}

@test "processes can fill the cache together" {
    children=()
    for _ in {1..8}; do
        use_a_kernel &
        children+=($!)
    done
    for child in "${children[@]}"; do
        wait "$child"
    done
    [ "$(find cache -mindepth 1 | wc -l)" = 1 ]
    without_a_compiler
}

@test "the cache's name is only a name" {
    export SLIP_CACHE_DIR='-o $(touch pwned); x'
    use_a_kernel
    without_a_compiler
    [ "$(ls)" = "$SLIP_CACHE_DIR" ]
}

@test "no usable cache costs only time" {
    touch file
    mkdir tmp
    SLIP_CACHE_DIR=$PWD/file/cache TMPDIR=$PWD/tmp use_a_kernel
    [ -z "$(ls tmp)" ]
}

# Writes the compiler ./bin/cc, which records its arguments and then runs the commands on stdin.
write_compiler() {
    mkdir -p bin
    {
        printf '#!/bin/sh\nprintf "%%s\\n" "$@" >"%s/arguments"\nreal="%s"\n' "$PWD" "$(type -P cc)"
        cat
    } >bin/cc
    chmod +x bin/cc
}

@test "CC names the compiler and its options, and is not given to a shell" {
    write_compiler <<<'exec "$real" "$@"'
    use_a_kernel
    CC=" $PWD/bin/cc  -DFIRST=*/;\$HOME	-DSECOND" use_a_kernel
    [ "$(head -n 2 arguments)" = $'-DFIRST=*/;$HOME\n-DSECOND' ]
    CC=missing-compiler run -1 use_a_kernel
    [[ $output == *"cannot run missing-compiler"* ]]
    CC="cc$(printf ' -g%.0s' {1..32})" run -1 use_a_kernel
    [[ $output == *"Argument list too long"* ]]
}

@test "an entry that this machine cannot load is rebuilt" {
    mkdir newer
    cc -shared -o newer/libnewer.so -x c /dev/null
    write_compiler <<<'exec "$real" "$@" -Lnewer -Wl,--no-as-needed -lnewer'
    PATH=$PWD/bin:$PATH LD_LIBRARY_PATH=$PWD/newer use_a_kernel
    run -1 without_a_compiler
    use_a_kernel
    without_a_compiler
}

# with_noexec_mount DIRECTORY COMMAND...: in a private mount namespace.
with_noexec_mount() {
    unshare --map-root-user --mount sh -ec 'mount -t tmpfs -o noexec,mode=700 none "$1"; shift; "$@"' \
        sh "$@"
}

@test "a cache on a noexec file system works" {
    mkdir cache
    with_noexec_mount cache true || skip "cannot mount in a user namespace"
    with_noexec_mount cache sh -ec '"$0" host one_kernel; PATH=/nonexistent "$0" host one_kernel' \
        "$programs/usage"
}

@test "the cache evicts its least recently used entries, and no other files" {
    use_a_kernel
    used=$(echo cache/*)
    head -c 100K /dev/zero | tee cache/{0123456789abcdef,0123456789abcdef.a1B2c3,notes} \
        >cache/fedcba9876543210
    touch -d '4 days ago' "$used" cache/notes
    touch -d '3 days ago' cache/0123456789abcdef*
    touch -d '2 days ago' cache/fedcba9876543210
    use_a_kernel
    SLIP_CACHE_MAX_KB=unlimited "$programs/usage" host long_expression
    [ -e cache/0123456789abcdef ]
    SLIP_CACHE_MAX_KB=199 "$programs/usage" host skips_bad_indexes
    [ -z "$(find cache -name '0123456789abcdef*')" ]
    ls cache/notes cache/fedcba9876543210 "$used"
}

@test "a cache that root has filled serves other users" {
    ((EUID == 0)) || skip "needs root"
    use_a_kernel
    cp "$programs/usage" "$build/libslip.so" .
    chmod -R a+rX .
    # Relative paths, since the directories above this one are private.
    SLIP_CACHE_DIR=cache TMPDIR=/tmp LD_PRELOAD=./libslip.so \
        setpriv --reuid=65534 --regid=65534 --clear-groups env PATH=/nonexistent ./usage host one_kernel
}
