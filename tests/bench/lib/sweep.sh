# shellcheck shell=bash
# shellcheck disable=SC2154 # The runner sets the paths and limits.
# The table of pageable copies of every size.

sample_sweep() {
    run_arm "$1" "$2" || return
    awk -v prefix="$scratch/$2" '/^(up|down)load / { print $3 >>(prefix "." $1 "." $2 ".samples") }' \
        "$scratch/$1.$2.err"
}

print_sweep_table() {
    local size direction
    take_turns "$repeats" sample_sweep "$1" legacy shim || return
    printf '\nTime of a pageable copy in ns, median of %d:\n\n' "$repeats"
    echo '| bytes | direction | legacy | shim | speed-up | target |'
    echo '| ---: | --- | ---: | ---: | ---: | --- |'
    for direction in upload download; do
        for ((size = 1; size <= 1 << 30; size *= 2)); do
            [[ -e $scratch/legacy.$direction.$size.samples ]] || continue
            printf '| %d | %s | %.0f | %.0f | %s |\n' "$size" "$direction" \
                "$(median "legacy.$direction.$size")" "$(median "shim.$direction.$size")" \
                "$(speed_up {legacy,shim}".$direction.$size" "${TARGETS[$1]}")"
        done
    done
}
