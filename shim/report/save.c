#include "save.h"

#include "format/json.h"
#include "format/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool is_stderr(const char *path)
{
    return strcmp(path, "stderr") == 0;
}

writer *report_writer(const char *path)
{
    const char *extension = strrchr(path, '.');

    return extension && strcasecmp(extension, ".json") == 0 ? json_write : text_write;
}

static FILE *open_destination(const char *path, const char *mode)
{
    if (!is_stderr(path))
        return fopen(path, mode);

    int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

    return copy < 0 ? NULL : fdopen(copy, "w");
}

/* The buffer takes a text report whole, so that those of ranks that share stderr do not mix. */
static int write_file(const char *path, const char *mode, writer *write, struct summary *summary)
{
    static char buffer[1 << 16];
    FILE *out = open_destination(path, mode);

    if (!out)
        return errno;
    setvbuf(out, buffer, _IOFBF, sizeof buffer);
    write(out, summary);

    int error = ferror(out) ? errno : summary->lacks_memory ? ENOMEM : 0;

    return fclose(out) == 0 ? error : errno;
}

/* A closed pipe or a limit on file size would otherwise end the process by a signal. */
bool save(const char *path, const char *mode, writer *write, struct summary *summary)
{
    sigset_t fatal, before;

    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);

    int error = write_file(path, mode, write, summary);

    if (error)
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return !error;
}
