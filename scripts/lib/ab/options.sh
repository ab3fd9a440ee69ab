# The command line of slipstream ab.
# shellcheck shell=bash disable=SC2034

runs=10
warmups=1
ignore_pattern=
figure_pattern=
relative_tolerance=
absolute_tolerance=
strict=0
show_times=1
narrowing=1
stdin_source=
keep_dir=
sweeps=()
policy_files=()
output_files=()
declare -A export_path=()
program=()

ab_help() {
    cat <<'END'
Usage: slipstream ab [OPTION...] -- APP [ARG...]

Times APP with and without Slipstream, and compares its results.

Options:
  -n, --runs N            timed runs in each arm (default 10, at least 2)
  -w, --warmups N         untimed runs in each arm before those (default 1)
  -L, --sweep KEY=A,B     an arm for each value of a setting; may be repeated
  --policy FILE           an arm for this policy file; may be repeated
  --input FILE            give FILE to every run as stdin; - replays ab's own stdin
  --output-file FILE      also compare this file that APP writes; may be repeated
  --tolerance X           let numbers differ by this fraction, such as 1e-6
  --abs-tolerance X       let numbers differ by this much
  --ignore REGEX          leave matching lines out of the comparison; may be repeated
  --strict                never take a changed number for a timing by its label
  --no-narrow             do not look for the speed-up that causes a difference
  --figure REGEX          also show the timing that APP prints on the matching line
  --no-times              compare only
  --export-json FILE      write the results as JSON; - is stdout
  --export-markdown FILE  write the results as Markdown; - is stdout
  --keep DIR              save each distinct output and the reports in DIR, which must be new
  -h, --help              print this help

ab exits with 0 if the arms agree, 1 if they differ, and 2 if it cannot tell,
as when the results vary without Slipstream too.
END
}

# count_of OPTION VALUE MINIMUM
count_of() {
    if ! [[ $2 =~ ^[0123456789]{1,6}$ ]] || ((10#$2 < $3)); then
        usage_error "$1 takes a whole number from $3 to 999999, not '$2'"
    fi
    echo $((10#$2))
}

require_tolerance() {
    [[ $2 =~ ^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$ ]] ||
        usage_error "$1 takes a number such as 0.001 or 1e-6, not '$2'"
}

require_pattern() {
    require_built slipstream-ab
    if [[ -z $2 ]] || ! run_helper check-pattern "$2"; then
        usage_error "$1 takes a regular expression, not '$2'"
    fi
}

require_path() {
    [[ -n $2 ]] || usage_error "$1 takes a path, not ''"
}

# take_value OPTION VALUE
take_value() {
    case $1 in
    -n | --runs) runs=$(count_of "$1" "$2" 2) ;;
    -w | --warmups) warmups=$(count_of "$1" "$2" 0) ;;
    -L | --sweep) sweeps+=("$2") ;;
    --policy) require_path "$@"; policy_files+=("$2") ;;
    --input) require_path "$@"; stdin_source=$2 ;;
    --output-file) require_path "$@"; output_files+=("$2") ;;
    --tolerance) require_tolerance "$@"; relative_tolerance=$2 ;;
    --abs-tolerance) require_tolerance "$@"; absolute_tolerance=$2 ;;
    --ignore) require_pattern "$@"; ignore_pattern+="${ignore_pattern:+|}($2)" ;;
    --figure)
        [[ -z $figure_pattern ]] || usage_error "--figure may be given only once"
        require_pattern "$@"
        figure_pattern=$2
        ;;
    --export-json | --export-markdown) require_path "$@"; export_path[${1#--export-}]=$2 ;;
    --keep) keep_dir=$2 ;;
    esac
}

# The help is the table of options: one that takes a value has a word in capitals after its name.
takes_value() {
    [[ $1 =~ ^-[-a-zA-Z]+$ && $(ab_help) =~ \ $1(, --[-a-z]+)?\ [[:upper:]] ]]
}

parse_ab_options() {
    while (($#)); do
        case $1 in
        --strict) strict=1 ;;
        --no-times) show_times=0 ;;
        --no-narrow) narrowing=0 ;;
        --warmup | --warmup=*) set -- "--warmups${1#--warmup}" "${@:2}"; continue ;;
        -[nw][0-9]*) set -- "${1:0:2}" "${1:2}" "${@:2}"; continue ;;
        -h | --help) ab_help; exit ;;
        --) shift; break ;;
        -*)
            takes_value "${1%%=*}" || usage_error "ab has no option '$1'"
            [[ $1 != *=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
            (($# > 1)) || usage_error "$1 needs a value"
            take_value "$1" "$2"
            shift
            ;;
        *) break ;;
        esac
        shift
    done
    (($#)) || usage_error "ab needs a program"
    program=("$@")
}
