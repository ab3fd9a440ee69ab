/* slipstream-inspect: prints the summary of each kernel in the given files. */
#include "complaint.h"
#include "input_file.h"
#include "listing.h"

#include <getopt.h>
#include <stdio.h>

enum status { STATUS_GOOD, STATUS_BAD_FILE, STATUS_USAGE };

static const char usage[] = "Usage: slipstream inspect FILE...\n";

static const char help[] =
    "\nPrints what each kernel may read, write and do, or why that is unknown. A FILE\n"
    "is an executable, a shared library, a fatbin, a cubin or PTX. Needs no GPU, and\n"
    "runs nothing. Name a program's libraries too if they hold its kernels.\n\n"
    "  -h, --help  print this help\n\n"
    "Exits with 1 if a file cannot be read, is damaged or has no device code, and 2\n"
    "if the command line has a mistake.\n";

static bool inspect_file(const char *path, struct kernel_counts *counts)
{
    struct input_file file;
    if (!input_file_open(&file, path))
        return false;

    bool is_intact = true;
    struct container container;
    for (size_t number = 1; input_file_has_module(&file); number++) {
        struct module_location location = {path, number};
        if (!input_file_read_module(&file, &container)) {
            is_intact = policy_complain((struct place){path, 0},
                                        "module %zu is damaged or too large", number);
            break;
        }
        is_intact &= print_module(location, container, counts);
    }
    input_file_close(&file);
    return is_intact;
}

static bool inspect_files(char **paths, int path_count)
{
    struct kernel_counts counts = {};
    bool is_successful = true;

    for (int index = 0; index < path_count; index++)
        is_successful &= inspect_file(paths[index], &counts);
    if (is_successful || counts.kernel_count != 0)
        print_counts(&counts);
    if (fflush(stdout) != 0 || ferror(stdout))
        return policy_complain((struct place){"inspect", 0}, "cannot write the output: %m");
    return is_successful;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, nullptr, 'h'}, {}};

    argv[0] = "slipstream"; /* getopt starts its messages with this */

    int option = getopt_long(argc, argv, "h", options, nullptr);
    if (option == 'h') {
        printf("%s%s", usage, help);
        return STATUS_GOOD;
    }
    if (option != -1 || optind == argc) {
        if (option == -1)
            fputs("slipstream: inspect needs a program, a library, a fatbin or PTX\n", stderr);
        fputs(usage, stderr);
        return STATUS_USAGE;
    }
    return inspect_files(argv + optind, argc - optind) ? STATUS_GOOD : STATUS_BAD_FILE;
}
