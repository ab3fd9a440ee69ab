#!/usr/bin/env bats
# The values that each option takes, and the variables that carry them.

load ../policy/tests/helpers

@test "with no policy, the defaults hold" {
    run -0 probe app
    [ "${lines[*]}" = "mode=on sync=defer reach=auto clocks=settle threads=auto copy_stream=auto nth=0 pool=1 pool_limit=536870912 batch=1 report=(null)" ]
}

@test "every word of a choice reaches its field" {
    for setting in mode={on,observe,off} sync={defer,keep,drop} reach={auto,any,arguments,launch} \
        clocks={settle,ignore} threads={auto,keep,order} copy_stream={auto,keep,last,thread}; do
        policy "$setting"
        gives "$setting"
    done
}

@test "every option has a variable" {
    run -0 env SLIPSTREAM_MODE=observe SLIPSTREAM_SYNC=drop SLIPSTREAM_REACH=arguments \
        SLIPSTREAM_CLOCKS=ignore SLIPSTREAM_COPY_STREAM=created:3 SLIPSTREAM_POOL=off \
        SLIPSTREAM_POOL_LIMIT=1K SLIPSTREAM_BATCH=off SLIPSTREAM_REPORT=stderr \
        SLIPSTREAM_THREADS=order "$BUILD/policy/policy-probe" app
    [ "${lines[*]}" = "mode=observe sync=drop reach=arguments clocks=ignore threads=order copy_stream=created nth=3 pool=0 pool_limit=1024 batch=0 report=stderr" ]
}

@test "switches take the usual words" {
    for word in on YES True 1; do SLIPSTREAM_POOL=$word gives pool=1; done
    for word in OFF no false 0; do SLIPSTREAM_POOL=$word gives pool=0; done
    SLIPSTREAM_MODE=0 gives mode=off
    SLIPSTREAM_BATCH=of refused SLIPSTREAM_BATCH 'did you mean "off"?'
    SLIPSTREAM_SYNC=off refused SLIPSTREAM_SYNC 'expected defer, keep or drop'
}

@test "sizes take units and fractions" {
    for pair in 0=0 4096=4096 100B=100 4k=4096 512M=536870912 '512 MB=536870912' 2GiB=2147483648 \
        1.5G=1610612736 .5K=512 0.3K=307 1T=1099511627776 18446744073709551615=18446744073709551615; do
        SLIPSTREAM_POOL_LIMIT=${pair%=*} gives "pool_limit=${pair#*=}"
    done
}

@test "sizes that overflow or are ambiguous are refused" {
    for size in 18446744073709551616 16777216T 99999999999999999999999M; do
        SLIPSTREAM_POOL_LIMIT=$size refused SLIPSTREAM_POOL_LIMIT 'too large'
    done
    for size in -1 M . 1,5G 1e9 0x10 5X 1GG 50%; do
        SLIPSTREAM_POOL_LIMIT=$size refused SLIPSTREAM_POOL_LIMIT 'expected a size'
    done
    SLIPSTREAM_POOL_LIMIT=1.000 refused SLIPSTREAM_POOL_LIMIT 'needs a unit'
}

@test "created streams count from 1" {
    SLIPSTREAM_COPY_STREAM='Created: 12' gives nth=12
    for n in 0 '' N -1 2x 4294967296; do
        SLIPSTREAM_COPY_STREAM=created:$n refused SLIPSTREAM_COPY_STREAM 'counting from 1'
    done
    SLIPSTREAM_COPY_STREAM=created refused SLIPSTREAM_COPY_STREAM 'did you mean "created:N"?'
}

@test "the report goes nowhere, to stderr or to a path" {
    for word in none off 0; do SLIPSTREAM_REPORT=$word gives 'report=(null)'; done
    for word in STDERR /dev/stderr; do SLIPSTREAM_REPORT=$word gives report=stderr; done
    for path in Out/Run.txt report ./1; do SLIPSTREAM_REPORT=$path gives "report=$path"; done
}

@test "the report never goes to stdout" {
    for word in stdout - /dev/stdout /dev/fd/1 /proc/self/fd/1; do
        SLIPSTREAM_REPORT=$word refused SLIPSTREAM_REPORT 'stdout belongs to the program'
    done
}

@test "a report path that cannot be what was meant is refused" {
    for word in 1 on stder; do SLIPSTREAM_REPORT=$word refused SLIPSTREAM_REPORT '"stderr"?'; done
    for path in a%d a%; do SLIPSTREAM_REPORT=$path refused SLIPSTREAM_REPORT '%p (process)'; done
    SLIPSTREAM_REPORT=out/ refused SLIPSTREAM_REPORT 'needs a file name'
    SLIPSTREAM_REPORT=$(repeat a 4096) refused SLIPSTREAM_REPORT 'too long'
    policy 'report = ~/out'
    refused policy:1 'not expanded'
}

@test "a report path gets the process id and percent signs" {
    SLIPSTREAM_REPORT='r.%p.%%p.%%' "$BUILD/policy/policy-probe" app >out &
    wait $!
    grep -qxF "report=r.$!.%p.%" out
}

@test "a report path gets the rank, from MPI before Slurm" {
    policy 'report = r.%r'
    gives report=r.0
    SLURM_PROCID=7 gives report=r.7
    SLURM_PROCID=7 PMI_RANK=12 gives report=r.12
    SLURM_PROCID=7 OMPI_COMM_WORLD_RANK=3 gives report=r.3
    SLURM_PROCID=7 PMI_RANK=unknown gives report=r.7
}

@test "a bad value gets the nearest word" {
    SLIPSTREAM_SYNC=kepe refused SLIPSTREAM_SYNC 'bad value "kepe" for sync: did you mean "keep"?'
    SLIPSTREAM_REACH=arg refused SLIPSTREAM_REACH 'did you mean "arguments"?'
}

@test "an unknown variable gets the nearest name, or all of them" {
    SLIPSTREAM_SYNK=keep refused SLIPSTREAM_SYNK 'did you mean "SLIPSTREAM_SYNC"?'
    SLIPSTREAM_sync=keep refused SLIPSTREAM_sync 'did you mean "SLIPSTREAM_SYNC"?'
    SLIPSTREAM_POOLLIMIT=1 refused SLIPSTREAM_POOLLIMIT '"SLIPSTREAM_POOL_LIMIT"?'
    SLIPSTREAM_POLICY_FILE=x refused SLIPSTREAM_POLICY_FILE '"SLIPSTREAM_POLICY"?'
    SLIPSTREAM_TURBO=1 refused SLIPSTREAM_TURBO 'SLIPSTREAM_POLICY or SLIPSTREAM_SYSTEM_POLICY'
}

@test "an empty variable counts as unset" {
    SLIPSTREAM_SYNC='' SLIPSTREAM_POLICY='' gives sync=defer
}

@test "a variable may keep the quotes and line end of an environment file" {
    SLIPSTREAM_SYNC=$' "keep"\r' gives sync=keep
}

@test "among several ranks, a path without %r gets the rank before its extension" {
    export OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2
    for pair in r.json=r.0.json a.b/r=a.b/r.0 .r=.r.0 %%r.txt=%r.0.txt %r.txt=0.txt \
        stderr=stderr /dev/null=/dev/null; do
        SLIPSTREAM_REPORT=${pair%=*} gives "report=${pair#*=}"
    done
    policy 'report = r.txt'
    OMPI_COMM_WORLD_SIZE=1 gives report=r.txt
    unset OMPI_COMM_WORLD_RANK
    PMIX_RANK=3 gives report=r.3.txt
    SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 gives report=r.0.txt
    SLURM_PROCID=0 SLURM_NTASKS=2 gives report=r.txt
}

@test "the trace goes nowhere or to a file" {
    SLIPSTREAM_TRACE=t.%r.json gives trace=t.%r.json
    SLIPSTREAM_TRACE=off run -0 probe app
    [[ $output != *trace=* ]]
    for word in 1 on stderr /dev/stderr stdout; do
        SLIPSTREAM_TRACE=$word refused SLIPSTREAM_TRACE 'such as trace.json'
    done
}
