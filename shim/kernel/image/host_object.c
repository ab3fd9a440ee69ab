#include "host_object.h"

#include "container.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A header is all zero if its section is absent. */
struct fatbin_sections {
    Elf64_Shdr wrappers;
    Elf64_Shdr link_inputs;
};

/* Returns the readable segment whose initialized part holds `address`, or NULL. */
static const Elf64_Phdr *find_segment(const struct dl_phdr_info *info, uintptr_t address)
{
    for (size_t index = 0; index < info->dlpi_phnum; index++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) &&
            address - info->dlpi_addr - segment->p_vaddr < segment->p_filesz)
            return segment;
    }
    return nullptr;
}

/* Returns the loaded bytes from `address` to the end of its segment, which are none if it is
 * outside the object. */
static struct bytes get_loaded_bytes(const struct dl_phdr_info *info, uintptr_t address)
{
    const Elf64_Phdr *segment = find_segment(info, address);
    size_t size = segment ? info->dlpi_addr + segment->p_vaddr + segment->p_filesz - address : 0;
    return (struct bytes){(const unsigned char *)address, size};
}

/* Finds the bytes of `file` that correspond to get_loaded_bytes. */
static bool find_file_bytes(const struct dl_phdr_info *info, struct bytes file, uintptr_t address,
                            struct bytes *bytes)
{
    const Elf64_Phdr *segment = find_segment(info, address);
    if (!segment)
        return false;
    size_t offset = address - info->dlpi_addr - segment->p_vaddr;
    return slice_bytes(file, segment->p_offset + offset, segment->p_filesz - offset, bytes);
}

static bool map_file(const char *path, struct host_object *object)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    void *mapping = fstat(descriptor, &status) == 0
                        ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                        : MAP_FAILED;
    close(descriptor);
    if (mapping == MAP_FAILED)
        return false;
    object->file = (struct bytes){mapping, status.st_size};
    object->device = status.st_dev;
    object->inode = status.st_ino;
    object->change_time = status.st_ctim;
    return true;
}

static bool file_contains(struct bytes file, uint64_t offset, const void *data, size_t size)
{
    struct bytes slice;
    return slice_bytes(file, offset, size, &slice) && memcmp(slice.data, data, size) == 0;
}

/* The path can name another file by now. Compares the program headers and the notes, which
 * include the build ID. */
static bool is_loaded_file(const struct dl_phdr_info *info, struct bytes file,
                           const Elf64_Ehdr *header)
{
    if (!file_contains(file, header->e_phoff, info->dlpi_phdr,
                       info->dlpi_phnum * sizeof(Elf64_Phdr)))
        return false;
    for (size_t index = 0; index < info->dlpi_phnum; index++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[index];
        if (segment->p_type != PT_NOTE)
            continue;
        struct bytes note = get_loaded_bytes(info, info->dlpi_addr + segment->p_vaddr);
        if (note.size >= segment->p_filesz &&
            !file_contains(file, segment->p_offset, note.data, segment->p_filesz))
            return false;
    }
    return true;
}

static bool read_section_header(struct bytes file, const Elf64_Ehdr *header, size_t index,
                                Elf64_Shdr *section)
{
    return index < header->e_shnum &&
           read_bytes(file, header->e_shoff + index * sizeof *section, sizeof *section, section);
}

static bool find_sections(struct host_object *object, const Elf64_Ehdr *header,
                          struct fatbin_sections *sections)
{
    Elf64_Shdr section;
    struct bytes names;
    if (!read_section_header(object->file, header, header->e_shstrndx, &section) ||
        !slice_bytes(object->file, section.sh_offset, section.sh_size, &names))
        return false;
    for (size_t index = 1; index < header->e_shnum; index++) {
        struct bytes name;
        if (!read_section_header(object->file, header, index, &section) ||
            !slice_string(names, section.sh_name, &name))
            return false;
        if (equals_string(name, ".nvFatBinSegment"))
            sections->wrappers = section;
        else if (equals_string(name, "__nv_relfatbin"))
            sections->link_inputs = section;
        else if (equals_string(name, ".nv_fatbin"))
            object->fatbin_section_size += section.sh_size;
        struct bytes *contents = equals_string(name, ".rodata")    ? &object->rodata
                                 : equals_string(name, ".lrodata") ? &object->large_rodata
                                                                   : nullptr;
        if (contents && !slice_bytes(object->file, section.sh_offset, section.sh_size, contents))
            return false;
    }
    return true;
}

/* The wrappers are read from memory, where their pointers are relocated. */
static bool read_wrappers(const struct dl_phdr_info *info, struct host_object *object,
                          const struct fatbin_sections *sections)
{
    struct fatbin_wrapper wrapper;
    struct bytes wrappers = get_loaded_bytes(info, info->dlpi_addr + sections->wrappers.sh_addr);
    if (!slice_bytes(wrappers, 0, sections->wrappers.sh_size, &wrappers) ||
        wrappers.size % sizeof wrapper != 0)
        return false;
    object->fatbins = calloc(wrappers.size / sizeof wrapper, sizeof *object->fatbins);
    if (!object->fatbins)
        return false;
    for (size_t offset = 0; read_bytes(wrappers, offset, sizeof wrapper, &wrapper);
         offset += sizeof wrapper) {
        uintptr_t address = (uintptr_t)container_unwrap(&wrapper);
        /* The runtime registers the output of a device link, and not its inputs. */
        if (address - info->dlpi_addr - sections->link_inputs.sh_addr <
            sections->link_inputs.sh_size)
            continue;
        struct host_fatbin *fatbin = &object->fatbins[object->fatbin_count++];
        /* Without relocatable device code, nvcc still emits a link, which has no inputs. */
        fatbin->has_link_inputs =
            wrapper.version == WRAPPER_VERSION_LINKED && sections->link_inputs.sh_size != 0;
        if (wrapper.magic != WRAPPER_MAGIC ||
            !find_file_bytes(info, object->file, address, &fatbin->bytes))
            return false;
    }
    return true;
}

bool host_object_open(const struct dl_phdr_info *info, struct host_object *object)
{
    *object = (struct host_object){};
    /* The vDSO has no file. */
    if (find_segment(info, getauxval(AT_SYSINFO_EHDR)))
        return true;
    Elf64_Ehdr header;
    struct fatbin_sections sections = {};
    return map_file(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", object) &&
           read_bytes(object->file, 0, sizeof header, &header) &&
           is_loaded_file(info, object->file, &header) &&
           find_sections(object, &header, &sections) &&
           (sections.wrappers.sh_size == 0 || read_wrappers(info, object, &sections));
}

void host_object_close(struct host_object *object)
{
    if (object->file.data)
        munmap((void *)object->file.data, object->file.size);
    free(object->fatbins);
    *object = (struct host_object){};
}
