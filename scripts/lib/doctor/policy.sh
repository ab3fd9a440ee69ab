# The policy in force, as the doctor shows it.
# shellcheck shell=bash disable=SC2154

# examine_policy PROGRAM_NAME, which may be empty
examine_policy() {
    local shown title="the policy${1:+ for $1}"
    if ! shown=$("$build_dir/slipstream-check" --program "$1" 2>&1); then
        finding problem "$title has mistakes" \
            "Correct them. Until then, run starts nothing and a bare preload does nothing."
    elif grep -q '^mode *= off' <<<"$shown"; then
        finding problem "$title turns Slipstream off" "Set mode to on, at the place named below."
    elif grep -q '^mode *= observe' <<<"$shown"; then
        finding note "$title only observes" \
            "Nothing runs faster until mode is on. The estimate is in the report, so set report too."
    else
        finding ok "$title is valid"
    fi
    expand -t 24 <<<"$shown" | under_finding
}
