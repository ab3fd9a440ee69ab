#!/usr/bin/env bats
# slipstream-check, and the manual and examples that it keeps true.

load ../policy/tests/helpers

EXAMPLES=$BATS_TEST_DIRNAME/../policy/examples
MANUAL=$BATS_TEST_DIRNAME/../docs/policy.md

# The output has this line, however it is spaced.
shows() {
    echo "wanted $1, got: $output"
    tr -s ' \t' ' ' <<<"$output" | grep -qxF -- "$1"
}

@test "each setting is shown with where it came from" {
    write "$HOME/.config/slipstream/policy" 'pool = no'
    policy '' 'pool_limit = 1.5G'
    SLIPSTREAM_COPY_STREAM=created:2 run -0 check
    shows 'mode = on # default'
    shows "pool = off # $HOME/.config/slipstream/policy:1"
    shows 'pool_limit = 1536M # policy:2'
    shows 'copy_stream = created:2 # SLIPSTREAM_COPY_STREAM'
}

@test "FILE takes the place of SLIPSTREAM_POLICY" {
    policy 'mode = off'
    write other 'sync = keep'
    run -0 check other
    shows 'mode = on # default'
    shows 'sync = keep # other:1'
}

@test "--program picks sections by the base name, and the others are mentioned" {
    policy '[program solver]' 'sync = keep'
    run -0 check --program ./bin/solver
    shows 'sync = keep # policy:2'
    run -0 check --program mesher
    shows '# [program solver] in policy does not match'
    run -0 check
    shows 'sync = defer # default'
    shows '# [program solver] in policy is left out; see it with --program NAME'
}

@test "kernel sections are shown, and marked where overridden" {
    policy '[kernel step]' 'sync = drop' 'batch = off'
    SLIPSTREAM_SYNC=keep run -0 check
    shows '[kernel step]'
    shows '# sync = drop # policy:2, overridden by SLIPSTREAM_SYNC'
    shows 'batch = off # policy:3'
}

@test "algorithm sections are shown" {
    policy '[algorithm copy*]' 'copy_stream = last'
    run -0 check
    shows '[algorithm copy*]'
    shows 'copy_stream = last # policy:2'
}

@test "--kernel shows the settings for one kernel" {
    policy '[kernel step]' 'sync = drop'
    run -0 check --kernel _Z4stepi
    shows 'sync = drop # policy:2'
    run -0 check --kernel _Z4stopi
    shows 'sync = defer # default'
}

@test "the output is a policy with the same effect" {
    policy 'report = "a #1.txt"' 'pool_limit = 0.3K' '[program app]' 'copy_stream = created:4' \
        '[kernel step]' 'sync = drop'
    check --program app >flat
    gives sync=drop app step
    [ "$(SLIPSTREAM_POLICY=flat probe app step)" = "$output" ]
}

@test "--quiet prints only mistakes" {
    run -0 check --quiet
    [ -z "$output" ]
    run -1 check --quiet gone
    [ "$output" = 'slipstream: gone: cannot read the policy: No such file or directory' ]
}

@test "a mistake exits with 1 and shows no settings" {
    write bad 'sync = kep'
    run -1 --separate-stderr check bad
    [ -z "$output" ]
}

@test "a variable that is pasted into a file is told its key" {
    write pasted 'export SLIPSTREAM_POOL_LIMIT=1G'
    run -1 check pasted
    [[ $output == *'did you mean "pool_limit"?' ]]
}

@test "bad usage exits with 2" {
    for arguments in --loud --program 'one two'; do
        # shellcheck disable=SC2086 # split on purpose
        run -2 check $arguments
        [[ $output == 'slipstream: '*'Usage: slipstream check '* ]]
    done
}

@test "--options describes the settings, even beside a broken policy" {
    SLIPSTREAM_POLICY=gone run -0 check --options
    shows 'copy_stream = auto | keep | last | thread | created:N'
    shows ' Default: 512M. Variable: SLIPSTREAM_POOL_LIMIT.'
}

@test "the manual's reference is the option table" {
    check --markdown >table
    sed -n '/^| key |/,/^$/p' "$MANUAL" | grep . | diff table -
}

@test "the manual's example is a good policy" {
    awk '/^```/ { inside = /ini/; next } inside' "$MANUAL" >example
    SLIPSTREAM_POLICY=example gives copy_stream=last solver
}

@test "the example policies do what they say" {
    SLIPSTREAM_POLICY=$EXAMPLES/cautious.policy gives sync=keep app _ZN4halo6pack_xEPd
    SLIPSTREAM_POLICY=$EXAMPLES/cautious.policy gives pool_limit=134217728
    SLIPSTREAM_POLICY=$EXAMPLES/multithreaded.policy gives threads=order
    SLIPSTREAM_POLICY=$EXAMPLES/tuned.policy gives copy_stream=last solver3d
    SLIPSTREAM_POLICY=$EXAMPLES/tuned.policy gives sync=drop app _Z16transform_kernelPd
}
