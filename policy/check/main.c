/* slipstream-check: reads the policy as the shim would, and says what it found. */
#include <errno.h>
#include <getopt.h>
#include <string.h>

#include "load.h"
#include "reference.h"
#include "resolve.h"
#include "show.h"

enum status { STATUS_GOOD, STATUS_MISTAKE, STATUS_USAGE };

struct request {
    bool quiet;
    const char *program, *kernel, *file;
    void (*print_instead)(void);
};

static const char usage[] =
    "Usage: slipstream check [--quiet] [--program NAME] [--kernel SYMBOL] [FILE]\n"
    "       slipstream check --options | --markdown | --help\n";

static void print_help(void)
{
    fputs(usage, stdout);
    puts("\nChecks the policy, and prints each setting with where it came from.\n\n"
         "  FILE             read this in place of SLIPSTREAM_POLICY\n"
         "  --quiet          print only mistakes\n"
         "  --program NAME   apply the sections that match this program\n"
         "  --kernel SYMBOL  apply the sections that match this kernel's symbol\n"
         "  --options        describe every setting\n"
         "  --markdown       the same, as the manual's table\n\n"
         "Exits with 1 if the policy has a mistake, and 2 if the command line has.");
}

static bool take_flag(struct request *request, int flag)
{
    switch (flag) {
    case 'q':
        request->quiet = true;
        return true;
    case 'p':
        request->program = basename(optarg);
        return true;
    case 'k':
        request->kernel = optarg;
        return true;
    case 'o':
        request->print_instead = print_options;
        return true;
    case 'm':
        request->print_instead = print_markdown;
        return true;
    case 'h':
        request->print_instead = print_help;
        return true;
    default:
        return false;
    }
}

static bool parse_arguments(int argc, char **argv, struct request *request)
{
    static const struct option flags[] = {
        {"quiet", no_argument, NULL, 'q'},
        {"program", required_argument, NULL, 'p'},
        {"kernel", required_argument, NULL, 'k'},
        {"options", no_argument, NULL, 'o'},
        {"markdown", no_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    int flag;

    argv[0] = "slipstream"; /* getopt starts its messages with this */
    while ((flag = getopt_long(argc, argv, "qh", flags, NULL)) != -1)
        if (!take_flag(request, flag))
            return false;
    request->file = argv[optind];
    if (argc - optind > 1)
        fputs("slipstream: only one file can be checked at a time\n", stderr);
    return argc - optind <= 1;
}

static bool show(const struct policy *policy, const struct request *request)
{
    struct verdict verdict = policy->verdict;

    if (request->kernel && !policy_kernel_verdict(policy, request->kernel, &verdict))
        return policy_complain((struct place){"--kernel", 0}, "out of memory");
    show_verdict(&verdict);
    if (!request->kernel)
        show_sections(policy, request->program);
    return true;
}

static bool check(const struct request *request)
{
    struct policy *policy = policy_load_with(request->program, request->file);

    if (!policy)
        return false;

    bool good = request->quiet || show(policy, request);
    policy_free(policy);
    return good;
}

int main(int argc, char **argv)
{
    struct request request = {.program = ""};

    if (!parse_arguments(argc, argv, &request)) {
        fputs(usage, stderr);
        return STATUS_USAGE;
    }
    if (request.print_instead)
        request.print_instead();
    else if (!check(&request))
        return STATUS_MISTAKE;
    if (fflush(stdout) != 0) {
        policy_complain((struct place){"stdout", 0}, "%s", strerror(errno));
        return STATUS_MISTAKE;
    }
    return STATUS_GOOD;
}
