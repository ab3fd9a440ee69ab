# shellcheck shell=bash
# shellcheck disable=SC2154 # The runner sets the paths and limits.
# Runs the arms of a program, and checks that they agree.

# capture NAME SECONDS [VARIABLE=VALUE...] COMMAND...: leaves NAME.out and NAME.err in $scratch.
capture() {
    local name=$1 limit=$2 status=0
    shift 2
    timeout --foreground -k 5 "$limit" env -u LD_PRELOAD "$@" \
        >"$scratch/$name.out" 2>"$scratch/$name.err" || status=$?
    grep -Ev '^([A-Za-z0-9_]+_(ms|us|ns|kib)|(up|down)load [0-9]+) [0-9.]+$' "$scratch/$name.err" >&2 || true

    if ((status == 124)); then
        complain "$name: still running after $limit s"
    elif ((status)); then
        complain "$name: exit status $status"
    elif grep -q 'cannot be preloaded' "$scratch/$name.err"; then
        complain "$name: the shim did not load"
    else
        return 0
    fi
    return 1
}

# figure NAME KEY: the number that the captured run printed after KEY.
figure() {
    awk -v key="$2" '$1 == key && $2 + 0 > 0 { print $2; found = 1; exit } END { exit !found }' \
        "$scratch/$1.err" && return
    complain "$1: printed no $2"
    return 1
}

# same_output EXPECTED NAME
same_output() {
    diff -u --label "$1" --label "$2" "$scratch/$1.out" "$scratch/$2.out" >&2 && return
    complain "$2: the output differs from that of $1"
    return 1
}

# binary PROGRAM ARM
binary() {
    case $1/$2 in
    kokkos/*) echo "$bin/kokkos_cg" ;;
    */rewrite | */graph) echo "$bin/${EXECUTABLES[$1]-${1%_graph}}_$2" ;;
    *) echo "$bin/${EXECUTABLES[$1]-${1%_graph}}_legacy" ;;
    esac
}

# Prints the lowest CPU number in this shell's affinity mask.
get_first_cpu() {
    taskset --cpu-list --pid $$ | sed -E 's/.*: ([0-9]+).*/\1/'
}

# run_arm PROGRAM ARM: one run, whose output must be that of the program's first.
run_arm() {
    local name=$1.$2 settings=() command
    case $1/$2 in
    */shim | */second_phase) settings=("LD_PRELOAD=$shim") ;;
    esac
    command=("$(binary "$1" "$2")")
    case $1/$2 in
    */second_phase) command+=("$2") ;;
    *_one_cpu/*) command=(taskset --cpu-list "$(get_first_cpu)" "${command[@]}" "${1%_one_cpu}") ;;
    *) command+=(${EXECUTABLES[$1]:+"$1"}) ;;
    esac
    capture "$name" "$time_limit" "${settings[@]}" "${command[@]}" || return
    [[ -e $scratch/$1.first.out ]] || cp "$scratch/$name.out" "$scratch/$1.first.out"
    same_output "$1.first" "$name"
}

# take_turns ROUNDS FUNCTION PROGRAM ARM...: calls FUNCTION PROGRAM ARM, which adds to the files
# *.samples. Each round starts with a different arm, so that none always follows the same neighbour.
take_turns() {
    local rounds=$1 sample=$2 program=$3 arms=("${@:4}") round turn
    rm -f "$scratch"/*.samples
    for ((round = 0; round < rounds; round++)); do
        for ((turn = 0; turn < ${#arms[@]}; turn++)); do
            "$sample" "$program" "${arms[(round + turn) % ${#arms[@]}]}" || return
        done
    done
}

# median NAME: of NAME.samples.
median() {
    sort -g "$scratch/$1.samples" |
        awk '{ time[NR] = $1 } END { print (time[int((NR + 1) / 2)] + time[int(NR / 2) + 1]) / 2 }'
}
