/* The source of the device primitives, which is built into the library. */
#pragma once

#include "core/source.h"

extern const struct dialect sl_device_dialect;
