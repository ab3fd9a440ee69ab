/* slipstream-ab: compares and reports the runs that scripts/lib/ab.sh makes. Users do not run it.
 */
#include "base/escape.h"
#include "base/pattern.h"
#include "base/support.h"
#include "compare/runs.h"
#include "results/arm_policy.h"
#include "results/results.h"
#include "text/figure.h"

#include <errno.h>
#include <stdlib.h>

struct command {
    const char *name, *usage;
    int operand_count;
    int (*run)(char **operands); /* returns the exit status */
};

static int check_pattern(char **operands)
{
    free_pattern(compile_pattern(operands[0]));
    return EXIT_SUCCESS;
}

static int print_escaped(char **operands)
{
    struct mapping *file = map_file(operands[0]);

    write_indented(stdout, "", file->bytes);
    unmap_file(file);
    return EXIT_SUCCESS;
}

/* The figure of stdout has priority. */
static int print_figure(char **operands)
{
    const struct journal *journal = load_journal(operands[0]);

    if (!write_last_figure(stdout, journal, operands[1]))
        write_last_figure(stdout, journal, operands[2]);
    return EXIT_SUCCESS;
}

static int print_policy(char **operands)
{
    const struct journal *journal = load_journal(operands[0]);
    const struct policy *policy = load_arm_policy(journal, get_arm(journal, operands[1]));

    if (!policy)
        return EXIT_FATAL;
    write_policy(stdout, policy);
    return EXIT_SUCCESS;
}

/* Prints the findings, then a line with the verdict and the number of runs that differ. */
static int print_comparison(char **operands)
{
    struct run_comparison result = compare_runs(load_journal(operands[0]), operands[1]);

    printf("%d %zu\n", result.verdict, result.differing_run_count);
    return EXIT_SUCCESS;
}

static void save_results(const struct results *results, const char *format,
                         void (*write)(FILE *, const struct results *))
{
    char *path = format_string("%s/results.%s", results->journal->directory, format);
    FILE *out = fopen(path, "we");

    if (out)
        write(out, results);
    if (!out || ferror(out) || fclose(out) != 0)
        exit_with_error("cannot write %s: %s", path, strerror(errno));
    free(path);
}

/* Writes DIRECTORY/results.FORMAT in every format. */
static int render_results(char **operands)
{
    struct results results;

    load_results(&results, load_journal(operands[0]));
    save_results(&results, "text", write_text);
    save_results(&results, "json", write_json);
    save_results(&results, "markdown", write_markdown);
    free_results(&results);
    return EXIT_SUCCESS;
}

static const struct command commands[] = {
    {"check-pattern", "REGEX", 1, check_pattern},
    {"escape", "FILE", 1, print_escaped},
    {"figure", "DIRECTORY STDOUT STDERR", 3, print_figure},
    {"policy", "DIRECTORY ARM", 2, print_policy},
    {"compare", "DIRECTORY ARM|RUN", 2, print_comparison},
    {"render", "DIRECTORY", 1, render_results},
};

int main(int argc, char **argv)
{
    const struct command *end = commands + sizeof commands / sizeof *commands;

    for (const struct command *command = commands; command < end; command++) {
        if (argc != command->operand_count + 2 || strcmp(argv[1], command->name) != 0)
            continue;

        int status = command->run(argv + 2);

        if (fflush(stdout) != 0 || ferror(stdout))
            exit_with_error("cannot write the output of '%s': %s", command->name, strerror(errno));
        return status;
    }
    for (const struct command *command = commands; command < end; command++)
        fprintf(stderr, "Usage: slipstream-ab %s %s\n", command->name, command->usage);
    return EXIT_FATAL;
}
