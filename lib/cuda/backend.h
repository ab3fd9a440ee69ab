/* The device back end: CUDA kernels built by NVRTC. */
#pragma once

#include "core/backend.h"

extern const struct backend sl_device_backend;
