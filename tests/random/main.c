/* Runs the random programs of a range of seeds. README.md describes them. */
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/check.h"
#include "trial.h"

struct options options = {.per_process = UINT_MAX, .threads = 1, .context_count = 1};

static _Noreturn void explain_usage(void)
{
    fputs("usage: random [--per-process N] [--threads N] [--moved-copies] [--standing-down]\n"
          "              [--contexts N] [--peer-access] [--independent] [--without-waits]\n"
          "              FIRST_SEED COUNT\n",
          stderr);
    exit(EXIT_MISUSED);
}

static unsigned read_number(const char *text, unsigned least)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);

    if (end == text || *end || number < least || number > INT_MAX)
        explain_usage();
    return number;
}

static void read_options(int argc, char **argv)
{
    static const struct option known[] = {{"per-process", required_argument, NULL, 'p'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"moved-copies", no_argument, NULL, 'm'},
                                          {"standing-down", no_argument, NULL, 's'},
                                          {"without-waits", no_argument, NULL, 'w'},
                                          {"contexts", required_argument, NULL, 'c'},
                                          {"peer-access", no_argument, NULL, 'a'},
                                          {"independent", no_argument, NULL, 'i'},
                                          {0}};

    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'p')
            options.per_process = read_number(optarg, 1);
        else if (option == 't')
            options.threads = read_number(optarg, 1);
        else if (option == 'c')
            options.context_count = read_number(optarg, 1);
        else if (option == 'a')
            options.peer_access = true;
        else if (option == 'i')
            options.independent = true;
        else if (option == 'm')
            options.moved_copies = true;
        else if (option == 's')
            options.standing_down = true;
        else if (option == 'w')
            options.without_waits = true;
        else
            explain_usage();
    }
    if (argc - optind != 2 || options.context_count > MAX_CONTEXTS)
        explain_usage();
    if (options.context_count > 1 && (options.moved_copies || options.standing_down)) {
        fputs("random: --contexts excludes --moved-copies and --standing-down\n", stderr);
        exit(EXIT_MISUSED);
    }
}

static int explain_failure(unsigned first, unsigned seed)
{
    struct program program = generate(seed);

    printf("failed at program %u, in a process that began with %u\n", seed, first);
    shrink(&program);
    list_program(&program);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    read_options(argc, argv);

    unsigned first = read_number(argv[optind], 0), count = read_number(argv[optind + 1], 1);
    uint64_t digest = 0;

    for (unsigned done = 0, share; done < count; done += share) {
        share = count - done < options.per_process ? count - done : options.per_process;

        struct verdict verdict = try_seeds(first + done, share);
        if (!verdict.passed)
            return explain_failure(first + done, verdict.seed);
        digest += verdict.digest;
    }
    printf("%u programs, digest %016" PRIx64 "\n", count, digest);
    return EXIT_SUCCESS;
}
