# The line that shows, on a terminal only, how far ab has come.
# shellcheck shell=bash disable=SC2154

PROGRESS_WIDTH=20

# Wrapping is off while the line is written, since only its last row could be erased.
progress() {
    if [[ -t 2 && ${TERM-} != dumb ]]; then
        printf '\r\033[K\033[?7l%s\033[?7h' "$*" >&2
    fi
}

start_progress() {
    runs_planned=$1
    runs_started=0
    progress_start=$SECONDS
}

show_run_progress() {
    local finished=$((runs_started++)) elapsed=$((SECONDS - progress_start)) bar left=
    printf -v bar '%*s' $((PROGRESS_WIDTH * finished / runs_planned)) ''
    printf -v bar '%-*s' "$PROGRESS_WIDTH" "${bar// /#}"
    if ((finished && elapsed > 1)); then
        left=", about $((elapsed * (runs_planned - finished) / finished + 1)) s left"
    fi
    progress "[$bar] run $runs_started of $runs_planned$left: ${label_of[$1]}"
}
