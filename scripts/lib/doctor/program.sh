# Whether a preload gets into a program, or into the interpreter of a script. Nothing is run.
# shellcheck shell=bash disable=SC2154

# examine_program NAME. Sets policy_name to the name by which the shim will know the process.
examine_program() {
    local name=$1 subject=$1 path facts kind details _
    # The kernel follows up to four interpreters, and env may start another chain.
    for _ in {1..8}; do
        # shellcheck disable=SC2034
        policy_name=${name##*/}
        if ! path=$(type -P -- "$name") || [[ ! -x $path ]]; then
            explain_missing_interpreter "$1" "$name"
            return
        fi
        facts=$(probe file "$path")
        read -r kind details <<<"$facts"
        if [[ $kind != script ]]; then
            examine_executable "$subject" "$path" "$facts"
            [[ $subject == "$1" ]] || finding note "$1 is a script" \
                "The programs that it starts inherit the preload, unless it resets LD_PRELOAD or" \
                "goes through sudo or ssh. Give each of them to the doctor too."
            return
        fi
        name=$(interpreter_in "$details")
        subject="$name (the interpreter of $1)"
    done
    finding problem "the interpreters of $1 are scripts without end" "Name a binary after #!."
}

# interpreter_in LINE: what a #! line starts, looking through env and its options.
interpreter_in() {
    local words i
    read -ra words <<<"$1"
    if [[ ${words[0]-} == */env ]]; then
        for ((i = 1; i < ${#words[@]}; i++)); do
            case ${words[i]} in
            -u | --unset | -C | --chdir) ((++i)) ;;
            -S[!-]*) echo "${words[i]#-S}"; return ;;
            -* | *=*) ;;
            *) echo "${words[i]}"; return ;;
            esac
        done
    fi
    echo "${words[0]-}"
}

# explain_missing_interpreter SCRIPT INTERPRETER
explain_missing_interpreter() {
    if [[ $2 == *$'\r' ]]; then
        finding problem "$1 cannot start: its #! line ends as on Windows" \
            "Save it with Unix line ends, for example with dos2unix."
    else
        finding problem "$1 cannot start: its interpreter '$2' is missing" \
            "Install it, or correct the #! line."
    fi
}

# examine_executable SUBJECT PATH FACTS
examine_executable() {
    local word details before=$problems
    while read -r word details; do
        case $word in
        dynamic) examine_loading "$1" "$2" "$details" ;;
        privileged) explain_privilege "$1" "${details% *}" "${details#* }" ;;
        static)
            finding problem "$1 is fully static, so nothing can be preloaded into it" \
                "Ask for a dynamically linked build; a static CUDA runtime is fine. If it only" \
                "starts the real program, that inherits the preload: give it to the doctor."
            ;;
        foreign)
            finding problem "$1 is built for $details" "Slipstream needs a build for x86-64."
            ;;
        unreadable)
            finding note "$1 cannot be read: $details" \
                "slipstream ab will say whether any CUDA call is intercepted."
            ;;
        unknown)
            finding problem "$1 is neither a Linux program nor a script that starts with #!" \
                "If it is a script, make #! its very first bytes, with no byte-order mark." \
                "Otherwise get a whole copy of the build for x86-64 Linux."
            ;;
        esac
    done <<<"$3"
    if [[ $3 == dynamic* ]] && ((problems == before)); then
        finding ok "$1 takes a preload: it is dynamically linked, for x86-64 and glibc"
    fi
}

# examine_loading SUBJECT PATH LOADER
examine_loading() {
    if [[ $3 != */ld-linux-x86-64.so.2 ]]; then
        finding problem "$1 is not built for glibc: its loader is $3" \
            "Slipstream, like NVIDIA's driver, needs a build for glibc."
    elif [[ ! -e $3 ]]; then
        finding problem "$1 cannot start: its loader $3 is missing" \
            "Run it, and the doctor, in the environment that it was built for."
    elif [[ ${ASAN_OPTIONS-} != *verify_asan_link_order=0* &&
        $(ldd -- "$2" 2>/dev/null) =~ lib(clang_rt\.)?asan[.-] ]]; then
        finding problem "$1 uses AddressSanitizer, which refuses to start behind a preload" \
            "Set ASAN_OPTIONS=verify_asan_link_order=0."
    fi
}

# explain_privilege SUBJECT setuid|setgid|capabilities you|others
explain_privilege() {
    local fact="$1 is $2" advice="Run a plain copy, as cp makes it, if it works without privileges."
    [[ $2 != capabilities ]] || fact="$1 has file capabilities"
    if [[ $3 == you ]]; then
        finding problem "$fact, so the loader ignores LD_PRELOAD" "$advice"
    else
        finding note "$fact, so the loader ignores LD_PRELOAD for other users" "$advice"
    fi
}
