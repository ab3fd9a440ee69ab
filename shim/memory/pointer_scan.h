/* Looks for pointers to host-visible memory: that which both the host and a device can access. */
#ifndef SLIPSTREAM_POINTER_SCAN_H
#define SLIPSTREAM_POINTER_SCAN_H

#include <stddef.h>
#include <stdint.h>

/* Records that a device can access ordinary host memory (HMM). */
void scan_note_pageable_access(void);
bool has_pageable_access(void);

/* Returns 0 without HMM. */
uintptr_t get_lowest_pageable_address(void);

/* Returns whether there is any host-visible memory now. */
bool host_memory_is_visible(void);

/* Returns whether there has been any. A freed address may come back. */
bool host_memory_was_visible(void);

/* Returns whether 8 bytes at any offset may point in or near it. */
bool may_contain_host_pointer(const void *bytes, size_t size);

/* Returns whether 8 bytes at a multiple of 4 may be a base that only an index brings into it. */
bool may_contain_biased_pointer(const void *bytes, size_t size);

#endif
