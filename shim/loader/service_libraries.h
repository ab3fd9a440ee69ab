/* The CUDA driver, Open MPI, PMIx, UCX and OpenBLAS, with their plugin modules. Their threads run
 * none of the program's code, except host functions, which may not call CUDA.
 *
 * A library is recognized by its DT_SONAME together with a symbol that it exports, so the name of
 * its file does not matter, and an object that links one of them statically does not match. These
 * functions allocate nothing, and need no lock of the shim. */
#ifndef SLIPSTREAM_SERVICE_LIBRARIES_H
#define SLIPSTREAM_SERVICE_LIBRARIES_H

#include "objects.h"

bool is_service_library(const struct object *object);
bool is_service_library_address(uintptr_t address);

#endif
