#include "settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

enum { MAX_FAILURES = 8 };

struct failure {
    char symbol[64];
    unsigned long first, last, calls;
    CUresult error;
};

static struct settings values;
static struct failure failures[MAX_FAILURES];
static size_t failure_count;
static unsigned short random_state[3];

static size_t read_number(const char *name, size_t fallback, size_t limit)
{
    static const char units[] = "KMG";
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;

    char *end;
    size_t number = strtoull(text, &end, 10);
    const char *unit = *end && end != text ? strchr(units, *end) : NULL;
    if (unit) {
        number <<= 10 * (unit - units + 1);
        end++;
    }
    if (*end || number > limit)
        system_die("bad value", name);
    return number;
}

/* Reads SYMBOL:N[+][=ERROR], and returns what follows it. */
static const char *read_failure(const char *text, struct failure *failure)
{
    int length = 0;
    if (sscanf(text, "%63[^:,]:%n", failure->symbol, &length) != 1 || length == 0)
        system_die("bad value", "SIM_FAIL");

    char *rest;
    failure->first = failure->last = strtoul(text + length, &rest, 10);
    if (*rest == '+') {
        failure->last = ULONG_MAX;
        rest++;
    }
    failure->error = CUDA_ERROR_OUT_OF_MEMORY;
    if (*rest == '=')
        failure->error = (CUresult)strtoul(rest + 1, &rest, 10);
    if (failure->first == 0 || (*rest && *rest != ','))
        system_die("bad value", "SIM_FAIL");
    return *rest ? rest + 1 : rest;
}

static int open_log(void)
{
    const char *path = getenv("SIM_LOG");
    if (!path || !*path)
        return -1;

    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        system_die("cannot open SIM_LOG", path);
    return file;
}

__attribute__((constructor)) static void read_settings(void)
{
    values.memory = read_number("SIM_MEMORY", (size_t)16 << 30, SIZE_MAX);
    values.devices = (int)read_number("SIM_DEVICES", 1, MAX_DEVICES);
    values.hmm = read_number("SIM_HMM", 0, 1);
    values.concurrent_managed = read_number("SIM_CONCURRENT_MANAGED", 1, 1);
    values.eager_uploads = read_number("SIM_EAGER_UPLOADS", 0, 1);
    values.launch_blocking = read_number("CUDA_LAUNCH_BLOCKING", 0, 1);
    values.patience_ms = read_number("SIM_PATIENCE_MS", 50, UINT_MAX);
    values.plain_cost_ms = read_number("SIM_PLAIN_COST_MS", 0, UINT_MAX);
    values.tuned_cost_ms = read_number("SIM_TUNED_COST_MS", 0, UINT_MAX);
    values.startup_ms = read_number("SIM_STARTUP_MS", 0, UINT_MAX);
    values.haste_percent = read_number("SIM_HASTE", 0, 100);
    values.queue_depth = read_number("SIM_QUEUE_DEPTH", 0, UINT_MAX);
    values.log_file = open_log();

    uint64_t seed = read_number("SIM_SEED", 1, SIZE_MAX) * 0x9e3779b97f4a7c15u;
    memcpy(random_state, &seed, sizeof random_state);

    for (const char *text = getenv("SIM_FAIL"); text && *text;) {
        if (failure_count == MAX_FAILURES)
            system_die("too many items", "SIM_FAIL");
        text = read_failure(text, &failures[failure_count++]);
    }
}

const struct settings *settings(void)
{
    return &values;
}

size_t settings_random(size_t limit)
{
    return limit > 1 ? (size_t)nrand48(random_state) % limit : 0;
}

CUresult settings_injected_failure(const char *symbol)
{
    CUresult result = CUDA_SUCCESS;
    for (struct failure *failure = failures; failure < failures + failure_count; failure++) {
        if (strcmp(failure->symbol, symbol) != 0)
            continue;
        failure->calls++;
        if (failure->calls >= failure->first && failure->calls <= failure->last)
            result = failure->error;
    }
    return result;
}
