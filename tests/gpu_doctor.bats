#!/usr/bin/env bats
# slipstream doctor on a real driver, against what nvidia-smi says.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/common.bash"
source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"

export BUILD_DIR=$build

@test "the driver, the GPU and a program with the static runtime pass" {
    CUDA_DEVICE_ORDER=PCI_BUS_ID run -0 slipstream doctor "$apps/runtime_everyday"
    IFS=, read -r name capability < <(nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader)
    shows "GPU 0: $name, compute capability$capability"
    shows "it supports CUDA $(nvidia-smi -q | sed -n 's/^CUDA Version *: //p') ("
    shows "runtime_everyday takes a preload"
}

@test "HMM is as nvidia-smi says" {
    case $(nvidia-smi -q | sed -n '/Addressing Mode/{s/.*: //p;q}') in
    HMM | ATS) expected=on ;;
    None) expected=off ;;
    *) skip "nvidia-smi does not say" ;;
    esac
    run -0 slipstream doctor
    shows "HMM is $expected"
}

@test "a hidden GPU is a problem" {
    CUDA_VISIBLE_DEVICES='' run -1 slipstream doctor
    shows "no GPU is visible (CUDA_VISIBLE_DEVICES is '')"
}

@test "a preload that wraps the driver is a problem" {
    LD_PRELOAD=$build/tests/neighbours/libdriver_wrapper.so run -1 slipstream doctor
    shows "another library replaces functions of the driver"
}
