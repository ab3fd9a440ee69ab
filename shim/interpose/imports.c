#include "imports.h"

#include "base/symbols.h"
#include "entries.h"
#include "loader/objects.h"

#include <stdio.h>

struct check {
    char *reason;
    size_t reason_size;
    size_t object_index;
    bool has_new_objects;
};

/* Returns the name of an unknown entry point that `count` relocations refer to, or NULL. */
static const char *search_relocations(const struct object *object, const Elf64_Rela *relocations,
                                      size_t first, size_t count)
{
    const char *strings = object_get_address(object, DT_STRTAB);
    const Elf64_Sym *symbols = object_get_address(object, DT_SYMTAB);

    for (size_t i = first; strings && symbols && relocations && i < count; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = strings + symbol->st_name;

        if (symbol->st_shndx == SHN_UNDEF && is_driver_name(name) && is_driver_export(name) &&
            !entry_find(name))
            return name;
    }
    return NULL;
}

/* Every import that is used has a relocation. The first DT_RELACOUNT of them have no symbol. */
static const char *find_unknown_import(const struct object *object)
{
    const char *name =
        search_relocations(object, object_get_address(object, DT_JMPREL), 0,
                           object_get_value(object, DT_PLTRELSZ) / sizeof(Elf64_Rela));

    return name ? name
                : search_relocations(object, object_get_address(object, DT_RELA),
                                     object_get_value(object, DT_RELACOUNT),
                                     object_get_value(object, DT_RELASZ) / sizeof(Elf64_Rela));
}

/* The loader's lock serializes the calls of this callback, but a race detector cannot see that. */
__attribute__((no_sanitize("thread"))) static int check_object(struct dl_phdr_info *info,
                                                               size_t size, void *data)
{
    static unsigned long long load_count;
    static struct object_cursor saved_cursor;
    struct check *check = data;

    (void)size;
    if (check->object_index == 0) {
        if (load_count == info->dlpi_adds)
            return 1;

        struct object_cursor cursor = saved_cursor;

        object_cursor_update(&cursor, info);
        saved_cursor = cursor;
        load_count = info->dlpi_adds;
        check->has_new_objects = true;
    }
    if (check->object_index++ < saved_cursor.index)
        return 0;
    saved_cursor.index++;

    struct object object = object_from_info(info);
    const char *name = find_unknown_import(&object);

    if (name)
        snprintf(check->reason, check->reason_size,
                 "the program links to an entry point that we do not know (%s in %s)", name,
                 object_get_display_name(&object));
    return name != NULL;
}

bool imports_check_new_objects(char *reason, size_t reason_size)
{
    struct check check = {.reason = reason, .reason_size = reason_size};

    dl_iterate_phdr(check_object, &check);
    return check.has_new_objects;
}
