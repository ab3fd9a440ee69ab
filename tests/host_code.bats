#!/usr/bin/env bats
# Waits are kept in programs whose clocks or output bypass libc, and only in those.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

bypass_counter='waits kept in a program that bypasses libc'

use_plugin() {
    export PLUGIN=$apps/loader/lib$1.so
}

# expect_waits_kept SAMPLE...: beside each sample, loaded at startup.
expect_waits_kept() {
    for sample; do
        echo "sample: $sample"
        succeeds launch "$shim:$apps/loader/lib$sample.so" demo 500
        reported 'waits skipped' -eq 0
        reported "$bypass_counter" -gt 0
    done
}

expect_waits_deferred() {
    succeeds launch "$shim:$apps/loader/lib$1.so" demo 500
    reported 'waits skipped' -gt 0
    run -1 grep "^$bypass_counter: [1-9]" "$report"
}

@test "an autotuner that reads the cycle counter picks the fastest variant" {
    holds autotuner picks_fastest_variant
    reported 'waits skipped' -eq 0
}

@test "the launches of such a program are still replayed" {
    hastily holds autotuner repeats_a_step
    reported 'waits skipped' -eq 0
    reported 'launches replayed' -gt 0
}

@test "every instruction that reads a counter keeps waits" {
    expect_waits_kept cycle_counter ordered_cycle_counter performance_counter
}

@test "an inline system call keeps waits" {
    expect_waits_kept inline_write legacy_system_call
}

@test "a system call that is harmless on only one path keeps waits" {
    expect_waits_kept conditional_write write_in_loop
}

@test "code without unwind information is scanned" {
    expect_waits_kept no_unwind_information
}

@test "a Go library keeps waits" {
    expect_waits_kept go_note
}

@test "similar bytes inside other instructions do not count" {
    expect_waits_deferred similar_bytes
}

@test "similar data in the executable segment does not count" {
    expect_waits_deferred similar_data
}

@test "futex and gettid do not count" {
    expect_waits_deferred harmless_system_calls
}

@test "dlopen drains deferred waits, and the new library is scanned" {
    use_plugin cycle_counter
    holds plugins --expect-early load_ends_deferral
}

@test "a library that replaces an unloaded one is scanned" {
    use_plugin cycle_counter
    holds plugins load_after_unload_ends_deferral
    reported 'waits skipped' -gt 0
}

@test "dlmopen into a new namespace keeps waits" {
    holds plugins --expect-early new_namespace_ends_deferral
}

@test "a large library is scanned over many waits, which are kept meanwhile" {
    unset SIM_LOG
    use_plugin large_code
    holds plugins many_waits_after_load
    reported "$bypass_counter" -gt 10
    reported 'waits skipped' -gt 0
}

@test "the scan reaches the end of a large library" {
    unset SIM_LOG
    use_plugin after_large_code
    holds plugins many_waits_after_load
    reported 'waits skipped' -eq 0
}

@test "the scan does not deadlock with a thread that holds the loader's lock" {
    SLIPSTREAM_THREADS=order holds plugins scan_beside_holder_of_loader_lock
}

@test "a clock from libc's own handle drains deferred waits" {
    holds plugins --expect-early clock_from_libc_handle
}

@test "a clock from libc's own handle keeps waits beside another interposer" {
    succeeds launch "$shim:$apps/libcounted_clock.so" plugins clock_from_libc_handle
    reported "$bypass_counter" -gt 0
}

@test "a clock from RTLD_NEXT drains deferred waits" {
    use_plugin other_library
    holds plugins --expect-early clock_from_next_object
}

@test "a clock from the vDSO keeps waits" {
    holds plugins clock_from_vdso
}
