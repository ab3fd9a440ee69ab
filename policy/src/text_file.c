#include "text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1024 * 1024 };

struct contents {
    char *bytes;
    size_t size;
};

static const char *kind_problem(const char *path, const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return "it is a directory";
    if (S_ISFIFO(status->st_mode))
        return "it is a pipe, and every process must be able to read the policy anew";
    if (!S_ISREG(status->st_mode) && strcmp(path, "/dev/null") != 0)
        return "it is not a regular file";
    return status->st_size > LARGEST_FILE ? "it is larger than the limit of 1 MiB" : NULL;
}

static const char *read_stream(FILE *file, struct contents *contents)
{
    contents->size = fread(contents->bytes, 1, contents->size, file);
    if (ferror(file))
        return strerror(errno);
    return feof(file) || fgetc(file) == EOF ? NULL : "it grew while it was being read";
}

/* Returns NULL, or why the file cannot be read. */
static const char *read_bytes(struct policy *policy, const char *path, struct contents *contents)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return strerror(errno);

    const char *problem = kind_problem(path, &status);
    if (problem)
        return problem;

    contents->size = (size_t)status.st_size;
    contents->bytes = policy_allocate(policy, contents->size + 1);
    FILE *file = contents->bytes ? fopen(path, "re") : NULL;
    if (!file)
        return strerror(errno);
    problem = read_stream(file, contents);
    fclose(file);
    return problem;
}

static bool starts_with(struct contents contents, const char *mark)
{
    return contents.size >= strlen(mark) && memcmp(contents.bytes, mark, strlen(mark)) == 0;
}

static const char *encoding_problem(struct contents contents)
{
    if (starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff"))
        return "it is UTF-16 or UTF-32 text; save it as UTF-8";
    if (contents.size > 0 && memchr(contents.bytes, '\0', contents.size))
        return "it holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text";
    return NULL;
}

static void unify_line_ends(char *text)
{
    char *out = text;

    for (; *text; text++) {
        if (*text != '\r')
            *out++ = *text;
        else if (text[1] != '\n')
            *out++ = '\n';
    }
    *out = '\0';
}

const char *policy_tidy_text(char *bytes, size_t size)
{
    static const char byte_order_mark[] = "\ufeff";
    struct contents contents = {bytes, size};
    const char *problem = encoding_problem(contents);
    size_t mark = strlen(byte_order_mark);

    if (problem)
        return problem;
    if (starts_with(contents, byte_order_mark))
        memmove(bytes, bytes + mark, size - mark + 1);
    unify_line_ends(bytes);
    return NULL;
}

char *policy_read_text(struct policy *policy, const char *path, const char *variable)
{
    struct contents contents = {NULL, 0};
    const char *problem = read_bytes(policy, path, &contents);

    if (!problem && contents.bytes)
        problem = policy_tidy_text(contents.bytes, contents.size);
    if (problem && variable)
        policy_complain((struct place){variable, 0}, "cannot read %s: %s", path, problem);
    else if (problem)
        policy_complain((struct place){path, 0}, "cannot read the policy: %s", problem);
    return problem ? NULL : contents.bytes;
}
