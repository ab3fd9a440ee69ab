# Whether the shim loads, alone and beside each other preload. The shim itself is the judge.
# shellcheck shell=bash

# trouble_with PRELOADS: prints the first complaint when the driver is loaded under them.
trouble_with() (
    # The user's policy could turn the shim off, or have it overwrite a report.
    unset "${!SLIPSTREAM_@}"
    export XDG_CONFIG_HOME=/nonexistent SLIPSTREAM_SYSTEM_POLICY=/dev/null

    local said
    if said=$(probe_under "$1" driver 2>&1 >/dev/null); then
        sed -n -e '/too old/d' -e '/^slipstream: standing down: /{s///p;q}' \
            -e '/^ERROR: ld.so: /{s///p;q}' <<<"$said"
    else
        echo "a trial ended with status $?${said:+: ${said%%$'\n'*}}"
    fi
)

# examine_preloads PRELOAD, which ends with the shim
examine_preloads() {
    local entries entry shim=${1##*:} trouble
    trouble=$(trouble_with "$shim")
    if [[ -n $trouble ]]; then
        finding problem "Slipstream does not work here: $trouble" \
            "Build it on this system, and look for a library that wraps CUDA in /etc/ld.so.preload."
        return
    fi
    finding ok "Slipstream $(version) loads ($shim)"

    IFS=: read -ra entries <<<"${1%"$shim"}"
    for entry in "${entries[@]}"; do
        trouble=$(trouble_with "$entry:$shim")
        case $trouble in
        '') finding ok "it loads beside $entry, from LD_PRELOAD" ;;
        *'cannot be preloaded'*)
            finding note "$entry, from LD_PRELOAD, does not load" \
                "The loader warns and goes on. Correct the path, or take it out."
            ;;
        *)
            finding problem "it does not work beside $entry: $trouble" \
                "Take that library out of LD_PRELOAD for this program."
            ;;
        esac
    done
}
