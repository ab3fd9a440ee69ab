/* What a copy or a memset means for waits, for escapes and for batches. */
#ifndef SLIPSTREAM_COPY_H
#define SLIPSTREAM_COPY_H

#include "copy_request.h"
#include "driver/api_call.h"

CUresult submit_copy(struct api_call *call, const struct copy_request *request);

#endif
