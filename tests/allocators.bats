#!/usr/bin/env bats
# Allocators other than cuMemAlloc at a fixed size.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

recycles() {
    holds allocators "$@"
    reported 'pool hits' -gt 0
}

@test "pitched blocks are recycled, with the driver's pitch" {
    recycles pitches
    logged 'call cuMemAllocPitch_v2' -eq 4
}

@test "a recycled pitched block reads as zero" {
    recycles pitched_blocks_are_zero
}

@test "a pitched request with an invalid element size fails" {
    recycles invalid_element_size
}

@test "cached pitched blocks give way beside a resident kernel" {
    SIM_MEMORY=64M holds allocators pitched_block_gives_way
}

@test "blocks whose sizes vary are recycled" {
    hastily recycles varying_sizes
    reported 'pool hits' -gt 570
    logged 'call cuMemGetInfo_v2' -lt 30
}

@test "a block that is recycled at another size reads as zero" {
    recycles varying_blocks_are_zero
}

@test "the range of a padded block is the requested one" {
    recycles range_of_padded_block
}

@test "a pointer into padding belongs to no block" {
    recycles pointer_into_padding
}

@test "copies and memsets that end in padding fail" {
    recycles copies_into_padding
}

@test "padding stays hidden after the shim is disabled" {
    recycles padding_after_disabling
}

@test "padding stays hidden while the context is suspended" {
    SIM_PATIENCE_MS=60000 hastily recycles padding_while_suspended
    reported suspensions -gt 0
}

@test "a request is served without padding if the driver refuses that" {
    needs_stand_in 'fail a call'
    SIM_FAIL=cuMemAlloc_v2:6 hastily succeeds shimmed allocators growing_sizes
    logged 'fail cuMemAlloc_v2' -eq 1
}

@test "the padding of live blocks is limited" {
    needs_stand_in 'count single bytes'
    recycles padding_is_limited
}

@test "blocks are not padded while memory is scarce" {
    needs_stand_in 'count single bytes'
    holds allocators no_padding_in_scarce_memory
}

@test "blocks are not padded once memory has been exported" {
    needs_stand_in 'count single bytes'
    holds allocators no_padding_after_export
}

@test "blocks are not padded while the program only allocates" {
    needs_stand_in 'count single bytes'
    holds allocators no_padding_during_growth
}

# after_raised_threshold SCENARIO: it passes once Slipstream has raised the release threshold.
after_raised_threshold() {
    on_gpu || succeeds plain allocators async_cycles "$1" || return
    succeeds shimmed allocators async_cycles threshold_is_raised "$1"
}

@test "stream-ordered memory is retained while the program cycles" {
    holds allocators async_cycles
    logged map -le 3
    logged 'call cuMemPoolSetAttribute' -eq 1
}

@test "pool=off leaves the release threshold alone" {
    SLIPSTREAM_POOL=off holds allocators async_cycles
    logged 'call cuMemPoolSetAttribute' -eq 0
}

@test "retained memory is limited by pool_limit, and live memory does not count" {
    holds allocators async_cycles_beside_permanent_block
    logged map -le 4
}

@test "retained memory reads as zero" {
    after_raised_threshold async_blocks_are_zero
}

@test "the default pool's attributes do not show retention" {
    after_raised_threshold pool_attributes_are_default
}

@test "the program's own release threshold holds" {
    after_raised_threshold own_threshold
}

@test "nothing is retained once the program selects its own pool" {
    after_raised_threshold own_pool
}

@test "retained memory is released for a query of free memory, beside a resident kernel" {
    after_raised_threshold released_for_query_beside_resident_kernel
}

@test "retained memory is released before an allocation fails" {
    needs_stand_in 'be filled cheaply'
    SIM_MEMORY=64M holds allocators released_for_allocation
    logged 'call cuMemPoolTrimTo' -eq 1
}

@test "retained memory is released when the program is idle" {
    after_raised_threshold released_when_idle
}

@test "retained memory is released when its context ends" {
    after_raised_threshold released_by_reset
}

@test "retained memory is released when the shim is disabled" {
    after_raised_threshold released_by_disabling
}

@test "releasing retained memory leaves a capture valid" {
    after_raised_threshold released_during_capture
}

@test "retention ends when no wait separates a free from the next allocation" {
    after_raised_threshold async_cycles_without_waits
}

@test "stream-ordered memory that cuMemFree frees is retained too" {
    holds allocators async_block_freed_by_blocking_call
    logged map -le 3
}

@test "a finished block that is freed in stream order is recycled" {
    recycles finished_block_freed_in_stream_order
}

@test "a block that is freed in stream order is not recycled while work may use it" {
    holds allocators busy_block_freed_in_stream_order
    reported 'pool hits' -eq 0
}

@test "managed temporaries are recycled" {
    recycles managed_temporaries
    logged 'call cuMemAllocManaged' -le 100 # of 401; the mock driver's own page faults count too
}

@test "managed temporaries that the host touches are rarely recycled" {
    holds allocators managed_temporaries_on_host
    reported 'pool hits' -lt 40
}

@test "a recycled managed block reads as zero for the host" {
    SIM_PATIENCE_MS=1000 recycles managed_blocks_are_zero_for_host
}

@test "a recycled managed block reads as zero for the device" {
    recycles managed_blocks_are_zero_for_device
}

@test "a managed block that was advised, prefetched or attached is not cached" {
    holds allocators managed_blocks_with_state
    reported 'pool peak bytes' -eq 0
}

@test "a cached managed block is refused as a freed one is" {
    holds allocators freed_managed_block
    reported 'pool peak bytes' -gt 0
}

@test "a texture that is made for each call is recycled, and waits are deferred" {
    hastily holds allocators texture_for_each_call
    logged 'call cuTexObjectCreate' -eq 3
    logged 'call cuTexObjectDestroy' -eq 0
    reported 'waits skipped' -gt 100
}

@test "cached textures are evicted only after their kernels have ended" {
    SIM_PATIENCE_MS=60000 hastily holds allocators many_textures
    logged 'call cuTexObjectDestroy' -ge 168
    logged 'early destroy' -eq 0
}

@test "a cached texture is answered for as a destroyed one is" {
    same_output allocators destroyed_texture
}

@test "a cached texture does not keep its memory allocated" {
    holds allocators texture_does_not_hold_memory
}
