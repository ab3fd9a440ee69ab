# For oracle.bats and gpu_oracle.bats.
# shellcheck shell=bash source-path=SCRIPTDIR/.. disable=SC2034,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

oracle=$build/tests/oracle
generated=$BATS_FILE_TMPDIR/generated
NVCC=$(configured CUDAToolkit_NVCC_EXECUTABLE)
CC=$(configured CMAKE_C_COMPILER)
export NVCC CC

# compile_kernels ARGUMENT...: see the script `compile`.
compile_kernels() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || skip "needs Python 3.11"
    "$BATS_TEST_DIRNAME/oracle/compile" "$@"
}

# get_total NAME: prints a number from the totals in $output.
get_total() {
    grep -oP "^totals:.* $1=\K[0-9]+" <<<"$output"
}

# assert_mutations_fail 'MUTATION...' COMMAND...
assert_mutations_fail() {
    local mutation
    for mutation in $1; do
        ORACLE_MUTATION=$mutation run -1 "${@:2}"
        (($(get_total mispredicted) > 0))
    done
}
