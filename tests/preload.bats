#!/usr/bin/env bats
# Slipstream as a guest in a process, whether or not that uses CUDA.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

exported() {
    nm --dynamic --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u
}

@test "it needs only libc" {
    run -0 readelf --dynamic "$shim"
    needed=$(awk '/NEEDED/ && !/\[ld-linux/ { print $NF }' <<<"$output")
    [[ $needed == '[libc.so.6]' ]]
}

@test "it exports only names that the driver, the library or libc defines" {
    exported "$shim" >ours
    exported "$(ldd "$shim" | awk '/libc\.so/ { print $3 }')" >libc
    grep -qx cuLaunchKernel ours
    run -1 grep -vE '^(cu[A-Z]|slip_)' <(comm -23 ours libc)
}

# in_script TEXT: runs a script that has the preload, as its commands will.
in_script() {
    preloaded bash -c "$1"
}

@test "without CUDA it starts no thread and opens no file" {
    same_output bystander describe
}

@test "without CUDA a report says so" {
    succeeds shimmed bystander errno
    [[ $(head -n 1 "$report") == 'No CUDA call was intercepted in this process.' ]]
    report=$report.json succeeds shimmed bystander errno
    grep -q '"used_cuda": false' "$report.json"
    use_policy <<<'report = stderr'
    run -0 --separate-stderr in_script true
    [[ -z $output && $stderr == 'slipstream: no CUDA call was intercepted in bash;'* ]]
}

@test "with mode=off or no report it says nothing" {
    SLIPSTREAM_MODE=off succeeds shimmed bystander errno
    [[ ! -e $report ]]
    run -0 in_script true
    [[ -z $output ]]
}

@test "a script's helpers neither replace its program's report nor add their own" {
    local script="/bin/true; (:); '$apps/demo' 100 >/dev/null; /bin/true; (:)"
    SLIPSTREAM_REPORT=$report run -0 in_script "$script; exit"
    [[ -z $output ]]
    reported 'waits seen' -gt 0
    SLIPSTREAM_REPORT=$report run -0 in_script "$script; exec /bin/true"
    reported 'waits seen' -gt 0
    SLIPSTREAM_REPORT=stderr run -0 in_script "$script; exit"
    (($(grep -c 'no CUDA call' <<<"$output") == 1))
    SLIPSTREAM_REPORT=each.%p in_script "$script; exit"
    (($(find . -name 'each.*' | wc -l) == 2))
}

@test "without CUDA an earlier run's report stays, and stderr says why" {
    echo earlier >"$report"
    touch -d yesterday "$report"
    SLIPSTREAM_REPORT=$report run -0 in_script true
    [[ $output == *'no CUDA call was intercepted'* && $(<"$report") == earlier ]]
}

@test "without CUDA it prints no mistakes of the policy" {
    SLIPSTREAM_SYNK=keep run -0 --separate-stderr shimmed bystander describe
    [[ -z $stderr ]]
}

@test "errno is untouched, at startup and by the hooks" {
    holds bystander errno
}

@test "dlerror tells the same story" {
    holds bystander dlerror
}

@test "RTLD_NEXT works for a library preloaded after it" {
    succeeds launch "$shim:$apps/libinterposer.so" bystander interposer
}

@test "RTLD_NEXT works for a library preloaded before it" {
    succeeds launch "$apps/libinterposer.so:$shim" bystander interposer
}

@test "the test programs are tied to no driver" {
    for program in demo visible runtime_everyday; do
        run -0 readelf --dynamic "$apps/$program"
        [[ $output != *RPATH* && $output != *RUNPATH* ]]
    done
}

# Its allocator reads a clock before our constructor has run, while a dlerror message is pending.
@test "AddressSanitizer's runtime can be preloaded before it" {
    compiler=$(configured CMAKE_C_COMPILER)
    runtime=$("$compiler" -print-file-name=libasan.so)
    [[ -e $runtime ]] || skip 'the compiler has no libasan.so'
    "$compiler" -fsanitize=address -x c -o sanitized - <<<'int main(void) { return 0; }'
    ASAN_OPTIONS=detect_leaks=0 run -0 timeout 60 env LD_PRELOAD="$runtime:$shim" ./sanitized
}

@test "a library's variables may have the names of hooked functions" {
    compiler=$(configured CMAKE_C_COMPILER)
    "$compiler" -shared -fPIC -fno-builtin -x c -o libnames.so - <<'END'
int err, error, time;
int set_variables(void) { err = 1, error = 2, time = 3; return err + error + time; }
END
    "$compiler" -x c -o user - -L. -lnames -Wl,-rpath,"$PWD" <<'END'
int set_variables(void);
int main(void) { return set_variables(); }
END
    run -6 preloaded ./user
}
