/* One kernel whose traits tell which architecture's code was read. */
extern "C" __global__ void depend_on_architecture(unsigned long long *data)
{
#if defined(__CUDA_ARCH_SPECIFIC__)
    asm volatile("prefetch.tensormap [%0];" : : "l"(data));
#elif __CUDA_ARCH__ == 750 || __CUDA_ARCH__ == 860
    asm volatile("trap;");
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 1000
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(*data));
#endif
}
