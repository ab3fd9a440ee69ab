#!/usr/bin/env bats
# The traits that shim/kernel/image finds in device code. Needs neither a driver nor a GPU.

bats_require_minimum_version 1.5.0

# A fatbin's first entry header follows its own header. These are offsets from the fatbin's start.
ENTRY_HEADER_SIZE=20 ENTRY_PAYLOAD_SIZE=24 ENTRY_ARCHITECTURE=44 ENTRY_DECOMPRESSED_SIZE=72

setup() {
    images=$(realpath -m -- "${BUILD_DIR:-$BATS_TEST_DIRNAME/../build}")/tests/image
    scratch=$BATS_TEST_TMPDIR/scratch
    unset LD_PRELOAD
    cd "$images" || return
}

# assert_query EXPECTED_RESULTS COMMAND...: see tests/image/query.c.
assert_query() {
    local actual
    actual=$(timeout 60 "$images/query" "${@:2}" 2>&1) || actual+=" (exit status $?)"
    actual=${actual//$'\n'/ }
    [[ $actual == "$1" ]] || {
        echo "query ${*:2}: expected '$1', got '$actual'"
        return 1
    }
}

# assert_all_traits TRAITS SYMBOL...: uses the caller's open_commands.
assert_all_traits() {
    local expected=("${@:2}")
    expected=("${expected[@]/*/$1}")
    assert_query "${expected[*]}" "${open_commands[@]}" "${@:2}"
}

# assert_kernels COMMAND...: checks the kernels of kernels.cu that need no stack frame.
assert_kernels() {
    local open_commands=("$@")
    assert_all_traits none store_constant index_argument divide_doubles call_harmless_function \
        call_heap_functions
    assert_all_traits grid_id store_grid_id accumulate_grid_id multiply_grid_id_high_word \
        store_graph_exec call_grid_id_function
    assert_all_traits trap execute_trap execute_breakpoint assert_nonzero call_trapping_function
    assert_all_traits grid_id+trap call_indirectly
    assert_all_traits unknown missing_kernel _Z12square_valuei
}

assert_release_kernels() {
    assert_kernels "$@"
    assert_query 'none grid_id' "$@" call_printf call_recursive_function
}

# write_bytes PATH OFFSET ESCAPED_BYTES
write_bytes() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# read_uint32 PATH OFFSET
read_uint32() {
    od -An -tu4 -j "$2" -N 4 "$1" | tr -d ' '
}

# Prints the distance from a fatbin's first entry to its second.
get_first_entry_size() {
    echo $(($(read_uint32 "$1" $ENTRY_HEADER_SIZE) + $(read_uint32 "$1" $ENTRY_PAYLOAD_SIZE)))
}

@test "PTX gives each kernel its own traits" {
    assert_release_kernels file=kernels.ptx
    assert_release_kernels file=debug.ptx
}

@test "machine code of every architecture gives each kernel its own traits" {
    for version in 75 80 86 87 88 89 90 100 103 110 120 121; do
        assert_release_kernels "file=kernels_$version.cubin"
    done
}

@test "a debug build has the same traits, and traps where it checks a stack frame" {
    for version in 75 90 120; do
        assert_kernels "file=debug_$version.cubin"
        assert_query 'trap grid_id+trap' "file=debug_$version.cubin" call_printf \
            call_recursive_function
    done
}

# assert_instruction VERSION LOW_HALF HIGH_HALF EXPECTED_TRAITS: replaces a kernel's first
# instruction.
assert_instruction() {
    local offset half shift escaped_bytes=''
    cp "kernels_$1.cubin" "$scratch"
    offset=$(readelf -SW "$scratch" 2>/dev/null |
        sed -n 's/.* \.text\.store_constant  *PROGBITS  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p')
    for half in "$2" "$3"; do
        for shift in {0..56..8}; do
            escaped_bytes+=$(printf '\\x%02x' $((half >> shift & 0xff)))
        done
    done
    write_bytes "$scratch" $((0x$offset)) "$escaped_bytes"
    assert_query "$4" "file=$scratch" store_constant
}

@test "a constant load counts only if it overlaps a special register in bank 0" {
    assert_instruction 80 0x00000c00ff027624 0x78e00ff grid_id   # IMAD.MOV c[0x0][0x30]
    assert_instruction 90 0x00000d00ff027b82 0x0800 grid_id      # LDC c[0x0][0x34]
    assert_instruction 90 0x00000a00ff027b82 0x0a00 none         # LDC.64 c[0x0][0x28]
    assert_instruction 90 0x00000e00ff027b82 0x0a00 none         # LDC.64 c[0x0][0x38]
    assert_instruction 90 0x00c00c00ff027b82 0x0a00 none         # LDC.64 c[0x3][0x30]
    assert_instruction 120 0x00005c00ff0477ac 0x8000a00 none     # LDCU.64 c[0x0][0x2e0]
    assert_instruction 120 0x00005c00ff0477ac 0x8000c00 grid_id  # LDCU.128 c[0x0][0x2e0]
    assert_instruction 120 0x00005c00ff047dac 0x8000000 grid_id  # LDCU.256 c[0x0][0x2e0]
}

@test "every instruction that uses a tensor map is found, and a bulk copy is not" {
    for path in "$BATS_TEST_DIRNAME/image/tensor.ptx" tensor_{90,100,120}.cubin; do
        open_commands=("file=$path")
        assert_all_traits tensor_map {load,store,reduce,prefetch}_tensor \
            {prefetch,acquire}_tensor_map
        assert_all_traits none copy_bulk
    done
    assert_query tensor_map "file=$BATS_TEST_DIRNAME/image/syntax.ptx" replace_tensor_map
}

@test "PTX comments, strings, blocks and aliases are read as ptxas reads them" {
    for path in "$BATS_TEST_DIRNAME/image/syntax.ptx" syntax.cubin; do
        open_commands=("file=$path")
        assert_all_traits none mention_in_comments use_similar_names
        assert_all_traits trap trap_after_{comment,block,pragma} call_alias
        assert_all_traits grid_id call_forward_declared
        assert_all_traits unknown commented_out quoted
    done
}

@test "incomplete or preprocessed PTX is unknown" {
    for text in '.entry other() {' '/* comment' '.file 1 "name' '.file 1 "a\" //"' '#define A B'; do
        printf '.version 8.0\n.entry kernel() {}\n%s' "$text" >"$scratch"
        assert_query unknown "file=$scratch" kernel
    done
    printf '.version 8.0\n.entry kernel() {}\n// comment' >"$scratch"
    assert_query none "file=$scratch" kernel
}

@test "a call to an unresolved function is unknown" {
    assert_query unknown file=caller.ptx call_external_harmless
    assert_query unknown file=caller.cubin call_external_harmless
}

@test "every container is read from a file, from a copy and from preserved memory" {
    for path in {uncompressed,lz4,zstd}.fatbin kernels.ptx kernels_{90,120}.cubin; do
        for mode in file copy preserved; do
            assert_release_kernels "$mode=$path" target=75,90
        done
    done
}

@test "each compression is read for a cubin alone and for PTX alone" {
    for path in {uncompressed,lz4,zstd}.fatbin; do
        assert_release_kernels "copy=$path" target=90,90
        assert_release_kernels "copy=$path" target=75,120
    done
}

@test "wrapper versions 1 and 2 are read, and no other" {
    assert_release_kernels wrapper=1 copy=zstd.fatbin target=90,90
    assert_release_kernels wrapper=2 preserved=zstd.fatbin target=90,90
    assert_query unknown wrapper=3 copy=zstd.fatbin target=90,90 store_constant
}

@test "the old ELF ABI is read, and an unknown ABI or architecture is not" {
    cp kernels_90.cubin "$scratch"
    write_bytes "$scratch" 7 '\x33\x07'
    write_bytes "$scratch" 48 '\x5a\x05\x4b\x00'
    assert_release_kernels "copy=$scratch"
    write_bytes "$scratch" 48 '\x3d'
    assert_query unknown "copy=$scratch" store_constant
    cp kernels_90.cubin "$scratch"
    write_bytes "$scratch" 8 '\x09'
    assert_query unknown "copy=$scratch" store_constant
}

# assert_variant TARGET EXPECTED_TRAITS
assert_variant() {
    assert_query "$2" file=variants.fatbin "target=$1" depend_on_architecture
}

@test "a cubin answers for later minor versions, and not for another major version" {
    assert_variant 80,80 grid_id
    assert_variant 86,86 trap
    assert_variant 86,89 trap
    assert_variant 100,103 grid_id
    assert_variant 100,110 unknown
    assert_variant 120,120 unknown
}

@test "several cubins that can be the running one give the union" {
    assert_variant 80,86 grid_id+trap
    assert_variant 90,90 tensor_map
    assert_variant 100,100 grid_id+tensor_map
}

@test "PTX answers only for its own target" {
    assert_variant 75,120 trap
    assert_variant 75,0 trap
    assert_variant 75,80 grid_id+trap
    assert_variant 80,0 unknown
    assert_variant 80,120 unknown
}

@test "a cubin of an unknown architecture needs PTX of its own target and variant" {
    local ptx_offset
    ptx_offset=$(get_first_entry_size zstd.fatbin)
    cp zstd.fatbin "$scratch"
    write_bytes "$scratch" $ENTRY_ARCHITECTURE '\x3d'
    assert_query unknown "file=$scratch" target=61,61 store_constant
    write_bytes "$scratch" $((ptx_offset + ENTRY_ARCHITECTURE)) '\x3d'
    assert_release_kernels "file=$scratch" target=61,61
    write_bytes "$scratch" 58 '\x10' # the cubin's arch-specific flag
    assert_query unknown "file=$scratch" target=61,61 store_constant
}

@test "LTO IR that can be the running code is unknown" {
    assert_query unknown file=lto.fatbin target=90,90 depend_on_architecture
}

@test "the first lookup reads all of the selected code" {
    local size
    size=$(read_uint32 zstd.fatbin $ENTRY_DECOMPRESSED_SIZE)
    assert_query "$size none 0" copy=zstd.fatbin target=90,90 unread store_constant unread
    assert_query 0 copy=zstd.fatbin target=120,120 unread
}

@test "a second target is read from preserved memory, and is unknown once a copy is freed" {
    local kernel=depend_on_architecture
    local lookups=('target=80,80' "$kernel" 'target=86,86' "$kernel" 'target=80,80' "$kernel")
    assert_query 'grid_id trap grid_id' preserved=variants.fatbin "${lookups[@]}"
    assert_query 'grid_id unknown grid_id' copy=variants.fatbin "${lookups[@]}"
}

@test "a missing, empty, truncated or foreign file is unknown" {
    mkfifo "$scratch.fifo"
    : >"$scratch.ptx"
    head -c -1 zstd.fatbin >"$scratch.fatbin"
    head -c -1 kernels_90.cubin >"$scratch.cubin"
    for path in missing . query "$scratch".{fifo,ptx,fatbin,cubin}; do
        assert_query '0 unknown' "file=$path" target=90,90 unread store_constant
    done
    for text in '' P $'\x7fE' '.ver'; do
        printf %s "$text" >"$scratch.ptx"
        assert_query unknown "copy=$scratch.ptx" store_constant
    done
}

@test "a wrong or excessive decompressed size is unknown" {
    for path in {lz4,zstd}.fatbin; do
        cp "$path" "$scratch"
        write_bytes "$scratch" $((ENTRY_DECOMPRESSED_SIZE + 2)) '\x10'
        assert_query unknown "file=$scratch" target=90,90 store_constant
        write_bytes "$scratch" $((ENTRY_DECOMPRESSED_SIZE + 3)) '\x40'
        assert_query '0 unknown' "file=$scratch" target=90,90 unread store_constant
    done
}

NO_PTX='the module has no PTX for the running code'
AMBIGUOUS_PTX='the running code can come from more than one source'

@test "the PTX of the running code outlives the first lookup" {
    for path in {uncompressed,lz4,zstd}.fatbin kernels.ptx; do
        for mode in file copy preserved; do
            assert_query 'none store_constant' "$mode=$path" target=75,90 store_constant ptx
        done
    done
}

@test "PTX of another architecture or variant is not the running code's" {
    assert_query "$NO_PTX" file=zstd.fatbin target=90,90 ptx
    assert_query "$NO_PTX" file=kernels_90.cubin target=90,90 ptx
    assert_query "$NO_PTX" file=lto.fatbin target=90,90 ptx
    assert_query "$NO_PTX" file=ptx_variants.fatbin target=100,100 ptx
    assert_query "$AMBIGUOUS_PTX" file=ptx_variants.fatbin target=90,120 ptx
    assert_query "the module's image cannot be read" file=missing ptx
    for target in 90,90 100,120; do
        assert_query depend_on_architecture file=ptx_variants.fatbin "target=$target" ptx
    done
}

@test "each PTX entry is listed" {
    assert_query 75:store_constant file=zstd.fatbin entries
    assert_query 0:store_constant file=kernels.ptx entries
    run -0 ./query file=ptx_variants.fatbin entries
    [[ $(sort <<<"$output" | cut -d : -f 1 | xargs) == '100 90 90a' ]]
}

# write_padded_ptx SIZE
write_padded_ptx() {
    printf '.version 8.0\n.entry kernel() {}\n' >"$scratch"
    head -c $(($1 - 32)) /dev/zero | tr '\0' ' ' >>"$scratch"
}

@test "PTX is cached within a limit, and oversized PTX is not read" {
    write_padded_ptx 1000
    assert_query '1000 kernel 0 kernel 0' "file=$scratch" unread_ptx ptx unread_ptx \
        swap "file=$scratch" ptx swap unread_ptx
    write_padded_ptx 9000000
    assert_query 'kernel kernel 9000000 kernel' "file=$scratch" ptx swap "file=$scratch" ptx \
        swap unread_ptx ptx
    write_padded_ptx $(((64 << 20) + 1))
    assert_query "0 the module's PTX exceeds a memory limit" "file=$scratch" unread_ptx ptx
}

@test "mutated PTX causes no fault in the analysis" {
    timeout 120 ./fuzz 1 1500 ../analysis/kernels_{75,100,debug}.ptx
    timeout 120 ./fuzz 1 100 ../analysis/thrust.ptx
}

@test "mutated images cause no fault" {
    timeout 120 ./fuzz 1 3000 {uncompressed,lz4,zstd}.fatbin kernels.ptx kernels_{75,120}.cubin \
        debug_90.cubin
}

@test "embedded: a loaded object's kernels are found after collection" {
    for target in 75,75 75,90; do
        assert_query 'unknown none grid_id trap unknown' load=./libkernels.so "target=$target" \
            embedded=store_constant collect \
            embedded={store_constant,store_grid_id,assert_nonzero,missing_kernel}
    done
}

@test "embedded: a device link's output answers, and its inputs do not" {
    assert_query 'none trap none trap grid_id grid_id+trap' load=./liblinked.so collect \
        target=80,86 embedded=call_external_{harmless,trapping} \
        embedded={call_printf,assert_nonzero,call_recursive_function,call_indirectly}
}

@test "embedded: a kernel that the driver may have linked again is unknown" {
    assert_query unknown load=./libkernels.so load=./liblinked.so collect target=75,90 \
        embedded=store_constant
}

@test "embedded: objects that define the same symbol give the union while they are loaded" {
    assert_query 'grid_id grid_id+trap' target=75,75 load=./libkernels.so collect \
        embedded=store_grid_id load=./libconflict.so collect embedded=store_grid_id
    assert_query 'grid_id+trap grid_id' target=75,75 load=./libkernels.so load=./libconflict.so \
        collect unload embedded=store_grid_id collect embedded=store_grid_id
}

@test "embedded: only a kernel with one definition has PTX" {
    local reason='no single readable fatbin of the process defines the kernel'
    assert_query "store_constant $reason $reason" target=75,75 load=./libkernels.so \
        load=./libconflict.so collect embedded_ptx={store_constant,store_grid_id,missing_kernel}
}

@test "embedded: an oversized object makes only the kernels that it names unknown" {
    local index table_offset
    index=$(readelf -SW libconflict.so | sed -n 's/^ *\[ *\([0-9]*\)\] \.nv_fatbin .*/\1/p')
    table_offset=$(read_uint32 libconflict.so 40)
    cp libconflict.so "$scratch"
    write_bytes "$scratch" $((table_offset + 64 * index + 35)) '\x04' # adds 64 MiB to sh_size
    assert_query 'none unknown' target=75,75 load=./libkernels.so "load=$scratch" collect \
        embedded={store_constant,store_grid_id}
}

@test "embedded: an object whose file is missing or replaced makes every kernel unknown" {
    local commands=("load=$images/libkernels.so" load=./libconflict.so "chdir=$BATS_TEST_TMPDIR"
        collect 'target=75,75' embedded=store_constant)
    assert_query unknown "${commands[@]}"
    cp libkernels.so "$BATS_TEST_TMPDIR/libconflict.so"
    assert_query unknown "${commands[@]}"
    cp libconflict.so "$BATS_TEST_TMPDIR/libconflict.so"
    assert_query none "${commands[@]}"
    write_bytes "$BATS_TEST_TMPDIR/libconflict.so" 88 '\x01' # the first segment's p_paddr
    assert_query unknown "${commands[@]}"
}
