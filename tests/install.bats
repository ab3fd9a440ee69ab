#!/usr/bin/env bats
# Installs from a clone and from the packages made of it, used once that clone is gone.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

source "$BATS_TEST_DIRNAME/common.bash"
source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"

# The working tree is committed to a repository of its own, so that what is tested is what is here.
clone_working_tree() {
    local -x GIT_CONFIG_GLOBAL=/dev/null
    git init --quiet --bare origin.git
    git --git-dir=origin.git --work-tree="$scripts/.." add --all
    git --git-dir=origin.git --work-tree="$scripts/.." -c user.name=test -c user.email= \
        commit --quiet --message tree
    git clone --quiet "file://$PWD/origin.git" clone
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    clone_working_tree
    # The radix sort is the slow part, so it is compiled to PTX alone.
    cmake -S clone -B clone/build -DSLIPSTREAM_TESTS=OFF \
        -DCUDAToolkit_ROOT="$(configured CUDAToolkit_BIN_DIR)/.." \
        -DSLIP_RADIX_TARGETS=-gencode=arch=compute_75,code=compute_75
    cmake --build clone/build --parallel "$(nproc)" --target package
    cmake --install clone/build --prefix "$PWD/installed"
    mkdir packages
    mv clone/build/*.{deb,tar.gz} packages
    rm -rf clone origin.git

    mv installed cloned
    dpkg-deb --extract packages/slipstream_*_amd64.deb deb
    mkdir "un packed"
    tar -xf packages/slipstream-*-linux-x86_64.tar.gz -C "un packed" --strip-components=1
}

# use_install PREFIX
use_install() {
    prefix=$BATS_FILE_TMPDIR/$1
    libdir=$(dirname -- "$prefix"/lib*/libslip.so)
    manual=$prefix/share/doc/slipstream
    # An install has no business with a BUILD_DIR.
    export PATH=$prefix/bin:$PATH BUILD_DIR=$PWD/absent XDG_CACHE_HOME=$PWD/cache
    unset -f slipstream
}

speeds_up_a_program() {
    cp "$apps/demo" .
    run -0 slipstream doctor ./demo
    run -0 slipstream ab --runs 2 -- ./demo 2000
    logged 'call cuGraphLaunch' -gt 0

    SLIPSTREAM_REPORT=saved slipstream run -- ./demo 2000
    run -0 slipstream report saved
    shows "waits skipped"

    run -0 slipstream run -- printenv LD_PRELOAD
    [ "$output" -ef "$libdir/libslipstream.so" ]
    [ -f "${output%/*}/libslip_radix.so" ]
}

builds_an_example() {
    local cuda flags
    cuda=$(configured CUDAToolkit_BIN_DIR)/..
    cp "$manual"/lib/examples/{example.h,saxpy.c} .

    eval "flags=($(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs slip))"
    cc saxpy.c -o saxpy "${flags[@]}" -I"$cuda/include" -L"$cuda/lib64" -lcudart_static
    [ "$(LD_LIBRARY_PATH=$libdir ./saxpy)" = "sum 1000000" ]

    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(user C)
find_package(slip $(<"$scripts/lib/VERSION") REQUIRED)
find_package(CUDAToolkit REQUIRED)
add_executable(saxpy saxpy.c)
target_link_libraries(saxpy slip::slip CUDA::cudart_static)
END
    cmake -B built -DCMAKE_PREFIX_PATH="$prefix" -DCUDAToolkit_ROOT="$cuda"
    cmake --build built
    [ "$(built/saxpy)" = "sum 1000000" ]
}

# Compiles a kernel with the installed library, and prints where NVRTC came from.
nvrtc_in_use() {
    LD_PRELOAD=$libdir/libslip.so LD_LIBRARY_PATH=$build/tests/lib/mock LD_DEBUG=files \
        "$build/tests/lib/plumbing" compiles i32 20000 reduce 2>loader.log >&2 &&
        sed -n 's|.*calling init: \(.*\)/libnvrtc\.so.*|\1|p' loader.log
}

@test "an install from a clone, moved, runs an A/B" {
    use_install cloned
    speeds_up_a_program
}

@test "an install from a clone, moved, builds a library example" {
    use_install cloned
    builds_an_example
}

@test "the .deb runs an A/B" {
    use_install deb/usr
    speeds_up_a_program
}

@test "the .deb builds a library example" {
    use_install deb/usr
    builds_an_example
}

@test "the tarball, in a path with a space, runs an A/B" {
    use_install "un packed"
    speeds_up_a_program
}

@test "the tarball, in a path with a space, builds a library example" {
    use_install "un packed"
    builds_an_example
}

@test "an install finds NVRTC in the toolkit that built it" {
    use_install cloned
    [ "$(nvrtc_in_use)" -ef "$(configured SLIP_NVRTC_DIR)" ]
}

@test "a package forgets that toolkit, and finds NVRTC beside itself" {
    cp -a "$BATS_FILE_TMPDIR/deb" "$BATS_FILE_TMPDIR/with-nvrtc"
    use_install with-nvrtc/usr
    ln -s "$(configured SLIP_NVRTC_DIR)"/libnvrtc* "$libdir"
    [ "$(nvrtc_in_use)" = "$libdir" ]
    readelf -d "$libdir/libslipstream.so" | grep -F 'runpath: [$ORIGIN:'
}

@test "the .deb has the command's version, and asks for what it needs" {
    use_install deb/usr
    run -0 dpkg-deb --field "$BATS_FILE_TMPDIR"/packages/*.deb
    shows "Version: $(slipstream --version | cut -d ' ' -f 2)"
    [[ $output =~ Depends:\ bash.*libc6.*libstdc\+\+6 ]]
}

@test "the packages carry the notices of what is linked in" {
    for package in deb/usr "un packed"; do
        use_install "$package"
        grep -q "Redistributions in binary form" "$manual"/notices/{CUB,CCCL-licence}.txt
        grep -q "Apache" "$manual/notices/Thrust.txt"
        grep -q "LLVM Exceptions" "$manual/notices/libcu++.txt"
        grep -q "NOTICE TO LICENSEE" "$manual/notices/CUDA-runtime.txt"
        grep -q "Permission is hereby granted" "$manual/notices/JSON-C-licence.txt"
        grep -q "Redistributions in binary form" "$manual/notices/LZ4-licence.txt"
        grep -q "Redistributions in binary form" "$manual/notices/Zstandard-licence.txt"
    done
}

@test "the man page has every command, option and setting of the help" {
    use_install deb/usr
    groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/slipstream.1" >page 2>warnings
    [ ! -s warnings ]
    for command in run ab report inspect doctor check; do
        grep -x "SLIPSTREAM ${command^^}" page
        slipstream "$command" --help >>helps
    done
    slipstream --help >>helps
    grep -oE -- '--[a-z-]+|SLIPSTREAM_[A-Z_]+' helps | while read -r word; do
        grep -qF -- "$word" page
    done
}

# completed WORD...: what the installed completion offers for the last word.
# shellcheck disable=SC1091,SC2034
completed() {
    local COMP_WORDS=(slipstream "$@") COMP_CWORD=$# COMPREPLY
    source "$prefix/share/bash-completion/completions/slipstream"
    _slipstream slipstream
    printf '%s\n' "${COMPREPLY[@]}" | sort -u | paste -sd ' '
}

@test "completion offers commands, options and programs, each in its place" {
    use_install deb/usr
    [ "$(completed r)" = "report run" ]
    [ "$(completed --v)" = --version ]
    [ "$(completed ab --ru)" = --runs ]
    [ "$(completed ab -n 3 --strict --warm)" = --warmups ]
    [ "$(completed check --k)" = --kernel ]
    [ "$(completed run -- sha256s)" = sha256sum ]
    [ "$(completed ab --runs = 3 sha256s)" = sha256sum ]
    [ -z "$(completed ab --keep sha256s)" ]
    [ -z "$(completed check sha256s)" ]
    [ -z "$(completed ab ./app --ru)" ]
}

@test "completion offers the option table's keys and values" {
    use_install deb/usr
    [ "$(completed ab --sweep po)" = "pool= pool_limit=" ]
    [ "$(completed ab -L sync =)" = "defer drop keep" ]
    [ "$(completed ab -L sync = keep,d)" = "keep,defer keep,drop" ]
    [ "$(completed ab -L sync = keep --ru)" = --runs ]
}
