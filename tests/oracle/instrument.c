#include "instrument.h"

#include "harness/check.h"
#include "prediction.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The windows of kernel parameters and constants can lie inside the global one. */
static const char log_function_format[] =
    "\n.visible .global .align 8 .u64 " LOG_VARIABLE ";\n"
    ".func oracle_record(.reg .b64 address, .reg .b32 size, .reg .b32 flags)\n"
    "{\n"
    "  .reg .pred skip;\n"
    "  .reg .b64 log, index, attributes;\n"
    "  isspacep.global skip, address;\n"
    "  @!skip ret;\n"
    "  isspacep.param skip, address;\n"
    "  @skip ret;\n"
    "  isspacep.const skip, address;\n"
    "  @skip ret;\n"
    "  ld.global.u64 log, [" LOG_VARIABLE "];\n"
    "  atom.global.add.u64 index, [log], 1;\n"
    "  setp.ge.u64 skip, index, %zu;\n"
    "  @skip ret;\n"
    "  mad.lo.u64 log, index, 16, log;\n"
    "  mov.b64 attributes, {size, flags};\n"
    "  st.global.v2.b64 [log+16], {address, attributes};\n"
    "  ret;\n"
    "}\n";

/* The parts of one statement. */
struct instruction {
    char guard[64];   /* such as "@!%p1", or empty */
    char opcode[128]; /* with a dot after each modifier */
    const char *operands;
};

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
    while (*prefixes && !has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes;
}

/* Parses the word at `text`, and a guard before it, as if they began an instruction. */
static struct instruction parse_instruction(const char *text)
{
    struct instruction instruction = {};
    int length = 0;

    if (*text == '@' && sscanf(text, "%63s %n", instruction.guard, &length) == 1)
        text += length;
    length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.:", text[length])))
        length++;
    snprintf(instruction.opcode, sizeof instruction.opcode, "%.*s.", length, text);
    instruction.operands = text + length;
    return instruction;
}

/* Returns the size in bytes of the type and vector modifiers, as in ".v4.f32" or ".f16x2". */
static unsigned get_access_size(const char *opcode)
{
    unsigned long element_count = 1, bit_count = 0;

    for (const char *dot = strchr(opcode, '.'); dot[1]; dot = strchr(dot + 1, '.')) {
        const char *digits = dot + (has_prefix(dot, ".bf") ? 3 : 2);
        if (!isdigit((unsigned char)*digits))
            continue;
        char *end;
        unsigned long number = strtoul(digits, &end, 10);
        if (dot[1] == 'v')
            element_count = number;
        else if (strchr("bsuf", dot[1]))
            bit_count = *end == 'x' ? 2 * number : number;
    }
    if (bit_count == 0)
        FAIL("'%s' has no type", opcode);
    return element_count * bit_count / 8;
}

/* `address` points to an operand such as "[%rd1+-4]". */
static void write_log_call(FILE *output, const struct instruction *instruction, const char *address,
                           const char *size, uint32_t flags)
{
    address++;
    int base_length = (int)strcspn(address, "+]");
    long long offset =
        address[base_length] == '+' ? strtoll(address + base_length + 1, nullptr, 0) : 0;

    fprintf(output,
            "{ .reg .b64 oracle_address; mov.u64 oracle_address, %.*s; "
            "add.s64 oracle_address, oracle_address, %lld; %s"
            "%s call oracle_record, (oracle_address, %s, %u); }\n\t",
            base_length, address, offset,
            strstr(instruction->opcode, ".global.")
                ? "cvta.global.u64 oracle_address, oracle_address; "
                : "",
            instruction->guard, size, flags);
}

/* Supports "cp.async[.bulk] [destination], [source], size". */
static void instrument_copy(FILE *output, const struct instruction *instruction)
{
    const char *global = strstr(instruction->opcode, ".global.");
    const char *shared = strstr(instruction->opcode, ".shared");
    if (!global || !shared)
        return;

    const char *destination = strchr(instruction->operands, '[');
    const char *source = strchr(destination + 1, '[');
    char size[64];
    EXPECT(sscanf(strchr(source, ']'), "] , %63[^,; \t\n]", size) == 1);
    if (global < shared)
        write_log_call(output, instruction, destination, size, ACCESS_IS_WRITE);
    else
        write_log_call(output, instruction, source, size, 0);
}

static void instrument_instruction(FILE *output, const struct instruction *instruction)
{
    static const char *const reads[] = {"ld.", "ldu.", nullptr};
    static const char *const writes[] = {"st.", "atom.", "red.", nullptr};
    static const char *const unsupported[] = {
        "cp.async.bulk.tensor.", "cp.reduce.", "multimem.", "wmma.load.", "wmma.store.", nullptr};
    const char *opcode = instruction->opcode;

    if (has_any_prefix(opcode, unsupported))
        FAIL("cannot instrument '%s'", opcode);
    if (has_prefix(opcode, "cp.async."))
        instrument_copy(output, instruction);
    /* Every prefix ends in a dot, so a word such as "red" has no modifier after it. */
    if (!(has_any_prefix(opcode, reads) || has_any_prefix(opcode, writes)) ||
        !strchr(opcode, '.')[1] || strstr(opcode, ".param") || strstr(opcode, ".shared") ||
        strstr(opcode, ".local") || strstr(opcode, ".const"))
        return;

    char size[16];
    snprintf(size, sizeof size, "%u", get_access_size(opcode));
    write_log_call(output, instruction, strchr(instruction->operands, '['), size,
                   has_any_prefix(opcode, writes) ? ACCESS_IS_WRITE : 0);
}

/* Returns the end of the comment, string, word or character at `text`. */
static const char *instrument_token(FILE *output, const char *text)
{
    if (has_prefix(text, "//"))
        return strchrnul(text, '\n');
    if (*text == '"')
        return strchr(text + 1, '"') + 1;
    if (*text != '@' && !isalpha((unsigned char)*text))
        return text + 1;
    struct instruction instruction = parse_instruction(text);
    instrument_instruction(output, &instruction);
    return instruction.operands;
}

char *instrument_ptx(const char *text)
{
    static const char last_header_line[] = ".address_size 64";
    const char *body = strstr(text, last_header_line);
    char *result;
    size_t result_size;
    FILE *output = open_memstream(&result, &result_size);

    EXPECT(body && output);
    body += strlen(last_header_line);
    fwrite(text, 1, body - text, output);
    fprintf(output, log_function_format, LOG_CAPACITY);
    while (*body) {
        const char *end = instrument_token(output, body);
        fwrite(body, 1, end - body, output);
        body = end;
    }
    CHECK(fclose(output));
    return result;
}
