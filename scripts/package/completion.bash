# Bash completion for slipstream. It learns the commands, options and settings from --help.
# shellcheck shell=bash

# _slipstream_commands SLIPSTREAM
_slipstream_commands() {
    "$1" --help 2>/dev/null | sed -n '/^Commands:$/,/^$/s/^  \([a-z]\+\)  .*/\1/p'
}

# _slipstream_options SLIPSTREAM [COMMAND]: a line for each option, with the name of its value.
_slipstream_options() {
    "$@" --help 2>/dev/null | awk -F '  +' '/^  -/ {
        value = match($2, / [^-][^ ]*$/) ? substr($2, RSTART) : ""
        count = split($2, words, /[, ]+/)
        for (i = 1; i <= count; i++)
            if (words[i] ~ /^-/)
                print words[i] value
    }'
}

# _slipstream_settings SLIPSTREAM KEY=A,B: the keys, or else what may follow the last = or comma.
_slipstream_settings() {
    local table before=${2#*=}
    table=$("$1" --help 2>/dev/null)
    if [[ $2 != *=* ]]; then
        compgen -W "$(awk '$2 == "=" { print $1 "=" }' <<<"$table")" -- "$2"
        return
    fi
    table=$(awk -v key="${2%%=*}" '$1 == key && $2 == "=" {
        for (i = 3; i <= NF; i += 2)
            if ($i ~ /^[a-z]+$/)
                print $i
    }' <<<"$table")
    compgen -P "${before%"${before##*,}"}" -W "$table" -- "${before##*,}"
}

# Bash makes a word of each = and :. This prints the words up to the cursor as they were typed.
_slipstream_words() {
    local i
    for ((i = 1; i <= COMP_CWORD; i++)); do
        [[ $i == 1 || ${COMP_WORDS[i]} == [=:] || ${COMP_WORDS[i - 1]} == [=:] ]] || printf '\0'
        printf %s "${COMP_WORDS[i]}"
    done
    printf '\0'
}

# _slipstream_offers SLIPSTREAM WORD...: the completions of the last word.
_slipstream_offers() {
    local slipstream=$1 command=$2 word=${*: -1} option value awaited='' options_ended=''
    local -A value_of=([--help]='')

    if (($# == 2)); then
        compgen -W "$(_slipstream_commands "$slipstream") --help --version" -- "$word"
        return
    fi
    while read -r option value; do
        value_of[$option]=$value
    done < <(_slipstream_options "$slipstream" "$command")

    for option in "${@:3:$#-3}"; do
        if [[ $awaited ]]; then
            awaited=
        elif [[ $options_ended || $option != -* ]]; then
            return
        elif [[ $option == -- ]]; then
            options_ended=1
        else
            awaited=${value_of[$option]-}
        fi
    done

    if [[ $awaited ]]; then
        [[ $awaited != KEY=* ]] || _slipstream_settings "$slipstream" "$word"
    elif [[ $word == -* && ! $options_ended ]]; then
        compgen -W "${!value_of[*]}" -- "$word"
    elif [[ $word && $word != */* && ! $command =~ ^(check|inspect|report)$ ]]; then
        compgen -c -- "$word"
    fi
}

# Wherever this offers nothing, bash offers files.
_slipstream() {
    local words
    mapfile -d '' words < <(_slipstream_words)
    mapfile -t COMPREPLY < <(_slipstream_offers "${1/#\~\//$HOME/}" "${words[@]}")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _slipstream slipstream
