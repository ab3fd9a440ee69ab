# Users' text, made safe for where it goes.
# shellcheck shell=bash

# Prints the words on one line, as a shell would read them back.
shell_words() {
    local word quoted=()
    for word; do
        if [[ -z $word || $word == *[^[:alnum:]_./:=,+@%-]* ]]; then
            word=${word@Q}
        fi
        quoted+=("$word")
    done
    printf '%s\n' "${quoted[*]}"
}
