// The chain's graph arm: some work and the sum that follows it, captured once as one CUDA graph.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "check.cuh"
#include "thrust_arm.cuh"

class CapturedSum
{
  public:
    template <typename Work> CapturedSum(Work work, Array<double> &values)
    {
        std::size_t storage_bytes = 0;
        cudaGraph_t graph;
        // What thrust::reduce calls, with the same types, so that it adds in the same order.
        auto reduce = [&](void *storage) {
            CHECK(cub::DeviceReduce::Reduce(storage, storage_bytes, values.begin(), sum,
                                            static_cast<int>(values.end() - values.begin()),
                                            cuda::std::plus<double>(), 0.0, STREAM));
        };

        // The last kernel writes to the host, which is quicker than a copy.
        CHECK(cudaMallocHost(&sum, sizeof *sum));
        reduce(nullptr);
        void *storage = block_cache.allocate(storage_bytes);

        CHECK(cudaStreamBeginCapture(STREAM, cudaStreamCaptureModeRelaxed));
        work();
        reduce(storage);
        CHECK(cudaStreamEndCapture(STREAM, &graph));
        CHECK(cudaGraphInstantiate(&executable, graph));
        CHECK(cudaGraphDestroy(graph));
    }

    double operator()() const
    {
        CHECK(cudaGraphLaunch(executable, STREAM));
        CHECK(cudaStreamSynchronize(STREAM));
        return *sum;
    }

  private:
    cudaGraphExec_t executable;
    double *sum = nullptr;
};
