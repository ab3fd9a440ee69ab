/* Calls that share memory with another process, device or context, or that may lead to that. */
#ifndef SLIPSTREAM_SHARING_H
#define SLIPSTREAM_SHARING_H

#include "driver/api_call.h"

/* Quiesces, forwards the call, and disables the shim if that succeeds. The call may submit work. */
CUresult forward_and_disable(struct api_call *call, const char *reason);

/* Serves a call that shares a range. Transports make one on every buffer, to find out its kind, and
 * one that fails shares nothing. `address` is the call's argument at `address_index`. */
CUresult export_memory(struct api_call *call, CUdeviceptr address, int address_index, size_t size);

/* The same for a query of these attributes, which stores them through `values`. */
CUresult query_pointer_attributes(struct api_call *call, unsigned count,
                                  const CUpointer_attribute *attributes, void **values,
                                  CUdeviceptr address, int address_index);

void note_peer_access(struct context *held);
CUresult enable_peer_access(struct api_call *call);

#endif
