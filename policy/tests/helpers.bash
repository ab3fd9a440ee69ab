# Shared by the policy suites.
# shellcheck disable=SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0

BUILD=$(realpath "${BUILD_DIR:-$BATS_TEST_DIRNAME/../build}")

setup() {
    unset "${!SLIPSTREAM_@}" XDG_CONFIG_HOME
    unset OMPI_COMM_WORLD_RANK MV2_COMM_WORLD_RANK PMIX_RANK PMI_RANK SLURM_PROCID SLURM_STEP_NUM_TASKS
    export HOME=$BATS_TEST_TMPDIR/home SLIPSTREAM_SYSTEM_POLICY=/dev/null
    cd "$BATS_TEST_TMPDIR" || return
}

check() {
    timeout 20 "$BUILD/slipstream-check" "$@"
}

# probe PROGRAM [SYMBOL]: what the shim sees.
probe() {
    timeout 20 "$BUILD/policy/policy-probe" "$@"
}

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# policy LINE...: makes these lines the named policy.
policy() {
    write policy "$@"
    export SLIPSTREAM_POLICY=policy
}

# gives FIELD=VALUE [PROGRAM [SYMBOL]]
gives() {
    run --separate-stderr probe "${2:-app}" "${@:3}"
    echo "wanted $1 for ${*:2}, got: $output$stderr"
    [ "$status" -eq 0 ] && [ -z "$stderr" ] && grep -qxF -- "$1" <<<"$output"
}

# refused PLACE TEXT: loading fails, with one message that has this place and holds this text.
refused() {
    run --separate-stderr probe app
    echo "wanted $1 and $2, got: $output$stderr"
    [ "$status" -eq 1 ] && [ -z "$output" ] &&
        [[ $stderr == "slipstream: $1: "*"$2"* && $stderr != *$'\n'* ]]
}

# repeat TEXT COUNT
repeat() {
    yes "$1" | head -n "$2" | tr -d '\n'
}
