#!/usr/bin/env bats
# Other libraries in the process. Beside one that hides driver calls, Slipstream stands down.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/common.bash"

neighbours=$build/tests/neighbours

# stands_down PRELOAD CAUSE
stands_down() {
    plain demo 2000 >plain.out
    launch "$1" demo 2000 >shimmed.out 2>shimmed.err
    cmp plain.out shimmed.out
    [[ $(grep -c '^slipstream: ' shimmed.err) == 1 ]]
    grep -q "^slipstream: standing down: .*$2" shimmed.err
    logged 'call cuGraphLaunch' -eq 0
}

@test "a driver wrapper preloaded before it still works" {
    stands_down "$neighbours/libdriver_wrapper.so:$shim" \
        'replaces functions of the driver: cuMemAlloc_v2 in .*/libdriver_wrapper.so'
    grep -q 'the wrapper was called' shimmed.err
}

@test "a driver wrapper preloaded after it still works" {
    stands_down "$shim:$neighbours/libdriver_wrapper.so" \
        'replaces functions of the driver: cuMemAlloc_v2 in .*/libdriver_wrapper.so'
    grep -q 'the wrapper was called' shimmed.err
}

@test "a library loaded with RTLD_DEEPBIND makes it stand down" {
    stands_down "$shim:$neighbours/libdeep_binder.so" 'dlopen("libm.so.6", RTLD_DEEPBIND)'
}

@test "RTLD_DEEPBIND draws no message from a process without CUDA" {
    run -0 env LD_PRELOAD="$shim:$neighbours/libdeep_binder.so" true
    [[ -z $output ]]
}

@test "alone, it speeds the same program up" {
    shimmed demo 2000 >shimmed.out
    logged 'call cuGraphLaunch' -gt 0
}

@test "a program linked to libslip.so gets the preloaded algorithms" {
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    "$neighbours/library_user" host >plain.out
    LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings LD_PRELOAD=$shim "$neighbours/library_user" host >shimmed.out
    cmp plain.out shimmed.out
    grep -q "library_user .* to $shim .*slip_reduce'" bindings.*
}

@test "a lookup through RTLD_NEXT is reported with its name and its caller" {
    holds plugins driver_function_from_next_object
    grep -q '^stood down: dlsym(RTLD_NEXT, "cuMemAlloc_v2") in .*/plugins' "$report"
}

# The plain run is left out: the mock driver's own functions have no relocatable prologue.
@test "a hot-patching library sees every call, and waits are still deferred" {
    succeeds shimmed patcher patch
    reported 'pool hits' -gt 0
    reported 'waits skipped' -gt 0
    SLIPSTREAM_MODE=observe succeeds shimmed patcher patch
}

@test "a hot-patching library sees every call after Slipstream is disabled" {
    succeeds shimmed patcher patch disable
    grep -q '^stood down: .*RTLD_DEEPBIND' "$report"
}

# UCX_LIBRARY is the path of libucs.so.0. Its CUDA module needs libcudart on the library path.
@test "UCX installs its memory hooks" {
    [[ -n ${UCX_LIBRARY:-} ]] || skip 'UCX_LIBRARY is not set'
    LD_LIBRARY_PATH+=:$(configured CUDAToolkit_BIN_DIR)/../lib64
    export LD_LIBRARY_PATH
    succeeds shimmed ucx sees_every_free
    reported 'waits skipped' -gt 0
    SLIPSTREAM_MODE=observe succeeds shimmed ucx sees_every_free
}
