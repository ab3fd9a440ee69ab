#!/usr/bin/env bats
# A moved install finds what it loads at first use: NVRTC and the radix sort.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/common.bash"

# sorts [LAUNCHER...]: with an empty cache, so that NVRTC is needed.
sorts() {
    rm -rf cache loaded.*
    SLIP_CACHE_DIR=$PWD/cache LD_DEBUG=files LD_DEBUG_OUTPUT=loaded "$@" ./sort
    grep -q "calling init: $libdir/libslip_radix.so" loaded.*
}

@test "a moved install sorts, as a library and as a preload" {
    cmake --install "$build" --prefix "$PWD/installed"
    mv installed moved
    libdir=$(realpath "moved/$(configured CMAKE_INSTALL_LIBDIR)")
    cuda=$(configured CUDAToolkit_BIN_DIR)/..

    cat >sort.c <<'END'
#include "example.h"
int main(void)
{
    enum { N = 1 << 20 };
    slip_exec exec = slip_on(NULL);
    int *memory = example_allocate(exec, N * sizeof *memory);
    slip_range keys = SLIP_ARRAY(memory, N);
    bool sorted = false;

    CHECK(slip_sequence(exec, keys, SLIP_VALUE(N), SLIP_VALUE(-1)));
    CHECK(slip_sort(exec, keys, SLIP_LESS));
    CHECK(slip_is_sorted(exec, keys, SLIP_LESS, &sorted));
    return !sorted;
}
END
    cc sort.c -o sort -Imoved/{include,share/doc/slipstream/lib/examples} -I"$cuda/include" \
        -L"$libdir" -Wl,-rpath,"$libdir" -lslip -L"$cuda/lib64" -lcudart_static

    sorts
    sorts moved/bin/slipstream run
}
