# For the suites that test the scripts. They run against a fake build, so that they test nothing else.
# Only slipstream-ab, which is a part of `slipstream ab`, is the real one.
# shellcheck shell=bash disable=SC2154

bats_require_minimum_version 1.5.0

scripts=$(realpath -- "$BATS_TEST_DIRNAME/../scripts")
real_build=$(realpath -m -- "${BUILD_DIR:-$scripts/../build}")

slipstream() {
    "$scripts/slipstream" "$@"
}

# write_script PATH, with the body on stdin
write_script() {
    mkdir -p -- "$(dirname -- "$1")"
    { echo '#!/usr/bin/env bash'; cat; } >"$1"
    chmod +x -- "$1"
}

# The fake shim is the C library, which loads anywhere and changes nothing.
make_fake_build() {
    export BUILD_DIR=$1
    write_script "$BUILD_DIR/slipstream-check" <<'END'
if [[ -n ${SLIPSTREAM_MISTAKE-} ]]; then
    echo "slipstream: SLIPSTREAM_MISTAKE: unknown" >&2
    exit 1
fi
printf '[%s]' "$@" >"$BATS_TEST_TMPDIR/check.arguments"
[[ ${1-} == --quiet ]] || echo "checked $*"
END
    ln -s "$real_build/slipstream-ab" "$BUILD_DIR"
    ln -s "$(ldd "$BASH" | awk '/libc\.so/ { print $3 }')" "$BUILD_DIR/libslipstream.so"
}

# fake_gpus NAME..., or "" for a machine whose driver finds none
fake_gpus() {
    write_script "$BATS_TEST_TMPDIR/bin/nvidia-smi" <<END
[[ -n ${1@Q} ]] || { echo "NVIDIA-SMI has failed"; exit 9; }
printf '%s\n' ${*@Q}
END
}

enter_sandbox() {
    cd -- "$BATS_TEST_TMPDIR" || return
    unset LD_PRELOAD "${!SLIPSTREAM_@}"
    mkdir tmp
    export TMPDIR=$PWD/tmp XDG_CACHE_HOME=$PWD/cache XDG_CONFIG_HOME=$PWD/config
    export PATH=$PWD/bin:$PATH LC_ALL=C
    make_fake_build "$PWD/build"
    fake_gpus ""
}

# Writes ./app from stdin. It knows its $arm, and the number $n of this run within that arm.
write_app() {
    {
        cat <<'END'
arm=plain
[[ ${LD_PRELOAD-} != *libslipstream* ]] || arm=shim
echo "$arm" >>"$BATS_TEST_TMPDIR/order"
n=$(grep -c "$arm" "$BATS_TEST_TMPDIR/order")
# either PLAIN SHIMMED
either() { if [[ $arm == plain ]]; then echo "$1"; else echo "$2"; fi; }
# report LINE...: as the shim would, if one is asked for
report() {
    [[ -z ${SLIPSTREAM_REPORT-} ]] ||
        printf '%s\n' "$@" "" "Process ${pid-1}" "End of report." >"${SLIPSTREAM_REPORT/\%p/${pid-1}}"
}
END
        cat
    } | write_script app
    rm -f order
}

# compare STATUS SCRIPT [OPTION...]: ab exits with STATUS for an app with this body.
compare() {
    write_app <<<"$2"
    run "-$1" slipstream ab --no-times --no-narrow --runs 3 "${@:3}" ./app
}

agrees() {
    compare 0 "$@"
}

differs() {
    compare 1 "$@"
    shows "Stdout DIFFERS"
}

# exported JQ_CONDITION [JQ_OPTION...]: holds for out.json
exported() {
    jq -e "${@:2}" "$1" out.json >/dev/null || ! cat out.json
}

shows() {
    [[ $output == *"$1"* ]]
}

lacks() {
    [[ $output != *"$1"* ]]
}
