#include "segments.h"

#include <link.h>

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    struct segment *expected = data;

    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        struct segment segment = {object->dlpi_addr + header->p_vaddr, header->p_memsz,
                                  object->dlpi_name};

        if (header->p_type == PT_LOAD && segment_contains(&segment, expected->start)) {
            *expected = segment;
            return 1;
        }
    }
    return 0;
}

struct segment segment_find(uintptr_t address)
{
    struct segment segment = {address, 0, ""};

    dl_iterate_phdr(search_object, &segment);
    return segment;
}
