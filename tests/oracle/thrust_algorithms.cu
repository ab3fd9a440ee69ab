// Calls common Thrust algorithms at sizes that give partial tiles, one tile and many tiles.
#include <cstdio>

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

using Vector = thrust::device_vector<int>;

struct HashIndex {
    int size;

    __host__ __device__ int operator()(int index) const
    {
        return static_cast<int>(index * 2654435761U % size);
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(int value) const
    {
        return value % 2 != 0;
    }
};

struct AddPair {
    template <typename Pair> __device__ void operator()(Pair pair) const
    {
        thrust::get<1>(pair) += thrust::get<0>(pair);
    }
};

static void run_elementwise(const Vector &keys, Vector &values, Vector &output)
{
    thrust::sequence(values.begin(), values.end());
    thrust::transform(keys.begin(), keys.end(), values.begin(), output.begin(),
                      thrust::plus<int>());
    thrust::for_each_n(thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), output.begin())),
                       keys.size(), AddPair());
    thrust::gather(keys.begin(), keys.end(), values.begin(), output.begin());
    thrust::scatter(keys.begin(), keys.end(), keys.begin(), output.begin());
    thrust::reverse(values.begin(), values.end());
    thrust::adjacent_difference(keys.begin(), keys.end(), output.begin());
}

static long run_reductions(const Vector &keys, const Vector &values)
{
    return thrust::reduce(keys.begin(), keys.end(), 0L) +
           thrust::inner_product(keys.begin(), keys.end(), values.begin(), 0.0) +
           thrust::count_if(keys.begin(), keys.end(), IsOdd()) +
           *thrust::max_element(keys.begin(), keys.end()) +
           (thrust::find(values.begin(), values.end(), 0) - values.begin());
}

static long run_scans_and_sorts(Vector &keys, Vector &values, Vector &output)
{
    thrust::inclusive_scan(values.begin(), values.end(), output.begin(), thrust::maximum<int>());
    auto odd_end = thrust::copy_if(keys.begin(), keys.end(), output.begin(), IsOdd());
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    thrust::lower_bound(keys.begin(), keys.end(), values.begin(), values.end(), output.begin());
    thrust::merge(keys.begin(), keys.end(), keys.begin(), keys.end(), output.begin());
    return (odd_end - output.begin()) + (thrust::unique(keys.begin(), keys.end()) - keys.begin());
}

int main()
{
    for (int size : {1, 1000, 4096, 70001}) {
        Vector keys(size), values(size), output(2 * size);

        thrust::tabulate(keys.begin(), keys.end(), HashIndex{size});
        run_elementwise(keys, values, output);
        long checksum = run_reductions(keys, values);
        checksum += run_scans_and_sorts(keys, values, output);
        std::printf("size %d: checksum %ld\n", size, checksum);
    }
}
