#!/usr/bin/env bats
# Runs the README's indented blocks in order, in one shell, on the stand-in driver. Each command
# must succeed. What is not a command belongs in a fenced block.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

source "$BATS_TEST_DIRNAME/common.bash"
source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"

commands_in() {
    awk '/^```/ { fenced = !fenced }
        !fenced && (after_blank || in_block) && sub(/^(    |\t)/, "") { in_block = 1; print; next }
        { in_block = 0; after_blank = !NF }' "$1"
}

# The checkout as a reader has it, with a program of their own. Only scripts/test is not itself.
lay_out_checkout() {
    mkdir -p checkout/scripts
    ln -s "$scripts"/../{CMakeLists.txt,docs,lib,policy,shim,tests} checkout
    ln -s "$scripts"/* checkout/scripts
    ln -s "$build" checkout/build
    rm checkout/scripts/test
    write_script checkout/scripts/test <<<"exec ${scripts@Q}/test \"\$@\" --help"
    write_script checkout/app <<<"exec ${apps@Q}/demo 2000"
}

# Installs land under ./root, and no package reaches this machine.
confine() {
    export HOME=$PWD/home DESTDIR=$PWD/root BUILD_DIR=$build XDG_CACHE_HOME=$PWD/cache
    export PATH=$PWD/bin:$DESTDIR$HOME/.local/bin:$DESTDIR/usr/local/bin:$PATH
    export OMPI_ALLOW_RUN_AS_ROOT{,_CONFIRM}=1 OMPI_MCA_rmaps_base_oversubscribe=1
    # With any other toolkit, scripts/build would reconfigure the build under test.
    CUDAToolkit_ROOT=$(dirname -- "$(configured CUDAToolkit_NVCC_EXECUTABLE)")/..
    export CUDAToolkit_ROOT
    mkdir home
    fake_gpus ""
    write_script bin/sudo <<<'exec "$@"'
    for tool in apt apt-get dpkg; do
        write_script bin/$tool <<<'echo "this suite does not run ${0##*/}" >&2; exit 1'
    done
}

follow() {
    commands_in "$1" >commands
    [ -s commands ] || return
    (cd checkout && bash -ev -o pipefail ../commands </dev/null)
}

@test "the README's commands work" {
    lay_out_checkout
    confine
    run -0 follow "$scripts/../README.md"
    logged 'call cuGraphLaunch' -gt 0
}

@test "a command that fails is noticed, and text is not taken for one" {
    mkdir checkout
    printf '%s\n' '- a list' '    goes on' '```' '' '    output' '```' '' \
        "    touch \\" '        one' 'Text.' '' '    touch two' '    false | cat' '    touch three' >README.md
    run -1 follow README.md
    [ "$(echo checkout/*)" = "checkout/one checkout/two" ]
}
