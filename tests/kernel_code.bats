#!/usr/bin/env bats
# What a kernel's code and attributes allow: replay, and deferring the wait behind it.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

expect_replay() {
    hastily holds kernel_code "$1"
    reported 'launches replayed' -gt 0
    reported 'waits skipped' -gt 0
}

@test "a kernel that reads %gridid is not replayed, and its waits are deferred" {
    hastily holds kernel_code grid_ids
    reported 'launches replayed' -eq 0
    reported 'waits skipped' -gt 0
}

@test "code that cannot be checked is not replayed, and its waits are kept" {
    needs_stand_in 'load an image that Slipstream cannot read'
    hastily holds kernel_code grid_ids_in_unreadable_image
    reported 'launches replayed' -eq 0
    reported 'waits skipped' -eq 0
}

@test "another kernel of the same module is replayed" {
    expect_replay neighbor_of_grid_id_reader
}

@test "the image is found from the function of a library's kernel" {
    expect_replay function_of_library_kernel
}

@test "the image is found from the function of a library's module" {
    expect_replay function_of_library_module
}

@test "the image is found from an enumerated kernel" {
    expect_replay enumerated_kernel
}

@test "the program may overwrite an image that it has loaded" {
    expect_replay image_is_overwritten
}

@test "a large module is read once its launches have paid for that" {
    needs_stand_in 'run a kernel that has only a name'
    expect_replay large_module
    reported 'waits kept behind a new or larger kernel' -gt 2000
}

@test "a program that handles a trap sees it at the same wait, and goes on" {
    same_output kernel_code falls_back_after_trap
    [[ $(<results) == 'finished on the CPU' ]]
    reported 'waits skipped' -gt 0
    reported 'waits kept behind a kernel that may trap' -gt 0
}

@test "a kernel that uses a tensor map is not replayed" {
    hastily holds kernel_code tensor_map_kernel
    reported 'launches replayed' -eq 0
}

@test "after a kernel that uses a tensor map, the driver makes the small copies" {
    needs_stand_in 'promise a device with tensor maps'
    hastily holds kernel_code descriptor_copies
    reported 'copies carried' -gt 0
    hastily holds kernel_code tensor_map_kernel descriptor_copies
    reported 'copies carried' -eq 0
}

@test "after the driver has written a tensor map, it makes the small copies" {
    needs_stand_in 'edit a tensor map that was never encoded'
    hastily holds kernel_code tensor_map_edit descriptor_copies
    reported 'copies carried' -eq 0
    reported 'graphs built' -eq 0
}

@test "an attribute that changes at each launch leaves the other kernels' graphs alone" {
    hastily holds kernel_code attribute_set_per_launch
    reported 'launches replayed' -gt 3000
    logged 'call cuFuncGetName' -lt 20
}

@test "so does a cache configuration that changes at each launch" {
    expect_replay cache_config_set_per_launch
    logged 'call cuFuncGetName' -lt 20
}
