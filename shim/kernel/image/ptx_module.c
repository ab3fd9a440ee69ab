#include "ptx_module.h"

#include "container.h"
#include "ptx.h"

#include <stdatomic.h>

struct ptx_module {
    atomic_size_t reference_count;
    struct ptx_index index;
    const char **kernel_names;
    size_t kernel_count;
    size_t text_size;
    unsigned char text[];
};

void set_failure(struct summary_failure *failure, const char *reason)
{
    size_t size = strnlen(reason, sizeof failure->text - 1);
    memcpy(failure->text, reason, size);
    failure->text[size] = 0;
}

static bool list_kernels(struct ptx_module *module)
{
    const struct ptx_index *index = &module->index;
    module->kernel_names = (const char **)calloc(index->function_count, sizeof(const char *));
    if (!module->kernel_names)
        return false;
    for (size_t number = 1; number < index->function_count; number++) {
        const struct ptx_function *function = &index->functions[number];
        if (function->is_kernel && function->is_defined)
            module->kernel_names[module->kernel_count++] =
                name_table_find_key(&index->functions_by_name, function->name);
    }
    return true;
}

static bool read_text(struct ptx_module *module, const struct container_entry *entry)
{
    if (entry->compression != COMPRESSION_NONE)
        return container_decompress_entry(entry, module->text);
    memcpy(module->text, entry->payload.data, entry->payload.size);
    return true;
}

struct ptx_module *ptx_module_create(const struct container_entry *entry)
{
    struct ptx_module *module = malloc(sizeof *module + entry->code_size);
    if (!module)
        return nullptr;
    *module = (struct ptx_module){.reference_count = 1, .text_size = entry->code_size};
    if (read_text(module, entry) &&
        ptx_read_index((struct bytes){module->text, module->text_size}, &module->index) &&
        list_kernels(module))
        return module;
    ptx_module_release(module);
    return nullptr;
}

struct ptx_module *ptx_module_retain(struct ptx_module *module)
{
    atomic_fetch_add(&module->reference_count, 1);
    return module;
}

void ptx_module_release(struct ptx_module *module)
{
    if (!module || atomic_fetch_sub(&module->reference_count, 1) != 1)
        return;
    ptx_clear_index(&module->index);
    free((void *)module->kernel_names);
    free(module);
}

size_t ptx_module_get_size(const struct ptx_module *module)
{
    const struct ptx_index *index = &module->index;
    return sizeof *module + module->text_size + name_table_get_size(&index->functions_by_name) +
           name_table_get_size(&index->variables) +
           index->function_capacity * (sizeof *index->functions + sizeof(const char *));
}

const struct ptx_index *ptx_module_get_index(const struct ptx_module *module)
{
    return &module->index;
}

const char *ptx_module_get_kernel_name(const struct ptx_module *module, size_t index)
{
    return index < module->kernel_count ? module->kernel_names[index] : nullptr;
}
