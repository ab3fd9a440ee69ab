/* Scans machine code (SASS) of sm_70 and later, whose instructions are 128 bits long. */
#ifndef SLIPSTREAM_IMAGE_SASS_H
#define SLIPSTREAM_IMAGE_SASS_H

#include "bytes.h"

struct sass_architecture;

struct sass_summary {
    unsigned traits; /* of the instructions themselves, without those of any callee */
    /* Calls and absolute jumps whose target is not an immediate. These include system calls. */
    size_t indirect_call_count;
};

/* `version` is 10 * major + minor. Returns NULL unless its encoding is known. */
const struct sass_architecture *sass_find_architecture(int version);

struct sass_summary sass_scan_code(const struct sass_architecture *architecture, struct bytes code);

/* Returns how many of the 32-bit `offsets` into `code` are those of an indirect call. */
size_t sass_count_indirect_calls(struct bytes code, struct bytes offsets);

#endif
