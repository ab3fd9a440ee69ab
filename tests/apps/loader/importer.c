/* Imports the function IMPORTED_NAME, which has the signature of cuFutureMapToHost. */
#include <cuda.h>

#ifdef IS_WEAK
__attribute__((weak))
#endif
CUresult IMPORTED_NAME(void **view, CUdeviceptr address);

__attribute__((visibility("default"))) CUresult map_to_host(void **view, CUdeviceptr address)
{
    return IMPORTED_NAME(view, address);
}
