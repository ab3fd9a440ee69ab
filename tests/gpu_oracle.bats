#!/usr/bin/env bats
# Kernel summaries against the addresses that the GPU accesses: see oracle/README.md.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/oracle/helpers.bash"

setup_file() {
    has_gpu || return 0
    compile_kernels kernel 1 100 "$generated" -arch=compute_75
    "$NVCC" -O3 -arch=compute_75 -L"$(dirname -- "$(configured CUDA_cudart_static_LIBRARY)")" \
        -o "$BATS_FILE_TMPDIR/thrust_algorithms" "$BATS_TEST_DIRNAME/oracle/thrust_algorithms.cu"
}

trace_program() {
    timeout 300 env LD_PRELOAD="$oracle/liboracle_preload.so" "$@"
}

# assert_traced PROGRAM [ARGUMENT...]: every access is predicted, and the results are unchanged.
assert_traced() {
    "$@" >expected
    run -0 --separate-stderr trace_program "$@"
    diff expected - <<<"$output"
    output=$stderr
    (($(get_total bounded) > 0))
}

@test "no access of a generated kernel is outside its prediction" {
    run -0 "$oracle/check_on_gpu" "$generated"
    (($(get_total launches) > 500 && $(get_total bounded) > 0))
}

@test "the oracle fails when a prediction is narrowed" {
    assert_mutations_fail 'start end write unbounded loaded_pointer' \
        "$oracle/check_on_gpu" "$generated"
    assert_mutations_fail end trace_program "$BATS_FILE_TMPDIR/thrust_algorithms"
}

@test "no access of Thrust is outside its prediction" {
    assert_traced "$BATS_FILE_TMPDIR/thrust_algorithms"
}

@test "no access of Kokkos is outside its prediction" {
    [[ -x $build/tests/bench/kokkos_cg ]] || skip 'needs a --bench build that has found Kokkos'
    assert_traced "$build/tests/bench/kokkos_cg" 20
}
