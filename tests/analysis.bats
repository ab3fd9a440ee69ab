#!/usr/bin/env bats
# The summaries that shim/kernel/analysis derives from PTX. Needs neither a driver nor a GPU.

bats_require_minimum_version 1.5.0

# The build of tests/guards/run has the mutated libraries and no test programs, so link them here.
setup_file() {
    local build sources=$BATS_TEST_DIRNAME/analysis
    build=$(realpath -m -- "${BUILD_DIR:-$BATS_TEST_DIRNAME/../build}")
    export programs=$build/tests/analysis
    [[ ! -d $programs ]] || return 0
    programs=$BATS_FILE_TMPDIR
    local options=(-std=c2x -O2 -D_GNU_SOURCE "-I$BATS_TEST_DIRNAME/../shim"
        "$build"/shim/kernel/{analysis/libkernel_analysis,image/libkernel_image}.a -lzstd -llz4)
    "${CC:-cc}" -o "$programs/query" "$sources/query.c" "${options[@]}"
    "${CC:-cc}" -o "$programs/differential" "$sources"/{differential,generator,machine}.c \
        "${options[@]}"
}

setup() {
    module=$BATS_TEST_TMPDIR/module.ptx
    unset LD_PRELOAD
}

# assert_summary EXPECTED PATH KERNEL LAUNCH...: see tests/analysis/query.c. The order of flags and
# accesses does not matter.
assert_summary() {
    local actual
    actual=$(timeout 60 "$programs/query" "${@:2}" 2>&1) || actual+=" (exit status $?)"
    [[ $(tr ' ' '\n' <<<" $1" | sort -u) == "$(tr ' ' '\n' <<<" $actual" | sort -u)" ]] || {
        echo "query ${*:2}: expected '$1', got '${actual# }'"
        return 1
    }
}

# assert_compiled EXPECTED KERNEL LAUNCH...: checks each build of kernels.cu.
assert_compiled() {
    local build
    for build in 75 100 debug; do
        assert_summary "$1" "$programs/kernels_$build.ptx" "${@:2}" || return
    done
}

# write_kernel BODY [DECLARATIONS]: %a and %b are pointer parameters, %n and %m 32-bit ones, and %t
# is the thread's index. `STORE(index)` writes a byte at %a plus a signed 32-bit register.
write_kernel() {
    local store='mad.wide.s32 %address, \1, 1, %a; st.global.u8 [%address], 0'
    cat >"$module" <<END
.version 8.0
.target sm_90
.address_size 64
.shared .align 8 .b8 tile[64];
${2-}
.entry kernel(.param .u64 a, .param .u64 b, .param .u32 n, .param .u32 m) {
.reg .b64 %a, %b, %address, %d<8>; .reg .b32 %n, %m, %t, %r<8>; .reg .pred %p<4>;
.local .align 8 .b8 frame[32];
ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u32 %n, [n]; ld.param.u32 %m, [m];
mov.u32 %t, %tid.x;
$(sed -E "s/STORE\((%[a-z0-9]+)\)/$store/g" <<<"$1")
}
END
}

# assert_launch EXPECTED [N [M]]: launches the written kernel with 32 threads.
assert_launch() {
    assert_summary "$1" "$module" kernel 1 32 A B "${2-0}" "${3-0}"
}

# assert_body EXPECTED BODY [N [M]]
assert_body() {
    write_kernel "$2"
    assert_launch "$1" "${@:3}"
}

# assert_spin EXPECTED BODY: `yes` or `no`.
assert_spin() {
    local actual=no summary
    write_kernel "$2"
    summary=$("$programs/query" "$module" kernel 1 32 A B 0 0)
    [[ $summary != *may_spin* ]] || actual=yes
    [[ $summary != unknown* && $actual == "$1" ]] || {
        echo "expected may_spin to be '$1', got '$summary' for: $2"
        return 1
    }
}

# assert_unknown REASON BODY [DECLARATIONS]
assert_unknown() {
    write_kernel "${@:2}"
    run -0 timeout 60 "$programs/query" "$module" kernel 1 1
    [[ $output == "unknown: $1" ]] || {
        echo "expected 'unknown: $1', got '$output'"
        return 1
    }
}

@test "guards, clamps, remainders and masks bound an index" {
    assert_compiled 'A:w[0,400) B:r[0,400)' copy_guarded 4 32 A B 100 0
    assert_compiled 'A:w[0,256) B:r[0,256)' copy_guarded 2 32 A B 100 0
    assert_compiled 'A:w[) B:r[)' copy_guarded 2 32 A B 0 0
    assert_compiled 'A:w[4,396) B:r[0,400)' copy_neighbors 4 32 A B 100
    assert_compiled 'A:w[0,400) B:r[0,400)' copy_clamped 4 32 A B 100
    assert_compiled 'A:w[0,52) B:r[0,40) C:r[0,256)' copy_wrapped 4 32 A B C 10
}

@test "a stencil stays within its grid" {
    assert_compiled 'A:w[40,360) B:r[0,400)' apply_stencil 2,2 8,8 A B 10
    assert_compiled 'A:w[0,400) B:r[0,400)' apply_flat_stencil 2 32 A B 10 100
}

@test "an access that a launch cannot reach is empty" {
    assert_compiled 'A:w[0,128) 0:r[)' copy_if_present 1 32 A 0L
    assert_compiled 'A:w[0,128) B:r[0,128)' copy_if_present 1 32 A B
}

@test "loops end at their limit, however they are unrolled" {
    for count in 1 100 1001 1024; do
        assert_compiled "A:rw[0,$((4 * count)))" stride_by_grid 2 32 A "$count"
        assert_compiled "A:rw[0,$((4 * count)))" stride_by_constant 1 32 A "$count"
        assert_compiled "A:rw[0,$((4 * count)))" stride_with_size 2 32 A "${count}L"
        assert_compiled "A:w[0,40) B:r[0,$((40 * count)))" sum_rows 1 10 A B "$count"
    done
    assert_summary 'A:w[0,92)' "$programs/kernels_debug.ptx" walk_backward 1 1 A 23
    assert_summary 'A:w[0,80) A:w[80,92)' "$programs/kernels_75.ptx" walk_backward 1 1 A 23
}

@test "a loaded index is unbounded unless a guard limits it" {
    assert_compiled 'A:w[0,128) B:r?0 C:r[0,128)' gather 1 32 A B C
    assert_compiled 'A:w[0,128) B:r[0,40) C:r[0,128)' gather_checked 1 32 A B C 10
    assert_compiled 'A:rw[0,128) B:r[0,132) C:r?0' multiply_sparse 1 32 A B C
    assert_body 'A:w?0' 'ld.shared.u8 %r0, [tile]; STORE(%r0);'
    assert_body 'A:w?0' 'ld.shared.u32 %r0, [tile]; and.b32 %r0, %r0, 0x7fffffff; STORE(%r0);'
}

@test "the base of an unbounded range has the offsets from the arguments" {
    assert_compiled 'B:w?0 C:r[0,4)' write_with_bias 1 1 A $((1 << 38))L C
    assert_compiled 'A:w?0 B:w?0 C:r[0,4)' write_selected_by_distance 1 32 B A C
}

@test "each pointer that an address can come from has an access" {
    assert_compiled 'A:w[0,32) B:w[32,128)' write_selected 1 32 A B
    assert_compiled 'A:w[0,128) B:w[0,128) C:w[0,128)' write_argument_array 3 32 A B C
    assert_compiled 'A:w[0,128) B:w[0,128) C:w[0,128)' write_local_array 3 32 A B C
    assert_summary 'A:rw[0,128) B:rw[0,128)' "$programs/kernels_debug.ptx" swap_buffers 1 32 A B 5
}

@test "calls are followed through their parameters and local memory" {
    assert_compiled 'A:rw[0,400)' write_through_call 4 32 A 100 0 3
    assert_compiled 'A:rw[0,4)' write_generic 1 32 A
}

@test "symbols are relative to their start" {
    assert_compiled 'coefficients:r[0,64) counters:w[0,128) managed:total:rw[0,4)' use_symbols 1 32
}

@test "the inputs are the argument words that the ranges depend on" {
    assert_compiled '24 bytes: 0 4 8 12 16' copy_guarded inputs
}

@test "compiled kernels have their flags" {
    assert_compiled 'loads_pointer A:r[0,256)' write_loaded_pointer 1 32 A
    assert_compiled 'loads_pointer computes_pointer' write_shuffled_pointer 1 32 A
    assert_compiled 'prints may_trap' print_and_assert 1 1 0
    assert_compiled 'textures A:w[0,4)' read_texture 1 1 A 0L
    assert_compiled "unknown: call to the external function \`malloc\`" allocate_memory 1 1 A
}

@test "compiled polling loops may spin, and counted ones may not" {
    for kernel in poll_volatile poll_with_fence poll_with_timeout; do
        assert_compiled 'may_spin A:r[0,4)' $kernel 1 1 A
    done
    assert_compiled 'may_spin A:rw[0,4)' poll_through_shared 1 1 A
    assert_compiled 'loads_pointer computes_pointer may_spin may_trap' synchronize_grid 1 1
    assert_compiled 'A:rw[0,8)' count_atomically 1 1 A 3
}

# find_thrust_kernel PATTERN
find_thrust_kernel() {
    sed -nE "s/.*\.entry (\w*$1\w*)\(/\1/p" "$programs/thrust.ptx" | head -n 1
}

@test "Thrust's fill and reduction are exact, and its scan may spin" {
    local ptx=$programs/thrust.ptx
    assert_summary 'A:w[0,4004)' "$ptx" "$(find_thrust_kernel for_each)" 2 256 1001L A 0
    assert_summary 'A:r[0,40004) B:w[0,4)' "$ptx" "$(find_thrust_kernel ReduceSingleTile)" 1 256 \
        A B 10001
    run -0 "$programs/query" "$ptx" "$(find_thrust_kernel DeviceScanKernel)" 1 128
    [[ $output == ' may_spin '* ]]
}

@test "generated programs stay within their ranges" {
    timeout 120 "$programs/differential" 1 4000
}

@test "an index that wraps around is unbounded" {
    write_kernel 'add.s32 %r0, %t, %n; STORE(%r0);'
    assert_launch 'A:w[5,37)' 5
    assert_launch 'A:w?0' 0x7ffffff0
}

@test "a guard that wraps around limits nothing" {
    write_kernel 'add.s32 %r0, %t, %n; setp.ge.s32 %p0, %r0, 10; @%p0 ret; STORE(%t);'
    assert_launch 'A:w[0,5)' 5
    assert_launch 'A:w[0,32)' 0x7ffffff0
}

@test "an unsigned guard excludes negative values only if its limit is small" {
    write_kernel 'sub.s32 %r0, %t, 4; setp.ge.u32 %p0, %r0, %n; @%p0 ret; STORE(%r0);'
    assert_launch 'A:w[0,10)' 10
    assert_launch 'A:w[-4,28)' 0xffffffff
}

@test "an offset that overflows is unbounded" {
    write_kernel 'cvt.u64.u32 %d0, %t; mul.wide.u32 %d1, %n, %m; mul.lo.s64 %d0, %d0, %d1;
        mad.lo.s64 %d0, %d0, 1024, %a; st.u8 [%d0], 0;'
    assert_launch 'A:w[0,31745)' 1 1
    assert_launch 'A:w?0' 0x8000000 0x8000000
}

@test "a remainder loop that is skipped for another reason keeps the first value" {
    assert_body 'A:w[0,4)' 'add.s32 %r0, %t, 1; and.b32 %r0, %r0, 3; mov.u32 %r1, 0;
        setp.eq.u32 %p0, %r0, 0; @%p0 ret; setp.eq.u32 %p0, %t, 0; @%p0 bra M;
        L: add.s32 %r1, %r1, 1; add.s32 %r0, %r0, -1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;
        M: STORE(%r1);'
}

@test "a loop that steps over its end is unbounded" {
    write_kernel 'mov.u32 %r0, 0; L: STORE(%r0); add.s32 %r0, %r0, 4;
        setp.ne.s32 %p0, %r0, %n; @%p0 bra L;'
    assert_launch 'A:w[0,9)' 12
    assert_launch 'A:w?0' 13
    assert_launch 'A:w?0' -12
}

@test "a loop whose index wraps around is unbounded" {
    write_kernel 'mov.u32 %r0, 0; mov.u32 %r1, 0;
        L: STORE(%r1); add.s32 %r1, %r1, 1; add.s32 %r0, %r0, 0x40000000;
        setp.lt.s32 %p0, %r0, %n; @%p0 bra L;'
    assert_launch 'A:w[0,1)' 5
    assert_launch 'A:w?0' 0x40000001
}

@test "an access has the size of its vector or copy" {
    assert_body 'A:r[0,16)' 'ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%a];'
    assert_body 'A:r[0,16)' 'cp.async.cg.shared.global [tile], [%a], 16;'
    assert_body 'A:w[0,64)' 'cp.async.bulk.global.shared::cta.bulk_group [%a], [tile], %n;' 64
    assert_body 'A:rw[0,8)' 'red.global.add.u64 [%a], 1;'
    assert_body 'A:r?0' 'wmma.load.a.sync.aligned.row.m8n8k4.global.f64 {%d0}, [%a], 64;'
}

@test "a guarded instruction can leave its destination unchanged" {
    assert_body 'A:w[0,1) B:w[0,1)' 'setp.eq.u32 %p0, %t, 0; @%p0 mov.b64 %a, %b; st.u8 [%a], 0;'
}

@test "an unscaled 64-bit term from memory is a loaded pointer" {
    assert_body 'loads_pointer' 'ld.shared.u64 %d0, [tile]; add.s64 %d0, %d0, %a; st.u8 [%d0], 0;'
    assert_body 'A:w?0' 'ld.shared.u64 %d0, [tile]; mad.lo.s64 %d0, %d0, 4, %a; st.u8 [%d0], 0;'
}

@test "loaded halves are a computed pointer" {
    assert_body 'loads_pointer computes_pointer' 'ld.shared.v2.u32 {%r0, %r1}, [tile];
        mov.b64 %d0, {%r0, %r1}; add.s64 %d0, %d0, %a; st.u8 [%d0], 0;'
}

@test "a step that is loaded is a loaded pointer" {
    assert_body 'loads_pointer A:w?0' 'ld.shared.u64 %d0, [tile];
        L: st.u8 [%a], 0; add.s64 %a, %a, %d0; setp.ne.u32 %p0, %t, 0; @%p0 bra L;'
}

@test "a pointer that is computed from the arguments is evaluated, or else flagged" {
    assert_body 'B:w[8,9)' 'mov.b64 %d0, {%m, %n}; st.u8 [%d0], 0;' 0x200 8
    assert_body 'C:w[0,1)' 'xor.b64 %d0, %a, %b; st.u8 [%d0], 0;'
    assert_body 'loads_pointer computes_pointer' 'brev.b64 %d0, %a; st.u8 [%d0], 0;'
    assert_body 'loads_pointer computes_pointer' 'mov.u64 %d0, 0x7f0000000000; st.u8 [%d0], 0;'
}

@test "a scaled distance that is selected leads to the other pointer" {
    assert_body 'A:w?0 B:w?0' 'sub.s64 %d0, %b, %a; shr.s64 %d0, %d0, 2; setp.eq.u32 %p0, %t, 0;
        selp.b64 %d0, %d0, 0, %p0; ld.shared.s32 %d1, [tile]; add.s64 %d0, %d0, %d1;
        mad.lo.s64 %d0, %d0, 4, %a; st.u8 [%d0], 0;'
}

@test "a loaded pointer can be any symbol whose address is taken" {
    write_kernel 'mov.u64 %d0, table; st.shared.u64 [tile], %d0; ld.shared.u64 %d1, [tile];
        st.u8 [%d1], 0;' '.global .u32 table[4];'
    assert_launch 'loads_pointer table:rw?0'
}

@test "a local pointer that a loop overwrites has both values" {
    assert_body 'A:w[0,1) B:w[0,1)' 'st.local.u64 [frame], %a;
        L: ld.local.u64 %d0, [frame]; st.global.u8 [%d0], 0; st.local.u64 [frame], %b;
        setp.ne.u32 %p0, %t, 0; @%p0 bra L;'
}

@test "a local pointer that a branch or a guard overwrites has both values" {
    local start='st.local.u64 [frame], %a; setp.eq.u32 %p0, %t, 0;'
    local end='ld.local.u64 %d0, [frame]; st.global.u8 [%d0], 0;'
    assert_body 'A:w[0,1) B:w[0,1)' "$start @%p0 bra L; st.local.u64 [frame], %b; L: $end"
    assert_body 'A:w[0,1) B:w[0,1)' "$start @%p0 st.local.u64 [frame], %b; $end"
}

@test "a local pointer that is overwritten in part or indirectly is lost" {
    local end='ld.local.u64 %d0, [frame]; st.global.u8 [%d0], 0;'
    assert_body 'loads_pointer computes_pointer' \
        "st.local.u64 [frame], %a; st.local.u32 [frame+4], %n; $end"
    assert_body 'loads_pointer A:w[0,1)' "st.local.u64 [frame], %a; mov.u64 %d1, frame;
        add.s64 %d2, %d1, 8; setp.eq.u32 %p0, %t, 0; selp.b64 %d1, %d1, %d2, %p0;
        st.local.u64 [%d1], %b; $end"
}

@test "a strong read spins even in a counted loop" {
    for read in ld.{volatile,relaxed.gpu,acquire.sys}.global.u32 ld.global.{cv,cg}.u32; do
        assert_spin yes "mov.u32 %r1, 0; L: mad.wide.u32 %d0, %r1, 4, %a; $read %r0, [%d0];
            setp.ne.u32 %p0, %r0, 0; @%p0 ret; add.s32 %r1, %r1, 1;
            setp.lt.s32 %p0, %r1, %n; @%p0 bra L;"
    done
}

@test "a plain read spins only if its address can repeat" {
    local test='setp.eq.u32 %p0, %r0, 0; @%p0 bra L;'
    assert_spin yes "L: ld.global.u32 %r0, [%a]; $test"
    assert_spin yes "L: ld.global.u32 %r0, [%a]; mad.wide.s32 %a, %n, 4, %a; $test"
    assert_spin yes "L: cvt.u64.u8 %d0, %t; add.s64 %d0, %d0, %a; ld.global.u8 %r0, [%d0];
        add.s32 %t, %t, 1; $test"
    assert_spin no "L: ld.global.u32 %r0, [%a]; add.s64 %a, %a, 4; $test"
    assert_spin no "L: ld.volatile.shared.u32 %r0, [tile]; $test"
}

@test "a reloaded limit counts a loop, unless there is a fence" {
    local end='add.s32 %r1, %r1, 1; setp.lt.s32 %p0, %r1, %r0; @%p0 bra L;'
    assert_spin no "mov.u32 %r1, 0; L: ld.global.u32 %r0, [%a]; red.global.add.u32 [%b], 1; $end"
    assert_spin yes "mov.u32 %r1, 0; L: ld.global.u32 %r0, [%a]; membar.sys; $end"
}

@test "a limit that a read raises does not count a loop" {
    assert_spin yes 'mov.u32 %r1, 0; L: ld.global.u32 %r0, [%a]; add.s32 %n, %n, %r0;
        add.s32 %r1, %r1, 1; setp.lt.s32 %p0, %r1, %n; @%p0 bra L;'
}

@test "a poll reaches an exit through control flow" {
    assert_spin yes 'mov.u32 %r1, 0; L: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p0, %r0, 0;
        @%p0 bra M; mov.u32 %r1, 1; M: setp.eq.u32 %p1, %r1, 0; @%p1 bra L;'
    assert_spin no 'mov.u32 %r1, 0; L: ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p0, %r0, 0;
        @%p0 bra M; mov.u32 %r2, 1; M: add.s32 %r1, %r1, 1; setp.lt.s32 %p1, %r1, %n; @%p1 bra L;'
}

@test "a poll reaches an exit through memory, a vote or a carry" {
    local start='L: ld.volatile.global.u32 %r0, [%a];' end='setp.eq.u32 %p0, %r1, 0; @%p0 bra L;'
    assert_spin yes "$start st.local.u32 [frame], %r0; ld.local.u32 %r1, [frame]; $end"
    assert_spin yes "$start setp.ne.u32 %p1, %r0, 0; vote.sync.ballot.b32 %r1, %p1, -1; $end"
    assert_spin yes "$start add.cc.u32 %r2, %r0, -1; addc.u32 %r1, 0, 0; $end"
}

@test "a poll reaches the exit of another thread's loop" {
    assert_spin yes 'setp.eq.u32 %p0, %t, 0; @%p0 bra M;
        L: ld.volatile.shared.u32 %r1, [tile]; setp.eq.u32 %p1, %r1, 0; @%p1 bra L; ret;
        M: ld.volatile.global.u32 %r0, [%a]; st.volatile.shared.u32 [tile], %r0;
        add.s32 %m, %m, 1; setp.lt.s32 %p2, %m, %n; @%p2 bra M;'
}

@test "instructions and calls set their flags" {
    assert_body may_spin 'griddepcontrol.wait;'
    assert_body may_trap 'trap;'
    assert_body grid_id 'mov.u64 %d0, %gridid;'
    assert_body 'textures loads_pointer' \
        'cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%a, {%n}], [tile];'
    write_kernel '{ .param .b64 buffer; call cudaLaunchDeviceV2, (buffer); }' \
        '.extern .func cudaLaunchDeviceV2(.param .b64 buffer);'
    assert_launch 'launches loads_pointer may_spin'
}

@test "a clock counts if its value can reach memory, also around a loop" {
    assert_body '' 'L: mov.u32 %r0, %clock; setp.lt.u32 %p0, %r0, %n; @%p0 bra L;'
    assert_body 'stores_clock A:w[0,8)' 'mov.u64 %d0, %globaltimer; st.global.u64 [%a], %d0;'
    assert_body 'stores_clock A:w[0,4)' 'mov.u32 %r0, 0;
        L: add.u32 %r1, %r0, 1; mov.u32 %r0, %clock; setp.lt.u32 %p0, %r0, %n; @%p0 bra L;
        st.global.u32 [%a], %r1;'
}

@test "scopes, source locations, aliases and branch tables are read as ptxas reads them" {
    assert_body 'A:w[0,32)' '{ .reg .b32 %t; mov.u32 %t, 99; bra L; st.u8 [%b], 0; L: } { L: }
        .loc 1 2 3, function_name name+4, inlined_at 1 2 3 STORE(%t);'
    assert_body 'A:w[0,1) B:w[0,1)' 'T: .branchtargets L, M; brx.idx %t, T;
        L: st.u8 [%a], 0; ret; M: st.u8 [%b], 0;'
    write_kernel 'call other;' '.global .u8 flag; .func first() { st.global.u8 [flag], 0; }
        .func other(); .alias other, first;'
    assert_launch 'flag:w[0,1)'
}

@test "what the analysis does not understand makes a kernel unknown" {
    assert_unknown "unsupported instruction \`multimem.st.u32\`" 'multimem.st.u32 [%a], 0;'
    assert_unknown "unsupported instruction \`st.future.u32\`" 'st.future.u32 [%a], 0;'
    assert_unknown "unknown name \`%future\`" 'mov.u32 %r0, %future;'
    assert_unknown "indirect call in \`kernel\`" 'P: .callprototype _ (); call %a, P;'
    assert_unknown "call to the external function \`other\`" 'call other;' '.extern .func other();'
    assert_unknown "recursion in \`other\`" 'call other;' '.func other() { call other; }'
    assert_unknown 'a loop has more than one entry' '@%p0 bra M; L: bar.sync 0; M: @%p1 bra L;'
    assert_unknown 'the kernel writes to a parameter' 'st.param.u32 [n], 0;'
    assert_unknown 'the PTX defines a name twice' 'ret;' '.func other() {} .func other() {}'
}

@test "an unknown modifier makes a result unknown" {
    assert_body 'A:w?0' 'add.sat.s32 %r0, %t, %n; STORE(%r0);'
}

@test "a kernel past a limit is unknown" {
    local functions='.func f0() { bar.sync 0; }' level
    for level in {1..40}; do
        functions+=" .func f$level() { call f$((level - 1)); call f$((level - 1)); }"
    done
    assert_unknown 'the kernel has too many instructions' 'call f40;' "$functions"
    assert_unknown 'the analysis exceeds its memory limit' 'call f40;' "${functions/bar.sync 0;/}"
    assert_unknown 'the kernel has too many registers' '.reg .b32 %x<1000000>;'
    assert_unknown 'the kernel accesses memory through too many pointers' \
        "$(yes 'add.s64 %a, %a, %b; st.u8 [%a], 0;' | head -n 129)"
}

@test "deep expressions and loops need little stack" {
    write_kernel "$(yes 'min.s32 %t, %t, %n; add.s32 %t, %t, %m; shr.s32 %t, %t, 1;' | head -n 2000)
        $(printf 'L%d: ' {1..200}) STORE(%t); $(printf '@%%p0 bra L%d; ' {200..1})"
    ulimit -s 64
    assert_launch 'A:w?0'
}
