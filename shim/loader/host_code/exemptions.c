#include "exemptions.h"

#include "base/process.h"
#include "loader/service_libraries.h"

// clang-format off
static const char stems[][24] = {
    /* The loader, the vDSO and glibc */
    "ld-linux-x86-64", "linux-vdso", "libc", "libdl", "libm", "libmvec", "libnss_*", "libpthread",
    "libresolv", "librt",

    /* Compiler runtimes */
    "libasan", "libatomic", "libc++", "libc++abi", "libclang_rt.*", "libgcc_s", "libgfortran",
    "libgomp", "libhwasan", "libiomp5", "libitm", "liblsan", "libomp", "libquadmath", "libstdc++",
    "libtsan", "libubsan", "libunwind",

    /* NVIDIA's libraries */
    "libcublas", "libcublasLt", "libcudadebugger", "libcudart", "libcudnn", "libcudnn_*", "libcufft",
    "libcufftw", "libcufile", "libcupti", "libcurand", "libcusolver", "libcusolverMg",
    "libcusparse", "libcusparseLt", "libcutensor", "libnccl", "libnpp*", "libnvblas", "libnvcuvid",
    "libnvfatbin", "libnvinfer*", "libnvJitLink", "libnvjpeg", "libnvperf_*", "libnvrtc",
    "libnvrtc.alt", "libnvrtc-builtins*", "libnvshmem_host", "libnvToolsExt", "libnvvm",

    /* Dependencies of MPI libraries. They read the cycle counter for entropy or to pace polling. */
    "libcrypto", "libfabric", "libgcrypt", "libinfinipath", "libmlx5", "libpsm2",
    "libpsm_infinipath", "libucc", "libucc_*",
};
// clang-format on

bool is_exempt_from_scan(const struct object *object)
{
    const char *soname = object_get_soname(object);

    if (object->dynamic == object_get_shim().dynamic)
        return true;
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (soname_has_stem(soname, stems[i]))
            return true;
    return is_service_library(object);
}
