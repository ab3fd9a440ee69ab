#!/usr/bin/env bats
# The contract: host memory that kernels reach indirectly.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

# AddressSanitizer maps so much that any number looks like a host address, and no wait is skipped.
guarded_with_hmm() {
    local check=guarded
    [[ -z ${ASAN_OPTIONS-} ]] || check=holds
    SIM_HMM=1 "$check" indirect "$1"
}

@test "a pointer in a struct" {
    guarded indirect in_struct
}

@test "a pointer in a packed struct" {
    guarded indirect in_packed_struct
}

@test "a pointer just past its block" {
    guarded indirect past_the_end
    SLIPSTREAM_REACH=arguments guarded indirect past_the_end
}

@test "a pointer in a buffer of arguments" {
    guarded indirect in_buffer_of_arguments
}

@test "a pointer in an uploaded table" {
    guarded indirect in_table
}

@test "a pointer in an upload too large to scan" {
    guarded indirect in_large_table
}

@test "a pointer in the second row of a 2D upload" {
    guarded indirect in_second_row
}

@test "a pointer that a host function puts into a queued upload" {
    guarded indirect staged_by_host_function
}

@test "a pointer in a symbol" {
    guarded indirect in_symbol
}

@test "a pointer stored by an earlier kernel" {
    guarded indirect stored_by_kernel
}

@test "a pointer stored by the program's own graph" {
    guarded indirect stored_by_graph
}

@test "a pointer uploaded before its memory was registered" {
    guarded indirect uploaded_before_registering
}

@test "waits are skipped again once the block is freed" {
    guarded indirect until_freed
}

@test "HMM: a pointer to the heap" {
    guarded_with_hmm ordinary_heap
}

@test "HMM: a pointer to the stack, in a packed struct" {
    guarded_with_hmm ordinary_stack
}

@test "HMM: a pointer to static memory, in a table" {
    guarded_with_hmm ordinary_static_in_table
}

@test "a pointer that reaches a kernel which is already running" {
    guarded indirect while_kernel_runs
}

@test "a pointer stored by a graph that was built node by node" {
    guarded indirect stored_by_built_graph
}

@test "a pointer still counts after another block is freed" {
    guarded indirect outlasts_another_free
}

@test "a pointer counts again when its pinned address comes back" {
    guarded indirect pinned_address_reused
}

@test "a pointer counts again when its managed address comes back" {
    guarded indirect managed_address_reused
}

@test "a base pointer shifted by a global index" {
    guarded indirect biased_by_global_index
}

@test "a base pointer shifted far upwards, in a table" {
    guarded indirect biased_upwards_in_table
}

@test "a base pointer shifted into a device block" {
    guarded indirect biased_into_device_block
}

@test "HMM: a shifted base pointer to the heap" {
    guarded_with_hmm ordinary_heap_biased
}

@test "uploads are scanned only while deferred waits pay for that" {
    holds indirect few_uploads
    reported 'waits skipped' -gt 0
    holds indirect many_uploads
    reported 'waits skipped' -eq 0
}
