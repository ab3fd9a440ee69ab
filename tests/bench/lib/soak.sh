# shellcheck shell=bash
# shellcheck disable=SC2154 # The runner sets the paths and limits.
# The table of memory use over a long run.

readonly SOAK_LIMIT_MIB=32
readonly PLAIN_SOAK_LAUNCHES=200000

print_soak_table() {
    local limit=$((time_limit * 10)) figures
    capture soak.plain "$limit" "$bin/soak" "$PLAIN_SOAK_LAUNCHES" &&
        capture soak.shim "$limit" "LD_PRELOAD=$shim" "$bin/soak" &&
        same_output soak.plain soak.shim &&
        figures=$(figure soak.plain rss_warm_kib && figure soak.plain rss_end_kib &&
            figure soak.shim rss_warm_kib && figure soak.shim rss_end_kib) || return

    printf '\nResident memory in MiB, over ten million launches (%d without the shim):\n\n' \
        "$PLAIN_SOAK_LAUNCHES"
    echo '| program | plain, warm | plain, end | shim, warm | shim, end | growth | added | target |'
    echo '| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |'
    awk -v limit="$SOAK_LIMIT_MIB" '
        { mib[NR] = $1 / 1024 }
        END {
            added = mib[4] - mib[2]
            printf "| soak | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f | under %d%s |\n", mib[1],
                mib[2], mib[3], mib[4], mib[4] - mib[3], added, limit, added < limit ? "" : " (missed)"
        }' <<<"$figures"
}
