# For the library's suites.
# shellcheck shell=bash disable=SC2034,SC2154

bats_require_minimum_version 1.5.0

build=${BUILD_DIR:-$BATS_TEST_DIRNAME/../build}
programs=$build/tests/lib
unset CC SLIP_CACHE_MAX_KB
export SLIP_CACHE_DIR=$BATS_FILE_TMPDIR/cache

# The programs exit with 77 where there is no GPU for them.
on_gpu() {
    run timeout 600 "$@"
    ((status != 77)) || skip "no GPU, or too small a one"
    ((status == 0))
}
