# shellcheck shell=bash
# Complaints, and checks of arguments.

complain() {
    echo "bench: $*" >&2
}

die() {
    complain "$@"
    exit 2
}

require_count() {
    [[ ${2-} =~ ^[1-9][0-9]{0,5}$ ]] || die "$1 needs a number from 1 to 999999"
}

# print_failed_row NAME RULE: a row as wide as the table that RULE underlines.
print_failed_row() {
    local bars=${2//[^|]/}
    bars=${bars:3}
    echo "| $1 | failed |${bars//|/ |}"
}
