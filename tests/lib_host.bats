#!/usr/bin/env bats
# The algorithm library's host back end, its examples and its shared object.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

setup() {
    source "$BATS_TEST_DIRNAME/lib/helpers.bash"
}

@test "every case agrees with Thrust for integers" {
    "$programs/agree" host 4097 i8 u16 i32 u64
}

@test "every case agrees with Thrust for floating point and structs" {
    "$programs/agree" host 4097 f32 f64 record
}

@test "the parallel policy agrees with Thrust" {
    "$programs/agree" parallel 70000 record
}

@test "the parallel policy behaves as the serial one does" {
    "$programs/usage" parallel threads
}

@test "the radix sort orders every type as the merge sort does" {
    "$programs/host_backend" radix_sorts_every_type
}

@test "parallel sums do not depend on the number of threads" {
    "$programs/host_backend" sums_repeat_exactly
}

@test "a parallel search finds the first match" {
    "$programs/host_backend" finds_the_first_of_many
}

@test "a selection in place is not divided among threads" {
    "$programs/host_backend" selects_in_place_serially
}

@test "workers start only for the parallel policy, block signals, and restart after a fork" {
    timeout 120 "$programs/host_backend" manages_its_workers
}

@test "the host kernels use nothing that C11 lacks and C23 has" {
    mkdir "$BATS_TEST_TMPDIR/bin"
    cd "$BATS_TEST_TMPDIR"
    printf '#!/bin/sh\ntouch "%s/invoked"\nexec "%s" "$@" -Werror -Wc11-c2x-compat\n' \
        "$PWD" "$(type -P cc)" >bin/cc
    chmod +x bin/cc
    PATH=$PWD/bin:$PATH SLIP_CACHE_DIR=$PWD/cache "$programs/agree" host 33 f32
    [ -e invoked ]
}

@test "counting, constant, transformed and sliced ranges" {
    run -0 "$programs/usage" host computed_ranges
    [ -z "$output" ]
}

@test "strided ranges" {
    run -0 "$programs/usage" host strided_ranges
    [ -z "$output" ]
}

@test "captures travel as arguments, under any name" {
    run -0 "$programs/usage" host captures
    [ -z "$output" ]
}

@test "a long expression" {
    run -0 "$programs/usage" host long_expression
    [ -z "$output" ]
}

@test "scalar types mix as in C" {
    run -0 "$programs/usage" host mixed_types
    [ -z "$output" ]
}

@test "structs" {
    run -0 "$programs/usage" host structs
    [ -z "$output" ]
}

@test "the largest struct" {
    run -0 "$programs/usage" host largest_struct
    [ -z "$output" ]
}

@test "a scan of large structs" {
    run -0 "$programs/usage" host large_sums
    [ -z "$output" ]
}

@test "a reduce honours its initial value, and ignores the old result" {
    run -0 "$programs/usage" host initial_value
    [ -z "$output" ]
}

@test "a sort orders NaNs by sign, and takes the zeros as equal" {
    run -0 "$programs/usage" host sorts_nans_and_zeros
    [ -z "$output" ]
}

@test "gather and scatter skip indexes outside their range" {
    run -0 "$programs/usage" host skips_bad_indexes
    [ -z "$output" ]
}

@test "an output need only hold what is kept" {
    run -0 "$programs/usage" host exact_outputs
    [ -z "$output" ]
}

@test "bad input returns a status and a cause, and writes nothing" {
    run -0 "$programs/usage" host bad_input
    [ -z "$output" ]
}

@test "a failing allocator leaves the data alone" {
    run -0 "$programs/usage" host failing_allocator
    [ -z "$output" ]
}

@test "threads share kernels and a stream, and have their own messages" {
    run -0 "$programs/usage" host threads
    [ -z "$output" ]
}

@test "the examples run" {
    run -0 "$build/lib/saxpy"
    [ "$output" = "sum 1000000" ]
    run -0 "$build/lib/histogram"
    [ "$output" = $'i 4\nm 1\np 2\ns 4' ]
    run -0 "$build/lib/nearest"
    [ "$output" = "nearest (42, 7)" ]
}

@test "libslip.so needs only libc, and exports only slip_ names" {
    run -0 readelf --dynamic "$build/libslip.so"
    [ "$(grep NEEDED <<<"$output" | grep -cvE 'lib(c|dl|pthread)\.so')" = 0 ]
    run -0 nm --dynamic --defined-only --format=just-symbols "$build/libslip.so"
    [ "$(grep -cv '^slip_' <<<"$output")" = 0 ]
}

@test "the library's includes follow its layers and form no cycle" {
    "$BATS_TEST_DIRNAME/../scripts/lib/check_layers" "$BATS_TEST_DIRNAME/../lib"
}

@test "all 89 algorithms are exported and in the manual" {
    exported=$(nm --dynamic --defined-only --format=just-symbols "$build/libslip.so")
    mapfile -t names < <(sed -n 's/^SLIP_ALGORITHM(\(.*\))$/\1/p' \
        "$BATS_TEST_DIRNAME/../lib/include/slip/algorithms.def")
    [ "${#names[@]}" = 89 ]
    for name in "${names[@]}"; do
        grep -qx "slip_$name" <<<"$exported"
        grep -qF "slip_$name(" "$BATS_TEST_DIRNAME/../docs/library-algorithms.md"
    done
}
