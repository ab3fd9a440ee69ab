#include "subjects.h"

#include "base/symbols.h"
#include "base/tree.h"

#include <dlfcn.h>
#include <stdlib.h>

#define MAX_SYMBOLS 10000
#define MAX_SYMBOL_BYTES ((size_t)32 << 20)

/* To the program, the work of these kernels is copies and memsets. */
#define HELPER_PREFIX "slipstream_"

struct subject subjects;
static void *by_symbol, *by_algorithm;

static struct subject *add_subject(struct subject model)
{
    size_t size = model.symbol ? strlen(model.symbol) + 1 : 0;
    struct subject *subject = malloc(sizeof *subject + size);

    if (!subject)
        return &subjects;
    *subject = model;
    if (size)
        subject->symbol = memcpy(subject + 1, model.symbol, size);
    subject->next = subjects.next;
    subjects.next = subject;
    return subject;
}

static int compare_symbols(const void *left, const void *right)
{
    return strcmp(((const struct subject *)left)->symbol, ((const struct subject *)right)->symbol);
}

struct subject *subject_get_for_kernel(const char *symbol, enum policy_sync sync)
{
    static size_t count, bytes;
    struct subject model = {.symbol = symbol, .sync = sync};

    if (!*symbol)
        return &subjects;
    if (strncmp(model.symbol, HELPER_PREFIX, strlen(HELPER_PREFIX)) == 0)
        return &subjects;

    struct subject **known = tfind(&model, &by_symbol, compare_symbols);

    if (known)
        return *known;
    if (count == MAX_SYMBOLS || bytes > MAX_SYMBOL_BYTES)
        return &subjects;
    count++;
    bytes += strlen(model.symbol);

    struct subject *subject = add_subject(model);

    if (subject->symbol)
        tsearch(subject, &by_symbol, compare_symbols);
    return subject;
}

struct subject *subject_get_for_algorithm(const struct algorithm *algorithm)
{
    struct subject *subject = tree_find(&by_algorithm, algorithm);

    if (subject)
        return subject;
    subject = add_subject((struct subject){.algorithm = algorithm, .sync = algorithm->sync});
    if (subject->algorithm)
        tree_add(&by_algorithm, subject);
    return subject;
}

static char *(*_Atomic cxa_demangle)(const char *, char *, size_t *, int *);

/* The preload may need nothing but libc. */
void subjects_find_demangler(bool may_load)
{
    if (cxa_demangle)
        return;

    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | (may_load ? 0 : RTLD_NOLOAD));

    if (library)
        cxa_demangle = real_dlsym(library, "__cxa_demangle");
}

const char *subject_get_kernel_name(struct subject *subject)
{
    const char *symbol = subject->symbol ? policy_plain_symbol(subject->symbol) : NULL;

    if (symbol && !subject->demangled && cxa_demangle && strncmp(symbol, "_Z", 2) == 0)
        subject->demangled = cxa_demangle(symbol, NULL, NULL, NULL);
    return subject->demangled ? subject->demangled : symbol;
}
