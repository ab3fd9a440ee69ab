#!/usr/bin/env bats
# The report survives any exit under slipstream run and ab.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154

source "$BATS_TEST_DIRNAME/common.bash"

slipstream() {
    unset SIM_LOG
    mkdir -p temporary
    TMPDIR=$PWD/temporary BUILD_DIR=$build timeout 60 "$BATS_TEST_DIRNAME/../scripts/slipstream" "$@"
}

@test "a killed program leaves its report so far" {
    SNAPSHOT_GLOB=report.json SLIPSTREAM_REPORT=report.json run -137 slipstream run "$apps/reported" killed
    run -0 slipstream report report.json
    [[ $output == *'launches seen: 20000'*'reports cut short: 1'* ]]
}

@test "a report to stderr follows an exit that bypasses libc" {
    SNAPSHOT_GLOB='temporary/*/*' SLIPSTREAM_REPORT=stderr \
        run -0 slipstream run "$apps/reported" exit_by_system_call
    [[ $output == *'launches seen: 20000'*'reports cut short: 1'*'End of report.' ]]
    [[ -z $(ls -A temporary) ]]
}

@test "a normal exit leaves only the final report" {
    SNAPSHOT_GLOB='temporary/*/*' SLIPSTREAM_REPORT=stderr \
        run -0 slipstream run "$apps/reported" exit_after_snapshot
    [[ $(grep -c 'End of report' <<<"$output") == 1 && $output != *'cut short'* ]]
}

@test "ab counts the activity of a program whose exit bypasses libc" {
    # Only the run that writes a report has a snapshot to wait for.
    # shellcheck disable=SC2016 # the child shell expands these
    run -0 slipstream ab -n 2 -- sh -c '[ -z "$SLIPSTREAM_REPORT" ] ||
        SNAPSHOT_GLOB=${SLIPSTREAM_REPORT%.*}.* exec "$0" exit_by_system_call' "$apps/reported"
    [[ $output == *20000* && $output != *'No CUDA call'* ]]
}

@test "a snapshot does not replace a link" {
    ln -s target link
    SLIPSTREAM_REPORT=./link run -0 slipstream run "$apps/reported" plain_waits
    [[ -L link ]]
    grep -qx 'launches seen: 20000' target
}

@test "without a report, run sets nothing" {
    run -1 slipstream run printenv SLIPSTREAM_SNAPSHOT
}
