/* Finds the bounds of functions and of machine code in a loaded object, from its unwind table. */
#ifndef SLIPSTREAM_FUNCTIONS_H
#define SLIPSTREAM_FUNCTIONS_H

#include <link.h>
#include <stdint.h>

struct code_range {
    const uint8_t *start, *end;
    bool is_function;
};

/* Returns the part of the executable `segment` that can hold instructions. Some linkers put
 * read-only data, such as embedded device code, in the same segment. */
struct code_range find_code_in_segment(const struct dl_phdr_info *info, const Elf64_Phdr *segment);

/* Returns the function that contains `address`. Where the unwind table has none, returns the rest
 * of `code` from the end of the previous function. The result starts at an instruction. */
struct code_range find_function(const struct dl_phdr_info *info, struct code_range code,
                                const uint8_t *address);

#endif
