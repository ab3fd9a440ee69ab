#!/usr/bin/env bats
# Cluster and cooperative launches.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

@test "they are replayed with their attributes" {
    hastily holds launch_attributes same_arguments
    reported 'launches replayed' -gt 1400
}

@test "their nodes are never patched" {
    hastily holds launch_attributes changing_arguments
    reported 'launches replayed' -gt 0
}

@test "a grid that the attributes make invalid fails at once" {
    hastily holds launch_attributes invalid_grids
}

@test "they are launched directly if their node cannot be made" {
    needs_stand_in 'fail on demand'
    SIM_FAIL=cuGraphKernelNodeSetAttribute:1+ hastily holds launch_attributes same_arguments
    logged 'fail cuGraphKernelNodeSetAttribute' -gt 0
}

@test "launches with other attributes go to the driver as they are" {
    hastily holds launch_attributes priority
    reported 'launches replayed' -eq 0
    logged 'attribute 8' -eq 600
}
