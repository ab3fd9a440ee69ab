/* Shows the tests what the shim sees through policy.h: policy-probe PROGRAM [SYMBOL] */
#include <stdio.h>
#include <stdlib.h>

#include "policy.h"

static const char *const modes[] = {
    [MODE_ON] = "on", [MODE_OBSERVE] = "observe", [MODE_OFF] = "off"};
static const char *const syncs[] = {
    [SYNC_DEFER] = "defer", [SYNC_KEEP] = "keep", [SYNC_DROP] = "drop"};
static const char *const reaches[] = {[REACH_AUTO] = "auto",
                                      [REACH_ANY] = "any",
                                      [REACH_ARGUMENTS] = "arguments",
                                      [REACH_LAUNCH] = "launch"};
static const char *const clocks[] = {[CLOCKS_SETTLE] = "settle", [CLOCKS_IGNORE] = "ignore"};
static const char *const threads[] = {
    [THREADS_AUTO] = "auto", [THREADS_KEEP] = "keep", [THREADS_ORDER] = "order"};
static const char *const copies[] = {[COPY_AUTO] = "auto",
                                     [COPY_KEEP] = "keep",
                                     [COPY_LAST] = "last",
                                     [COPY_THREAD] = "thread",
                                     [COPY_CREATED] = "created"};

static struct policy *policy;

static void print_settings(struct settings settings)
{
    char *report = settings.report ? policy_expand_path(settings.report) : NULL;

    printf("mode=%s\nsync=%s\n", modes[settings.mode], syncs[settings.sync]);
    printf("reach=%s\nclocks=%s\n", reaches[settings.reach], clocks[settings.clocks]);
    printf("threads=%s\n", threads[settings.threads]);
    printf("copy_stream=%s\nnth=%u\n", copies[settings.copy_stream.kind], settings.copy_stream.nth);
    printf("pool=%d\npool_limit=%zu\n", settings.pool, settings.pool_limit);
    printf("batch=%d\nreport=%s\n", settings.batch, report ? report : "(null)");
    if (settings.trace)
        printf("trace=%s\n", settings.trace);
    free(report);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    policy = policy_load(argv[1]);
    if (!policy)
        return 1;
    print_settings(argc > 2 ? policy_kernel_settings(policy, argv[2]) : policy_settings(policy));
    return 0;
}
