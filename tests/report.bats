#!/usr/bin/env bats
# What a running program's report and trace say.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031,SC2154,SC2016

source "$BATS_TEST_DIRNAME/common.bash"

HOST_WORK='behind work that the host can see'

# says PATTERN
says() {
    grep -qE -- "$1" "$report" || ! cat "$report"
}

# timed SCENARIO: on the stand-in, by a clock that the machine's speed does not move. The real
# driver needs the real clock.
timed() {
    if on_gpu; then
        succeeds shimmed reported "$1"
    else
        succeeds shimmed reported in_counted_time "$1"
    fi
}

# advises [SETTING]: this, and no other. On a GPU, a slow start can make any cost too small to name.
advises() {
    local advice
    advice=$(sed -nE '/^Settings to try/,$s/^ +[0-9.]+ +[0-9.]+%  //p' "$report" |
        sed '/under \[program /d')
    [[ $advice == "${1-}" ]] || { on_gpu && [[ -z $advice ]]; } || ! cat "$report"
}

# json FILE FILTER: the filter gives true.
json() {
    command -v jq >/dev/null || { on_gpu && skip 'there is no jq'; }
    jq -e "$2" "$1" >/dev/null || ! head -n 100 "$1"
}

@test "nothing but the counters looks like one" {
    needs_stand_in 'name a kernel so'
    succeeds shimmed reported hostile_name
    [[ $(grep -m 1 ': ' "$report") == 'waits seen: 2' ]]
    run -1 grep -E ': |[[:cntrl:]]' <(sed '/^waits seen: /,/^$/d' "$report")
    says 'a"b\\c\\x0apool hits\\x3a 7\\x0a\\x1b\[2J\\xff é$'
}

@test "kept waits go by reason and demangled kernel, the dearest first" {
    timed templates
    run -0 grep -F "  $HOST_WORK  " "$report"
    [[ ${lines[0]} == *' 20000  '*'  ns::step<cell>' && ${lines[1]} == *' 3  '*'  ns::step<float>' ]]
}

@test "a wait inside the library goes by its algorithm" {
    SLIPSTREAM_SYNC=keep succeeds shimmed reported library_waits
    says ' algorithm copy$'
}

@test "a handle that is used again takes the new kernel's name" {
    succeeds shimmed reported reloading
    says " 100  $HOST_WORK +even$"
    says " 50  $HOST_WORK +odd$"
}

@test "past 10,000 kernels, waits are still counted" {
    needs_stand_in 'load so many modules quickly'
    report=$report.json
    succeeds shimmed reported many_kernels
    json "$report" '(.kept_waits | length) == 10001 and ([.kept_waits[].count] | add) == 10050'
}

@test "the text shows the dearest kernels, and adds up the others" {
    needs_stand_in 'load so many modules quickly'
    succeeds shimmed reported many_kernels
    (($(wc -l <"$report") < 100))
    (($(awk '/^Kept waits/ { on = 1 } on && $2 ~ /%$/ { n += $3 } END { print n }' "$report") == 10050))
}

@test "no time is counted twice, and the kept waits add up" {
    report=$report.json
    succeeds shimmed reported pinned_argument temporaries
    json "$report" '.version == 1 and .used_cuda and (.times_ns | add) <= .run_time_ns
        and ([.kept_waits[].time_ns] | add) == .times_ns.kept_waits
        and ([.kept_waits[].count] | add) == .counters["waits seen"] - .counters["waits skipped"]
        and .times_ns.launches > 0 and .times_ns.allocations > 0
        and .counters["pool peak bytes"] == 1048576
        and any(.kept_waits[]; .kernel == "ns::poke(int*)")'
}

@test "copies are counted by direction and size" {
    succeeds shimmed reported copy_sizes
    for name in 'uploads up to '{'256 bytes','64 KiB'} 'downloads over 2 MiB' \
        'device copies up to 2 MiB' 'memsets up to 256 bytes'; do
        reported "$name" -eq 1
    done
}

@test "a read-back's wait for a long kernel does not count as copying" {
    report=$report.json
    succeeds shimmed reported read_back_behind_long_kernel
    json "$report" '.times_ns.copy_waits > 0 and .times_ns.copies <= 21000'
}

@test "pool misses are counted by cause" {
    SLIPSTREAM_POOL_LIMIT=8M succeeds shimmed reported pool_misses
    reported 'pool misses' -eq 4
    reported 'pool misses of a size not freed lately' -eq 2
    reported 'pool misses with every such block in use' -eq 1
    reported 'pool misses over the limit' -eq 1
}

@test "batches are counted by what ended them" {
    timed plain_waits
    reported 'batches ended at the length limit' -gt 100
    hastily succeeds shimmed reported many_small_copies
    reported 'batches ended by a copy' -gt 100
}

@test "names and arguments stay text in JSON" {
    needs_stand_in 'name a kernel so'
    ln -s "$apps/reported" $'it\'s "odd"\n\xfe'
    SLIPSTREAM_REPORT=report.json SLIPSTREAM_TRACE=trace.json preloaded ./it* hostile_name
    iconv -f UTF-8 -t UTF-8 report.json trace.json >/dev/null
    local name='"a\"b\\c\npool hits: 7\n\u001b[2J\\xff é"'
    json report.json ".kept_waits[0].kernel == $name"
    json trace.json "any(.traceEvents[]; .args.kernel == $name)"
    [[ $(jq -r .command report.json) == $'\'./it\'\\\'\'s "odd"\n\\xfe\' hostile_name' ]]
}

@test "a dry run gives an estimate, and other runs do not" {
    SLIPSTREAM_MODE=observe succeeds shimmed demo 1000
    says '^This was a dry run. The estimated speed-up is [0-9]+\.[0-9]{2}x'
    succeeds shimmed demo 1000
    run -1 grep -i estimate "$report"
}

@test "a dry run counts no saving for waits that a clock follows" {
    export SLIPSTREAM_MODE=observe SLIPSTREAM_BATCH=off
    timed plain_waits
    run -1 grep -E '^ +0\.000[0-9]+ .* estimated saving' "$report"
    timed timed_steps
    says '^ +0\.000[0-9]+ .* estimated saving'
}

@test "advice: sync = drop for a kernel that only reads pinned memory" {
    timed pinned_argument
    advises 'sync = drop, under [kernel ns::poke]'
    on_gpu || says 'You vouch that'
    use_policy <<<$'[kernel ns::poke]\nsync = drop'
    timed pinned_argument
    reported 'waits skipped' -ge 20000
    advises
}

@test "a kernel that writes pinned memory is named with the allocation, and gets no advice" {
    timed pinned_result
    grep -A 4 -x 'Accesses that kept waits' "$report" >accesses
    [[ $(<accesses) =~ \ writer$'\n'\ +writes$'\n'\ +allocation\ [0-9]+,\ which\ is\ 256\ bytes\ of\ pinned\ memory ]]
    advises
}

@test "advice: one instance of a template is selected by its symbol" {
    timed templates
    advises 'sync = drop, under [kernel _ZN2ns4stepINS_4cellEEEvPT_]'
}

@test "advice: reach = arguments for kernels that only follow an escape" {
    timed one_escape
    advises 'reach = arguments'
    SLIPSTREAM_REACH=arguments timed one_escape
    advises
}

@test "advice: reach = launch for a pointer in a symbol" {
    timed escape_in_symbol
    advises 'reach = launch'
    SLIPSTREAM_REACH=launch timed escape_in_symbol
    advises
}

@test "advice: threads = order for a kernel that may spin beside an idle thread" {
    timed steps_in_company
    advises 'threads = order'
    SLIPSTREAM_THREADS=order timed steps_in_company
    reported 'waits skipped' -gt 10000
    advises
}

@test "advice: clocks = ignore for clocks, and not for output" {
    timed timed_steps
    advises 'clocks = ignore'
    SLIPSTREAM_CLOCKS=ignore timed timed_steps
    advises
    timed printed_steps
    reported 'waits kept before a clock or output' -gt 10000
    advises
}

@test "advice: copy_stream for copies that couple two streams" {
    timed coupling_copies
    advises 'copy_stream = last'
    SLIPSTREAM_COPY_STREAM=last timed coupling_copies
    advises
}

@test "advice: the pool, for blocks that it was kept from reusing" {
    SLIPSTREAM_POOL=off timed temporaries
    advises 'pool = on'
    SLIPSTREAM_POOL_LIMIT=1K timed temporaries
    advises 'pool_limit = 4M'
    timed temporaries
    advises
}

@test "advice: speed-ups that the policy turns off" {
    SLIPSTREAM_SYNC=keep timed plain_waits
    advises 'sync = defer'
    use_policy <<<$'[kernel plain]\nsync = keep'
    timed plain_waits
    advises 'sync = defer, under [kernel plain]'
    unset SLIPSTREAM_POLICY
    SLIPSTREAM_BATCH=off timed plain_waits
    advises 'batch = on'
}

@test "a report that cannot be written is named, and the program ends as it would" {
    SLIPSTREAM_REPORT=absent/report run -0 --separate-stderr preloaded "$apps/demo" 100
    [[ $stderr == *'report to absent/report: No such file'* ]]
    SLIPSTREAM_REPORT=/dev/full run -0 --separate-stderr preloaded "$apps/demo" 100
    [[ $stderr == *'report to /dev/full: No space left'* ]]
}

@test "a helper that only asks the driver questions replaces neither report nor trace" {
    SLIPSTREAM_REPORT=$report SLIPSTREAM_TRACE=trace.json preloaded \
        bash -c '"$0" 100; "$1" questions_only; exec "$1" questions_only' "$apps/demo" "$apps/reported"
    reported 'launches seen' -gt 0
    grep -q '"launch"' trace.json
    succeeds shimmed reported questions_only
    reported 'launches seen' -eq 0
}

@test "a limit on file size does not end the program" {
    unset SIM_LOG
    SLIPSTREAM_TRACE=trace.json run -0 bash -c 'ulimit -f 8; LD_PRELOAD=$1 "$2" 1000' - "$shim" "$apps/demo"
    [[ $output == *'cannot write the trace to trace.json: File too large'* ]]
}

@test "the trace shows waits, batches and copies, by thread and by stream" {
    SLIPSTREAM_TRACE=trace.json succeeds shimmed workout everything
    json trace.json '[.traceEvents[].name] as $names | .metadata.spans_left_out == 0 and
        all("wait skipped", "wait kept behind a copy to or from the host", "batch replayed",
            "copy or memset"; . as $name | $names | index($name))'
    json trace.json '[.traceEvents[] | select(.name == "thread_name").args.name] |
        (map(select(test("^thread "))) | length > 1) and any(test("^default stream, from"))
        and any(test("^stream 0x"))'
    json trace.json "[.traceEvents[] | select(.name == \"wait skipped\")] | length ==
        2 * $(sed -n 's/^waits skipped: //p' "$report")"
}

@test "a trace needs no report, and says when it was cut short" {
    unset SIM_LOG
    SLIPSTREAM_TRACE=trace.%r.json run -0 --separate-stderr preloaded "$apps/demo" 110000
    [[ $stderr == 'slipstream: the trace was cut short after 200000 spans'* ]]
    [[ $(tail -n 2 trace.0.json) == *'"trace cut short: '*'"spans_left_out":'[1-9]* ]]
    (($(wc -l <trace.0.json) < 400100))
}

@test "a trace does not replace the report" {
    SLIPSTREAM_TRACE=$report run -0 --separate-stderr shimmed demo 100
    [[ $stderr == *'the report goes there' ]]
    reported 'waits seen' -gt 0
}
