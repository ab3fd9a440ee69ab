#!/usr/bin/env bats
# Direct links to entry points that the table lacks disable Slipstream, however they are linked.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

# expect_disabled_by FILE_NAME
expect_disabled_by() {
    grep -q "^stood down: .*links to an entry point.*(cuFutureMapToHost in .*/$1)" "$report"
}

check_executable() {
    holds "loader/$1" reads_through_a_view
    expect_disabled_by "$1"
}

check_plugin() {
    PLUGIN=$apps/loader/$1 holds plugins --expect-early plugin_reads_through_a_view
    expect_disabled_by "$1"
}

@test "an executable that is not position-independent" {
    check_executable future_non_pie
}

@test "an executable without a PLT" {
    check_executable future_no_plt
}

@test "an executable with a System V hash table" {
    check_executable future_sysv_hash
}

@test "a library that is loaded later, and does not depend on the driver" {
    check_plugin libimports_without_dependency.so
}

@test "a weak import" {
    check_plugin libimports_weakly.so
}

@test "a name that the driver does not define is no entry point" {
    local plugins=$apps/loader/lib
    succeeds launch \
        "$shim:${plugins}other_library.so:${plugins}imports_other_library.so:${plugins}imports_absent_function.so" \
        demo 500
    reported 'waits skipped' -gt 0
}
