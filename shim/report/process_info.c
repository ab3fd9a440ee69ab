#include "process_info.h"

#include "base/process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_COMMAND 4096
#define NEEDS_NO_QUOTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"

nanos process_get_start_time(void)
{
    static nanos start;

    if (!start)
        start = get_time();
    return start;
}

__attribute__((constructor)) static void note_start(void)
{
    process_get_start_time();
}

static void put_shell_word(FILE *out, const char *word)
{
    if (*word && strspn(word, NEEDS_NO_QUOTES) == strlen(word)) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", out);
        fputc(*word, out);
    }
    fputc('\'', out);
}

static char *command_line(void)
{
    char words[MAX_COMMAND + 1], *line = NULL;
    FILE *in = fopen("/proc/self/cmdline", "re");

    if (!in)
        return NULL;

    size_t length = fread(words, 1, MAX_COMMAND, in), size;
    bool has_more = !feof(in) && !ferror(in) && fgetc(in) != EOF;
    FILE *out = open_memstream(&line, &size);

    fclose(in);
    if (!out)
        return NULL;
    words[length] = '\0';
    for (const char *word = words; word < words + length; word += strlen(word) + 1) {
        fputs(word > words ? " " : "", out);
        put_shell_word(out, word);
    }
    fputs(has_more ? " ..." : "", out);
    fclose(out);
    return line;
}

void process_describe(struct summary *summary)
{
    const char *rank = policy_rank();
    char host[HOST_NAME_MAX + 1];

    summary->run_time = get_time() - process_get_start_time();
    summary->process = getpid();
    summary->rank = rank ? strtoll(rank, NULL, 10) : NO_RANK;
    summary->command = command_line();
    summary_set(summary, &summary->host, gethostname(host, sizeof host) == 0 ? host : NULL);
}

bool process_may_have_preload(int id)
{
    static const char variable[] = "LD_PRELOAD=";
    char path[64], *entry = NULL;
    size_t room = 0;
    bool has_it = false;

    snprintf(path, sizeof path, "/proc/%d/environ", id);

    FILE *in = fopen(path, "re");

    if (!in)
        return errno == ENOENT;
    while (!has_it && getdelim(&entry, &room, '\0', in) > 0)
        has_it = strncmp(entry, variable, strlen(variable)) == 0 && strstr(entry, "libslipstream");
    free(entry);
    fclose(in);
    return has_it;
}
