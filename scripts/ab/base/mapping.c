#include "mapping.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr size_t MAX_RESIDENT_BYTES = 16 << 20;

/* The limit applies to the process, so this state is global. */
static LIST_HEAD(, mapping) mappings;
static size_t resident_bytes;

static struct mapping *map_descriptor(int descriptor, int protection, const char *name)
{
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        exit_with_error("cannot read %s: %s", name, strerror(errno));

    size_t size = (size_t)status.st_size;
    const char *data = size ? mmap(nullptr, size, protection, MAP_SHARED, descriptor, 0) : "";

    if (data == MAP_FAILED)
        exit_with_error("cannot map %s: %s", name, strerror(errno));

    struct mapping *mapping = allocate_array(1, sizeof *mapping);

    mapping->bytes = (struct span){data, data + size};
    LIST_INSERT_HEAD(&mappings, mapping, link);
    return mapping;
}

struct mapping *map_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct mapping *mapping = map_descriptor(descriptor, PROT_READ, path);

    close(descriptor);
    return mapping;
}

struct mapping *map_optional_file(const char *path)
{
    return map_file(access(path, F_OK) == 0 ? path : "/dev/null");
}

FILE *create_temporary_file(const char *directory)
{
    char *path = format_string("%s/temporary.XXXXXX", directory);
    int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? nullptr : fdopen(descriptor, "w+");

    if (!file)
        exit_with_error("cannot create a file in %s: %s", directory, strerror(errno));
    unlink(path);
    free(path);
    return file;
}

struct mapping *map_temporary_file(FILE *file)
{
    if (fflush(file) != 0 || ferror(file))
        exit_with_error("cannot write a temporary file in TMPDIR: %s", strerror(errno));

    struct mapping *mapping =
        map_descriptor(fileno(file), PROT_READ | PROT_WRITE, "a temporary file");

    fclose(file);
    return mapping;
}

void unmap_file(struct mapping *mapping)
{
    if (get_length(mapping->bytes))
        munmap((void *)mapping->bytes.start, get_length(mapping->bytes));
    LIST_REMOVE(mapping, link);
    free(mapping);
}

void account_resident_bytes(size_t size)
{
    struct mapping *mapping;

    resident_bytes += size;
    if (resident_bytes < MAX_RESIDENT_BYTES)
        return;
    resident_bytes = 0;
    LIST_FOREACH (mapping, &mappings, link)
        if (get_length(mapping->bytes))
            madvise((void *)mapping->bytes.start, get_length(mapping->bytes), MADV_DONTNEED);
}

const char *find_byte(struct mapping *mapping, const char *position, char byte)
{
    while (position < mapping->bytes.end) {
        struct span block =
            get_head((struct span){position, mapping->bytes.end}, MAPPING_BLOCK_SIZE);
        const char *match = memchr(position, byte, get_length(block));

        record_access(mapping, position);
        if (match)
            return match;
        position = block.end;
    }
    return mapping->bytes.end;
}

size_t count_common_bytes(struct mapping *a_file, struct span a, struct mapping *b_file,
                          struct span b)
{
    size_t count = 0, limit = get_length(get_head(a, get_length(b)));

    while (count < limit) {
        size_t length = limit - count < MAPPING_BLOCK_SIZE ? limit - count : MAPPING_BLOCK_SIZE;

        record_access(a_file, a.start + count);
        record_access(b_file, b.start + count);
        if (memcmp(a.start + count, b.start + count, length) != 0)
            break;
        count += length;
    }
    while (count < limit && a.start[count] == b.start[count])
        count++;
    return count;
}
