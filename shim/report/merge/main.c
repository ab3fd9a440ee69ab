/* slipstream-report: prints a saved report, or merges several. */
#include "complaint.h"
#include "merge.h"
#include "report/format/text.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

enum status { STATUS_GOOD, STATUS_BAD_FILE, STATUS_USAGE };

static const char usage[] = "Usage: slipstream report FILE...\n";

static const char help[] =
    "\nReads the text or JSON that SLIPSTREAM_REPORT saved, and prints it as text.\n"
    "Given several reports, as from the ranks of a job, adds them up and shows the\n"
    "slowest rank. A FILE of - is standard input.\n\n"
    "  -h, --help  print this help\n\n"
    "Exits with 1 if a file cannot be read, and 2 if the command line has a mistake.\n";

static bool is_given_before(char **paths, int index)
{
    for (int i = 0; i < index; i++)
        if (strcmp(paths[i], paths[index]) == 0)
            return true;
    return false;
}

static bool read_files(struct saved_list *list, char **paths, int count)
{
    bool is_good = true;

    for (int i = 0; i < count; i++)
        if (!is_given_before(paths, i))
            is_good &= read_file(list, paths[i]);
    return is_good;
}

static bool print(struct saved_list *list)
{
    struct saved *saved = TAILQ_FIRST(list);
    bool is_whole = true;

    if (TAILQ_NEXT(saved, link))
        is_whole = write_merged(stdout, list);
    else
        text_write(stdout, &saved->summary);
    TAILQ_FOREACH (saved, list, link)
        is_whole &= !saved->summary.lacks_memory;
    if (fflush(stdout) == 0 && !ferror(stdout) && is_whole)
        return true;
    return policy_complain((struct place){"report", 0}, "cannot print it: %s",
                           strerror(is_whole ? errno : ENOMEM));
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {{"help", no_argument, NULL, 'h'}, {0}};
    static struct saved_list list = TAILQ_HEAD_INITIALIZER(list);

    argv[0] = "slipstream"; /* getopt starts its messages with this */

    int flag = getopt_long(argc, argv, "h", flags, NULL);

    if (flag == 'h') {
        printf("%s%s", usage, help);
        return STATUS_GOOD;
    }
    if (flag != -1 || optind == argc) {
        if (flag == -1)
            fputs("slipstream: report needs a file that SLIPSTREAM_REPORT saved\n", stderr);
        fputs(usage, stderr);
        return STATUS_USAGE;
    }
    return read_files(&list, argv + optind, argc - optind) && print(&list) ? STATUS_GOOD
                                                                           : STATUS_BAD_FILE;
}
