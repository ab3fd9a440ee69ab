/* Chooses what stages a copy with an endpoint on the host: a helper kernel, the pipeline, a bounce
 * slot or the driver. */
#ifndef SLIPSTREAM_STAGING_H
#define SLIPSTREAM_STAGING_H

#include "copy_request.h"
#include "driver/api_call.h"
#include "stream/operation.h"

CUresult stage_upload(struct api_call *call, const struct copy *copy, struct operation *operation);
CUresult stage_download(struct api_call *call, const struct copy *copy,
                        struct operation *operation);

#endif
