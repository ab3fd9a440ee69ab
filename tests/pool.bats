#!/usr/bin/env bats
# The pool, and what programs rely on the allocator for.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

recycles() {
    holds pool "$1"
    reported 'pool hits' -gt 0
}

@test "device blocks are recycled" {
    recycles device_blocks
    logged 'call cuMemAlloc_v2' -lt 10
}

@test "pinned blocks are recycled, once their copies have ended" {
    recycles pinned_blocks
}

@test "pinned blocks keep their flags" {
    recycles pinned_flags
}

@test "a recycled block has exactly the size asked for" {
    recycles exact_ranges
}

@test "a large recycled block reads as zero, on any stream" {
    recycles large_blocks_are_zero
}

@test "a small recycled block reads as zero where a new one would" {
    recycles lone_small_blocks_are_zero
}

@test "a recycled pinned block reads as zero" {
    recycles pinned_blocks_are_zero
}

@test "a double free, or a free inside a block, still fails" {
    holds pool bad_frees_fail
    reported 'waits seen' -gt 0
}

@test "pooled memory counts as free" {
    recycles counts_as_free
}

@test "the pool gives way before an allocation fails" {
    needs_stand_in 'be filled cheaply'
    SIM_MEMORY=64M recycles gives_way
}

@test "a reset empties the pool" {
    recycles after_reset
}

@test "the pool holds what fits under pool_limit, and no more" {
    SLIPSTREAM_POOL_LIMIT=4M holds pool two_waves
    reported 'pool hits' -eq 4
}

@test "an idle pool shrinks" {
    holds pool one_cycle one_cycle stay_idle one_cycle
    reported 'pool hits' -eq 1
}

@test "pool=off sends every call to the driver" {
    SLIPSTREAM_POOL=off holds pool device_blocks
    reported 'pool hits' -eq 0
    logged 'call cuMemFree_v2' -eq 100
}

@test "the memory that is reported as free can be allocated, also after graphs were built" {
    needs_stand_in 'give all of its memory to one allocation'
    SIM_MEMORY=64M holds pool free_memory_is_obtainable
    reported 'graphs built' -gt 0
}

@test "the pool gives way beside a resident kernel" {
    SIM_MEMORY=64M holds pool free_memory_is_obtainable_beside_resident_kernel
}

@test "an allocation that cannot succeed fails beside a resident kernel, and leaves the pool" {
    recycles failed_allocation_beside_resident_kernel
}

@test "a freed pointer is refused beside a resident kernel" {
    holds pool freed_pointer_beside_resident_kernel
}

@test "a block can be freed in stream order" {
    holds pool freed_in_stream_order
    reported 'pool misses' -gt 12
    run -1 grep 'stood down' "$report"
}

@test "small blocks that are freed in a row share a kernel that zeroes them" {
    needs_stand_in 'count kernels'
    hastily succeeds shimmed small_copies many_small_copies freed_in_a_row
    logged 'queue kernel .*' -lt 2000 # the number of frees
}

@test "a wait returns stream-ordered memory to the system, and later waits are deferred again" {
    holds pool async_memory_released_at_wait
    reported 'waits kept after a stream-ordered free' -eq 3
    reported 'waits skipped' -gt 100
}

@test "pitched blocks whose sizes vary go straight back to the driver" {
    holds pool sizes_vary
    reported 'waits seen' -le 8 # one for each free that the pool took
}

@test "so do blocks that would be evicted before their size recurs" {
    SLIPSTREAM_POOL_LIMIT=8M holds pool sizes_recur_beyond_limit
    reported 'waits seen' -le 8
}

@test "a size that recurs among varying ones is cached" {
    holds pool one_size_among_varying
    reported 'pool hits' -gt 100
}

@test "the pool resumes when sizes recur again" {
    holds pool sizes_vary device_blocks
    reported 'pool hits' -gt 80
}
