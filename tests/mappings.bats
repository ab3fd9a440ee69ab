#!/usr/bin/env bats
# Shared, virtual and stream-ordered memory costs only the waits behind the work that uses it.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

export WITH_PTX=1

@test "an exported block" {
    guarded_early mappings exported_block
    reported 'waits kept behind work that another process can see' -gt 0
}

@test "sync = drop does not drop the wait behind it" {
    SLIPSTREAM_SYNC=drop holds mappings copy_into_exported_block
}

@test "a block that is exported between the launch and the wait" {
    guarded mappings exported_before_wait
}

@test "a block that is exported after launches with the same arguments" {
    guarded_early mappings exported_after_use
}

@test "a copy into an exported block" {
    guarded mappings copy_into_exported_block
}

@test "a loaded pointer to an exported block" {
    guarded mappings loaded_pointer_to_exported_block
}

@test "a kernel without a summary gains again once the block is freed" {
    WITH_PTX='' guarded_early mappings exported_block_is_freed
}

@test "another process reads an exported block" {
    guarded sharing other_process
}

@test "another process writes a block that it has imported" {
    guarded sharing importer_writes
}

@test "recording an interprocess event" {
    guarded mappings interprocess_event_record
}

@test "waiting for an interprocess event" {
    guarded mappings interprocess_event_wait
}

@test "private virtual memory" {
    guarded_early mappings private_mapping
}

@test "virtual memory that can be exported" {
    guarded_early mappings exportable_mapping
}

@test "virtual memory on the host" {
    guarded_early mappings host_mapping
}

@test "virtual memory that a second device may access" {
    needs_stand_in 'have two devices'
    SIM_DEVICES=2 holds mappings mapping_with_peer_access
    reported 'waits kept with peer access enabled' -gt 0
}

@test "unmapping drains" {
    guarded_early mappings unmap_after_wait
}

@test "a pool of the program's own" {
    guarded_early mappings own_pool
}

@test "a block that is exported from such a pool" {
    guarded_early mappings exported_pool_block
}

@test "HMM: virtual and stream-ordered memory is device memory" {
    needs_stand_in 'turn HMM on'
    SIM_HMM=1 guarded_early mappings private_mapping
    SIM_HMM=1 guarded_early mappings own_pool
}
