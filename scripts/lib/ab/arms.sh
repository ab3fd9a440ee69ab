# The arms of an A/B: "plain", then "shim", or "shim1" and so on for policies and sweeps.
# shellcheck shell=bash disable=SC2154,SC2034

MOST_ARMS=64

# An arm's settings are a list of indices into `assignments`, which holds SLIPSTREAM_KEY=VALUE.
assignments=()
declare -A settings_of=() label_of=([plain]=plain)
arms=(plain)
shim_arms=()

# add_assignment KEY VALUE; its index is left in $assignment
add_assignment() {
    assignment=${#assignments[@]}
    assignments+=("SLIPSTREAM_${1@U}=$2")
}

apply_settings() {
    local index
    for index in ${settings_of[$1]}; do
        export "${assignments[index]?}"
    done
}

# Replaces each combination so far by one for each value.
multiply_combinations() {
    local key=$1 value label i settings=() labels=()
    [[ " ${varied_keys[*]} " != *" $key "* ]] || usage_error "--sweep names $key more than once"
    varied_keys+=("$key")
    ((${#combinations[@]} * ($# - 1) <= MOST_ARMS)) ||
        usage_error "--sweep and --policy ask for more than $MOST_ARMS arms"

    for i in "${!combinations[@]}"; do
        for value in "${@:2}"; do
            label=$key=$(shell_words "$value")
            if [[ $key == policy ]]; then
                label=${label#*=}
                # The program may change directory before it starts the process that uses the GPU.
                [[ $value == /* ]] || value=$PWD/$value
            fi
            add_assignment "$key" "$value"
            settings+=("${combinations[i]} $assignment")
            labels+=("${combination_labels[i]:+${combination_labels[i]} }$label")
        done
    done
    combinations=("${settings[@]}")
    combination_labels=("${labels[@]}")
}

add_sweep() {
    local values key
    [[ $1 =~ ^([A-Za-z_]+)=([^,]+(,[^,]+)*)$ ]] ||
        usage_error "--sweep takes a setting and its values, as in sync=keep,defer, not '$1'"
    key=${BASH_REMATCH[1]@L}
    mapfile -t -d , values < <(printf '%s' "${BASH_REMATCH[2]}")
    multiply_combinations "${key#slipstream_}" "${values[@]}"
}

name_arms() {
    local combinations=('') combination_labels=('') varied_keys=() sweep i arm
    ((${#policy_files[@]} == 0)) || multiply_combinations policy "${policy_files[@]}"
    for sweep in "${sweeps[@]}"; do
        add_sweep "$sweep"
    done

    for i in "${!combinations[@]}"; do
        arm=shim
        ((${#combinations[@]} == 1)) || arm+=$((i + 1))
        shim_arms+=("$arm")
        settings_of[$arm]=${combinations[i]}
        label_of[$arm]=${combination_labels[i]:-slipstream}
    done
    arms+=("${shim_arms[@]}")
}

prepare_arms() {
    local arm
    name_arms
    for arm in "${shim_arms[@]}"; do
        (apply_settings "$arm" && require_valid_policy "${program[0]}" --quiet) || exit 2
    done
    shim_preload=$(preload_with_shim)
    plain_preload=$(preload_without_shim)
    unset LD_PRELOAD
}
