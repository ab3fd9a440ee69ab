/* Instantiates Thrust's kernels for a fill, a transform, a reduction and a scan. */
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

float run_algorithms(float *input, float *output, int count)
{
    thrust::fill(thrust::device, input, input + count, 1.0F);
    thrust::transform(thrust::device, input, input + count, output, cuda::std::negate<float>());
    thrust::inclusive_scan(thrust::device, input, input + count, output);
    return thrust::reduce(thrust::device, output, output + count);
}
