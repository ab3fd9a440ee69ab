#include "statuses.h"

#include "base/escape.h"
#include "base/support.h"

struct run_list select_runs(const struct journal *journal, const char *name)
{
    struct run_list runs = {allocate_array(journal->run_count, sizeof(const struct run *)), 0};

    for (size_t i = 0; i < journal->run_count; i++)
        if (strcmp(journal->runs[i].arm_id, name) == 0 || strcmp(journal->runs[i].name, name) == 0)
            runs.items[runs.count++] = &journal->runs[i];
    if (!runs.count)
        exit_with_error("the journal of ab has no run of '%s'", name);
    return runs;
}

size_t find_exit_status(struct run_list runs, int exit_status)
{
    size_t index = 0;

    while (index < runs.count && runs.items[index]->exit_status != exit_status)
        index++;
    return index;
}

static void print_statuses(struct run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (find_exit_status(runs, runs.items[i]->exit_status) == i)
            printf("%s%d", i ? " or " : "", runs.items[i]->exit_status);
}

/* Of the first run with `exit_status` that wrote any. */
static void print_stderr(const struct journal *journal, struct run_list runs, int exit_status)
{
    bool is_printed = false;

    for (size_t i = 0; i < runs.count && !is_printed; i++) {
        struct mapping *file = map_work_file(journal, runs.items[i]->name, "stderr");

        is_printed = runs.items[i]->exit_status == exit_status && get_length(file->bytes);
        if (is_printed) {
            puts("  Its stderr ended with:");
            write_indented(stdout, "    ", file->bytes);
        }
        unmap_file(file);
    }
}

static bool has_one_status(struct run_list runs)
{
    for (size_t i = 1; i < runs.count; i++)
        if (runs.items[i]->exit_status != runs.items[0]->exit_status)
            return false;
    return true;
}

static void print_agreement(const struct journal *journal, struct run_list plain,
                            struct run_list shim)
{
    int exit_status = plain.items[0]->exit_status;

    if (!has_one_status(plain)) {
        fputs("Exit status already varies between plain runs: ", stdout);
        print_statuses(plain);
        fputs(". With Slipstream: ", stdout);
        print_statuses(shim);
        puts(".");
    } else if (exit_status) {
        printf("Exit status is %d in every run: the program FAILS even without Slipstream.\n",
               exit_status);
        print_stderr(journal, plain, exit_status);
    } else {
        puts("Exit status is 0 in every run.");
    }
}

enum ab_verdict compare_statuses(const struct journal *journal, struct run_list plain,
                                 struct run_list shim)
{
    for (size_t i = 0; i < shim.count; i++) {
        int exit_status = shim.items[i]->exit_status;

        if (find_exit_status(plain, exit_status) == plain.count) {
            printf("Exit status DIFFERS: %d with Slipstream, ", exit_status);
            print_statuses(plain);
            puts(" without.");
            print_stderr(journal, shim, exit_status);
            return VERDICT_DIFFER;
        }
    }
    print_agreement(journal, plain, shim);
    return VERDICT_AGREE;
}
