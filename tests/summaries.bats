#!/usr/bin/env bats
# Kernels with a summary: which waits are skipped beside host-visible memory and other threads.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

with_hmm() {
    needs_stand_in 'turn HMM on'
    SIM_HMM=1 "$@"
}

@test "waits are skipped beside a pinned buffer that has escaped" {
    guarded_early summaries beside_escaped_buffer
}

@test "they are not without the PTX, or with reach = any" {
    WITH_PTX='' holds summaries beside_escaped_buffer
    reported 'waits skipped' -eq 0
    SLIPSTREAM_REACH=any holds summaries beside_escaped_buffer
    reported 'waits skipped' -eq 0
}

@test "HMM: a 64 MiB upload costs no skipped wait" {
    needs_stand_in 'turn HMM on'
    hastily holds summaries after_large_upload
    skipped_count=$(sed -n 's/^waits skipped: //p' "$report")
    ((skipped_count > 150))
    SIM_HMM=1 hastily holds summaries after_large_upload
    reported 'waits skipped' -ge $((skipped_count - 2))
}

@test "a kernel that is given a pinned buffer now and then" {
    guarded summaries direct_pointer
}

@test "a pointer that is another plus a difference" {
    guarded summaries pointer_difference
}

@test "the same in a kernel's first launches" {
    holds summaries pointer_difference_from_start
}

@test "a pointer that is passed in two halves" {
    guarded summaries pointer_in_halves
}

@test "a pointer that each thread decrypts" {
    holds summaries encrypted_pointer
}

@test "arguments that alias" {
    guarded summaries aliasing_arguments
}

@test "a pointer that only some threads select" {
    guarded summaries selected_pointer
}

@test "a grid that grows while the arguments stay" {
    guarded summaries larger_grid
}

@test "a grid-stride loop" {
    guarded summaries grid_stride_loop
}

@test "loaded indexes" {
    guarded summaries loaded_indexes
}

@test "loaded indexes from a base that is biased into a device allocation" {
    guarded summaries biased_base_with_loaded_indexes
}

@test "a pointer in a symbol that callees write and read" {
    guarded summaries pointer_in_symbol_of_callee
}

@test "a texture on pinned memory" {
    guarded summaries texture_on_host_memory
}

@test "a texture on device memory costs no wait" {
    holds summaries texture_on_device_memory
    reported 'waits skipped' -gt 20
}

@test "a managed variable, by name and by address" {
    guarded summaries managed_variable
}

@test "HMM: a pageable buffer" {
    with_hmm guarded summaries pageable_pointer
}

@test "HMM: a pageable buffer behind a difference" {
    with_hmm guarded summaries pageable_pointer_difference
}

@test "HMM: a pageable buffer with loaded indexes" {
    with_hmm guarded summaries pageable_loaded_indexes
}

@test "a kernel that does not print, in a module that does" {
    holds summaries silent_kernel_of_printing_module
    reported 'waits skipped' -gt 20
}

@test "a kernel that prints keeps its text in order" {
    same_output printing interleaved
    same_output printing more_than_the_ring_holds
    reported 'waits kept behind a graph or a kernel that may print' -ge 300
}

@test "waits are skipped beside an idle thread" {
    guarded_early summaries beside_idle_thread
}

@test "they are not without the PTX, or with threads = keep" {
    WITH_PTX='' holds summaries beside_idle_thread
    reported 'waits skipped' -eq 0
    SLIPSTREAM_THREADS=keep holds summaries beside_idle_thread
    reported 'waits skipped' -eq 0
}

@test "by policy, summaries are ignored beside a thread and a pinned buffer" {
    holds summaries escaped_buffer beside_idle_thread
    reported 'waits skipped' -gt 0
    SLIPSTREAM_REACH=any holds summaries escaped_buffer beside_idle_thread
    reported 'waits skipped' -eq 0
    SLIPSTREAM_THREADS=keep holds summaries escaped_buffer beside_idle_thread
    reported 'waits skipped' -eq 0
}

@test "a thread releases a kernel that spins on a volatile flag" {
    holds company released_by_new_thread
}

@test "a thread releases a kernel that spins on an atomic" {
    holds summaries spin_on_atomic
    reported 'waits skipped' -gt 0
}

@test "a thread releases a kernel that the awaited stream follows" {
    holds summaries spin_on_other_stream
    reported 'waits skipped' -gt 0
}

@test "pointers that reach a kernel indirectly" {
    for scenario in in_struct in_packed_struct past_the_end in_table in_large_table in_symbol \
        stored_by_kernel while_kernel_runs pinned_address_reused biased_by_global_index \
        biased_upwards_in_table biased_into_device_block
    do
        guarded indirect "$scenario"
    done
}
