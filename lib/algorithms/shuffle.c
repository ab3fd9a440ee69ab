/* The bijective shuffle of Mitchell et al., with Thrust 3.0's parameters, so that a seed gives the
 * same order as thrust::default_random_engine(seed): a Feistel network permutes the indexes up to a
 * power of two, and a selection drops those that lie outside the range. */
#include "steps.h"

SLIP_STRUCT(feistel, { uint32_t keys[24], left_bits, right_bits; });

#define DEFINE_PERMUTED                                                                            \
    "SLIP_FUNCTION uint64_t permuted(const slip_arguments *a, uint64_t index) {"                   \
    "    uint32_t left_mask = (1ull << network.left_bits) - 1;"                                    \
    "    uint32_t right_mask = (1ull << network.right_bits) - 1;"                                  \
    "    uint32_t left = index >> network.right_bits, right = index & right_mask;"                 \
    "    for (int round = 0; round < 24; round++) {"                                               \
    "        uint64_t product = 0xD2B74407B1CE6E93ull * left;"                                     \
    "        left = ((uint32_t)(product >> 32) ^ network.keys[round] ^ right) & left_mask;"        \
    "        right = ((uint32_t)product << (network.right_bits - network.left_bits) |"             \
    "                 right >> network.left_bits) & right_mask;"                                   \
    "    }"                                                                                        \
    "    return (uint64_t)left << network.right_bits | right;"                                     \
    "}"

/* The keys come from the minimal standard generator. */
static feistel network_for(int64_t length, uint32_t seed)
{
    const uint64_t multiplier = 48271, modulus = 2147483647;
    uint64_t state = seed % modulus ? seed % modulus : 1;
    uint32_t bits = 4;

    while (bits < 62 && (int64_t)1 << bits < length)
        bits++;

    feistel network = {.left_bits = bits / 2, .right_bits = bits - bits / 2};

    for (size_t round = 0; round < COUNT_OF(network.keys); round++)
        network.keys[round] = state = state * multiplier % modulus;
    return network;
}

static void shuffle_copy(struct call *call, slip_range in, const slip_range *out, uint32_t seed)
{
    feistel network = network_for(in.length, seed);
    slip_value value = slip_value_at(SLIP_TYPE(feistel), &network);

    sl_run(call,
           &(struct job){SELECT, (int64_t)1 << (network.left_bits + network.right_bits),
                         .bindings = {reads("in", &in), writes("out", out, in.length, &in.type),
                                      holds("network", &value, NULL)},
                         .code = {.helpers = DEFINE_PERMUTED,
                                  .members = "in_t value;",
                                  .compute = "int64_t from = permuted(a, i);"
                                             "it.keep = from < in_length;"
                                             "if (it.keep) it.value = in(from);",
                                  .emit = "if (it.keep) set_out(rank, it.value);"},
                         .is_slow = true});
}

slip_status slip_shuffle(slip_exec exec, slip_range range, uint32_t seed)
{
    struct call *call = BEGIN("shuffle");

    shuffle_copy(call, sl_stash(call, "range", &range), &range, seed);
    return sl_end(call);
}

slip_status slip_shuffle_copy(slip_exec exec, slip_range in, slip_range out, uint32_t seed)
{
    struct call *call = BEGIN("shuffle_copy");

    shuffle_copy(call, in, &out, seed);
    return sl_end(call);
}
