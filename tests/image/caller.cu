/* Calls functions of kernels.cu, which are unresolved until a device link. */
__device__ int square_value(int value);
__device__ int trap_if_zero(int value);

extern "C" __global__ void call_external_harmless(int *data)
{
    *data = square_value(*data);
}

extern "C" __global__ void call_external_trapping(int *data)
{
    *data = trap_if_zero(*data);
}
