# Starting a program under the shim. Needs common.sh.
# shellcheck shell=bash disable=SC2154

hint_for_missing() {
    if [[ $1 =~ ^[A-Za-z_][A-Za-z0-9_]*= ]]; then
        echo "; set variables before the word slipstream"
    elif [[ -f $1 ]]; then
        echo " on PATH; for the one in this directory, write ./$1"
    elif [[ $1 == *' '* ]]; then
        echo "; give the program and its arguments as separate words, or put sh -c before them"
    fi
}

# Returns what the shell would: 127 for a missing program, 126 for one that cannot be run.
require_program() {
    local path
    if path=$(type -P -- "$1") && [[ -x $path ]]; then
        return
    fi
    if [[ -n $path || ($1 == */* && -e $1) ]]; then
        say "$1: not an executable file"
        return 126
    fi
    say "$1: no such program$(hint_for_missing "$1")"
    return 127
}

# require_valid_policy PROGRAM [--quiet]: prints the settings in force, unless quiet.
require_valid_policy() {
    require_built slipstream-check
    "$build_dir/slipstream-check" "${@:2}" --program "${1##*/}"
}

# The dynamic loader splits its lists at these characters or expands them, and has no quoting.
loader_can_spell() {
    [[ $1 != *[[:space:]:\;\$]* ]]
}

# Prints a name for the shim's directory that LD_PRELOAD and LD_LIBRARY_PATH can hold. A link has to
# outlive this process, because the program may start children at any time.
loadable_build_dir() {
    if loader_can_spell "$shim_dir"; then
        printf '%s\n' "$shim_dir"
        return
    fi

    local links=${XDG_CACHE_HOME:-${HOME-}/.cache}/slipstream digest
    digest=$(sha256sum <<<"$shim_dir")
    local link=$links/build-${digest:0:16}
    if ! { [[ $link == /* ]] && loader_can_spell "$link" && mkdir -p -- "$links" &&
        ln -sfn -- "$shim_dir" "$link"; }; then
        die "LD_PRELOAD cannot hold the path '$shim_dir', and '$links' will not do for a link" \
            "to it: set XDG_CACHE_HOME to a writable, absolute path without spaces or colons"
    fi
    printf '%s\n' "$link"
}

# Prints the inherited LD_PRELOAD, less any copy of the shim.
preload_without_shim() {
    local entries entry kept=
    IFS=': ' read -ra entries <<<"${LD_PRELOAD-}"
    for entry in "${entries[@]}"; do
        [[ -z $entry || ${entry##*/} == libslipstream.so* ]] || kept+=${kept:+:}$entry
    done
    printf '%s\n' "$kept"
}

# The shim goes last, because sanitizer runtimes insist on being first.
preload_with_shim() {
    local others directory
    require_built libslipstream.so "$shim_dir"
    others=$(preload_without_shim)
    directory=$(loadable_build_dir) || exit
    printf '%s\n' "${others:+$others:}$directory/libslipstream.so"
}
