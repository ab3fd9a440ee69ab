#!/usr/bin/env bats
# slipstream inspect, on each kind of file. Needs neither a driver nor a GPU.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

source "$BATS_TEST_DIRNAME/common.bash"
# shellcheck disable=SC2034 # bats reads it
BATS_TEST_NAME_PREFIX=

ALL_KERNELS='kernels with a summary: 9 of 10 (90%)'

setup_file() {
    local nvcc source=$BATS_TEST_DIRNAME/inspect/kernels.cu
    nvcc=$(configured CUDAToolkit_NVCC_EXECUTABLE)
    cd "$BATS_FILE_TMPDIR" || return
    "$nvcc" -ptx -arch=compute_75 -o kernels.ptx "$source"
    "$nvcc" -c -arch=sm_90 -Xcompiler=-fPIC -o kernels.o "$source"
    local runtime_directory
    runtime_directory=$(dirname -- "$(configured CUDA_cudart_static_LIBRARY)")
    "$nvcc" -L"$runtime_directory" -arch=sm_90 -Xlinker=-s -o app kernels.o
    "$nvcc" -L"$runtime_directory" -arch=sm_90 -shared -o libkernels.so kernels.o
    "$nvcc" -cubin -arch=sm_90 -o kernels.cubin kernels.ptx
    "$nvcc" -fatbin -gencode=arch=compute_75,code=sm_90 -Xfatbin=-compress-all -o no_ptx.fatbin \
        kernels.ptx
    "$nvcc" -fatbin '-gencode=arch=compute_75,code=[sm_90,compute_75]' -o kernels.fatbin kernels.ptx
}

setup() {
    cp "$BATS_FILE_TMPDIR"/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

inspect() {
    BUILD_DIR=$build timeout 60 "$BATS_TEST_DIRNAME/../scripts/slipstream" inspect "$@"
}

# assert_kernel NAME LINE...: $output has exactly these lines under the kernel NAME.
assert_kernel() {
    diff <(printf '  %s\n' "${@:2}") \
        <(awk -v RS= -F '\n' -v name="$1" '$1 == name' <<<"$output" | tail -n +2)
}

# assert_rejected FILE MESSAGE
assert_rejected() {
    run -1 --separate-stderr inspect "$1"
    [[ $stderr == "slipstream: $1: $2"* && -z $output ]]
}

# overwrite_bytes FILE OFFSET TEXT
overwrite_bytes() {
    printf %s "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "inspect prints one line for each pointer and variable of a kernel" {
    run -0 inspect app
    assert_kernel 'scale(int, float const*, float*)' \
        'reads through the pointer at argument offset 8' \
        'reads and writes through the pointer at argument offset 16' \
        'reads the variable solver::factors'
    assert_kernel 'count_calls()' 'writes the managed variable managed_count'
    assert_kernel f 'accesses no global memory'
}

@test "inspect prints what else a kernel may do" {
    run -0 inspect app
    assert_kernel 'clear_rows(float**)' 'reads through the pointer at argument offset 0' \
        'uses pointers that it loads from memory'
    assert_kernel 'decode_pointer(unsigned int const*)' \
        'reads through the pointer at argument offset 0' 'uses pointers that it loads from memory' \
        'uses pointers that it computes'
    assert_kernel 'wait_for_flag(int volatile*)' 'reads through the pointer at argument offset 0' \
        'may spin until global memory changes'
    assert_kernel 'store_grid_id(unsigned long long*)' \
        'writes through the pointer at argument offset 0' 'reads %gridid'
    [[ $output == *$'\n  may trap\n  prints\n'* ]]
    [[ $output == *$'\n  uses textures, surfaces or tensor maps\n'* ]]
}

@test "inspect says why a kernel is unknown" {
    run -0 inspect app
    grep -A 1 -xF 'call_callback(float*)' <<<"$output" | grep '^  unknown: .*indirect call'
}

@test "inspect reads an executable without running it, a library, an object, a fatbin and PTX" {
    for file in app libkernels.so kernels.o kernels.fatbin kernels.ptx; do
        run -0 --separate-stderr inspect "$file"
        [[ ${lines[0]} == "$file, module "*PTX* && ${lines[-1]} == "$ALL_KERNELS" ]]
        [[ -z $stderr && $output != *'the program ran'* ]]
    done
}

@test "inspect warns of machine code that may come from other PTX" {
    run -0 inspect kernels.fatbin
    [[ ${lines[1]} == *'sm_90 only if it was compiled from compute_75.' ]]
    run -0 inspect app
    [[ $output != *'only if'* ]]
}

@test "inspect lists the kernels that have no PTX, and says how to include it" {
    for file in no_ptx.fatbin kernels.cubin; do
        run -0 inspect "$file"
        [[ ${lines[0]} == "$file, module 1: machine code for sm_90" ]]
        assert_kernel 'count_calls()' 'unknown: no PTX is included'
        [[ ${lines[-3]} == 'To include PTX, '* && ${lines[-2]} == 'kernels without PTX: 10' ]]
        [[ ${lines[-1]} == 'kernels with a summary: 0 of 10 (0%)' ]]
    done
}

@test "inspect counts a module whose machine code is of an unknown architecture" {
    overwrite_bytes no_ptx.fatbin 44 '<'
    run -0 inspect no_ptx.fatbin
    [[ ${lines[0]} == *'machine code for sm_60' ]]
    [[ ${lines[-2]} == 'modules whose kernels are not counted: 1' ]]
}

@test "inspect totals several modules and files, and continues after a bad one" {
    cat kernels.fatbin no_ptx.fatbin >two.fatbin
    run -1 --separate-stderr inspect two.fatbin absent kernels.ptx
    [[ $stderr == 'slipstream: absent: No such file or directory' ]]
    [[ $output == *'two.fatbin, module 2: '* ]]
    [[ ${lines[-1]} == 'kernels with a summary: 18 of 30 (60%)' ]]
}

@test "inspect rejects a file that has no device code" {
    : >empty
    echo 'echo hello' >script
    mkfifo fifo
    assert_rejected empty 'the file is empty'
    assert_rejected script 'not an executable, a shared library, a fatbin, a cubin or PTX'
    assert_rejected . 'not a regular file'
    assert_rejected fifo 'not a regular file'
    assert_rejected "$BASH" 'no CUDA device code'
}

@test "inspect rejects a damaged file" {
    head -c 5000 app >truncated
    assert_rejected truncated 'the ELF file is truncated or damaged'
    head -c 100 kernels.fatbin >truncated
    assert_rejected truncated 'module 1 is damaged'
    overwrite_bytes kernels.fatbin 24 XXXX
    assert_rejected kernels.fatbin 'module 1: an entry of the fatbin is damaged'
    overwrite_bytes no_ptx.fatbin 80 XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
    assert_rejected no_ptx.fatbin "module 1: the module's machine code cannot be read"
    sed '/ret;/,$d' kernels.ptx >truncated
    assert_rejected truncated "module 1: the module's PTX cannot be read"
}

@test "inspect fails if it cannot write its output" {
    run -1 bash -c '"$0" app >/dev/full' "$build/slipstream-inspect"
    [[ $output == *'cannot write the output: No space left on device' ]]
}

@test "inspect has a help text, and exits with 2 after a mistake on the command line" {
    run -0 inspect --help
    [[ ${lines[0]} == 'Usage: slipstream inspect FILE...' ]]
    run -2 inspect
    [[ ${lines[0]} == 'slipstream: inspect needs a program'* ]]
    run -2 inspect --unknown app
}
