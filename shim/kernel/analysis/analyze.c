/* Runs the steps of the analysis, and packs the result into one allocation. */
#include "summary.h"

#include "clock_stores.h"
#include "compile.h"
#include "indirect_stores.h"
#include "parser.h"
#include "spin.h"
#include "values.h"

constexpr unsigned WORD_SIZE = 4;

/* A second pass is made only if it cannot exhaust the workspace. */
constexpr size_t MAX_FIRST_PASS_MEMORY = (size_t)6 << 20;

struct request {
    const struct ptx_index *index;
    const char *symbol;
};

struct result {
    struct kernel_summary summary;
    struct range_list ranges;
    struct compiled_program program;
    VECTOR(uint16_t) input_offsets;
};

/* Appends to `data`, or only measures if that is NULL. */
struct packer {
    unsigned char *data;
    size_t size;
};

static void list_inputs(struct workspace *workspace, struct result *result)
{
    unsigned word_count = (result->summary.argument_size + WORD_SIZE - 1) / WORD_SIZE;
    bool *is_input = ALLOCATE(workspace, bool, word_count);
    for (size_t index = 0; index < result->program.arguments.count; index++) {
        struct program_argument argument = result->program.arguments.items[index];
        for (unsigned byte = 0; byte < argument.size; byte++)
            is_input[(argument.offset + byte) / WORD_SIZE] = true;
    }
    for (unsigned word = 0; word < word_count; word++) {
        if (is_input[word])
            *APPEND(workspace, result->input_offsets) = word * WORD_SIZE;
    }
}

/* The memory is zeroed, and one byte longer than `size`, so that it can hold a string. */
static void *pack_bytes(struct packer *packer, const void *source, size_t size)
{
    void *destination = packer->data ? packer->data + packer->size : nullptr;
    packer->size += (size + sizeof(uint64_t)) & -sizeof(uint64_t);
    return destination && source ? memcpy(destination, source, size) : destination;
}

#define PACK_VECTOR(packer, vector)                                                                \
    pack_bytes(packer, (vector).items, (vector).count * sizeof *(vector).items)

static struct summary_access pack_access(struct packer *packer, const struct range *range)
{
    const struct object *object = range->base.object;
    struct summary_access access = {.is_read = range->is_read, .is_written = range->is_written};
    if (object) {
        access.base = object->kind == OBJECT_MANAGED ? BASE_MANAGED_SYMBOL : BASE_SYMBOL;
        access.symbol = pack_bytes(packer, object->name.data, object->name.size);
    } else {
        access.base = BASE_PARAMETER;
        access.parameter_offset = range->base.argument->offset;
    }
    return access;
}

static void pack_result(struct packer *packer, const struct result *result)
{
    struct kernel_summary summary = result->summary;
    struct kernel_summary *packed_summary = pack_bytes(packer, nullptr, sizeof summary);
    struct range_program program = {.argument_count = result->program.arguments.count,
                                    .step_count = result->program.steps.count};
    program.arguments = PACK_VECTOR(packer, result->program.arguments);
    program.steps = PACK_VECTOR(packer, result->program.steps);
    program.terms = PACK_VECTOR(packer, result->program.terms);
    program.ranges = PACK_VECTOR(packer, result->program.ranges);
    summary.program = pack_bytes(packer, &program, sizeof program);
    summary.input_count = result->input_offsets.count;
    summary.input_offsets = PACK_VECTOR(packer, result->input_offsets);
    struct summary_access *accesses =
        pack_bytes(packer, nullptr, result->ranges.count * sizeof *accesses);
    summary.access_count = result->ranges.count;
    summary.accesses = accesses;
    for (size_t index = 0; index < result->ranges.count; index++) {
        struct summary_access access = pack_access(packer, &result->ranges.items[index]);
        if (accesses)
            accesses[index] = access;
    }
    if (packed_summary)
        *packed_summary = summary;
}

static void trace_values(struct kernel *kernel)
{
    compute_values(kernel);
    find_indirect_stores(kernel);
    if (!kernel->needs_second_pass || get_allocated_size(kernel->workspace) > MAX_FIRST_PASS_MEMORY)
        return;
    *kernel = (struct kernel){kernel->workspace, kernel->algebra, kernel->code, kernel->flow,
                              .first_pass_objects = kernel->objects};
    compute_values(kernel);
    find_indirect_stores(kernel);
}

static void *analyze_kernel(struct workspace *workspace, const void *argument)
{
    const struct request *request = argument;
    struct kernel kernel = {workspace, ALLOCATE(workspace, struct algebra, 1),
                            .code = parse_kernel(workspace, request->index, request->symbol)};
    kernel.algebra->workspace = workspace;
    kernel.flow = build_flow(workspace, kernel.code);
    trace_values(&kernel);

    struct result result = {{kernel.code->flags, .argument_size = kernel.code->argument_size},
                            .ranges = compute_ranges(&kernel)};
    result.summary.flags |= result.ranges.flags;
    if (may_spin(&kernel))
        result.summary.flags |= SUMMARY_MAY_SPIN;
    if (may_store_clock(workspace, kernel.code))
        result.summary.flags |= SUMMARY_STORES_CLOCK;
    result.program = compile_ranges(kernel.algebra, result.ranges);
    list_inputs(workspace, &result);

    struct packer packer = {};
    pack_result(&packer, &result);
    packer = (struct packer){.data = calloc(1, packer.size)};
    if (!packer.data)
        fail_analysis(workspace, "out of memory");
    pack_result(&packer, &result);
    return packer.data;
}

struct kernel_summary *summary_create_metered(const struct ptx_module *module, const char *symbol,
                                              struct summary_failure *failure, size_t *work_units)
{
    struct request request = {ptx_module_get_index(module), symbol};
    return workspace_run(analyze_kernel, &request, failure, work_units);
}

struct kernel_summary *summary_create(const struct ptx_module *module, const char *symbol,
                                      struct summary_failure *failure)
{
    return summary_create_metered(module, symbol, failure, &(size_t){});
}
