#include "guarded_file.h"

#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct guarded_file read_guarded_file(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        err(1, "cannot open %s", path);
    const char *extension = strrchr(path, '.');
    size_t size = status.st_size + (extension && strcmp(extension, ".ptx") == 0);
    size_t page_size = getpagesize();
    size_t guard_offset = (size / page_size + 1) * page_size;
    unsigned char *mapping = mmap(nullptr, guard_offset + page_size, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + guard_offset, page_size, PROT_NONE) != 0)
        err(1, "cannot map %zu bytes for %s", size, path);
    unsigned char *data = mapping + guard_offset - size;
    if (read(descriptor, data, status.st_size) != status.st_size)
        err(1, "cannot read %s", path);
    close(descriptor);
    return (struct guarded_file){data, size};
}
