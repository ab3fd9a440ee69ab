/* Texture objects, through the cache or the driver. */
#ifndef SLIPSTREAM_TEXTURES_H
#define SLIPSTREAM_TEXTURES_H

#include "driver/api_call.h"

/* For a texture without a resource view. */
CUresult create_texture(struct api_call *call, CUtexObject *handle,
                        const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling);
CUresult destroy_texture(struct api_call *call, CUtexObject handle);
CUresult query_texture(struct api_call *call, CUtexObject handle);

#endif
