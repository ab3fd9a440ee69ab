/* Defines a kernel of kernels.cu again, with other traits. */
extern "C" __global__ void store_grid_id(unsigned long long *)
{
    __trap();
}
