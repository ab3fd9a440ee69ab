#!/usr/bin/env bats
# scripts/test, setup and demo, in a copy of the scripts where nothing is installed or compiled.
# shellcheck source-path=SCRIPTDIR disable=SC2016

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
    mkdir -p copy/tests
    cp -r "$scripts" copy
}

record_calls_to() {
    local path
    for path; do
        write_script "$path" <<<'echo "${0##*/}" "$@" >>"$BATS_TEST_TMPDIR/calls"'
    done
}

# write_suite NAME BODY...
write_suite() {
    local body i=0
    for body in "${@:2}"; do
        printf '@%s "case %d" {\n%s\n}\n' test $((++i)) "$body"
    done >"copy/tests/$1.bats"
}

# A bats within bats must not see the outer one's variables or helpers.
run_tests() {
    env -i PATH="${PATH//"$BATS_LIBEXEC:"/}" BATS_TEST_TMPDIR="$PWD" TEST_TIMEOUT=3 \
        copy/scripts/test "$@" 3>&-
}

# Leaves on PATH only a toolkit, tools that are new enough, and what the script itself needs.
fake_complete_machine() {
    local tool
    for tool in bash env dirname readlink realpath cat grep mktemp rm mkdir mv cp ln chmod; do
        ln -s "$(type -P "$tool")" bin
    done
    for tool in gcc g++ make bats dpkg-shlibdeps file git groff jq mpirun pkg-config ps; do
        write_script "bin/$tool" <<<'input=$(cat); [[ $input != *"${ABSENT_HEADER:-none}"* ]]'
    done
    write_script bin/cmake <<<'echo "cmake version ${CMAKE_VERSION:-4.4.0}"'
    write_script bin/id <<<'echo "${USER_ID:-0}"'
    write_script cuda/bin/nvcc <<'END'
[[ $1 != --version ]] || { echo "Cuda compilation tools, release 13.0, V13.0.88"; exit; }
[[ -z ${NVCC_ERROR-} ]] || { echo "$NVCC_ERROR" >&2; exit 1; }
END
    record_calls_to bin/apt-get bin/sudo
}

# A mock of `python3 -m pip` that unpacks the layouts of the CMake and toolkit wheels.
mock_pip() {
    write_script wheels/cmake/data/bin/cmake <<'END'
[[ $1 != --version ]] || { echo "cmake version 4.4.5"; exit; }
echo "own cmake $*" >>"$BATS_TEST_TMPDIR/calls"
END
    write_script wheels/nvidia/cu13/bin/nvcc <<<'echo "release 13.5"'
    mkdir -p wheels/nvidia/cu13/lib wheels/nvidia_cuda_runtime-13.5.dist-info/licenses
    touch wheels/nvidia_cuda_runtime-13.5.dist-info/licenses/LICENSE
    write_script bin/python3 <<'END'
[[ $3 == install ]] || exit 0
while [[ $1 != --target ]]; do shift; done
echo "pip ${*:3}" >>"$BATS_TEST_TMPDIR/calls"
cp -r "$BATS_TEST_TMPDIR/wheels" "$2"
END
}

run_build() {
    CUDAToolkit_ROOT=$PWD/cuda copy/scripts/build "$@"
}

run_setup() {
    CUDAToolkit_ROOT=$PWD/cuda PATH=$PWD/bin copy/scripts/setup "$@"
}

@test "test sets up, builds, and ends with the totals of all suites" {
    record_calls_to copy/scripts/{setup,build}
    write_suite one true 'skip "no GPU"'
    write_suite two true
    run -0 run_tests
    [ "${lines[-1]}" = "2 passed, 0 failed, 1 skipped" ]
    [ "$(xargs <calls)" = "setup build" ]
}

@test "test runs the suites named, and fails when one does" {
    record_calls_to copy/scripts/{setup,build}
    write_suite one true
    write_suite two true false
    run -1 run_tests --no-build two
    [ "${lines[-1]}" = "1 passed, 1 failed, 0 skipped" ]
    [ ! -e calls ]
    run -2 run_tests three
    shows "no suite 'three'"
}

@test "a test that hangs fails at the timeout, and the next one runs" {
    cp "$BATS_TEST_DIRNAME/setup_suite.bash" copy/tests
    write_suite one 'run bash -c "trap \"\" TERM; sleep 300; true"' 'while true; do sleep 0.1; done' true
    run -1 run_tests --no-build one
    shows "timeout: killed after TEST_TIMEOUT=3 seconds"
    shows "not ok 1 case 1"
    [ "${lines[-1]}" = "1 passed, 2 failed, 0 skipped" ]
}

@test "a test that starts while ps runs has not expired" {
    write_script bin/ps <<'END'
printf '%s\n' '2 1 700 bats-exec-file x' '3 2 4123168608 new' '4 2 600 old'
END
    # shellcheck disable=SC2016 # the child shell expands it
    PATH=$PWD/bin:$PATH run -0 bash -c 'source "$0"; list_expired_processes 1 600' \
        "$BATS_TEST_DIRNAME/setup_suite.bash"
    [ "$output" = 4 ]
}

@test "a setup_file that hangs fails at the timeout" {
    cp "$BATS_TEST_DIRNAME/setup_suite.bash" copy/tests
    write_suite one true
    echo 'setup_file() { sleep 300; }' >>copy/tests/one.bats
    run -1 run_tests --no-build one
    shows "timeout: killed"
}

@test "tests that never report count as failed" {
    run -1 awk -v status=1 -f "$scripts/lib/totals.awk" <<<$'1..3\nok 1 a'
    [ "$output" = "1 passed, 2 failed, 0 skipped" ]
    run -1 awk -v status=127 -f "$scripts/lib/totals.awk" </dev/null
    [ "$output" = "0 passed, 1 failed, 0 skipped" ]
}

@test "setup leaves a complete machine alone" {
    fake_complete_machine
    run -0 run_setup
    [ ! -e calls ]
}

@test "setup installs only what is missing" {
    fake_complete_machine
    mv bin/bats packaged-bats
    write_script bin/apt-get <<END
echo "\$*" >>calls
[[ \$1 != install ]] || $(type -P mv) packaged-bats bin/bats
END
    run -0 run_setup
    [[ $(tail -n 1 calls) == "install "*" --no-install-recommends bats" ]]
}

@test "setup --no-tests leaves out what only the tests need" {
    fake_complete_machine
    rm bin/{bats,jq,mpirun}
    run -0 run_setup --no-tests
    [ ! -e calls ]
    run -2 run_setup
    [[ $(tail -n 1 calls) == *" bats jq openmpi-bin" ]]
}

@test "setup uses sudo when not root, and says when that did not help" {
    fake_complete_machine
    USER_ID=1000 ABSENT_HEADER=zstd.h run -2 run_setup
    [[ $(tail -n 1 calls) == "sudo "*" apt-get install "*" libzstd-dev" ]]
    shows "still missing: libzstd-dev"
}

@test "setup installs CMake once if the machine's is older than 4.4, and build uses it" {
    fake_complete_machine
    mock_pip
    export CMAKE_VERSION=4.3.9
    run -0 run_setup
    run -0 run_setup
    [[ $(<calls) =~ ^pip\ cmake==4\.4\.[0-9]+$ ]]
    run -0 run_build
    grep -q "^own cmake --build" calls
}

@test "a toolkit that rejects the host compiler is replaced by the wheels" {
    fake_complete_machine
    mock_pip
    record_calls_to bin/cmake
    export NVCC_ERROR='error: unsupported GNU version'
    run -2 run_build
    shows "$NVCC_ERROR"
    shows "run scripts/setup"

    run -0 run_setup
    grep -q "^pip nvidia-cuda-nvcc==13" calls
    run -0 run_build
    grep -q "NVCC_EXECUTABLE=$PWD/copy/build-toolkit/bin/nvcc" calls
}

@test "build resets the CMake cache only when nvcc changes" {
    fake_complete_machine
    record_calls_to bin/cmake
    echo "CUDAToolkit_NVCC_EXECUTABLE:FILEPATH=$PWD/cuda/bin/nvcc" >build/CMakeCache.txt
    run -0 run_build
    run -1 grep -e --fresh calls
    echo "CUDAToolkit_NVCC_EXECUTABLE:FILEPATH=$PWD/other/bin/nvcc" >build/CMakeCache.txt
    run -0 run_build
    grep -q -e --fresh calls
}

@test "build treats warnings as errors only with --werror" {
    fake_complete_machine
    record_calls_to bin/cmake
    run -0 run_build --bench
    run -1 grep WARNING_AS_ERROR calls
    run -0 run_build --bench --werror slip
    grep -q "BENCH=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON" calls
    grep -q -e "--target slip$" calls
}

@test "setup names what is missing on a system without apt" {
    fake_complete_machine
    rm bin/apt-get
    ABSENT_HEADER=stdio.h run -2 run_setup
    shows "Debian packages, then try again: libc6-dev"
}

@test "demo without a GPU uses the stand-in driver and claims no speed" {
    record_calls_to copy/scripts/{setup,build}
    write_script build/tests/apps/demo <<<'echo "$LD_LIBRARY_PATH" | tee driver'
    run -0 copy/scripts/demo
    [[ $(<driver) == "$BUILD_DIR/tests/sim"* ]]
    shows "Stdout is identical"
    lacks "speed-up"
}

@test "demo with a GPU times the Thrust program" {
    record_calls_to copy/scripts/{setup,build}
    fake_gpus "NVIDIA H100"
    write_script build/tests/bench/chain_legacy <<<'echo 42'
    run -0 copy/scripts/demo
    grep -q "^build --bench .* chain_legacy" calls
    shows "on NVIDIA H100"
    shows "speed-up"
}
