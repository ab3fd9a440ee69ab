#include "mapped_files.h"

#include "base/hazards.h"
#include "base/process.h"
#include "base/thread.h"
#include "loader/program_code.h"
#include "seccomp.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_READ_ONLY_MAPPINGS 256
#define SHARED_MEMORY_PREFIX "/dev/shm/"

/* An entry is empty until `end` is stored. */
static struct {
    atomic_uintptr_t start, end;
} read_only_mappings[MAX_READ_ONLY_MAPPINGS];
static atomic_size_t reserved_count;

/* Returns false if no wait is deferred or can be, and no fault restricts output. */
static bool is_inspection_needed(void)
{
    if (libc_alert)
        return true;
    return process.state != PROCESS_DISABLED && hazard_get_reason() == REASON_NONE &&
           !hazard_get_seccomp_reason();
}

static bool is_posix_shared_memory(int descriptor)
{
    char link[32], prefix[sizeof SHARED_MEMORY_PREFIX - 1];

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, prefix, sizeof prefix) == sizeof prefix &&
           memcmp(prefix, SHARED_MEMORY_PREFIX, sizeof prefix) == 0;
}

/* A shared mapping can be writable only with O_RDWR. A memfd has no links. */
static bool is_output_file(int descriptor)
{
    struct stat status;

    return (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDWR && fstat(descriptor, &status) == 0 &&
           S_ISREG(status.st_mode) && status.st_nlink > 0 && !is_posix_shared_memory(descriptor);
}

bool maps_output_file(int flags, int descriptor, uintptr_t caller)
{
    /* MAP_SHARED_VALIDATE includes the MAP_SHARED bit. */
    if ((flags & (MAP_SHARED | MAP_ANONYMOUS)) != MAP_SHARED || !is_inspection_needed())
        return false;
    this_thread.is_inside = true;

    bool is_output = is_output_file(descriptor) && is_program_code(caller);

    this_thread.is_inside = false;
    return is_output;
}

static size_t get_mapping_count(void)
{
    size_t count = reserved_count;

    return count < MAX_READ_ONLY_MAPPINGS ? count : MAX_READ_ONLY_MAPPINGS;
}

bool track_read_only_mapping(uintptr_t start, size_t size)
{
    for (size_t i = 0; i < get_mapping_count(); i++)
        if (read_only_mappings[i].end >= start + size && read_only_mappings[i].start <= start)
            return true;

    size_t index = reserved_count++;

    if (index >= MAX_READ_ONLY_MAPPINGS)
        return false;
    read_only_mappings[index].start = start;
    read_only_mappings[index].end = start + size;
    return true;
}

bool overlaps_read_only_mapping(uintptr_t start, size_t size)
{
    for (size_t i = 0; i < get_mapping_count(); i++)
        if (start < read_only_mappings[i].end && read_only_mappings[i].start < start + size)
            return true;
    return false;
}
