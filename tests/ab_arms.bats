#!/usr/bin/env bats
# slipstream ab: several arms, and narrowing a difference down. The policy is read for real.
# shellcheck source-path=SCRIPTDIR disable=SC2016,SC2154

setup() {
    source "$BATS_TEST_DIRNAME/../scripts/tests/helpers.bash"
    enter_sandbox
    ln -sf -- "$real_build/slipstream-check" "$BUILD_DIR"
}

# wrong_when CONDITION: with the settings in lower-case variables, and the shim's defaults
wrong_when() {
    write_app <<END
sync=\${SLIPSTREAM_SYNC-defer} pool=\${SLIPSTREAM_POOL-on} batch=\${SLIPSTREAM_BATCH-on}
if [[ \$arm == shim ]] && $1; then echo 43; else echo 42; fi
END
}

@test "a sweep has an arm for each value, and they take turns to go first" {
    write_app <<<'echo "${SLIPSTREAM_SYNC-plain}" >>seen; report "waits seen: ${#SLIPSTREAM_SYNC}"'
    SLIPSTREAM_SYNC=drop run -0 slipstream ab -n 2 -L sync=keep,defer --export-json out.json ./app
    [ "$(xargs <seen)" = "plain keep defer keep defer plain defer plain keep" ]
    shows $'With sync=keep:\n  In one run, Slipstream skipped 0 of 4 waits'
    shows $'With sync=defer:\n  In one run, Slipstream skipped 0 of 5 waits'
    exported '[.arms[1:][] | .settings.sync, (.time.speedup | length)] == ["keep", 3, "defer", 3]'
}

@test "an arm that is off, or a dry run, is called so" {
    write_app <<<'[[ ${SLIPSTREAM_MODE-} != observe ]] || report "waits seen: 9" "waits skippable: 7"'
    run -0 slipstream ab -n 2 --sweep mode=off,observe,on ./app
    shows $'With mode=off:\n  The policy turns Slipstream off'
    shows $'With mode=observe:\n  This is a dry run'
    shows "would have skipped 7 of 9 waits"
    shows $'With mode=on:\n  No CUDA call was intercepted'
}

@test "policies and sweeps combine, and a policy is found from any directory" {
    echo "pool = off" >"a b"
    echo "pool = on" >c
    write_app <<<'[[ $arm == plain ]] ||
        echo "$(cd /; cat "$SLIPSTREAM_POLICY") $SLIPSTREAM_BATCH" >>seen'
    run -0 slipstream ab -n 2 --policy 'a b' --policy c --sweep SLIPSTREAM_BATCH=on,off ./app
    [ "$(head -n 4 seen | xargs)" = "pool = off on pool = off off pool = on on pool = on off" ]
    shows "With 'a b' batch=off:"
}

@test "each arm has its own verdict" {
    wrong_when '[[ $sync == drop ]]'
    run -1 slipstream ab -n 2 -L sync=drop,keep --export-json out.json ./app
    exported '.verdict == "differ" and [.arms[].verdict] == [null, "differ", "agree"]'
    exported '[.arms[1:][].remedy] == [{"sync": "defer"}, {}]'
}

@test "a report that the policy asks for is said to be in the times" {
    run -0 slipstream ab -n 2 -L report=none,stderr true
    [ "$(grep "include the cost" <<<"$output")" = "  The times include the cost of report = stderr." ]
}

@test "a mistake in any arm starts nothing" {
    run -2 slipstream ab -L sync=keep,dorp touch started
    shows 'did you mean "drop"'
    run -2 slipstream ab --policy absent touch started
    shows absent
    for sweep in sync sync= sync=keep,,drop =keep 'a[$(touch started)]=1'; do
        run -2 slipstream ab -L "$sweep" touch started
        shows "--sweep takes a setting and its values"
    done
    run -2 slipstream ab -L sync=keep -L SYNC=drop touch started
    shows "names sync more than once"
    run -2 slipstream ab -L "pool_limit=$(seq -s, 65)" touch started
    shows "more than 64 arms"
    [ ! -e started ]
}

@test "a difference is narrowed down to each speed-up" {
    export SLIPSTREAM_REACH=arguments SLIPSTREAM_CLOCKS=ignore SLIPSTREAM_COPY_STREAM=created:2
    export SLIPSTREAM_THREADS=order SLIPSTREAM_CONNECTIONS=4
    for setting in {sync,threads,copy_stream,connections}=keep reach=any clocks=settle \
        {pool,batch,pipeline,gather,overlap,branches,prefetch}=off {reach,threads,copy_stream}=auto; do
        local key=${setting%=*} value=${setting#*=}
        wrong_when "[[ \${SLIPSTREAM_${key@U}-} != $value ]]"
        run -1 slipstream ab -n 2 ./app
        shows "Narrowed down to $key:"
        shows "  SLIPSTREAM_${key@U}=$value"$'\n'
        shows "  $key = $value"
    done
}

@test "the remedy that gives up least is preferred, and sections count" {
    wrong_when '[[ $sync != keep && $batch == on ]]'
    run -1 slipstream ab -n 2 ./app
    shows "Narrowed down to batch:"
    printf '[kernel step]\nsync = drop\n' >policy
    wrong_when '[[ -z ${SLIPSTREAM_SYNC-} ]]'
    run -1 slipstream ab -n 2 --policy policy ./app
    shows "SLIPSTREAM_SYNC=defer"
}

@test "two causes are both named" {
    wrong_when '[[ $pool == on || $batch == on ]]'
    run -1 slipstream ab -n 2 ./app
    shows $'  SLIPSTREAM_POOL=off SLIPSTREAM_BATCH=off\n'
}

@test "a difference that comes and goes is not pinned on a lucky run" {
    wrong_when '[[ $sync != keep ]] && ((n % 3 == 0))'
    run -1 slipstream ab -n 2 ./app
    shows "1 of 3 runs with Slipstream differ."
    shows "Narrowed down to sync:"
    wrong_when '((n == 3))'
    run -1 slipstream ab -n 8 ./app
    shows "too seldom"
}

@test "no speed-up is blamed for what happens without any" {
    wrong_when true
    run -1 slipstream ab -n 2 ./app
    shows "it also happens with all of them off"
    SLIPSTREAM_MODE=off run -1 slipstream ab -n 2 ./app
    shows "all are off already"
}

@test "a crash is narrowed down in a program whose results vary" {
    write_app <<<'echo "energy $n.5"; [[ $arm == plain || ${SLIPSTREAM_POOL-} == off ]]'
    run -1 slipstream ab -n 2 ./app
    shows "Narrowed down to pool: 4 more runs show no difference with"
}

@test "--no-narrow makes no more shimmed runs" {
    wrong_when true
    run -1 slipstream ab -n 2 --no-narrow ./app
    [ "$(grep -c shim order)" = 3 ]
}

@test "a wait that a real program needed is found, on the stand-in driver" {
    export BUILD_DIR=$real_build LD_LIBRARY_PATH=$real_build/tests/sim SIM_PATIENCE_MS=1000
    run -1 slipstream ab -n 2 -L sync=drop -- "$real_build/tests/apps/visible" pinned
    shows "Exit status DIFFERS"
    shows "SLIPSTREAM_SYNC=defer"
}
