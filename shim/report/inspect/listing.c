#include "listing.h"

#include "complaint.h"
#include "kernel/image/cubin.h"
#include "kernel/image/ptx_cache.h"
#include "kernel/image/sass.h"
#include "summary_text.h"

#include <stdio.h>

/* The entries that stand for a module. The kind of one that is absent is ENTRY_OTHER. */
struct newest_entries {
    struct container_entry ptx;
    struct container_entry cubin; /* among those whose architecture can be read */
};

static bool print_module_error(struct module_location location, const char *reason)
{
    return policy_complain((struct place){location.path, 0}, "module %zu: %s", location.number,
                           reason);
}

/* Returns false if an entry is damaged. */
static bool find_newest_entries(struct container container, struct newest_entries *newest)
{
    *newest = (struct newest_entries){};
    for (size_t offset = 0; offset < container.bytes.size;) {
        struct container_entry entry;
        if (!container_read_entry(container, &offset, &entry))
            return false;
        if (entry.kind == ENTRY_PTX && entry.architecture >= newest->ptx.architecture)
            newest->ptx = entry;
        if (entry.kind == ENTRY_CUBIN && entry.architecture >= newest->cubin.architecture &&
            sass_find_architecture(entry.architecture))
            newest->cubin = entry;
    }
    return true;
}

static void print_entry_name(const struct container_entry *entry)
{
    const char *suffix = entry->variant == VARIANT_ARCH_SPECIFIC ? "a"
                         : entry->variant == VARIANT_FAMILY      ? "f"
                                                                 : "";
    if (entry->kind == ENTRY_PTX && entry->architecture == 0)
        printf("PTX");
    else if (entry->kind == ENTRY_PTX)
        printf("PTX for compute_%d%s", entry->architecture, suffix);
    else if (entry->kind == ENTRY_CUBIN)
        printf("machine code for sm_%d%s", entry->architecture, suffix);
    else
        printf("intermediate code");
}

static void print_heading(struct module_location location, struct container container)
{
    printf("%s, module %zu", location.path, location.number);
    const char *separator = ": ";
    struct container_entry entry;
    for (size_t offset = 0; container_read_entry(container, &offset, &entry); separator = ", ") {
        fputs(separator, stdout);
        print_entry_name(&entry);
        if (offset == container.bytes.size)
            break;
    }
    putchar('\n');
}

static void print_ptx_kernel(const struct ptx_module *module, const char *symbol,
                             struct kernel_counts *counts)
{
    struct summary_failure failure;
    struct kernel_summary *summary = summary_create(module, symbol, &failure);
    if (summary)
        print_known_kernel(symbol, summary);
    else
        print_unknown_kernel(symbol, failure.text);
    counts->kernel_count++;
    counts->summary_count += summary != nullptr;
    free(summary);
}

static bool print_ptx_kernels(struct module_location location, struct container container,
                              const struct newest_entries *newest, struct kernel_counts *counts)
{
    struct summary_failure failure;
    struct ptx_source *source = ptx_source_create(&newest->ptx);
    struct ptx_module *module = ptx_source_acquire(source, &failure);
    ptx_source_destroy(source);
    if (!module)
        return print_module_error(location, failure.text);

    const char *symbol;
    for (size_t index = 0; (symbol = ptx_module_get_kernel_name(module, index)); index++) {
        if (index == 0)
            print_heading(location, container);
        if (index == 0 && newest->cubin.architecture > newest->ptx.architecture)
            printf("The summaries apply to the code for sm_%d only if it was compiled from "
                   "compute_%d.\n",
                   newest->cubin.architecture, newest->ptx.architecture);
        print_ptx_kernel(module, symbol, counts);
    }
    if (ptx_module_get_kernel_name(module, 0))
        putchar('\n');
    ptx_module_release(module);
    return true;
}

static bool read_cubin_kernels(const struct container_entry *entry, struct name_table *kernels)
{
    if (entry->compression == COMPRESSION_NONE)
        return cubin_read_kernels(entry->payload, kernels);
    void *code = entry->code_size <= MAX_IMAGE_SIZE ? malloc(entry->code_size) : nullptr;
    bool is_read = code && container_decompress_entry(entry, code) &&
                   cubin_read_kernels((struct bytes){code, entry->code_size}, kernels);
    free(code);
    return is_read;
}

static bool print_cubin_kernels(struct module_location location, struct container container,
                                const struct container_entry *cubin, struct kernel_counts *counts)
{
    struct name_table kernels = {};
    bool is_read = read_cubin_kernels(cubin, &kernels);
    if (is_read && kernels.name_count != 0) {
        print_heading(location, container);
        /* The table stores its keys in order of insertion, each with a terminator. */
        for (size_t offset = 0; offset < kernels.names_size;) {
            const char *symbol = (const char *)kernels.names + offset;
            print_unknown_kernel(symbol, "no PTX is included");
            offset += strlen(symbol) + 1;
        }
        putchar('\n');
        counts->kernel_count += kernels.name_count;
        counts->no_ptx_count += kernels.name_count;
    }
    name_table_clear(&kernels);
    return is_read || print_module_error(location, "the module's machine code cannot be read");
}

bool print_module(struct module_location location, struct container container,
                  struct kernel_counts *counts)
{
    struct newest_entries newest;
    if (!find_newest_entries(container, &newest))
        return print_module_error(location, "an entry of the fatbin is damaged");
    if (newest.ptx.kind == ENTRY_PTX)
        return print_ptx_kernels(location, container, &newest, counts);
    if (newest.cubin.kind == ENTRY_CUBIN)
        return print_cubin_kernels(location, container, &newest.cubin, counts);
    if (container.bytes.size != 0) {
        print_heading(location, container);
        puts("No PTX is included, and the kernels of this code cannot be listed.\n");
        counts->unlisted_module_count++;
    }
    return true;
}

void print_counts(const struct kernel_counts *counts)
{
    if (counts->no_ptx_count != 0 || counts->unlisted_module_count != 0)
        puts("To include PTX, compile with nvcc -arch=sm_NN, or add code=compute_NN to -gencode.");
    if (counts->unlisted_module_count != 0)
        printf("modules whose kernels are not counted: %zu\n", counts->unlisted_module_count);
    if (counts->no_ptx_count != 0)
        printf("kernels without PTX: %zu\n", counts->no_ptx_count);
    printf("kernels with a summary: %zu of %zu", counts->summary_count, counts->kernel_count);
    if (counts->kernel_count != 0)
        printf(" (%zu%%)", 100 * counts->summary_count / counts->kernel_count);
    putchar('\n');
}
