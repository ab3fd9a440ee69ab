/* Each code section is a node of the call graph. A section holds one kernel or function, and in a
 * whole-program build also private copies of the functions that it calls. */
#include "cubin.h"

#include "call_graph.h"
#include "sass.h"
#include "traits.h"

#include <elf.h>

constexpr unsigned ABI_VERSION_CUDA_11 = 7;
constexpr unsigned ABI_VERSION_CUDA_13 = 8; /* since CUDA 12.8 for sm_100 and later */
constexpr unsigned SECTION_TYPE_CUDA_INFO = SHT_LOPROC;
constexpr unsigned SYMBOL_IS_KERNEL = 0x10; /* in st_other */

/* A record of a .nv.info section. */
struct attribute_header {
    uint8_t format;
    uint8_t kind;
    uint16_t payload_size; /* the value itself, unless the format is ATTRIBUTE_FORMAT_SIZED */
};

constexpr unsigned ATTRIBUTE_FORMAT_SIZED = 4;
constexpr unsigned ATTRIBUTE_EXTERNS = 0x0f;         /* 32-bit symbol indexes */
constexpr unsigned ATTRIBUTE_SYSCALL_OFFSETS = 0x46; /* 32-bit offsets of call instructions */

struct section {
    Elf64_Shdr header;
    struct bytes contents; /* empty unless it is read */
    size_t system_call_count;
    bool has_kernel;
};

/* The node of a section is its index. Section 0 is null, so it serves as INDIRECT_CALL_NODE.
 * The node of an undefined function is section_count + its symbol index. */
struct cubin_reader {
    struct bytes cubin;
    const struct sass_architecture *architecture;
    struct section *sections;
    size_t section_count;
    size_t symbol_section_index;
    struct bytes symbols;
    size_t symbol_count;
    struct bytes strings;
    size_t name_byte_count;
    struct call_graph graph;
};

static bool read_header(struct bytes bytes, Elf64_Ehdr *header)
{
    /* The magic comes first, so that a short PTX string is not read past its end. */
    for (size_t index = 0; index < SELFMAG; index++) {
        if (index >= bytes.size || bytes.data[index] != (unsigned char)ELFMAG[index])
            return false;
    }
    return read_bytes(bytes, 0, sizeof *header, header) &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_machine == EM_CUDA &&
           header->e_shentsize == sizeof(Elf64_Shdr) && header->e_shnum != 0;
}

size_t cubin_get_size(struct bytes bytes)
{
    Elf64_Ehdr header;
    if (!read_header(bytes, &header) || header.e_shoff > bytes.size || header.e_phoff > bytes.size)
        return 0;
    size_t sections_end = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    size_t segments_end = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
    size_t size = sections_end > segments_end ? sections_end : segments_end;
    return size <= bytes.size ? size : 0;
}

int cubin_get_architecture(struct bytes cubin)
{
    Elf64_Ehdr header;
    if (!read_header(cubin, &header))
        return 0;
    switch (header.e_ident[EI_ABIVERSION]) {
    case ABI_VERSION_CUDA_11:
        return (uint8_t)header.e_flags;
    case ABI_VERSION_CUDA_13:
        return (uint8_t)(header.e_flags >> 8);
    default:
        return 0;
    }
}

static bool is_code_section(const struct cubin_reader *reader, size_t index)
{
    return index != 0 && index < reader->section_count &&
           (reader->sections[index].header.sh_flags & SHF_EXECINSTR);
}

static bool is_relocation_section(const Elf64_Shdr *header)
{
    return header->sh_type == SHT_REL || header->sh_type == SHT_RELA;
}

static bool needs_contents(const Elf64_Shdr *header)
{
    return (header->sh_flags & SHF_EXECINSTR) || is_relocation_section(header) ||
           header->sh_type == SHT_SYMTAB || header->sh_type == SHT_STRTAB ||
           header->sh_type == SECTION_TYPE_CUDA_INFO;
}

static bool read_sections(struct cubin_reader *reader)
{
    Elf64_Ehdr header;
    struct bytes table;
    if (!read_header(reader->cubin, &header) ||
        !slice_bytes(reader->cubin, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), &table))
        return false;
    reader->section_count = header.e_shnum;
    reader->sections = calloc(reader->section_count, sizeof *reader->sections);
    if (!reader->sections)
        return false;

    size_t total_size = 0;
    for (size_t index = 1; index < reader->section_count; index++) {
        struct section *section = &reader->sections[index];
        memcpy(&section->header, table.data + index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
        if (!needs_contents(&section->header))
            continue;
        if (!slice_bytes(reader->cubin, section->header.sh_offset, section->header.sh_size,
                         &section->contents))
            return false;
        total_size += section->contents.size;
        if (section->header.sh_type == SHT_SYMTAB)
            reader->symbol_section_index = index;
    }
    /* Sections that overlap would make the time quadratic. */
    return total_size <= reader->cubin.size;
}

static bool find_symbol_table(struct cubin_reader *reader)
{
    const struct section *section = &reader->sections[reader->symbol_section_index];
    if (reader->symbol_section_index == 0 || section->header.sh_link >= reader->section_count)
        return false;
    reader->symbols = section->contents;
    reader->symbol_count = section->contents.size / sizeof(Elf64_Sym);
    reader->strings = reader->sections[section->header.sh_link].contents;
    return true;
}

static bool read_symbol(const struct cubin_reader *reader, size_t index, Elf64_Sym *symbol)
{
    return read_bytes(reader->symbols, index * sizeof *symbol, sizeof *symbol, symbol);
}

/* Fails once the names add up to more than twice the cubin, which takes names that overlap. */
static bool read_symbol_name(struct cubin_reader *reader, const Elf64_Sym *symbol,
                             struct bytes *name)
{
    if (!slice_string(reader->strings, symbol->st_name, name))
        return false;
    reader->name_byte_count += name->size;
    return reader->name_byte_count <= 2 * reader->cubin.size;
}

static bool is_function(const Elf64_Sym *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
}

static bool is_defined_kernel(const Elf64_Sym *symbol)
{
    return is_function(symbol) && symbol->st_shndx != SHN_UNDEF &&
           (symbol->st_other & SYMBOL_IS_KERNEL);
}

static bool add_functions(struct cubin_reader *reader)
{
    Elf64_Sym symbol;
    for (size_t index = 0; read_symbol(reader, index, &symbol); index++) {
        if (!is_function(&symbol))
            continue;
        if (symbol.st_shndx != SHN_UNDEF) {
            if (!is_code_section(reader, symbol.st_shndx))
                return false;
            reader->sections[symbol.st_shndx].has_kernel |= is_defined_kernel(&symbol);
            continue;
        }
        struct bytes name;
        uint32_t node = reader->section_count + index;
        if (!read_symbol_name(reader, &symbol, &name) ||
            !call_graph_add_call(&reader->graph, INDIRECT_CALL_NODE, node))
            return false;
        reader->graph.nodes[node].traits = get_external_function_traits(name);
    }
    return true;
}

/* Any reference to a function counts as a call. */
static bool add_reference(struct cubin_reader *reader, uint32_t caller, size_t symbol_index)
{
    Elf64_Sym symbol;
    if (!read_symbol(reader, symbol_index, &symbol))
        return false;
    if (is_code_section(reader, symbol.st_shndx))
        return call_graph_add_call(&reader->graph, caller, symbol.st_shndx);
    return !is_function(&symbol) ||
           call_graph_add_call(&reader->graph, caller, reader->section_count + symbol_index);
}

static bool read_relocations(struct cubin_reader *reader, const struct section *section)
{
    size_t stride = section->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    if (section->header.sh_link != reader->symbol_section_index)
        return false;
    for (size_t offset = 0; offset < section->contents.size; offset += stride) {
        Elf64_Rel relocation;
        if (!read_bytes(section->contents, offset, sizeof relocation, &relocation) ||
            !add_reference(reader, section->header.sh_info, ELF64_R_SYM(relocation.r_info)))
            return false;
    }
    return true;
}

static bool add_external_references(struct cubin_reader *reader, uint32_t caller,
                                    struct bytes indexes)
{
    uint32_t index;
    for (size_t offset = 0; read_bytes(indexes, offset, sizeof index, &index);
         offset += sizeof index) {
        if (!add_reference(reader, caller, index))
            return false;
    }
    return true;
}

/* A system call, such as vprintf or __assertfail, can be a call through a register that has no
 * relocation. The attributes then list these instructions and their targets. */
static bool read_attributes(struct cubin_reader *reader, const struct section *section)
{
    struct section *code = &reader->sections[section->header.sh_info];
    struct bytes call_offsets = {};
    bool has_externs = false;
    for (size_t offset = 0; offset < section->contents.size;) {
        struct attribute_header header;
        struct bytes payload;
        if (!read_bytes(section->contents, offset, sizeof header, &header))
            return false;
        offset += sizeof header;
        if (header.format != ATTRIBUTE_FORMAT_SIZED)
            continue;
        if (!slice_bytes(section->contents, offset, header.payload_size, &payload))
            return false;
        offset += payload.size;
        if (header.kind == ATTRIBUTE_SYSCALL_OFFSETS)
            call_offsets = payload;
        if (header.kind == ATTRIBUTE_EXTERNS) {
            has_externs = true;
            if (!add_external_references(reader, section->header.sh_info, payload))
                return false;
        }
    }
    code->system_call_count =
        has_externs ? sass_count_indirect_calls(code->contents, call_offsets) : 0;
    return true;
}

static bool add_calls(struct cubin_reader *reader)
{
    for (size_t index = 1; index < reader->section_count; index++) {
        const struct section *section = &reader->sections[index];
        if (!is_code_section(reader, section->header.sh_info))
            continue;
        if (is_relocation_section(&section->header) && !read_relocations(reader, section))
            return false;
        if (section->header.sh_type == SECTION_TYPE_CUDA_INFO && !read_attributes(reader, section))
            return false;
    }
    return true;
}

static bool scan_code_sections(struct cubin_reader *reader)
{
    for (uint32_t index = 1; index < reader->section_count; index++) {
        const struct section *section = &reader->sections[index];
        if (!is_code_section(reader, index))
            continue;
        struct sass_summary summary = sass_scan_code(reader->architecture, section->contents);
        reader->graph.nodes[index].traits = summary.traits;
        if (summary.indirect_call_count != section->system_call_count &&
            !call_graph_add_call(&reader->graph, index, INDIRECT_CALL_NODE))
            return false;
        if (!section->has_kernel && !call_graph_add_call(&reader->graph, INDIRECT_CALL_NODE, index))
            return false;
    }
    return true;
}

static bool insert_kernels(struct cubin_reader *reader, struct name_table *kernels)
{
    call_graph_propagate_traits(&reader->graph);
    Elf64_Sym symbol;
    for (size_t index = 0; read_symbol(reader, index, &symbol); index++) {
        if (!is_defined_kernel(&symbol))
            continue;
        struct bytes name;
        if (!read_symbol_name(reader, &symbol, &name))
            return false;
        unsigned *traits = name_table_insert(kernels, name);
        if (!traits)
            return false;
        *traits |= reader->graph.nodes[symbol.st_shndx].traits;
    }
    return true;
}

bool cubin_read_kernels(struct bytes cubin, struct name_table *kernels)
{
    struct cubin_reader reader = {
        .cubin = cubin,
        .architecture = sass_find_architecture(cubin_get_architecture(cubin)),
    };
    bool is_read =
        reader.architecture && read_sections(&reader) && find_symbol_table(&reader) &&
        call_graph_add_nodes(&reader.graph, reader.section_count + reader.symbol_count) &&
        add_functions(&reader) && add_calls(&reader) && scan_code_sections(&reader) &&
        insert_kernels(&reader, kernels);
    call_graph_clear(&reader.graph);
    free(reader.sections);
    return is_read;
}
