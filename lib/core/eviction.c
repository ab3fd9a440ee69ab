#include "eviction.h"

#include "text.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_MAX_KB = 128 << 10, HASH_DIGITS = 16 };

struct entry {
    struct timespec used_at;
    uint64_t size;
    char name[HASH_DIGITS + sizeof ".XXXXXX"];
};

static uint64_t get_size_limit(void)
{
    const char *setting = secure_getenv("SLIP_CACHE_MAX_KB");

    if (!setting || !setting[0] || setting[strspn(setting, "0123456789")])
        return DEFAULT_MAX_KB * UINT64_C(1024);

    uint64_t kilobytes = strtoull(setting, nullptr, 10);

    return kilobytes > UINT64_MAX / 1024 ? UINT64_MAX : kilobytes * 1024;
}

/* A hash, and in a draft that a killed process has left, then the suffix from mkostemp. */
static bool is_entry_name(const char *name)
{
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS)
        return false;

    const char *suffix = name + HASH_DIGITS;

    return !suffix[0] || (suffix[0] == '.' && strlen(suffix) == strlen(".XXXXXX"));
}

/* Appends a struct entry for each, and returns their total size. */
static uint64_t list_entries(DIR *directory, int descriptor, struct text *entries)
{
    uint64_t total_size = 0;
    struct stat status;

    for (const struct dirent *file; (file = readdir(directory));) {
        if (!is_entry_name(file->d_name) ||
            fstatat(descriptor, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;

        struct entry entry = {status.st_mtim, status.st_size, ""};

        memcpy(entry.name, file->d_name, strlen(file->d_name) + 1);
        sl_text_append(entries, &entry, sizeof entry);
        total_size += entry.size;
    }
    return total_size;
}

static int compare_use_times(const void *left, const void *right)
{
    struct timespec x = ((const struct entry *)left)->used_at;
    struct timespec y = ((const struct entry *)right)->used_at;

    if (x.tv_sec != y.tv_sec)
        return x.tv_sec < y.tv_sec ? -1 : 1;
    return (x.tv_nsec > y.tv_nsec) - (x.tv_nsec < y.tv_nsec);
}

void sl_evict_entries(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (descriptor < 0)
        return;

    DIR *directory = fdopendir(descriptor);
    struct text list = {0};

    if (!directory) {
        close(descriptor);
        return;
    }

    uint64_t total_size = list_entries(directory, descriptor, &list), limit = get_size_limit();
    struct entry *entries = (struct entry *)list.bytes;

    if (total_size > limit && !list.is_lost) {
        qsort(entries, list.size / sizeof *entries, sizeof *entries, compare_use_times);
        for (; total_size > limit; total_size -= entries++->size)
            unlinkat(descriptor, entries->name, 0);
    }
    sl_text_free(&list);
    closedir(directory);
}
