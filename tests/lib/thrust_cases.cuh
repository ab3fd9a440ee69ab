// Thrust's side of each case in cases.c, for its host and device systems.
#pragma once

#include "operands.h"

#include <cstring>
#include <string_view>
#include <type_traits>

#include <cuda/std/utility>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/logical.h>
#include <thrust/memory.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/uninitialized_copy.h>
#include <thrust/uninitialized_fill.h>
#include <thrust/unique.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

struct record RECORD_MEMBERS;

ANYWHERE inline record operator+(record x, record y)
{
    return {x.key + y.key, x.scale + y.scale, x.shift + y.shift};
}

ANYWHERE inline bool operator<(record x, record y)
{
    return x.key < y.key;
}

ANYWHERE inline bool operator>(record x, record y)
{
    return x.key > y.key;
}

ANYWHERE inline bool operator==(record x, record y)
{
    return x.key == y.key;
}

template <typename T> ANYWHERE T number(int value)
{
    if constexpr (std::is_same_v<T, record>)
        return {value, 1, 2};
    else
        return static_cast<T>(value);
}

template <typename T> struct Chain {
    ANYWHERE T operator()(T x, T y) const
    {
        if constexpr (std::is_same_v<T, record>)
            return {x.key + y.key, x.scale * y.scale, x.shift * y.scale + y.shift};
        else
            return x + y;
    }
};

template <typename T> struct Twice {
    ANYWHERE T operator()(T x) const
    {
        return x + x;
    }
};

template <typename T> struct DoubleInPlace {
    ANYWHERE void operator()(T &x) const
    {
        x = x + x;
    }
};

template <typename T> struct Below {
    T limit;
    ANYWHERE bool operator()(T x) const
    {
        return x < limit;
    }
};

template <typename T> struct Matches {
    T value;
    bool wanted;
    ANYWHERE bool operator()(T x) const
    {
        return (x == value) == wanted;
    }
};

template <typename T> struct Numbered {
    ANYWHERE T operator()(int64_t index = INITIAL) const
    {
        return number<T>(static_cast<int>(index & 63));
    }
};

template <typename T> struct Descends {
    ANYWHERE bool operator()(T x, T y) const
    {
        return y < x;
    }
};

// Thrust's host radix sort puts negative ints last. Comparators that it does not know avoid it.
#ifdef __CUDACC__
template <typename T> using Less = cuda::std::less<T>;
template <typename T> using Greater = cuda::std::greater<T>;
#else
template <typename T> struct Less : cuda::std::less<T> {
};
template <typename T> using Greater = Descends<T>;
#endif

// slip_shuffle keeps the order of Thrust 3.0. Later versions give another order for the same seed,
// so with them the reference is that version's algorithm.
#if THRUST_VERSION < 300100
namespace reference = thrust;
#else
namespace reference
{
// A Feistel network: a bijection on [0, 2^(left_bits + right_bits)).
struct Bijection {
    int left_bits, right_bits;
    uint32_t keys[24];

    Bijection(uint64_t length, thrust::default_random_engine &engine)
    {
        int bit_count = 4;
        while (uint64_t{1} << bit_count < length)
            bit_count++;
        left_bits = bit_count / 2;
        right_bits = bit_count - left_bits;
        for (uint32_t &key : keys)
            key = engine();
    }

    ANYWHERE uint64_t operator()(uint64_t index) const
    {
        uint64_t left_mask = (1ull << left_bits) - 1, right_mask = (1ull << right_bits) - 1;
        uint64_t left = index >> right_bits, right = index & right_mask;
        for (uint32_t key : keys) {
            uint64_t product = 0xD2B74407B1CE6E93 * left;
            left = (product >> 32 ^ key ^ right) & left_mask;
            right = (product << (right_bits - left_bits) | right >> left_bits) & right_mask;
        }
        return left << right_bits | right;
    }
};

template <typename Policy, typename T>
void shuffle_copy(const Policy &on, T *first, T *last, T *out,
                  thrust::default_random_engine &engine)
{
    uint64_t length = last - first;
    if (length == 0)
        return;
    Bijection bijection(length, engine);
    auto permuted =
        thrust::make_transform_iterator(thrust::counting_iterator<uint64_t>(0), bijection);
    auto indices = thrust::malloc<uint64_t>(on, length);
    thrust::copy_if(on, permuted, permuted + (1ull << (bijection.left_bits + bijection.right_bits)),
                    indices.get(), Below<uint64_t>{length});
    thrust::gather(on, indices.get(), indices.get() + length, first, out);
    thrust::free(on, indices);
}

template <typename Policy, typename T>
void shuffle(const Policy &on, T *first, T *last, thrust::default_random_engine &engine)
{
    if (first == last)
        return;
    auto copy = thrust::malloc<T>(on, last - first);
    T *copy_end = thrust::copy(on, first, last, copy.get());
    reference::shuffle_copy(on, copy.get(), copy_end, first, engine);
    thrust::free(on, copy);
}
} // namespace reference
#endif

// The operands by their types, and the operators.
template <typename T> struct Typed {
    explicit Typed(operands &o)
        : a(static_cast<T *>(o.buffer[A])), b(static_cast<T *>(o.buffer[B])),
          av(static_cast<T *>(o.buffer[A_VALUES])), bv(static_cast<T *>(o.buffer[B_VALUES])),
          out(static_cast<T *>(o.buffer[OUT])), out2(static_cast<T *>(o.buffer[OUT2])),
          map(static_cast<int32_t *>(o.buffer[MAP])), n(o.n), m(o.m), results(*o.results),
          below{number<T>(o.limit)}
    {
    }

    T *a, *b, *av, *bv, *out, *out2;
    int32_t *map;
    int64_t n, m;
    struct results &results;
    Below<T> below;
    T present = number<T>(PRESENT), absent = number<T>(ABSENT), init = number<T>(INITIAL);
    Matches<T> is_absent{absent, true}, is_not_absent{absent, false};
    Twice<T> twice;
    std::conditional_t<std::is_arithmetic_v<T>, cuda::std::plus<T>, Chain<T>> chain;
    cuda::std::plus<T> plus;
    cuda::std::equal_to<T> equal;
    Less<T> less;
};

#define CASE(label, ...)                                                                           \
    if (name == #label)                                                                            \
    return (void)(__VA_ARGS__), true

// Where Thrust is slow to compile, a type gets only some of the families.
template <typename T, typename Policy> struct ThrustCases : Typed<T> {
    using Base = Typed<T>;
    using Base::a, Base::b, Base::av, Base::bv, Base::out, Base::out2, Base::map, Base::n, Base::m;
    using Base::below, Base::present, Base::absent, Base::init, Base::is_absent, Base::twice;
    using Base::is_not_absent, Base::chain, Base::plus, Base::equal, Base::less, Base::results;

    std::string_view name;
    Policy on;
    T *end = a + n;
    int64_t *at = results.positions;
    thrust::default_random_engine engine{SEED};

    ThrustCases(const char *label, operands &o) : Base(o), name(label)
    {
    }

    void value(T result)
    {
        std::memcpy(results.value, &result, sizeof result);
    }

    void both(cuda::std::pair<T *, T *> found)
    {
        at[0] = found.first - a;
        at[1] = found.second - a;
    }

    bool one_of_each_primitive()
    {
        CASE(transform, thrust::transform(on, a, end, out, twice));
        CASE(reduce_init, value(thrust::reduce(on, a, end, init, plus)));
        CASE(inclusive_scan, thrust::inclusive_scan(on, a, end, out, chain));
        CASE(copy_if, *at = thrust::copy_if(on, a, end, out, below) - out);
        CASE(merge, thrust::merge(on, a, end, b, b + m, out, less));
        return plain_sort();
    }

    bool plain_sort()
    {
        CASE(sort, thrust::sort(on, a, end, less));
        return false;
    }

    bool sensitive_to_nan()
    {
        CASE(stable_sort, thrust::stable_sort(on, a, end, less));
        CASE(sort_by_key, thrust::sort_by_key(on, a, end, av, less));
        CASE(stable_sort_by_key, thrust::stable_sort_by_key(on, a, end, av, less));
        CASE(sort_descending, thrust::stable_sort(on, a, end, Greater<T>()));
        CASE(unique_copy, *at = thrust::unique_copy(on, a, end, out, equal) - out);
        CASE(count, *at = thrust::count(on, a, end, number<T>(0)));
        return plain_sort();
    }

    bool transformations()
    {
        CASE(for_each, thrust::for_each(on, a, end, DoubleInPlace<T>()));
        CASE(for_each_n, thrust::for_each_n(on, a, n, DoubleInPlace<T>()));
        CASE(transform2, thrust::transform(on, a, end, b, out, plus));
        CASE(transform_if, thrust::transform_if(on, a, end, out, twice, below));
        CASE(transform_if_stencil, thrust::transform_if(on, a, end, b, out, twice, below));
        CASE(transform_if2, thrust::transform_if(on, a, end, av, b, out, plus, below));
        CASE(adjacent_difference, thrust::adjacent_difference(on, a, end, out, chain));
        CASE(adjacent_difference_in_place, thrust::adjacent_difference(on, a, end, a, chain));
        CASE(tabulate, thrust::tabulate(on, out, out + n, Numbered<T>()));
        if constexpr (std::is_arithmetic_v<T>)
            CASE(sequence, thrust::sequence(on, out, out + n, init, present));
        CASE(generate, thrust::generate(on, out, out + n, Numbered<T>()));
        CASE(generate_n, thrust::generate_n(on, out, n, Numbered<T>()));
        CASE(fill, thrust::fill(on, out, out + n, init));
        CASE(fill_n, thrust::fill_n(on, out, n, init));
        CASE(uninitialized_fill, thrust::uninitialized_fill(on, out, out + n, init));
        CASE(uninitialized_fill_n, thrust::uninitialized_fill_n(on, out, n, init));
        CASE(replace, thrust::replace(on, a, end, present, init));
        CASE(replace_if, thrust::replace_if(on, a, end, below, init));
        CASE(replace_if_stencil, thrust::replace_if(on, a, end, b, below, init));
        CASE(replace_copy, thrust::replace_copy(on, a, end, out, present, init));
        CASE(replace_copy_if, thrust::replace_copy_if(on, a, end, out, below, init));
        CASE(replace_copy_if_stencil, thrust::replace_copy_if(on, a, end, b, out, below, init));
        return false;
    }

    bool movements()
    {
        CASE(copy, thrust::copy(on, a, end, out));
        CASE(copy_n, thrust::copy_n(on, a, n, out));
        CASE(uninitialized_copy, thrust::uninitialized_copy(on, a, end, out));
        CASE(uninitialized_copy_n, thrust::uninitialized_copy_n(on, a, n, out));
        CASE(swap_ranges, thrust::swap_ranges(on, a, end, b));
        CASE(gather, thrust::gather(on, map, map + n, a, out));
        CASE(gather_if, thrust::gather_if(on, map, map + n, b, a, out, below));
        CASE(scatter, thrust::scatter(on, a, end, map, out));
        CASE(scatter_if, thrust::scatter_if(on, a, end, map, b, out, below));
        CASE(reverse, thrust::reverse(on, a, end));
        CASE(reverse_copy, thrust::reverse_copy(on, a, end, out));
        CASE(shuffle, reference::shuffle(on, a, end, engine));
        CASE(shuffle_copy, reference::shuffle_copy(on, a, end, out, engine));
        return false;
    }

    bool reductions()
    {
        CASE(reduce, value(thrust::reduce(on, a, end, T{}, plus)));
        CASE(transform_reduce, value(thrust::transform_reduce(on, a, end, twice, init, plus)));
        CASE(inner_product, value(thrust::inner_product(on, a, end, b, init, plus, chain)));
        CASE(reduce_by_key,
             *at = thrust::reduce_by_key(on, a, end, av, out, out2, equal, chain).first - out);
        CASE(count_if, *at = thrust::count_if(on, a, end, below));
        CASE(unique_count, *at = thrust::unique_count(on, a, end, equal));
        CASE(min_element, *at = thrust::min_element(on, a, end, less) - a);
        CASE(max_element, *at = thrust::max_element(on, a, end, less) - a);
        CASE(minmax_element, both(thrust::minmax_element(on, a, end, less)));
        return false;
    }

    bool searches()
    {
        bool &answer = results.answer;

        CASE(all_of, answer = thrust::all_of(on, a, end, is_not_absent));
        CASE(any_of, answer = thrust::any_of(on, a, end, is_absent));
        CASE(none_of, answer = thrust::none_of(on, a, end, is_absent));
        CASE(equal, answer = thrust::equal(on, a, end, b, equal));
        CASE(find, *at = thrust::find(on, a, end, absent) - a);
        CASE(find_if, *at = thrust::find_if(on, a, end, is_absent) - a);
        CASE(find_if_not, *at = thrust::find_if_not(on, a, end, is_not_absent) - a);
        CASE(mismatch, *at = thrust::mismatch(on, a, end, b, equal).first - a);
        CASE(is_partitioned, answer = thrust::is_partitioned(on, a, end, below));
        CASE(is_sorted, answer = thrust::is_sorted(on, a, end, less));
        CASE(is_sorted_until, *at = thrust::is_sorted_until(on, a, end, less) - a);
        CASE(partition_point, *at = thrust::partition_point(on, a, end, below) - a);
        CASE(lower_bound, *at = thrust::lower_bound(on, a, end, present, less) - a);
        CASE(upper_bound, *at = thrust::upper_bound(on, a, end, present, less) - a);
        CASE(binary_search, answer = thrust::binary_search(on, a, end, present, less));
        CASE(equal_range, both(thrust::equal_range(on, a, end, present, less)));
        CASE(lower_bound_each, thrust::lower_bound(on, a, end, b, b + n, map, less));
        CASE(upper_bound_each, thrust::upper_bound(on, a, end, b, b + n, map, less));
        CASE(binary_search_each, thrust::binary_search(on, a, end, b, b + n, map, less));
        return false;
    }

    bool scans()
    {
        CASE(inclusive_scan_init, thrust::inclusive_scan(on, a, end, out, init, chain));
        CASE(exclusive_scan, thrust::exclusive_scan(on, a, end, out, init, chain));
        CASE(exclusive_scan_in_place, thrust::exclusive_scan(on, a, end, a, init, chain));
        CASE(inclusive_scan_by_key,
             thrust::inclusive_scan_by_key(on, a, end, av, out, equal, chain));
        CASE(inclusive_scan_by_key_over_keys,
             thrust::inclusive_scan_by_key(on, a, end, av, a, equal, chain));
        CASE(exclusive_scan_by_key,
             thrust::exclusive_scan_by_key(on, a, end, av, out, init, equal, chain));
        CASE(transform_inclusive_scan,
             thrust::transform_inclusive_scan(on, a, end, out, twice, chain));
        CASE(transform_inclusive_scan_init,
             thrust::transform_inclusive_scan(on, a, end, out, twice, init, chain));
        CASE(transform_exclusive_scan,
             thrust::transform_exclusive_scan(on, a, end, out, twice, init, chain));
        return false;
    }

    bool selections()
    {
        CASE(copy_if_stencil, *at = thrust::copy_if(on, a, end, b, out, below) - out);
        CASE(remove, *at = thrust::remove(on, a, end, present) - a);
        CASE(remove_if, *at = thrust::remove_if(on, a, end, below) - a);
        CASE(remove_if_stencil, *at = thrust::remove_if(on, a, end, b, below) - a);
        CASE(remove_copy, *at = thrust::remove_copy(on, a, end, out, present) - out);
        CASE(remove_copy_if, *at = thrust::remove_copy_if(on, a, end, out, below) - out);
        CASE(remove_copy_if_stencil, *at = thrust::remove_copy_if(on, a, end, b, out, below) - out);
        CASE(unique, *at = thrust::unique(on, a, end, equal) - a);
        CASE(unique_by_key, *at = thrust::unique_by_key(on, a, end, av, equal).first - a);
        CASE(unique_by_key_copy,
             *at = thrust::unique_by_key_copy(on, a, end, av, out, out2, equal).first - out);
        return false;
    }

    bool partitions()
    {
        CASE(partition, *at = thrust::partition(on, a, end, below) - a);
        CASE(partition_stencil, *at = thrust::partition(on, a, end, b, below) - a);
        CASE(partition_copy,
             *at = thrust::partition_copy(on, a, end, out, out2, below).first - out);
        CASE(partition_copy_stencil,
             *at = thrust::partition_copy(on, a, end, b, out, out2, below).first - out);
        CASE(stable_partition, *at = thrust::stable_partition(on, a, end, below) - a);
        CASE(stable_partition_stencil, *at = thrust::stable_partition(on, a, end, b, below) - a);
        CASE(stable_partition_copy,
             *at = thrust::stable_partition_copy(on, a, end, out, out2, below).first - out);
        CASE(stable_partition_copy_stencil,
             *at = thrust::stable_partition_copy(on, a, end, b, out, out2, below).first - out);
        return false;
    }

    // Thrust's sort is its stable_sort on every system.
    bool orderings()
    {
        T *b_end = b + m;

        CASE(sort_by_expression, thrust::sort(on, a, end, Descends<T>()));
        CASE(sort_by_key_by_expression, thrust::sort_by_key(on, a, end, av, Descends<T>()));
        CASE(merge_by_key, thrust::merge_by_key(on, a, end, b, b_end, av, bv, out, out2, less));
#define SET_CASES(set, ...)                                                                        \
    CASE(set, *at = thrust::set(on, a, end, b, b_end, out, less) - out);                           \
    CASE(set##_by_key,                                                                             \
         *at =                                                                                     \
             thrust::set##_by_key(on, a, end, b, b_end, __VA_ARGS__, out, out2, less).first - out)
        SET_CASES(set_difference, av, bv);
        SET_CASES(set_intersection, av);
        SET_CASES(set_symmetric_difference, av, bv);
        SET_CASES(set_union, av, bv);
        return false;
    }

    bool all()
    {
        return one_of_each_primitive() || sensitive_to_nan() || transformations() || movements() ||
               reductions() || searches() || scans() || selections() || partitions() || orderings();
    }
};
