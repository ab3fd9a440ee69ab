#!/usr/bin/env bash
# Prints the man page, made from the help texts. Usage: man-page.sh SUMMARY
# shellcheck source-path=SCRIPTDIR
set -euo pipefail

here=$(dirname -- "${BASH_SOURCE[0]}")
source "$here/completion.bash"

slipstream() {
    "$here/../slipstream" "$@"
}

format_help() {
    slipstream "$@" --help | LC_ALL=C awk -v is_main=$(($# == 0)) -f "$here/man-page.awk"
}

cat <<END
.TH SLIPSTREAM 1 "" "$(slipstream --version)" "User Commands"
.ad l
.nh
.SH NAME
slipstream \- $1
END
format_help
for command in $(_slipstream_commands slipstream); do
    echo ".SH SLIPSTREAM ${command^^}"
    format_help "$command"
done
cat <<'END'
.SH SEE ALSO
The full manual, policy files included, is in
.I share/doc/slipstream
under the install's prefix.
END
