#include "algorithms.h"

#include <string.h>

static const char names[][32] = {
#define SLIP_ALGORITHM(name) #name,
#include <slip/algorithms.def>
};

struct algorithm algorithms[COUNT_OF(names)];
const unsigned algorithm_count = COUNT_OF(names);

const char *algorithm_get_name(const struct algorithm *algorithm)
{
    return names[algorithm - algorithms];
}

struct algorithm *algorithm_find(const char *name)
{
    for (unsigned i = 0; i < algorithm_count; i++)
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0)
            return &algorithms[i];
    return nullptr;
}

void algorithms_read_policy(void)
{
    for (unsigned i = 0; i < algorithm_count; i++) {
        struct settings settings = policy_algorithm_settings(process.policy, names[i]);

        algorithms[i].sync = settings.sync;
        algorithms[i].copy_stream = settings.copy_stream;
    }
}
