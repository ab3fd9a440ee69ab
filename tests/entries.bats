#!/usr/bin/env bats
# The table of entry points, against the toolkit's headers and its stub of the driver.
# shellcheck source-path=SCRIPTDIR disable=SC2030,SC2031

source "$BATS_TEST_DIRNAME/common.bash"

# Prints each row as NAME HOOK STREAM PER_THREAD ASYNC.
rows() {
    cc -E -P -x c -I "$BATS_TEST_DIRNAME/../shim/interpose" - <<'END' | tr -d '()' | tr ';' '\n' | awk NF
#define NO_STREAM -1
#include "entry_classes.h"
#define ENTRY(name, exported, hook, role, stream, per_thread, async) name hook stream per_thread async;
#include "entries.def"
END
}

toolkit() {
    realpath -- "$(configured CUDAToolkit_BIN_DIR)/.."
}

# Prints NAME(PARAMETERS) for every version and variant that the headers declare. The graphics
# headers need their APIs' own, for which empty files will do.
declarations() {
    local include
    include=$(find -L "$(toolkit)" -maxdepth 4 -name cudaTypedefs.h -printf '%h' -quit)
    mkdir -p absent/{EGL,GL,vdpau}
    touch absent/{EGL/egl,EGL/eglext,GL/gl,vdpau/vdpau}.h
    for header in "$include"/cuda{,EGL,GL,Profiler,VDPAU}.h; do
        for variant in {,__CUDA_API_VERSION_INTERNAL,CUDA_API_PER_THREAD_DEFAULT_STREAM}; do
            [[ ! -e $header ]] || cc -E -P -I absent -I "$include" ${variant:+-D"$variant"} "$header"
        done
    done | tr '\n;' ' \n' | sed -nE '/static inline/d; s/.*CUresult +(cu[A-Z][[:alnum:]_]*) *\(/\1(/p' | sort -u
}

expect_in_table() {
    sort -u >wanted
    (($(wc -l <wanted) > 500))
    run comm -23 wanted <(rows | awk '{ print $1 }' | sort)
    [[ -z $output ]] || ! echo "the table lacks: $output"
}

# Prints each row followed by the types of its parameters, separated by commas. Rows without a hook
# that reads arguments are left out, and so are those of a later toolkit.
modelled_rows() {
    declarations | awk '
        NR == FNR { split($0, part, /[()]/); parameters[part[1]] = part[2]; next }
        $1 in parameters && $2 !~ /^(NULL|on_drains|on_shares)$/ { print $0 "," parameters[$1] }' - <(rows)
}

@test "the table has every entry point that the headers declare" {
    declarations | sed 's/(.*//' | expect_in_table
}

@test "the table has every entry point that the toolkit's stub exports" {
    stub=$(find -L "$(toolkit)" -maxdepth 5 -path '*/stubs/libcuda.so' -print -quit)
    [[ -n $stub ]] || skip 'this toolkit has no stub'
    nm --dynamic --defined-only "$stub" | awk '$3 ~ /^cu[A-Z]/ { print $3 }' | expect_in_table
}

@test "each row's stream is the argument that the header says" {
    modelled_rows >modelled
    (($(wc -l <modelled) > 150))
    # shellcheck disable=SC2016 # awk's fields
    run -0 awk -F, '{
        split($1, row, " ")
        stream = -1
        for (i = NF; i > 1; i--)
            if ($i ~ /^ *CUstream +[[:alnum:]]+ *$/)
                stream = i - 2
        if ($2 == "" || (row[3] != stream && row[2] != "on_stream_destroy"))
            print row[1] " has stream " row[3] ", but the header says " stream ": " $0
        if (row[4] != (row[1] ~ /_pt(sz|ds)$/))
            print row[1] " is wrong about the per-thread stream"
    }' modelled
    [[ -z $output ]] || ! echo "$output"
}

@test "each reported argument has the index and the name that the header says" {
    declarations >declared
    # shellcheck disable=SC2016 # awk's fields
    run -0 awk -F '[(),]' '
        NR == FNR { for (i = 2; i < NF; i++) parameter[$1, i - 2] = $i; next }
        /^SHARES\(/ && ($2, $3 + 0) in parameter && $3 !~ /NO_ARGUMENT/ {
            checked++
            if (parameter[$2, $3 + 0] !~ "[ *]" substr($4, 2) " *$")
                print $0 " does not match " parameter[$2, $3 + 0]
        }
        END { if (checked < 100) print "only " checked " rows were checked" }
    ' declared "$BATS_TEST_DIRNAME/../shim/interpose/unsupported_entries.def"
    [[ -z $output ]] || ! echo "$output"
}

@test "each blocking copy's async form takes the same arguments, and then a stream" {
    modelled_rows | sed -E 's/ *[[:alnum:]_]+ *(,|$)/\1/2g' >modelled
    # shellcheck disable=SC2016 # awk's fields
    run -0 awk '
        { line[NR] = $0; hook[NR] = $2; per_thread[NR] = $4; async[NR] = $5 + 0 }
        function types(text) { sub(/^[^,]*/, "", text); gsub(/ /, "", text); return text }
        END {
            for (n = 1; n <= NR; n++) {
                if (!async[n])
                    continue
                other = n + async[n]
                checked++
                if (types(line[other]) != types(line[n]) ",CUstream" || hook[other] != hook[n] ||
                    per_thread[other] != per_thread[n])
                    print line[n] " does not match " line[other]
            }
            if (checked < 30)
                print "only " checked " rows have an async form"
        }' modelled
    [[ -z $output ]] || ! echo "$output"
}
