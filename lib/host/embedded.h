/* The source of the host primitives, which is built into the library. */
#pragma once

#include "core/source.h"

extern const struct dialect sl_host_dialect;
