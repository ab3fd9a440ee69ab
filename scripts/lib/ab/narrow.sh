# Which speed-up makes an arm differ: found by running it again with speed-ups turned off.
# shellcheck shell=bash disable=SC2154,SC2034,SC2004

# Each row: a key, the value that turns it off, and a pattern for the values that leave it on.
# The first remedy that works is reported, so those that give up least come first. Keeping every wait
# would also hide the faults of several others.
REMEDIES=(
    'early_context off   on'
    'connections keep    1|2|4'
    'reach       auto    arguments|launch'
    'clocks      settle  ignore'
    'threads     auto    order'
    'copy_stream auto    last|thread|created:.*'
    'sync        defer   drop'
    'reach       any     auto|arguments|launch'
    'threads     keep    auto|order'
    'copy_stream keep    auto|last|thread|created:.*'
    'prefetch    off     on'
    'branches    off     on'
    'overlap     off     on'
    'gather      off     on'
    'pipeline    off     on'
    'pool        off     on'
    'batch       off     on'
    'sync        keep    defer|drop'
)
MOST_TRIALS=30

declare -A known_verdicts=()
trial_arms=0

# Prints KEY=VALUE for each remedy that would change something in this arm.
remedies_for() {
    local policy row key value on
    policy=$(run_helper policy "$work" "$1") || return
    grep -qx 'mode = on' <<<"$policy" || return 0
    for row in "${REMEDIES[@]}"; do
        read -r key value on <<<"$row"
        if grep -qxE "$key = ($on)" <<<"$policy"; then
            echo "$key=$value"
        fi
    done
}

# Most runs repeat an earlier one's outputs, and large ones are slow to compare.
run_differs() {
    local outcome=${run_outcome_of[$1]} verdict differing_run_count findings
    if [[ -z ${known_verdicts[$outcome]-} ]]; then
        compare_runs "$1"
        known_verdicts[$outcome]=$verdict
    fi
    verdict=${known_verdicts[$outcome]}
    ((verdict == AGREE || verdict == DIFFER)) || trial_result='show no difference'
    ((verdict == DIFFER))
}

# trials_needed DIFFERING TOTAL: so many agreeing runs would happen by chance once in a hundred times.
trials_needed() {
    local trials chance=1000000
    for ((trials = 0; chance > 10000 && trials <= MOST_TRIALS; trials++)); do
        chance=$((chance * ($2 + 1 - $1) / ($2 + 1)))
    done
    echo "$trials"
}

# cures KEY=VALUE...: whether $arm shows no difference in $trials runs with these settings on top of its own.
cures() {
    local trial=trial$((++trial_arms)) setting count
    settings_of[$trial]=${settings_of[$arm]}
    for setting; do
        add_assignment "${setting%%=*}" "${setting#*=}"
        settings_of[$trial]+=" $assignment"
    done
    for ((count = 1; count <= trials; count++)); do
        progress "narrowing down: run $count of $trials with $*"
        run_arm "$trial"
        ! run_differs "$trial.$count" || return
    done
}

# Leaves in `cure` the fewest of these settings that cure the difference; fails if all do not.
find_remedy() {
    local setting other fewer
    for setting; do
        cure=("$setting")
        if cures "$setting"; then
            return
        fi
    done

    cure=("$@")
    (($# > 1)) && cures "$@" || return
    for setting; do
        fewer=()
        for other in "${cure[@]}"; do
            [[ $other == "$setting" ]] || fewer+=("$other")
        done
        if ((${#fewer[@]} > 1)) && cures "${fewer[@]}"; then
            cure=("${fewer[@]}")
        fi
    done
}

record_remedy() {
    local setting key
    add_records arm "$arm"
    for setting; do
        key=${setting%%=*}
        add_records remedy "SLIPSTREAM_${key@U}=${setting#*=}"
    done
}

print_remedy() {
    local setting key keys='' variables=()
    for setting; do
        key=${setting%%=*}
        keys+=${keys:+ and }$key
        variables+=("SLIPSTREAM_${key@U}=${setting#*=}")
    done
    echo "Narrowed down to $keys: $trials more runs $trial_result with"
    echo "  ${variables[*]}"
    echo "or, in a policy file,"
    printf '  %s\n' "${@/=/ = }"
}

narrow_down() {
    local arm=$1 candidates differing=${differing_run_count_of[$1]} trials cure trial_result=agree
    mapfile -t candidates < <(remedies_for "$arm")
    wait $! || exit 2
    if ((${#candidates[@]} == 0)); then
        echo "No speed-up causes this: all are off already."
        return
    fi
    progress "narrowing down"
    trials=$(trials_needed "$differing" "${runs_done[$arm]}")
    echo "$differing of ${runs_done[$arm]} runs with Slipstream differ."

    if ((trials > MOST_TRIALS)); then
        echo "That is too seldom to tell which speed-up causes it."
    elif find_remedy "${candidates[@]}"; then
        record_remedy "${cure[@]}"
        print_remedy "${cure[@]}"
    else
        echo "No speed-up causes this: it also happens with all of them off."
    fi
}
