/* Reads the dynamic sections of loaded ELF objects. These functions allocate nothing, and need no
 * lock of the shim. The caller ensures that the object stays loaded. */
#ifndef SLIPSTREAM_OBJECTS_H
#define SLIPSTREAM_OBJECTS_H

#include <link.h>
#include <stddef.h>
#include <stdint.h>

struct object {
    uintptr_t base;
    const Elf64_Dyn *dynamic; /* NULL if there is no such object, or it has no dynamic section */
    const char *path;         /* empty for the executable */
};

/* With glibc 2.35 or later, this takes no lock of the loader, and is async-signal-safe. */
struct object object_find(uintptr_t address);
struct object object_from_info(const struct dl_phdr_info *info);
struct object object_get_shim(void);

/* Returns the first program header of `type`, or NULL. */
const Elf64_Phdr *object_find_header(const struct dl_phdr_info *info, uint32_t type);

/* Return the value of a dynamic tag, or 0 if the object lacks it. */
uintptr_t object_get_value(const struct object *object, int64_t tag);
const void *object_get_address(const struct object *object, int64_t tag);

/* Returns the object's DT_SONAME, or "" if it has none. */
const char *object_get_soname(const struct object *object);

/* Returns the object's path, or the program's name for the executable. */
const char *object_get_display_name(const struct object *object);

/* Returns the address of the object's own definition of `name`, or NULL. */
void *object_find_export(const struct object *object, const char *name);

/* Returns whether `soname` is `stem`, followed by ".so", or by the "-HASH" of a wheel's renamed
 * copy. A '*' at the end of `stem` matches any text. */
bool soname_has_stem(const char *soname, const char *stem);

/* A position in the loader's list of objects, to which dlopen only appends. */
struct object_cursor {
    size_t index; /* all earlier objects have been visited */
    unsigned long long unload_count;
};

/* Moves `cursor` back over the objects that may have been unloaded since its last update, and
 * returns whether there were any. Call it from a callback of dl_iterate_phdr. */
bool object_cursor_update(struct object_cursor *cursor, const struct dl_phdr_info *info);

#endif
