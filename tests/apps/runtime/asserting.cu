/* A device assertion fails in the last round, and the program handles the error. */
#undef NDEBUG
#include <assert.h>

#include "runtime.cuh"

enum { FAILING_ROUND = 2000 };

__global__ void check_round(int round)
{
    DELAY(round == FAILING_ROUND ? SLOW_US : 0);
    assert(round < FAILING_ROUND);
}

int main()
{
    int round = 0;

    for (; round < 2 * FAILING_ROUND; round++) {
        check_round<<<1, 1>>>(round);
        if (cudaDeviceSynchronize() != cudaSuccess)
            break;
    }
    printf("round %d: %s\n", round, cudaGetErrorName(cudaGetLastError()));
    return 0;
}
