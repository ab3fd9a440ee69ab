# slipstream doctor: its command line, and the form of its findings. Needs common.sh, preload.sh.
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2154

source "$lib/doctor/machine.sh"
source "$lib/doctor/preloads.sh"
source "$lib/doctor/policy.sh"
source "$lib/doctor/program.sh"

problems=0

doctor_help() {
    cat <<'END'
Usage: slipstream doctor [--] [APP]

Checks the driver, the GPUs, other preloads and the policy in force. With APP,
also looks for what would keep Slipstream out of that program, without running
it. Each note and problem comes with what to do about it.

Exits with 1 if it finds a problem, and 2 if it cannot look.
END
}

# finding ok|note|problem FACT [ADVICE...]
finding() {
    [[ $1 != problem ]] || problems=$((problems + 1))
    printf '%-8s %s\n' "$1" "$2"
    (($# < 3)) || fold -s -w 71 <<<"${*:3}" | under_finding
}

under_finding() {
    sed 's/ *$//' | indent '         '
}

# probe_under PRELOADS ARGUMENT...: a driver in trouble can hang whoever calls it.
probe_under() {
    timeout --foreground --kill-after=5 60 \
        env LD_PRELOAD="$1" "$build_dir/slipstream-probe" "${@:2}"
}

probe() {
    probe_under '' "$@"
}

doctor_main() {
    case ${1-} in
    -h | --help) doctor_help; return ;;
    --) shift ;;
    -*) usage_error "doctor has no option '$1'" ;;
    esac
    (($# == 0)) || require_program "$1" || exit 2
    require_built slipstream-probe
    require_built slipstream-check

    local preload policy_name=
    preload=$(preload_with_shim)
    unset LD_PRELOAD

    examine_driver
    examine_preloads "$preload"
    (($# == 0)) || examine_program "$1"
    examine_policy "$policy_name"

    echo
    if ((problems)); then
        echo "$(counted "$problems" problem problems) found."
        return 1
    fi
    echo "No problem found. To see what a program gains: slipstream ab -- APP [ARG...]"
}
