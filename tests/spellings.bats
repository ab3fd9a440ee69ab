#!/usr/bin/env bats
# The spellings that users store and parse: those of the report, the trace and the exports of
# slipstream ab. A new spelling passes these tests; a renamed or removed one fails.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154,SC2016

source "$BATS_TEST_DIRNAME/common.bash"

COUNTERS=('waits seen' 'waits skipped' 'pool hits' 'pool misses' 'launches seen' 'launches replayed'
    'graphs built' 'graphs launched' 'copies redirected' 'copies carried' 'copies piped'
    'pool peak bytes' 'settled for clocks' 'settled for output')

# expect_lines FILE LINE...: FILE has each LINE as a whole line.
expect_lines() {
    local line
    for line in "${@:2}"; do
        grep -qxF -- "$line" "$1" || ! echo "$1 has no line '$line':" || ! head -n 80 "$1" || return
    done
}

# Replaces each number with N, and each run of spaces with one space.
normalize_text() {
    sed -E 's/\b(0x[0-9a-f]+|[0-9]+(\.[0-9]+)?)/N/g; s/ +/ /g; s/^ //'
}

# list_key_paths FILE: the path of each JSON key, such as "arms.time.mean", without array indices.
list_key_paths() {
    jq -r '[paths | map(strings) | join(".")] | unique[]' "$1"
}

# collect_reports PROGRAM [ARGUMENT...]: writes the normalized text report to "text", the JSON
# report to "report.json" and its key paths to "keys".
collect_reports() {
    succeeds shimmed "$@"
    normalize_text <"$report" >text
    local report=report.json
    succeeds shimmed "$@"
    list_key_paths report.json >keys
}

# collect_trace PROGRAM [ARGUMENT...]: writes "CATEGORY: NAME" for each slice to "slices", also
# followed by " (ARGUMENT)", and "METADATA_EVENT: NAME" for each process and track to "tracks".
collect_trace() {
    SLIPSTREAM_TRACE=trace.json succeeds shimmed "$@"
    jq -r '[.traceEvents[] | select(.ph == "X") | "\(.cat): \(.name)" +
        ("", " (\(.args // {} | keys[]))")] | unique[]' trace.json >slices
    jq -r '.traceEvents[] | select(.ph == "M") | "\(.name): \(.args.name)"' trace.json |
        normalize_text >tracks
}

# expect_counters NAME...: in both reports.
expect_counters() {
    expect_lines text "${@/%/: N}"
    expect_lines keys "${@/#/counters.}"
}

# expect_reason REASON PROGRAM [ARGUMENT...]: as a counter and a row of both reports, and as a slice.
expect_reason() {
    SLIPSTREAM_TRACE=trace.json collect_reports "${@:2}"
    expect_counters "waits kept $1"
    grep -qF "  $1  " "$report"
    expect_lines <(jq -r '.kept_waits[].reason' report.json) "$1"
    grep -qF "\"wait kept $1\"" trace.json
}

# expect_in_library TEXT...: for spellings that no test program produces reliably. The linker merges
# a string into a longer one that ends with it, so only the end of TEXT is anchored.
expect_in_library() {
    local text
    for text; do
        LC_ALL=C grep -qaP "\\Q$text\\E(\\x00|\$)" "$shim" || ! echo "$shim lacks '$text'" || return
    done
}

@test "report: counters, headings, time rows and JSON keys" {
    PMI_RANK=0 PMI_SIZE=1 collect_reports reported library_waits
    expect_counters "${COUNTERS[@]}" 'algorithm copy '{calls,'waits '{seen,skipped},'copies redirected'}
    expect_lines text Time 'seconds of run' 'End of report.'
    expect_lines text 'N N% '{'run time',waits,kept,'skipped or skippable','events and queries'} \
        'N N% '{'at clocks, output and exit',launches,'copies and memsets'} \
        'N N% '{'allocations and frees','other driver calls'}
    grep -q '^Process N, rank N, on .' text
    grep -q '^\$ .*reported library_waits$' text
    expect_lines keys format version command host process rank used_cuda counters run_time_ns \
        kept_waits advice times_ns.{kept_waits,skipped_waits,event_waits,settling} \
        times_ns.{launches,copies,allocations,other_calls}
    jq -e '.format == "slipstream-report" and .version == 1' report.json
}

@test "report: the table of kept waits" {
    SLIPSTREAM_SYNC=keep collect_reports reported library_waits
    expect_lines text 'Kept waits' 'seconds of run waits why kernel'
    grep -q '^N N% N .* algorithm copy$' text
    expect_lines keys kept_waits.{reason,algorithm,count,time_ns}
    collect_reports order block_changes_streams
    expect_lines text 'N N% N with nothing to wait for -'
    unset SIM_LOG
    succeeds shimmed reported many_kernels
    grep -q '  (others)$' "$report"
}

@test "report: the escape and the table of advice" {
    unset SIM_LOG
    collect_reports reported in_counted_time pinned_argument
    grep -q '^A pointer to memory that the host can see reached the GPU .' text
    expect_lines text 'Settings to try'
    expect_lines keys escape kept_waits.kernel advice.{setting,effect,vouch,count,time_ns}
}

@test "report and trace: a dry run" {
    export SLIPSTREAM_MODE=observe
    collect_reports demo 500
    expect_counters 'waits skippable'
    expect_lines text 'N N% estimated saving'
    grep -q '^This was a dry run\. ' text
    expect_lines keys estimated_saving_ns
    collect_trace demo 500
    expect_lines slices 'wait: wait skippable'
}

@test "report: a disabled process, and one that does not use CUDA" {
    CUDA_LAUNCH_BLOCKING=1 collect_reports demo 10
    grep -q '^stood down: .' text
    expect_lines keys stood_down
    SLIPSTREAM_REPORT=no_cuda preloaded true
    expect_lines no_cuda 'No CUDA call was intercepted in this process.'
}

@test "reasons: properties of the pending work" {
    expect_reason 'behind a copy to or from the host' order block_changes_streams
    expect_reason 'behind a graph or a kernel that may print' printing interleaved
    expect_reason 'behind work that the host can see' progress resident_kernel_with_host_flag
    expect_reason 'behind a kernel that may trap' kernel_code falls_back_after_trap
    expect_reason 'behind a new or larger kernel' demo 100
    expect_reason 'behind long work' progress long_waits_are_kept
    expect_reason 'with nothing to wait for' order block_changes_streams
    expect_reason 'beside other streams' order default_stream_wait
    expect_reason 'after a stream-ordered free' pool async_memory_released_at_wait
}

@test "reasons: properties of the process" {
    unset SIM_LOG
    SLIPSTREAM_SYNC=keep expect_reason 'by policy' demo 500
    expect_reason 'during a capture' capture while_other_thread_works
    expect_reason 'beside other threads' order block_changes_threads
    expect_reason 'before a clock or output' reported in_counted_time timed_steps
    expect_reason 'in case another thread has to end them' company released_by_new_thread
    expect_reason 'after a query that may precede sharing' sharing variable_buffer_id
    expect_reason 'behind work that another process can see' sharing buffer_id
    expect_reason 'in a program that bypasses libc' autotuner picks_fastest_variant
    expect_reason 'beside a writable file mapping' mapped_files writable
    expect_in_library 'after standing down'
}

@test "trace: keys, categories, slices, arguments and tracks" {
    hastily collect_trace workout everything
    list_key_paths trace.json >keys
    expect_lines keys displayTimeUnit metadata.spans_left_out \
        traceEvents.{ph,pid,tid,ts,dur,cat,name,args.name}
    expect_lines slices 'wait: wait skipped (kernel)' 'launch: launch (kernel)' \
        'wait: settling for a clock, output or exit' 'batch: batch replayed (operations)' \
        'batch: batch launched (operations)' 'copy: copy or memset (bytes)' \
        'allocation: allocation or free (bytes)'
    expect_lines tracks 'process_name: '{'CUDA streams',workout} \
        'thread_name: '{'thread N',"Slipstream's thread"} \
        'thread_name: '{'all streams','default stream','stream N'}', from thread N'
}

@test "trace: the slices and tracks of less common calls" {
    collect_trace order per_thread_streams
    expect_lines tracks 'thread_name: per-thread stream, from thread N'
    expect_lines slices 'other: other driver call'
    collect_trace queries event
    expect_lines slices 'wait: event wait or query'
    SLIPSTREAM_COPY_STREAM=last collect_trace reported coupling_copies
    expect_lines slices 'copy: copy redirected (bytes)'
    SLIPSTREAM_SYNC=keep collect_trace reported library_waits
    grep -q '^wait: wait kept .* (algorithm)$' slices
}

@test "trace: truncation" {
    unset SIM_LOG
    SLIPSTREAM_TRACE=trace.json succeeds shimmed demo 110000
    tail -n 3 trace.json | normalize_text >last_events
    grep -qF '"args":{"name":"trace cut short"}' last_events
    grep -qF '"cat":"cut","name":"trace cut short: N spans left out"' last_events
}

# export_comparison EXIT_STATUS SCRIPT: writes out.json and out.md for SCRIPT, in which $LD_PRELOAD
# is empty in the plain arm.
export_comparison() {
    BUILD_DIR=$build run "-$1" "$BATS_TEST_DIRNAME/../scripts/slipstream" ab -n 2 --figure loop \
        --export-json out.json --export-markdown out.md -- bash -c "$2" "$apps/demo"
}

@test "ab: the keys and headings of the exports" {
    export_comparison 0 '"$0" 10 &>/dev/null; echo "loop 5 ms"'
    list_key_paths out.json >keys
    expect_lines keys format version command argv gpu runs warmups figure_line verdict \
        arms.{id,name,exit_statuses,settings,policy,verdict,findings,remedy,messages} \
        arms.{time,figure}.{unit,values,mean,min,max,speedup.{ratio,low,high}} \
        arms.report.{intercepted,stood_down,texts} "${COUNTERS[@]/#/arms.report.counters.}"
    jq -e '.format == "slipstream-ab" and .version == 1 and .verdict == "agree" and
        [.arms[] | .id, .name] == ["plain", "plain", "shim", "slipstream"]' out.json

    expect_lines out.md '<!-- slipstream ab -->' 'With slipstream:'
    grep -q '^Whole-process time, 2 runs in each arm' out.md
    grep -q "^The program's own figure, from the line " out.md
    grep -F '| arm |' out.md >heading
    grep -qF '| time (s) | range | speed-up | 95% interval |' heading
    grep -qF '| figure (ms) | range | ratio | 95% interval |' heading
    grep -qF '| results |' heading
    grep -q '^| plain |' out.md
    grep -q '^| slipstream |.*| agree |' out.md
}

@test "ab: the other verdicts" {
    export_comparison 1 'echo "${LD_PRELOAD:+preloaded}"'
    jq -e '[.verdict, .arms[1].verdict] == ["differ", "differ"]' out.json
    grep -qF '| **differ** |' out.md
    grep -q '^No figure: ' out.md
    # Binary output that differs in every run, at the same length.
    export_comparison 2 'echo >>runs; printf "\0run%03d" "$(wc -l <runs)"'
    jq -e '[.verdict, .arms[1].verdict] == ["unknown", "unknown"]' out.json
    grep -qF '| **cannot tell** |' out.md
}
