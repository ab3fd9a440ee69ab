/* Whether kernels can reach host-visible memory. The state is process-wide, and needs no lock.
 *
 * A pointer to such memory escapes when it may be on a device. Any kernel may then follow it, and
 * through that allocation find every other. A freed address may come back, so an escape lasts until
 * the last context ends. It has no effect while no such memory is allocated. */
#ifndef SLIPSTREAM_REACH_H
#define SLIPSTREAM_REACH_H

#include "allocation_map.h"
#include "base/process.h"

/* Returns the number of times that unfinished work has newly become able to reach the host. */
unsigned reach_get_epoch(void);

/* Returns whether launches and uploads must still be inspected. */
bool reach_needs_scan(void);

struct parameter {
    uint16_t offset, size;
};

struct launch_arguments {
    const char *bytes; /* packed; NULL if they are unknown */
    size_t size;
    const struct parameter *parameters;
    unsigned parameter_count;
};

enum launch_reach {
    REACHES_NO_HOST_MEMORY,
    REACHES_HOST_MEMORY,
    REACHES_BY_ESCAPE, /* it would not with a stricter `reach`; only told apart for the report */
};

/* Records any escape through the arguments. The result holds for a kernel whose code is unknown. */
enum launch_reach reach_note_launch(const struct launch_arguments *arguments);

/* Records a kernel's access to host-visible memory, whose address it may store. */
void reach_note_host_access(void);

/* Returns whether kernels can access host-visible memory at addresses that the allocation map
 * lacks.
 */
bool reach_has_unlisted_host_memory(void);

/* Returns whether a texture may lie in host-visible memory. */
bool reach_may_include_textures(void);

/* Records that an allocation has become shared. Unfinished work may access it. */
void reach_note_sharing(void);

/* Records bytes that went to device memory. `bytes` is NULL if they cannot be read now. */
void reach_note_upload(const void *bytes, size_t size, bool is_to_allocation);

/* Records the address in a texture or a tensor map. */
void reach_note_descriptor(uintptr_t address);

void reach_note_allocation(const struct allocation *allocation);
void reach_note_managed_variable(void);
void reach_note_gpu_work(void);
void reach_note_deferred_wait(void);
void reach_reset(void);

#endif
