#!/usr/bin/env bats
# slipstream doctor, on the stand-in driver. Where it names an obstacle, the obstacle is shown too.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

source "$BATS_TEST_DIRNAME/common.bash"
source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"

doctor() {
    BUILD_DIR=$build slipstream doctor "$@"
}

# Its lines are folded, so advice is looked for in one long line.
advises() {
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]]
}

# compile_app NAME [CC_OPTION...]: a program that exits with 0 if the shim is in it.
compile_app() {
    cc -x c -o "$1" "${@:2}" - <<'END'
#include <stdio.h>
#include <string.h>
int main(void)
{
    char line[8192];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        if (strstr(line, "libslipstream"))
            return 0;
    return 3;
}
END
}

# fake_driver VERSION RESULT: a libcuda.so.1 that has two functions, which return RESULT.
fake_driver() {
    cc -shared -fPIC -x c -o libcuda.so.1 - <<END
int cuDriverGetVersion(int *version) { *version = $1; return $2; }
int cuInit(unsigned flags) { return $2; }
END
    export LD_LIBRARY_PATH=$PWD
}

needs_privileges() {
    ((EUID == 0)) || skip "only root can give a file away"
    [[ $(findmnt -no OPTIONS -T .) != *nosuid* ]] || skip "this directory is mounted nosuid"
}

@test "a sound machine and program pass" {
    compile_app "my app"
    run -0 doctor "./my app"
    shows "ok       the driver is new enough: it supports CUDA 13.0 ($build/tests/sim/libcuda.so.1)"
    shows "ok       GPU 0: Slipstream stand-in, compute capability 9.0"
    shows "ok       HMM is off"
    shows "loads ($shim)"
    shows "ok       ./my app takes a preload"
    lacks "note  "
    LD_PRELOAD=$shim "./my app"
}

@test "the program is not run, and its arguments are ignored" {
    write_script app <<<'touch started'
    run -0 doctor -- ./app --size 3
    [ ! -e started ]
}

@test "HMM, several GPUs and managed memory that is not concurrent are noted" {
    SIM_HMM=1 SIM_DEVICES=2 SIM_CONCURRENT_MANAGED=0 run -0 doctor
    shows "note     HMM is on"
    advises "SLIPSTREAM_REACH=arguments"
    shows "GPU 1: "
    shows "note     2 GPUs are visible"
    shows "note     managed memory is not concurrent"
}

@test "a driver that does not load is a problem" {
    echo >libcuda.so.1
    LD_LIBRARY_PATH=$PWD run -1 doctor
    shows "problem  the driver does not load: $PWD/libcuda.so.1: "
    [ "${lines[-1]}" = "1 problem found." ]
}

@test "an old driver is a problem" {
    fake_driver 12020 0
    run -1 doctor
    shows "problem  the driver is too old: it supports CUDA 12.2"
    advises "CUDA 12.4 or later"
    lacks "Slipstream does not work"
}

@test "the toolkit's stub is told from a driver" {
    fake_driver 0 34
    run -1 doctor
    shows "problem  the driver is only the toolkit's stub ($PWD/libcuda.so.1)"
    [ "${lines[-1]}" = "1 problem found." ]
}

@test "a driver that finds no GPU, or does not start, is a problem" {
    CUDA_VISIBLE_DEVICES='' SIM_FAIL=cuInit:1=100 run -1 doctor
    shows "problem  no GPU is visible (CUDA_VISIBLE_DEVICES is '')"
    lacks HMM
    SIM_FAIL=cuInit:1=999 run -1 doctor
    shows "problem  the driver does not work: CUDA_ERROR_UNKNOWN"
}

@test "the policy is shown as it applies to the program" {
    use_policy <<<$'[program dem*]\nsync = keep'
    run -0 doctor "$apps/demo"
    advises "sync = keep # $SLIPSTREAM_POLICY:2"
    run -0 doctor
    advises "sync = defer # default"
}

@test "a policy that is mistaken or off is a problem, and one that observes is noted" {
    SLIPSTREAM_SYNK=keep run -1 doctor
    shows 'did you mean "SLIPSTREAM_SYNC"'
    [ "${lines[-1]}" = "1 problem found." ]
    SLIPSTREAM_MODE=off run -1 doctor
    shows "problem  the policy turns Slipstream off"
    SLIPSTREAM_MODE=observe run -0 doctor
    shows "note     the policy only observes"
}

@test "the user's report is left alone" {
    mkdir -p config/slipstream
    echo "report = $PWD/from-file" >config/slipstream/policy
    run -0 doctor
    SLIPSTREAM_REPORT=$PWD/from-variable run -0 doctor
    [ ! -e from-file ]
    [ ! -e from-variable ]
}

@test "other preloads are tried one by one" {
    wrapper=$build/tests/neighbours/libdriver_wrapper.so
    binder=$build/tests/neighbours/libdeep_binder.so
    LD_PRELOAD="libm.so.6 absent.so:$wrapper:$binder" SLIPSTREAM_MODE=off run -1 doctor
    shows "ok       it loads beside libm.so.6"
    shows "note     absent.so, from LD_PRELOAD, does not load"
    shows "$wrapper: another library replaces functions of the driver"
    [[ $output == *"problem  it does not work beside $binder: "*RTLD_DEEPBIND* ]]
}

@test "a shim that does not load is a problem" {
    mkdir broken
    cp "$build"/slipstream-{check,probe} broken
    echo >broken/libslipstream.so
    BUILD_DIR=broken run -1 slipstream doctor
    shows "problem  Slipstream does not work here: object '$PWD/broken/libslipstream.so'"
}

@test "a fully static program is a problem" {
    for linking in -static -static-pie; do
        compile_app app $linking
        LD_PRELOAD=$shim run -3 ./app
        run -1 doctor ./app
        shows "problem  ./app is fully static"
    done
}

@test "a program for another architecture or C library is a problem" {
    compile_app app
    printf '\xb7' | dd of=app bs=1 seek=18 conv=notrunc status=none
    run -1 doctor ./app
    shows "problem  ./app is built for AArch64"
    compile_app app -Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1
    run -1 doctor ./app
    shows "problem  ./app is not built for glibc"
    compile_app app -Wl,--dynamic-linker=/absent/ld-linux-x86-64.so.2
    run -1 doctor ./app
    shows "its loader /absent/ld-linux-x86-64.so.2 is missing"
}

@test "a program that is cut short is a problem" {
    compile_app app
    for size in 100 20 0; do
        truncate -s $size app
        run -1 doctor ./app
        shows "problem  ./app is neither a Linux program nor a script"
    done
}

@test "setuid and setgid are problems for those whom they change" {
    needs_privileges
    for bit in u g; do
        compile_app app
        chmod $bit+s app
        LD_PRELOAD=$shim ./app
        run -0 doctor ./app
        shows "note     ./app is set${bit}id, so the loader ignores LD_PRELOAD for other users"

        chown 65534:65534 app
        chmod $bit+s app
        LD_PRELOAD=$shim run -3 ./app
        run -1 doctor ./app
        shows "problem  ./app is set${bit}id"
        lacks "takes a preload"
    done
}

@test "file capabilities are a problem for all but root" {
    needs_privileges
    compile_app app
    setcap cap_sys_nice+ep app || skip "capabilities cannot be set here"
    run -0 doctor ./app
    shows "note     ./app has file capabilities"

    # Another user cannot be counted on to reach the build, or this directory, by name.
    cp "$build/slipstream-probe" .
    run -0 setpriv --reuid=65534 ./slipstream-probe file app
    shows "privileged capabilities you"
}

@test "AddressSanitizer is a problem until it is told to allow a preload" {
    compile_app app -fsanitize=address
    LD_PRELOAD=$shim run -1 ./app
    run -1 doctor ./app
    advises "Set ASAN_OPTIONS=verify_asan_link_order=0."

    export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0
    LD_PRELOAD=$shim ./app
    run -0 doctor ./app
}

@test "a script is judged by its interpreter, through env and other scripts" {
    compile_app fixed -static
    printf '#! %s -x\n' "$PWD/fixed" >inner
    chmod +x inner
    for line in "$PWD"/{fixed,inner} '/usr/bin/env fixed' '/usr/bin/env -S -u A B=1 inner -x'; do
        printf '#!%s\n' "$line" >script
        chmod +x script
        PATH=$PWD:$PATH run -1 doctor ./script
        shows "fixed (the interpreter of ./script) is fully static"
        shows "the policy for fixed"
    done
}

@test "a script that cannot start is a problem" {
    touch script
    chmod +x script
    printf '#!/bin/sh\r\n' >script
    run -1 doctor ./script
    shows "its #! line ends as on Windows"
    printf '\xef\xbb\xbf#!/bin/sh\n' >script
    run -1 doctor ./script
    advises "no byte-order mark"
    echo '#!/usr/bin/env no-such-shell' >script
    run -1 doctor ./script
    shows "its interpreter 'no-such-shell' is missing"
    echo "#!$PWD/script" >script
    run -1 doctor ./script
    shows "scripts without end"
}

@test "mistakes in the command line are named" {
    run -2 doctor ./absent
    shows "./absent: no such program"
    run -2 doctor --all
    shows "no option '--all'"
}
