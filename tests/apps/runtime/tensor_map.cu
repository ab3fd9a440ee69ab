/* A tensor map is uploaded by a small copy, and a kernel loads through it with no proxy fence. */
#include <cudaTypedefs.h>

#include "runtime.cuh"

enum { TILE_WORDS = 64, TENSOR_COUNT = 3, STEP_COUNT = 2000 };

__global__ void load_tile(const CUtensorMap *map, int *first_word)
{
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) int tile[TILE_WORDS];
    __shared__ uint64_t barrier;
    unsigned tile_address = __cvta_generic_to_shared(tile);
    unsigned barrier_address = __cvta_generic_to_shared(&barrier);

    asm volatile("{\n"
                 ".reg .pred is_complete;\n"
                 "mbarrier.init.shared.b64 [%1], 1;\n"
                 "fence.proxy.async.shared::cta;\n"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%1], %3;\n"
                 "cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%2, {0}], [%1];\n"
                 "poll: mbarrier.try_wait.parity.shared.b64 is_complete, [%1], 0;\n"
                 "@!is_complete bra poll;\n"
                 "}"
                 :
                 : "r"(tile_address), "r"(barrier_address), "l"(map), "n"(sizeof tile)
                 : "memory");
    *first_word = tile[0];
#endif
}

/* Describes a new tensor, each byte of which is `byte`. */
static CUtensorMap create_tensor(int byte)
{
    PFN_cuTensorMapEncodeTiled_v12000 encode;
    CUtensorMap map;
    cuuint64_t extent = TILE_WORDS, stride = 0;
    cuuint32_t box = TILE_WORDS, step = 1;
    int *words;

    CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000,
                                           cudaEnableDefault));
    CHECK(cudaMalloc(&words, TILE_WORDS * sizeof *words));
    CHECK(cudaMemset(words, byte, TILE_WORDS * sizeof *words));
    CHECK(encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 1, words, &extent, &stride, &box, &step,
                 CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                 CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    return map;
}

int main()
{
    static int loaded[STEP_COUNT];
    CUtensorMap maps[TENSOR_COUNT], *device_map;
    int generation, *device_loaded;

    CHECK(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, 0));
    if (generation < 9)
        skip("tensor maps need compute capability 9.0");
    for (int i = 0; i < TENSOR_COUNT; i++)
        maps[i] = create_tensor(i + 1);
    CHECK(cudaMalloc(&device_map, sizeof *device_map));
    CHECK(cudaMalloc(&device_loaded, sizeof loaded));

    for (int step = 0; step < STEP_COUNT; step++) {
        CHECK(cudaMemcpy(device_map, &maps[step % TENSOR_COUNT], sizeof *maps,
                         cudaMemcpyHostToDevice));
        load_tile<<<1, 1>>>(device_map, device_loaded + step);
    }
    CHECK(cudaMemcpy(loaded, device_loaded, sizeof loaded, cudaMemcpyDeviceToHost));
    for (int step = 0; step < STEP_COUNT; step++)
        EXPECT_EQUAL(loaded[step], 0x01010101 * (step % TENSOR_COUNT + 1));
    return 0;
}
