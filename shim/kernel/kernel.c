#include "kernel.h"

#include "attributes.h"
#include "base/environment.h"
#include "driver/api.h"
#include "exposure_cache.h"

/* Returns the number of parameters, or -1. */
static int read_layout(CUfunction function, struct parameter *parameters)
{
    for (int index = 0; index < MAX_PARAMETERS; index++) {
        size_t offset, size;
        CUresult result = driver.cuFuncGetParamInfo(function, index, &offset, &size);

        if (result == CUDA_ERROR_INVALID_VALUE)
            return index;
        if (result != CUDA_SUCCESS || offset + size > MAX_ARGUMENT_BYTES)
            break;
        parameters[index] = (struct parameter){.offset = offset, .size = size};
    }
    return -1;
}

/* Asked for a variable by the name of an imported function, the driver objects to its kind. */
static bool module_may_have(CUmodule module, const char *symbol)
{
    CUdeviceptr address;
    size_t size;

    return !module ||
           driver.cuModuleGetGlobal(&address, &size, module, symbol) != CUDA_ERROR_NOT_FOUND;
}

/* In a graph, driver 580 lets later work overtake the kernels that a kernel launches. The device
 * runtime, which it needs for that, brings this variable. */
static bool may_launch_kernels(CUmodule module)
{
    return module_may_have(module, "__CNPRT_VERSION_NUMBER__");
}

static bool may_use_clusters(CUfunction function)
{
    int width = 1;

    driver.cuFuncGetAttribute(&width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, function);
    return width != 0;
}

static struct image_target query_target(CUfunction function)
{
    struct image_target target = {};

    driver.cuFuncGetAttribute(&target.ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function);
    if (!is_variable_set("CUDA_FORCE_PTX_JIT"))
        driver.cuFuncGetAttribute(&target.binary_version, CU_FUNC_ATTRIBUTE_BINARY_VERSION,
                                  function);
    return target;
}

static void query_properties(struct kernel *kernel)
{
    if (driver.cuFuncGetName(&kernel->symbol, kernel->function) != CUDA_SUCCESS || !kernel->symbol)
        kernel->symbol = "";
    if (driver.cuFuncGetModule(&kernel->module, kernel->function) != CUDA_SUCCESS)
        kernel->module = nullptr;

    struct settings settings = policy_kernel_settings(process.policy, kernel->symbol);

    kernel->traits = TRAITS_UNKNOWN;
    kernel->target = query_target(kernel->function);
    kernel->sync = settings.sync;
    kernel->may_print = module_may_have(kernel->module, "vprintf");
    kernel->may_use_clusters = may_use_clusters(kernel->function);
    kernel->may_be_buffered = settings.batch && !may_launch_kernels(kernel->module) &&
                              !attributes_are_volatile(kernel->function);
}

struct kernel *kernel_create(CUfunction handle)
{
    struct parameter parameters[MAX_PARAMETERS];
    CUfunction function;

    if (driver.cuKernelGetFunction(&function, (CUkernel)handle) != CUDA_SUCCESS)
        function = handle;

    int layout = read_layout(function, parameters);
    unsigned count = layout < 0 ? 0 : layout;
    unsigned argument_bytes = count ? parameters[count - 1].offset + parameters[count - 1].size : 0;
    unsigned word_count = argument_bytes / sizeof(uint32_t);
    struct kernel *kernel =
        calloc(1, sizeof *kernel + count * sizeof *parameters + word_count * sizeof(uint32_t));

    if (!kernel)
        return nullptr;
    kernel->handle = handle;
    kernel->function = function;
    kernel->has_layout = layout >= 0;
    kernel->parameter_count = count;
    kernel->argument_bytes = argument_bytes;
    memcpy(kernel->parameters, parameters, count * sizeof *parameters);
    kernel->grid_growth_mask = UINT64_MAX;
    kernel->growth_masks = (uint32_t *)&kernel->parameters[count];
    for (unsigned i = 0; i < word_count; i++)
        kernel->growth_masks[i] = ~1U;
    query_properties(kernel);
    return kernel;
}

void kernel_destroy(void *record)
{
    struct kernel *kernel = record;

    if (kernel) {
        free(kernel->exposure_cache);
        free(kernel->summary);
    }
    free(kernel);
}

void kernel_set_summary(struct kernel *kernel, struct kernel_summary *summary)
{
    /* Work that a kernel launches is not part of its summary. */
    if (summary && kernel->has_layout && summary->argument_size == kernel->argument_bytes &&
        !(summary->flags & SUMMARY_LAUNCHES_KERNELS))
        kernel->exposure_cache = exposure_cache_create(summary);
    if (!kernel->exposure_cache) {
        free(summary);
        summary = nullptr;
    }
    kernel->summary = summary;
    kernel->is_analyzed = true;
    if (summary && process.settings.reach != REACH_ANY && !(summary->flags & SUMMARY_PRINTS))
        kernel->may_print = false;
}

static bool pack_buffer(const struct kernel *kernel, void **extra, void *packed)
{
    const void *buffer = nullptr;
    const size_t *size = nullptr;

    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = extra[1];
        else
            return false;
    }
    if (!buffer || !size || *size != kernel->argument_bytes)
        return false;
    memcpy(packed, buffer, *size);
    return true;
}

bool kernel_pack_arguments(const struct kernel *kernel, void **parameters, void **extra,
                           void *packed)
{
    if (!kernel->has_layout)
        return false;
    if (extra)
        return !parameters && pack_buffer(kernel, extra, packed);

    memset(packed, 0, kernel->argument_bytes);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];

        if (!parameters || !parameters[i])
            return false;
        memcpy((char *)packed + parameter->offset, parameters[i], parameter->size);
    }
    return true;
}

bool kernel_is_validated(const struct kernel *kernel, uint64_t key)
{
    for (unsigned i = 0; key && i < COUNT_OF(kernel->validated_keys); i++)
        if (kernel->validated_keys[i] == key)
            return true;
    return false;
}

void kernel_note_validated(struct kernel *kernel, uint64_t key)
{
    if (!kernel_is_validated(kernel, key))
        kernel->validated_keys[kernel->validated_count++ % COUNT_OF(kernel->validated_keys)] = key;
}

/* Returns the bits of which a value has one if it has at least two more bits than `value`. */
static uint64_t get_growth_mask(uint64_t value)
{
    return ~(UINT64_MAX >> __builtin_clzll(value)) << 1;
}

static uint32_t get_word(const void *packed, unsigned index)
{
    uint32_t word;

    memcpy(&word, (const char *)packed + index * sizeof word, sizeof word);
    return word;
}

/* A size may be a member of a struct or a lambda's capture, so every word counts. The first loop
 * has no branch, so that it vectorizes. */
static bool note_argument_growth(struct kernel *kernel, const void *packed)
{
    unsigned word_count = kernel->argument_bytes / sizeof(uint32_t);
    uint32_t *masks = kernel->growth_masks, new_bits = 0;

    for (unsigned i = 0; i < word_count; i++)
        new_bits |= get_word(packed, i) & masks[i];
    for (unsigned i = 0; new_bits && i < word_count; i++)
        if (get_word(packed, i) & masks[i])
            masks[i] = get_growth_mask(get_word(packed, i));
    return new_bits;
}

bool kernel_note_growth(struct kernel *kernel, const struct launch_config *config,
                        const void *packed)
{
    uint64_t block_count = (uint64_t)config->grid[0] * config->grid[1] * config->grid[2];
    bool has_grid_grown = block_count & kernel->grid_growth_mask;

    if (has_grid_grown)
        kernel->grid_growth_mask = get_growth_mask(block_count);
    return (packed && note_argument_growth(kernel, packed)) || has_grid_grown;
}
