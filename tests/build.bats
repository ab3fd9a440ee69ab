#!/usr/bin/env bats
# Building with a toolkit that is not laid out as NVIDIA's installer leaves it.
# shellcheck source-path=SCRIPTDIR

source "$BATS_TEST_DIRNAME/common.bash"
source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"

@test "the library finds NVRTC when nvcc is a wrapper beside a link to the runtime" {
    nvcc=$(configured CUDAToolkit_BIN_DIR)/nvcc
    write_script prefix/bin/nvcc <<<"exec ${nvcc@Q} \"\$@\""
    mkdir prefix/lib
    ln -s "$(configured CUDA_CUDART)" prefix/lib

    CUDAToolkit_ROOT=$PWD/prefix BUILD_DIR=$PWD/built "$scripts/build" slip

    search_path=$(readelf -d built/libslip.so | sed -n 's/.*RUNPATH.*\[\(.*\)\]/\1/p')
    [ -e "${search_path%%:*}/libnvrtc.so.13" ]
    # The loader reads an empty entry as the working directory.
    [[ :$search_path: != *::* ]]
}

@test "each GPU of the build machine that nvcc supports gets machine code" {
    write_script bin/nvidia-smi <<<'printf "%s\n" 12.0 8.0 7.0 8.0'
    PATH=$PWD/bin:$PATH cmake -S "$scripts/.." -B built -DSLIPSTREAM_TESTS=OFF \
        -DCUDAToolkit_NVCC_EXECUTABLE="$(configured CUDAToolkit_NVCC_EXECUTABLE)"
    codes=$(build=built configured SLIP_RADIX_TARGETS | grep -oP ',code=\K\w+' | xargs)
    [ "$codes" = "sm_80 sm_90 sm_120 compute_75" ]
}

@test "the CUDA runtime comes from the toolkit of nvcc" {
    toolkit=$(realpath -- "$(configured CUDAToolkit_BIN_DIR)/..")
    [[ $(realpath -- "$(configured CUDA_cudart_static_LIBRARY)") == "$toolkit"/* ]]
}

@test "no binary has DT_RPATH, which takes precedence over LD_LIBRARY_PATH" {
    readelf -d "$build"/lib*.so "$build"/slipstream-* "$build/tests/lib/plumbing" >dynamic
    run -1 grep -F '(RPATH)' dynamic
}

@test "every embedded file is a dependency of the source that embeds it" {
    rules=$(find "$build/lib" "$build" -maxdepth 3 \
        \( -path '*/slip_objects.dir/build.make' -o -name build.ninja \) -print -quit)
    grep -r '^EMBED(' "$scripts/../lib" --include='*.c' |
        sed 's|.*/lib/\(.*\.c\):EMBED(.*"\(.*\)".*|\1 \2|' >embedded
    [ -s embedded ]
    while read -r source file; do
        grep -q "/$source\.o:.*/lib/$file" "$rules"
    done <embedded
}

@test "each public header compiles as C11" {
    for header in "$scripts"/../lib/include/slip/*.h; do
        # slip.h includes generic.h, which is not self-contained.
        [[ $header != */generic.h ]] || continue
        cc -std=c11 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only \
            -I "$scripts/../lib/include" -x c - <<<"#include <slip/${header##*/}>"
    done
}
