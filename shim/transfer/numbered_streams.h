/* The streams that the policy names as created:N. They are counted over all contexts. */
#ifndef SLIPSTREAM_NUMBERED_STREAMS_H
#define SLIPSTREAM_NUMBERED_STREAMS_H

#include <cuda.h>

/* Call once the policy is loaded. Also sets process.redirects_copies. */
void numbered_streams_read_policy(void);

/* These need no lock. */
void numbered_streams_note_creation(CUstream handle);
void numbered_streams_note_destruction(CUstream handle);

/* Returns NULL if that stream does not exist. It may be another context's, or have ended with one.
 */
CUstream numbered_streams_find(unsigned number);

#endif
