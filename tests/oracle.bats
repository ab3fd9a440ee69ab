#!/usr/bin/env bats
# Kernel summaries against an independent oracle: see oracle/README.md. Needs no GPU.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/oracle/helpers.bash"
# shellcheck disable=SC2034 # bats reads it
BATS_TEST_NAME_PREFIX=

setup_file() {
    compile_kernels kernel 1 200 "$generated" -arch=compute_90
}

# count_lines PATTERN: in $output.
count_lines() {
    grep -c -- "$1" <<<"$output" || true
}

@test "no access of a generated kernel is outside its prediction" {
    run -0 "$oracle/check_on_host" "$generated"
    (($(get_total kernels) == 200 && $(get_total unknown) <= 4))
    # A summary that bounds nothing would pass too.
    (($(get_total bounded) > 1000000))
    ((2 * $(get_total bounded) > $(get_total allocation) + $(get_total unconstrained) +
        $(get_total loaded_pointer)))
}

@test "the same holds for unoptimized PTX" {
    compile_kernels kernel 201 60 debug -G -arch=compute_75
    run -0 "$oracle/check_on_host" debug
    (($(get_total launches) > 0))
}

@test "the oracle fails when a prediction is narrowed" {
    assert_mutations_fail 'start end write unbounded loaded_pointer' \
        "$oracle/check_on_host" "$generated"
}

@test "every generated spin loop is flagged, or its kernel is unknown" {
    compile_kernels spin 1 300 spin -arch=compute_90
    run -0 "$build/slipstream-inspect" spin/kernels.ptx
    (($(count_lines '^  may spin') + $(count_lines '^  unknown') == 300))
    (($(count_lines '^  unknown') <= 30))
}

@test "few of the kernels that do not spin are flagged" {
    run -0 "$build/slipstream-inspect" "$generated/kernels.ptx"
    (($(count_lines '^kernel_') == 200 && $(count_lines '^  may spin') <= 20))
}

@test "the instrumented PTX logs each global or generic access, and assembles" {
    compile_kernels kernel 1 30 few -arch=compute_90
    "$oracle/print_instrumented" few/kernels.ptx >instrumented.ptx
    "$NVCC" -cubin -arch=sm_90 instrumented.ptx
    local access_count
    access_count=$(grep -E '^\s*(ld|st|atom|red)\.' few/kernels.ptx |
        grep -cvE '\.(param|shared|local|const)')
    ((access_count > 100 && $(grep -c 'call oracle_record' instrumented.ptx) == access_count))
}
