#include "objects.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define WHEEL_HASH_LENGTH 8

extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

const Elf64_Phdr *object_find_header(const struct dl_phdr_info *info, uint32_t type)
{
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == type)
            return &info->dlpi_phdr[i];
    return NULL;
}

struct object object_from_info(const struct dl_phdr_info *info)
{
    const Elf64_Phdr *header = object_find_header(info, PT_DYNAMIC);

    return (struct object){info->dlpi_addr,
                           header ? (const void *)(info->dlpi_addr + header->p_vaddr) : NULL,
                           info->dlpi_name};
}

struct object object_get_shim(void)
{
    return (struct object){(uintptr_t)&__ehdr_start, _DYNAMIC, ""};
}

#if __GLIBC_PREREQ(2, 35)

struct object object_find(uintptr_t address)
{
    struct dl_find_object found;

    if (_dl_find_object((void *)address, &found) != 0)
        return (struct object){.path = ""};

    const struct link_map *map = found.dlfo_link_map;

    return (struct object){map->l_addr, map->l_ld, map->l_name};
}

#else

struct search {
    uintptr_t address;
    struct object object;
};

static int search_object(struct dl_phdr_info *info, size_t size, void *data)
{
    struct search *search = data;

    (void)size;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &info->dlpi_phdr[i];

        if (header->p_type == PT_LOAD &&
            search->address - info->dlpi_addr - header->p_vaddr < header->p_memsz) {
            search->object = object_from_info(info);
            return 1;
        }
    }
    return 0;
}

struct object object_find(uintptr_t address)
{
    struct search search = {address, {.path = ""}};

    dl_iterate_phdr(search_object, &search);
    return search.object;
}

#endif

uintptr_t object_get_value(const struct object *object, int64_t tag)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader relocates some tags in place, unless the dynamic section is read-only. */
const void *object_get_address(const struct object *object, int64_t tag)
{
    uintptr_t address = object_get_value(object, tag);

    return (const void *)(address && address < object->base ? address + object->base : address);
}

const char *object_get_soname(const struct object *object)
{
    const char *strings = object_get_address(object, DT_STRTAB);

    return strings ? strings + object_get_value(object, DT_SONAME) : "";
}

const char *object_get_display_name(const struct object *object)
{
    return *object->path ? object->path : program_invocation_name;
}

struct symbol_table {
    const Elf64_Sym *symbols;
    const char *strings;
};

/* A sanitizer calls dlsym before its own strcmp can run, so this compares the names itself. */
static bool defines_name(const struct symbol_table *table, uint32_t index, const char *name)
{
    const char *defined = table->strings + table->symbols[index].st_name;

    for (; *name && *name == *defined; name++)
        defined++;
    return *name == *defined && table->symbols[index].st_shndx != SHN_UNDEF;
}

static uint32_t search_gnu_hash(const struct symbol_table *table, const uint32_t *header,
                                const char *name)
{
    uint32_t bucket_count = header[0], first_hashed = header[1], hash = 5381;
    const uint32_t *buckets = header + 4 + 2 * (size_t)header[2], *chain = buckets + bucket_count;

    for (const char *c = name; *c; c++)
        hash = hash * 33 + (unsigned char)*c;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t entry = chain[index - first_hashed];

        if ((entry | 1) == (hash | 1) && defines_name(table, index, name))
            return index;
        if (entry & 1)
            break;
    }
    return STN_UNDEF;
}

static uint32_t search_sysv_hash(const struct symbol_table *table, const uint32_t *header,
                                 const char *name)
{
    uint32_t bucket_count = header[0], hash = 0;
    const uint32_t *buckets = header + 2, *chain = buckets + bucket_count;

    for (const char *c = name; *c; c++) {
        hash = (hash << 4) + (unsigned char)*c;
        hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
    }

    uint32_t index = bucket_count ? buckets[hash % bucket_count] : STN_UNDEF;

    while (index != STN_UNDEF && !defines_name(table, index, name))
        index = chain[index];
    return index;
}

void *object_find_export(const struct object *object, const char *name)
{
    struct symbol_table table = {object_get_address(object, DT_SYMTAB),
                                 object_get_address(object, DT_STRTAB)};
    const uint32_t *hash = object_get_address(object, DT_GNU_HASH);
    uint32_t index = STN_UNDEF;

    if (!table.symbols || !table.strings)
        return NULL;
    if (hash)
        index = search_gnu_hash(&table, hash, name);
    else if (object_get_value(object, DT_HASH))
        index = search_sysv_hash(&table, object_get_address(object, DT_HASH), name);
    return index == STN_UNDEF ? NULL : (void *)(object->base + table.symbols[index].st_value);
}

bool soname_has_stem(const char *soname, const char *stem)
{
    for (; *stem && *stem == *soname; stem++)
        soname++;
    if (*stem)
        return *stem == '*';
    if (*soname == '-')
        return strspn(soname + 1, "0123456789abcdef") == WHEEL_HASH_LENGTH;
    return strncmp(soname, ".so", 3) == 0;
}

bool object_cursor_update(struct object_cursor *cursor, const struct dl_phdr_info *info)
{
    unsigned long long unloaded = info->dlpi_subs - cursor->unload_count;

    cursor->index = unloaded < cursor->index ? cursor->index - unloaded : 0;
    cursor->unload_count = info->dlpi_subs;
    return unloaded > 0;
}
