// All that differs between the legacy and the rewritten arm of the Thrust programs:
//
//              legacy                             rewrite
//   policy()   Thrust's default: waits, and       par_nosync, with cached temporary storage
//              allocates temporary storage anew
//   Array<T>   thrust::device_vector              a cached block, not zeroed
#pragma once

#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>

#ifdef REWRITE

#include "block_cache.cuh"

inline BlockCache block_cache;

#ifdef GRAPH
#define STREAM cudaStreamPerThread // The legacy stream cannot be captured.
#else
#define STREAM cudaStreamLegacy
#endif

inline auto policy()
{
    return thrust::cuda::par_nosync(block_cache).on(STREAM);
}

template <typename T> class Array
{
  public:
    explicit Array(std::size_t size) : size(size), block(block_cache.allocate(size * sizeof(T)))
    {
    }

    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;

    ~Array()
    {
        block_cache.deallocate(block, size * sizeof(T));
    }

    thrust::device_ptr<T> begin()
    {
        return thrust::device_ptr<T>(reinterpret_cast<T *>(block));
    }

    thrust::device_ptr<T> end()
    {
        return begin() + size;
    }

  private:
    std::size_t size;
    char *block;
};

#else

#include <thrust/device_vector.h>

inline auto policy()
{
    return thrust::device;
}

template <typename T> using Array = thrust::device_vector<T>;

#endif

template <typename T> T *raw(Array<T> &array)
{
    return thrust::raw_pointer_cast(&*array.begin());
}
