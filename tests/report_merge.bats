#!/usr/bin/env bats
# slipstream-report, on reports that releases have saved. The samples must never be changed.
# shellcheck source-path=SCRIPTDIR disable=SC2154

source "$BATS_TEST_DIRNAME/common.bash"

samples=$BATS_TEST_DIRNAME/../shim/report/tests/samples

merge() {
    timeout 20 "$build/slipstream-report" "$@"
}

# prints PATTERN: the last run's output has such a line.
prints() {
    grep -qE -- "$1" <<<"$output" || ! echo "no '$1' in: $output"
}

# Ratios and the order of rows come from times that the text has rounded.
without_ratios() {
    sed -E 's/ +[0-9.]+%//; /^This was a dry run/s/[0-9]//g' | sort
}

# refused FILE TEXT
refused() {
    run --separate-stderr merge "$samples/rank.0.json" "$1"
    [[ $status == 1 && -z $output && $stderr == "slipstream: $1"*"$2"* ]] || ! echo "$status: $stderr"
}

@test "the table of accesses and the waits in copies open whole, as text and as JSON" {
    succeeds shimmed reported read_back_behind_long_kernel pinned_result
    merge "$report" | cmp - "$report"
    report=report.json succeeds shimmed reported read_back_behind_long_kernel pinned_result
    run -0 merge report.json
    [[ $output == *'in blocking copies'*'Accesses that kept waits'*'of pinned memory'* ]]
}

@test "a saved text report opens whole" {
    for sample in counters_only.txt counters_only_stood_down.txt; do
        merge "$samples/$sample" | cmp - "$samples/$sample"
    done
    merge "$samples/rank.2.txt" | cmp - "$samples/rank.2.txt"
}

@test "what the shim writes now opens whole, in both forms" {
    SLIPSTREAM_MODE=observe succeeds shimmed workout everything
    diff <(merge "$report" | without_ratios) <(without_ratios <"$report")
    report=$report.json succeeds shimmed demo 1000
    run -0 merge "$report.json"
    prints '^launches seen: 1020$'
    prints ' behind a new or larger kernel +diffuse$'
}

@test "a JSON report is shown as text" {
    run -0 merge "$samples/rank.0.json"
    [[ ${lines[0]} == 'waits seen: 20003' ]]
    prints '^Process 15241, rank 0, on node1$'
    prints '^ +0.021495 +72.0% +20000  behind work that the host can see  ns::step<cell>$'
}

@test "ranks are added up, whatever their form, and the slowest is named" {
    run -0 merge "$samples"/rank.*
    [[ ${lines[0]} == 'waits seen: 100011' ]]
    prints '^ +0.295937 +100.0%  run time$'
    prints '^ +0.076975 +26.0% +60000  .*  ns::step<cell>$'
    prints '^ +0.062511 +21.1%  reach = arguments$'
    prints '^The slowest is rank 1 on node1 \(.*rank.1.json\), at 1.82x the median'
}

@test "the pool's peak is the highest, and a dry run's estimate is for the last to finish" {
    sed 's/"pool peak bytes": 0/"pool peak bytes": 5/; s/"run_time_ns"/"estimated_saving_ns": 1, &/' \
        "$samples/rank.0.json" >0.json
    sed 's/"pool peak bytes": 0/"pool peak bytes": 3/; s/"run_time_ns"/"estimated_saving_ns": 170000000, &/' \
        "$samples/rank.1.json" >1.json
    run -0 merge 0.json 1.json
    prints '^pool peak bytes: 5$'
    prints 'speed-up is 5.75x, from 0.172 s to 0.030 s'
}

@test "reports with only counters merge with the others" {
    run -0 merge "$samples"/counters_only*.txt "$samples/rank.0.json"
    prints '^waits seen: 20082$'
    prints '^algorithm copy calls: 12$'
    prints '^stood down: the program shares memory'
    prints '^There are no times in 2 of them'
}

@test "a missing rank is named, and a file given twice counts once" {
    run -0 merge "$samples"/rank.{0.json,2.txt,0.json}
    prints '^The report from rank 1 is missing'
    prints '^waits seen: 60007$'
}

@test "processes without CUDA are counted apart" {
    succeeds shimmed bystander errno
    merge "$report" | cmp - "$report"
    run -0 merge "$report" "$samples/rank.0.json"
    prints '^No CUDA call was intercepted in 1 of them'
    prints '^ +0.029872 +100.0%  run time$'
}

@test "several reports in one file, among a job's other lines" {
    { echo 'step 1: 5' && cat "$samples"/{counters_only.txt,rank.2.txt} && echo 'done'; } >log
    run -0 merge - <log
    prints '^waits seen: 40041$'
    run -0 merge <(cat "$samples"/rank.*.json)
    prints '^waits seen: 60007$'
}

@test "a byte-order mark, other line ends and trailing blanks change nothing" {
    for sample in rank.0.json rank.2.txt counters_only.txt; do
        { printf '\xef\xbb\xbf' && sed 's/$/ \r/' "$samples/$sample"; } >saved
        cmp <(merge saved) <(merge "$samples/$sample")
    done
}

@test "a report that is cut short is refused" {
    for sample in rank.0.json rank.2.txt; do
        for bytes in 20 300 500 1000 -4; do
            head -c "$bytes" "$samples/$sample" >part
            refused part 'cut short'
        done
    done
    head -n 5 "$samples/counters_only.txt" >part
    refused part 'cut short'
    head -c -2 "$samples/counters_only.txt" >part
    run -0 --separate-stderr merge part
    [[ $stderr == *'may be cut short' ]]
}

@test "a newer version is refused, and a new key is not" {
    sed 's/"version": 1/"version": 2/' "$samples/rank.0.json" >newer
    refused newer 'has version 2, and this Slipstream reads up to version 1'
    sed 's/"version": 1,/& "new": [1],/; s/"pool hits"/"new counter": 4, &/' "$samples/rank.0.json" >wider
    run -0 merge wider
    prints '^new counter: 4$'
}

@test "a damaged report is refused, with the place" {
    sed 's/"count": 3,/"count": "3",/' "$samples/rank.0.json" >bad
    refused bad '"count" is not a whole number'
    sed 's/"launches": /&-/' "$samples/rank.0.json" >bad
    refused bad '"launches" is negative'
    sed 's/"rank": 0,/"rank": 0/' "$samples/rank.0.json" >bad
    refused bad ':8: bad JSON'
    sed 's/^pool hits: 0/pool hits: many/' "$samples/rank.2.txt" >bad
    refused bad ':4: "pool hits: many" is no line'
    sed 's/0.036306/0,036306/' "$samples/rank.2.txt" >bad
    refused bad 'is no line'
}

@test "other files are refused, with the cause" {
    refused absent 'No such file'
    refused . 'Is a directory'
    refused /dev/null empty
    refused /dev/zero 'limit of 256 MiB'
    iconv -t UTF-16 "$samples/rank.2.txt" >wide
    refused wide UTF-16
    echo hello >note
    refused note 'not a Slipstream report'
    echo '{"traceEvents": []}' >trace
    refused trace 'open it in Perfetto'
    echo '{"format": "slipstream-ab", "version": 1}' >exported
    refused exported 'an export of ab'
    merge "$samples"/rank.* >merged
    refused merged 'give its sources'
}

@test "help, and mistakes on the command line" {
    run -0 merge --help
    [[ ${lines[0]} == 'Usage: slipstream report FILE...' ]]
    run -2 merge
    [[ ${lines[0]} == 'slipstream: report needs a file'* ]]
    run -2 merge --jsno "$samples/rank.0.json"
}
