/* Peer access: which contexts' device memory a kernel may use. */
#ifndef SIM_PEER_H
#define SIM_PEER_H

#include "entry.h"

/* False if `address` is in a device allocation of another context, and `context` has not enabled
 * access to that context. */
bool peer_is_accessible(CUcontext context, const void *address);

#endif
