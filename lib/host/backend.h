/* The host back end: code built by the system's C compiler. */
#pragma once

#include "core/backend.h"

extern const struct backend sl_host_backend;
