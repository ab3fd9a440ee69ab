#!/usr/bin/env bats
# Threads of service libraries keep no waits, whatever the name of the library's file.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/common.bash"

# run_beside PLUGIN FILE_NAME: runs the demo beside a library that is loaded under FILE_NAME.
run_beside() {
    cp -- "$apps/loader/lib$1.so" "$2"
    succeeds launch "$shim:$PWD/$2" demo 500
}

expect_thread_ignored() {
    run_beside "$@"
    reported 'waits skipped' -gt 0
}

expect_thread_counted() {
    run_beside "$@"
    reported 'waits skipped' -eq 0
    reported 'waits kept in case another thread has to end them' -gt 0
}

@test "OpenBLAS is recognized when it is loaded as libcblas.so.3" {
    expect_thread_ignored blas_standard libcblas.so.3
}

@test "OpenBLAS is recognized under a generic soname" {
    expect_thread_ignored blas_generic libblas.so.3
}

@test "OpenBLAS is recognized in a wheel's renamed copy" {
    expect_thread_ignored blas_wheel liblapack.so.3
}

@test "the threads of another vendor's BLAS count" {
    expect_thread_counted blas_other_vendor libblas.so.3
}

@test "the threads of a library that links OpenBLAS statically count" {
    expect_thread_counted blas_linked_statically libopenblas_solver.so
}

@test "the threads of a library that only shares a service library's name count" {
    expect_thread_counted blas_same_name libucs.so.0
}
