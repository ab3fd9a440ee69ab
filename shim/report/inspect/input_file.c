#include "input_file.h"

#include "complaint.h"
#include "kernel/image/ptx.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns NULL, or the reason for failure. So do the two functions that follow. */
static const char *map_file(int descriptor, struct bytes *mapping)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    if (status.st_size == 0)
        return "the file is empty";
    void *data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return strerror(errno);
    *mapping = (struct bytes){data, status.st_size};
    return nullptr;
}

static const char *find_fatbin_section(struct bytes file, struct bytes *contents)
{
    static const char damaged[] = "the ELF file is truncated or damaged";
    Elf64_Ehdr header;
    Elf64_Shdr section;
    struct bytes table;
    struct bytes names;

    if (!read_bytes(file, 0, sizeof header, &header))
        return damaged;
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "not a 64-bit little-endian ELF file";
    if (header.e_machine == EM_CUDA) {
        *contents = file;
        return nullptr;
    }
    if (header.e_shnum == 0)
        return "the ELF file has no section headers, which locate its device code";
    if (!slice_bytes(file, header.e_shoff, header.e_shnum * sizeof section, &table) ||
        !read_bytes(table, header.e_shstrndx * sizeof section, sizeof section, &section) ||
        !slice_bytes(file, section.sh_offset, section.sh_size, &names))
        return damaged;
    for (size_t offset = 0; read_bytes(table, offset, sizeof section, &section);
         offset += sizeof section) {
        struct bytes name;
        if (!slice_string(names, section.sh_name, &name))
            return damaged;
        if (equals_string(name, ".nv_fatbin") && section.sh_type != SHT_NOBITS)
            return slice_bytes(file, section.sh_offset, section.sh_size, contents) ? nullptr
                                                                                   : damaged;
    }
    return "no CUDA device code: any kernels are in a library, or are loaded at run time";
}

static const char *find_device_code(struct bytes file, struct bytes *code)
{
    static const unsigned char fatbin_magic[SELFMAG] = {0x50, 0xed, 0x55, 0xba};
    unsigned char magic[SELFMAG] = {};

    read_bytes(file, 0, sizeof magic, magic);
    if (memcmp(magic, ELFMAG, sizeof magic) == 0)
        return find_fatbin_section(file, code);
    if (memcmp(magic, fatbin_magic, sizeof magic) != 0 && !ptx_has_header(file))
        return "not an executable, a shared library, a fatbin, a cubin or PTX";
    *code = file;
    return nullptr;
}

bool input_file_open(struct input_file *file, const char *path)
{
    *file = (struct input_file){};
    /* Opening a FIFO would block without O_NONBLOCK. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return policy_complain((struct place){path, 0}, "%s", strerror(errno));
    const char *error = map_file(descriptor, &file->mapping);
    close(descriptor);
    if (!error)
        error = find_device_code(file->mapping, &file->unread_code);
    if (!error)
        return true;
    input_file_close(file);
    return policy_complain((struct place){path, 0}, "%s", error);
}

void input_file_close(struct input_file *file)
{
    if (file->mapping.data)
        munmap((void *)file->mapping.data, file->mapping.size);
}

bool input_file_has_module(const struct input_file *file)
{
    return file->unread_code.size != 0;
}

bool input_file_read_module(struct input_file *file, struct container *container)
{
    if (!container_identify(file->unread_code, container))
        return false;
    const unsigned char *end = file->unread_code.data + file->unread_code.size;
    const unsigned char *next =
        container->is_fatbin ? container->bytes.data + container->bytes.size : end;
    /* The linker pads between fatbins. */
    while (next < end && *next == 0)
        next++;
    file->unread_code = (struct bytes){next, end - next};
    return true;
}
