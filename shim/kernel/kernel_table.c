#include "kernel_table.h"

#include "base/hazards.h"
#include "base/tree.h"
#include "modules.h"
#include "stats/recorder.h"

struct kernel *kernel_find(const struct context *context, CUfunction handle)
{
    assert_locked(context);
    if (!handle)
        return nullptr;

    struct kernel_table *table = context->kernels;
    struct kernel **slot =
        &table->recent[(uintptr_t)handle * 0x9e3779b97f4a7c15 >> (64 - RECENT_KERNEL_BITS)];

    if (!*slot || (*slot)->handle != handle)
        *slot = tree_find(&table->tree, handle);
    return *slot;
}

struct kernel *kernel_get(struct context *context, CUfunction handle)
{
    struct kernel *kernel = kernel_find(context, handle);

    if (kernel || process.capture_count) /* some of the queries would end a capture */
        return kernel;
    kernel = kernel_create(handle);
    if (!kernel || !tree_add(&context->kernels->tree, kernel)) {
        kernel_destroy(kernel);
        return nullptr;
    }
    context->kernels->count++;
    return kernel;
}

struct kernel_profile *kernel_get_profile(const struct context *context, CUfunction handle)
{
    struct kernel *kernel = kernel_find(context, handle);

    return kernel ? &kernel->profile : &context->kernels->other_profile;
}

struct subject *kernel_get_subject(const struct context *context, CUfunction handle)
{
    struct kernel *kernel = kernel_find(context, handle);

    if (kernel && !kernel->subject)
        kernel->subject = recorder_get_kernel_subject(kernel->symbol, kernel->sync);
    return kernel ? kernel->subject : nullptr;
}

static struct code_query make_query(const struct kernel *kernel)
{
    return (struct code_query){kernel->handle, kernel->module, kernel->target, kernel->symbol};
}

struct kernel *kernel_check_code(struct context *context, struct kernel *kernel)
{
    if (kernel->is_checked)
        return kernel;

    struct code_query query = make_query(kernel);
    CUfunction handle = kernel->handle;
    unsigned traits;

    context_release(context);

    bool is_read = module_read_traits(&query, &traits);

    context_reacquire(context);
    kernel = kernel_find(context, handle);
    if (is_read && traits != TRAITS_UNKNOWN && traits & TRAIT_USES_TENSOR_MAP)
        hazard_set(HAZARD_TENSOR_MAPS);
    if (is_read && kernel) {
        kernel->traits = traits;
        kernel->is_checked = true;
    }
    return kernel;
}

struct kernel *kernel_analyze(struct context *context, struct kernel *kernel)
{
    struct code_query query = make_query(kernel);
    CUfunction handle = kernel->handle;
    struct kernel_summary *summary = nullptr;

    context_release(context);

    bool is_analyzed = module_summarize_kernel(&query, &summary);

    context_reacquire(context);
    kernel = kernel_find(context, handle);
    if (is_analyzed && kernel && !kernel->is_analyzed)
        kernel_set_summary(kernel, summary);
    else
        free(summary);
    return kernel;
}

void kernel_table_clear(struct context *context)
{
    struct kernel_table *table = context->kernels;

    assert_locked(context);
    tree_clear(&table->tree, kernel_destroy);
    *table = (struct kernel_table){.other_profile = table->other_profile};
}
