/* An entry holds the binary, then the whole source, then a checksum of both. */
#include "disk_cache.h"

#include "eviction.h"

#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool name_under(char path[PATH_MAX], const char *variable, const char *suffix)
{
    const char *base = secure_getenv(variable);

    return base && base[0] && snprintf(path, PATH_MAX, "%s%s", base, suffix) < PATH_MAX;
}

static void make_directories(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

bool sl_cache_directory(char path[PATH_MAX])
{
    struct stat status;

    if (!name_under(path, "SLIP_CACHE_DIR", "") &&
        !name_under(path, "XDG_CACHE_HOME", "/slipstream") &&
        !name_under(path, "HOME", "/.cache/slipstream"))
        return false;
    if (access(path, F_OK) != 0)
        make_directories(path);
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0) &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static bool name_entry(char path[PATH_MAX], const struct text *source, const char *suffix)
{
    char directory[PATH_MAX];

    return sl_cache_directory(directory) &&
           snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%s", directory,
                    sl_hash(source->bytes, source->size), suffix) < PATH_MAX;
}

static bool is_intact(const struct text *entry, const struct text *source)
{
    uint64_t checksum;

    if (entry->size <= source->size + sizeof checksum)
        return false;

    size_t checked = entry->size - sizeof checksum;

    memcpy(&checksum, entry->bytes + checked, sizeof checksum);
    return checksum == sl_hash(entry->bytes, checked) &&
           memcmp(entry->bytes + checked - source->size, source->bytes, source->size) == 0;
}

bool sl_disk_cache_get(const struct text *source, struct text *binary)
{
    char path[PATH_MAX];

    if (name_entry(path, source, "") && sl_text_read_file(binary, path) &&
        is_intact(binary, source)) {
        binary->size -= source->size + sizeof(uint64_t);
        utimensat(AT_FDCWD, path, nullptr, 0); /* records the use, for eviction */
        return true;
    }
    sl_text_free(binary);
    return false;
}

/* The rename shows other processes the whole entry or none of it. */
static void publish(const struct text *entry, char *draft, const char *path)
{
    int descriptor = mkostemp(draft, O_CLOEXEC);

    if (descriptor >= 0 && !(sl_text_write_file(entry, descriptor) && rename(draft, path) == 0))
        unlink(draft);
}

void sl_disk_cache_put(const struct text *source, const struct text *binary)
{
    char path[PATH_MAX], draft[PATH_MAX];
    struct text entry = {0};

    sl_text_append(&entry, binary->bytes, binary->size);
    sl_text_append(&entry, source->bytes, source->size);
    if (!entry.is_lost && name_entry(path, source, "") && name_entry(draft, source, ".XXXXXX")) {
        uint64_t checksum = sl_hash(entry.bytes, entry.size);

        sl_text_append(&entry, &checksum, sizeof checksum);
        publish(&entry, draft, path);
        sl_evict_entries(dirname(path));
    }
    sl_text_free(&entry);
}
