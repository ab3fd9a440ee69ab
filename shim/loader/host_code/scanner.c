#include "scanner.h"

#include "instructions.h"
#include "system_calls.h"

#include <emmintrin.h>
#include <string.h>

/* In units of one searched byte. */
#define STEP_COST 32768
#define INSTRUCTION_COST 64

#define ALIGN_UP(size, alignment) (((size_t)(size) + (alignment) - 1) & ~((alignment) - 1))

static bool is_syscall(const uint8_t *code)
{
    return code[0] == 0x0f && code[1] == 0x05;
}

/* Matches SYSCALL, INT 0x80, RDTSC, RDPMC, RDTSCP and RDPRU. */
static bool is_candidate(const uint8_t *code, const uint8_t *end)
{
    if (end - code < 2)
        return false;
    if (code[0] != 0x0f)
        return code[0] == 0xcd && code[1] == 0x80;
    if (code[1] == 0x01)
        return end - code > 2 && (code[2] == 0xf9 || code[2] == 0xfd);
    return code[1] == 0x05 || code[1] == 0x31 || code[1] == 0x33;
}

static __m128i match_bytes(__m128i bytes, uint8_t value, uint8_t ignored_bits)
{
    return _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8((char)ignored_bits)),
                          _mm_set1_epi8((char)(value | ignored_bits)));
}

/* Returns a bit for each of 16 offsets at which the first two bytes of a candidate match. */
static unsigned match_pairs(const uint8_t *code)
{
    __m128i first = _mm_loadu_si128((const __m128i *)code);
    __m128i second = _mm_loadu_si128((const __m128i *)(code + 1));
    __m128i opcode = _mm_or_si128(match_bytes(second, 0x01, 4), match_bytes(second, 0x31, 2));
    __m128i interrupt = _mm_and_si128(match_bytes(first, 0xcd, 0), match_bytes(second, 0x80, 0));

    return _mm_movemask_epi8(
        _mm_or_si128(_mm_and_si128(match_bytes(first, 0x0f, 0), opcode), interrupt));
}

/* Returns the first candidate that starts before `limit`, or NULL. Reads nothing from `end` on. */
static const uint8_t *find_candidate(const uint8_t *code, const uint8_t *limit, const uint8_t *end)
{
    for (; limit - code > 16; code += 16)
        for (unsigned matches = match_pairs(code); matches; matches &= matches - 1)
            if (is_candidate(code + __builtin_ctz(matches), end))
                return code + __builtin_ctz(matches);
    for (; code < limit; code++)
        if (is_candidate(code, end))
            return code;
    return NULL;
}

static void search_code(struct scanner *scanner, const struct dl_phdr_info *info, size_t *cost)
{
    const uint8_t *start = scanner->searched, *end = scanner->code.end;
    const uint8_t *limit = end - start > STEP_COST ? start + STEP_COST : end;

    scanner->candidate = find_candidate(start, limit, end);
    scanner->searched = scanner->candidate ? scanner->candidate + 1 : limit;
    *cost += scanner->searched - start;
    if (!scanner->candidate)
        return;
    scanner->function = find_function(info, scanner->code, scanner->candidate);
    if (scanner->decoded < scanner->function.start)
        scanner->decoded = scanner->function.start;
}

/* Returns whether the instruction that ends at `next` has its opcode at `candidate`. */
static bool has_opcode_at(struct instruction instruction, const uint8_t *next,
                          const uint8_t *candidate)
{
    if (instruction.map == MAP_PRIMARY)
        return instruction.opcode == 0xcd && next == candidate + 2;
    return instruction.map == MAP_0F && instruction.opcode == candidate[1] &&
           next == candidate + 2 + instruction.has_modrm;
}

/* Decodes up to the candidate, and returns whether that is an instruction that bypasses libc. */
static bool confirm_candidate(struct scanner *scanner, size_t *cost)
{
    const uint8_t *candidate = scanner->candidate;

    for (int count = 0; count < STEP_COST / INSTRUCTION_COST; count++) {
        if (scanner->decoded > candidate) {
            scanner->candidate = NULL;
            break;
        }

        const uint8_t *start = scanner->decoded;
        struct instruction instruction = decode_instruction(start, scanner->code.end);

        scanner->decoded += instruction.length;
        *cost += INSTRUCTION_COST;
        if (!has_opcode_at(instruction, scanner->decoded, candidate))
            continue;
        if (!is_syscall(candidate) || !is_harmless_system_call(scanner->function, start))
            return true;
        *cost += STEP_COST;
    }
    return false;
}

/* The Go linker writes its build ID as a note, which survives stripping. Go's runtime reads the
 * clock from the vDSO, and makes its own system calls. */
static bool has_go_note(const uint8_t *notes, const Elf64_Phdr *segment)
{
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    Elf64_Nhdr note;

    for (size_t offset = 0; offset + sizeof note + sizeof "Go" <= segment->p_filesz;) {
        memcpy(&note, notes + offset, sizeof note);
        offset += sizeof note;
        if (note.n_namesz >= sizeof "Go" && memcmp(notes + offset, "Go", sizeof "Go") == 0)
            return true;
        offset = ALIGN_UP(ALIGN_UP(offset + note.n_namesz, alignment) + note.n_descsz, alignment);
    }
    return false;
}

static bool is_go_object(const struct dl_phdr_info *info)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];

        if (segment->p_type == PT_NOTE &&
            has_go_note((const uint8_t *)(info->dlpi_addr + segment->p_vaddr), segment))
            return true;
    }
    return false;
}

static enum scan_result open_next_segment(struct scanner *scanner, const struct dl_phdr_info *info)
{
    if (scanner->header_index == 0 && is_go_object(info))
        return SCAN_FOUND_BYPASS;
    while (scanner->header_index < info->dlpi_phnum) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[scanner->header_index++];

        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        if (!(segment->p_flags & PF_R)) /* execute-only code cannot be checked */
            return SCAN_FOUND_BYPASS;
        scanner->code = find_code_in_segment(info, segment);
        scanner->searched = scanner->decoded = scanner->code.start;
        return SCAN_INCOMPLETE;
    }
    return SCAN_CLEAN;
}

enum scan_result scanner_step(struct scanner *scanner, const struct dl_phdr_info *info,
                              size_t *cost)
{
    if (scanner->candidate)
        return confirm_candidate(scanner, cost) ? SCAN_FOUND_BYPASS : SCAN_INCOMPLETE;
    if (scanner->searched == scanner->code.end)
        return open_next_segment(scanner, info);
    search_code(scanner, info, cost);
    return SCAN_INCOMPLETE;
}
