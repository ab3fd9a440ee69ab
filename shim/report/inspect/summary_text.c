#include "summary_text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    enum summary_flag flag;
    const char *description;
} flag_descriptions[] = {
    {SUMMARY_LOADS_POINTER, "uses pointers that it loads from memory"},
    {SUMMARY_COMPUTES_POINTER, "uses pointers that it computes"},
    {SUMMARY_MAY_SPIN, "may spin until global memory changes"},
    {SUMMARY_MAY_TRAP, "may trap"},
    {SUMMARY_PRINTS, "prints"},
    {SUMMARY_LAUNCHES_KERNELS, "launches kernels"},
    {SUMMARY_READS_GRID_ID, "reads %gridid"},
    {SUMMARY_STORES_CLOCK, "may store the time"},
    {SUMMARY_USES_TEXTURES, "uses textures, surfaces or tensor maps"},
};

/* Prints `symbol` unchanged if it is not a C++ name, or if the system has no C++ runtime. */
static void print_demangled_name(const char *symbol)
{
    static char *(*demangle)(const char *symbol, char *buffer, size_t *size, int *status);
    static bool is_initialized;

    if (!is_initialized) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
        demangle = library ? dlsym(library, "__cxa_demangle") : nullptr;
        is_initialized = true;
    }
    /* Without the prefix, the demangler takes a name such as "f" for a type. */
    char *name = demangle && strncmp(symbol, "_Z", 2) == 0
                     ? demangle(symbol, nullptr, nullptr, nullptr)
                     : nullptr;
    fputs(name ? name : symbol, stdout);
    free(name);
}

/* Orders parameters by offset, and then symbols by name. */
static int compare_bases(const void *left_pointer, const void *right_pointer)
{
    const struct summary_access *left = left_pointer;
    const struct summary_access *right = right_pointer;
    if (left->base != right->base)
        return (int)left->base - (int)right->base;
    return left->base == BASE_PARAMETER ? (int)left->parameter_offset - (int)right->parameter_offset
                                        : strcmp(left->symbol, right->symbol);
}

static void print_access(const struct summary_access *access)
{
    printf("  %s ", !access->is_written ? "reads"
                    : access->is_read   ? "reads and writes"
                                        : "writes");
    if (access->base == BASE_PARAMETER) {
        printf("through the pointer at argument offset %u", access->parameter_offset);
    } else {
        printf("the %svariable ", access->base == BASE_MANAGED_SYMBOL ? "managed " : "");
        print_demangled_name(access->symbol);
    }
    putchar('\n');
}

/* Prints one line for all the accesses that have the same base. */
static void print_accesses(const struct kernel_summary *summary)
{
    struct summary_access accesses[MAX_SUMMARY_ACCESSES];
    unsigned count = summary->access_count;

    for (unsigned index = 0; index < count; index++)
        accesses[index] = summary->accesses[index];
    qsort(accesses, count, sizeof *accesses, compare_bases);
    for (struct summary_access *access = accesses; access < accesses + count; access++) {
        struct summary_access *next = access + 1;
        if (next < accesses + count && compare_bases(access, next) == 0) {
            next->is_read |= access->is_read;
            next->is_written |= access->is_written;
        } else {
            print_access(access);
        }
    }
}

static void print_kernel_name(const char *symbol)
{
    putchar('\n');
    print_demangled_name(symbol);
    putchar('\n');
}

void print_known_kernel(const char *symbol, const struct kernel_summary *summary)
{
    print_kernel_name(symbol);
    print_accesses(summary);
    if (summary->access_count == 0 &&
        !(summary->flags & (SUMMARY_LOADS_POINTER | SUMMARY_USES_TEXTURES)))
        puts("  accesses no global memory");
    for (size_t index = 0; index < sizeof flag_descriptions / sizeof *flag_descriptions; index++) {
        if (summary->flags & flag_descriptions[index].flag)
            printf("  %s\n", flag_descriptions[index].description);
    }
}

void print_unknown_kernel(const char *symbol, const char *reason)
{
    print_kernel_name(symbol);
    printf("  unknown: %s\n", reason);
}
