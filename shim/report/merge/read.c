#include "read.h"

#include "complaint.h"
#include "text.h"
#include "text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_FILE ((size_t)256 << 20)

struct summary *new_report(struct saved_list *list, const char *path)
{
    struct saved *saved = malloc(sizeof *saved);

    if (!saved) {
        policy_complain((struct place){path, 0}, "out of memory");
        exit(EXIT_FAILURE);
    }
    *saved = (struct saved){.summary.rank = NO_RANK, .path = path};
    TAILQ_INSERT_TAIL(list, saved, link);
    return &saved->summary;
}

/* Returns NULL, or why the file is of no use. `text` has room for one byte past the limit. */
static const char *load(const char *path, char *text)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");

    if (!file)
        return strerror(errno);

    size_t size = fread(text, 1, LARGEST_FILE + 1, file);
    const char *problem = ferror(file) ? strerror(errno) : NULL;

    if (file != stdin)
        fclose(file);
    if (problem || size > LARGEST_FILE)
        return problem ? problem : "it is larger than the limit of 256 MiB";
    text[size] = '\0';
    return policy_tidy_text(text, size);
}

bool read_file(struct saved_list *list, const char *path)
{
    static char text[LARGEST_FILE + 1];
    struct place place = {path, 0};
    const char *problem = load(path, text);

    if (problem)
        return policy_complain(place, "cannot read the report: %s", problem);

    char first = text[strspn(text, BLANKS)];

    if (!first)
        return policy_complain(place, "the file is empty");
    return first == '{' ? read_json(list, path, text) : read_text(list, path, text);
}
