#include "cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Leaves what follows the prefix on the file's first such line, or else an empty string. */
static void read_line(const char *path, const char *prefix, char rest[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    char line[PATH_MAX];

    rest[0] = '\0';
    if (!file)
        return;
    while (!rest[0] && fgets(line, sizeof line, file))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            snprintf(rest, strcspn(line, "\n") - strlen(prefix) + 1, "%s", line + strlen(prefix));
    fclose(file);
}

/* cpu.max holds a quota, or "max", and its period. */
static unsigned within_quota(unsigned cpus, const char *group)
{
    char path[PATH_MAX + 32], limit[PATH_MAX], *end;

    snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group);
    read_line(path, "", limit);

    unsigned long quota = strtoul(limit, &end, 10), period = strtoul(end, NULL, 10);

    return period && quota / period < cpus ? quota / period : cpus;
}

unsigned count_available_cpus(void)
{
    cpu_set_t allowed;
    unsigned cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    char group[PATH_MAX];

    read_line("/proc/self/cgroup", "0::", group);
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        cpus = within_quota(cpus, group);
    }
    return cpus;
}
