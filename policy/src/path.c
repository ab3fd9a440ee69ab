#include "path.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "policy.h"
#include "text.h"

enum { LONGEST_NUMBER = 20 };

/* Slurm's comes last: under mpirun in a Slurm job it numbers the launchers, not the ranks. */
static const struct launcher {
    const char *rank, *size;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

static bool is_placeholder(const char *text)
{
    return text[0] == '%' && text[1] && strchr("pr%", text[1]);
}

const char *policy_path_problem(const char *path)
{
    size_t length = strlen(path);

    if (length >= PATH_MAX)
        return "the path is too long";
    if (path[0] == '~' || path[0] == '$')
        return "~ and $ are not expanded; write the path in full";
    if (length == 0 || path[length - 1] == '/')
        return "the path needs a file name";
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 2, '%'))
        if (!is_placeholder(at))
            return "expected %p (process), %r (rank) or %% (a percent sign)";
    return NULL;
}

static const char *number_in(const char *variable)
{
    const char *text = getenv(variable);
    size_t digits = text ? strspn(text, DIGITS) : 0;

    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strspn stops at the terminator */
    return digits > 0 && digits <= LONGEST_NUMBER && !text[digits] ? text : NULL;
}

static const struct launcher *find_launcher(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (number_in(launchers[i].rank))
            return &launchers[i];
    return NULL;
}

const char *policy_rank(void)
{
    const struct launcher *launcher = find_launcher();

    return launcher ? number_in(launcher->rank) : NULL;
}

static bool exceeds(const char *variable, unsigned bound)
{
    const char *number = number_in(variable);

    return number && strtoull(number, NULL, 10) > bound;
}

static bool is_one_of_several_ranks(void)
{
    const struct launcher *launcher = find_launcher();

    return launcher && (exceeds(launcher->rank, 0) || exceeds(launcher->size, 1));
}

/* %p will not do: processes on two nodes can have the same id. */
static bool ranks_would_collide(const char *path)
{
    struct stat status;

    for (const char *at = strchr(path, '%'); at && at[1]; at = strchr(at + 2, '%'))
        if (at[1] == 'r')
            return false;
    return is_one_of_several_ranks() && strcmp(path, "stderr") != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

/* Or the path's end, if it has none. */
static const char *extension_of(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');

    return dot && dot > name ? dot : strchr(name, '\0');
}

static char *expand(char *out, const char *from, const char *to, const char *rank)
{
    for (; from < to; from++) {
        if (!is_placeholder(from) || *++from == '%')
            *out++ = *from;
        else if (*from == 'p')
            out += snprintf(out, LONGEST_NUMBER, "%d", (int)getpid());
        else
            out = stpcpy(out, rank);
    }
    *out = '\0';
    return out;
}

char *policy_expand_path(const char *path)
{
    const char *rank = policy_rank(), *extension = extension_of(path);
    char *expanded = malloc((strlen(path) + 2) * LONGEST_NUMBER);

    if (!expanded)
        return NULL;
    if (!rank)
        rank = "0";

    char *out = expand(expanded, path, extension, rank);

    if (ranks_would_collide(path))
        out = stpcpy(stpcpy(out, "."), rank);
    expand(out, extension, strchr(extension, '\0'), rank);
    return expanded;
}
