/* A kernel cannot be a member of a class, so the name in its symbol is only a run of
 * length-prefixed identifiers (Itanium C++ ABI), which takes no full demangler to read. */
#include "kernel_name.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "policy.h"

struct identifier {
    const char *start;
    size_t length;
};

static bool take(const char **at, const char *prefix)
{
    size_t length = strlen(prefix);

    if (strncmp(*at, prefix, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_identifier(const char **at, struct identifier *identifier)
{
    char *start;

    if (**at < '1' || **at > '9')
        return false;

    size_t length = strtoul(*at, &start, 10);
    if (strnlen(start, length) < length)
        return false;
    *identifier = (struct identifier){start, length};
    *at = start + length;
    return true;
}

/* One level of a name, less its mark of internal linkage and its ABI tags. */
static bool take_level(const char **at, struct identifier *identifier)
{
    struct identifier tag;

    take(at, "L");
    if (!take_identifier(at, identifier))
        return false;
    while (take(at, "B"))
        take_identifier(at, &tag);
    return true;
}

static bool is_unnamed_namespace(struct identifier identifier)
{
    return take(&identifier.start, "_GLOBAL__N") || take(&identifier.start, "_INTERNAL_");
}

/* With relocatable device code, nvcc renames a static kernel __nv_static_<N>_<id>_<symbol>.
 * N is the length of the id, so reading it as an identifier stops one character short. */
const char *policy_plain_symbol(const char *symbol)
{
    const char *at = symbol;
    struct identifier id;

    if (!take(&at, "__nv_static_") || !take_identifier(&at, &id) || !*at++)
        return symbol;
    return take(&at, "_") ? at : symbol;
}

char *policy_kernel_name(const char *symbol)
{
    char *name = calloc(2 * strlen(symbol) + 1, 1), *out = name;
    const char *at = policy_plain_symbol(symbol);
    struct identifier level;

    if (!name || !take(&at, "_Z"))
        return name;

    bool nested = take(&at, "N");
    while (take_level(&at, &level)) {
        if (is_unnamed_namespace(level))
            continue;
        out = mempcpy(out == name ? out : stpcpy(out, "::"), level.start, level.length);
        if (!nested)
            break;
    }
    return name;
}

static const char *without_first_namespace(const char *name)
{
    const char *joint = strstr(name, "::");

    return joint ? joint + 2 : "";
}

bool policy_kernel_matches(const char *pattern, const char *symbol, const char *name)
{
    for (; *name; name = without_first_namespace(name))
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    return fnmatch(pattern, symbol, 0) == 0;
}
