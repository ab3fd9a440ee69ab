// Independent work that the program serializes. The rewrite says that it is independent.
#include <vector>

#include "cases.cuh"
#include "checksum.cuh"
#include "mixing.cuh"
#include "timing.cuh"

// Four streams, each of which gets a small input through the default stream before its kernel.
static void time_lane_uploads()
{
    constexpr int LANE_COUNT = 4, SIZE = BLOCK, ROUND_COUNT = 10000;
    cudaStream_t streams[LANE_COUNT];
    unsigned *states[LANE_COUNT], *inputs[LANE_COUNT];
    Checksum checksum;

    for (int lane = 0; lane < LANE_COUNT; lane++) {
        CHECK(cudaStreamCreate(&streams[lane]));
        states[lane] = allocate_words(SIZE);
        inputs[lane] = allocate_words(SIZE);
    }
    time_cold_loop([&] {
        for (int frame = 0; frame < 1200; frame++) {
            int lane = frame % LANE_COUNT;
            std::vector<unsigned> input(SIZE, frame);

            CHECK(IS_REWRITE ? cudaMemcpyAsync(inputs[lane], input.data(), SIZE * sizeof(unsigned),
                                               cudaMemcpyHostToDevice, streams[lane])
                             : cudaMemcpy(inputs[lane], input.data(), SIZE * sizeof(unsigned),
                                          cudaMemcpyHostToDevice));
            launch_mix(streams[lane], states[lane], inputs[lane], SIZE, ROUND_COUNT);
        }
        for (unsigned *state : states)
            checksum.add_device_array(state, SIZE);
    });
    checksum.print();
}

constexpr int REPLICA_COUNT = 8, REPLICA_SIZE = 4096, REPLICA_ROUNDS = 400, STEPS_PER_GRAPH = 4;

static cudaGraphExec_t build_parallel_graph(unsigned *const *states, const unsigned *table)
{
    cudaStream_t stream;
    cudaGraph_t graph, branch;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;

    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaGraphCreate(&graph, 0));
    for (int replica = 0; replica < REPLICA_COUNT; replica++) {
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        for (int step = 0; step < STEPS_PER_GRAPH; step++)
            launch_mix(stream, states[replica], table, REPLICA_SIZE, REPLICA_ROUNDS);
        CHECK(cudaStreamEndCapture(stream, &branch));
        CHECK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, branch));
    }
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    return executable;
}

// Small simulations that share a table, launched in turn on one stream.
static void time_replicas()
{
    unsigned *states[REPLICA_COUNT], *table = allocate_words(REPLICA_SIZE);
    Checksum checksum;

    for (unsigned *&state : states)
        state = allocate_words(REPLICA_SIZE);

    cudaGraphExec_t graph = IS_REWRITE ? build_parallel_graph(states, table) : nullptr;

    time_cold_loop([&] {
        for (int step = 0; step < 4000; step++) {
            if (!graph) {
                for (unsigned *state : states)
                    launch_mix(nullptr, state, table, REPLICA_SIZE, REPLICA_ROUNDS);
                CHECK(cudaDeviceSynchronize());
            } else if (step % STEPS_PER_GRAPH == 0) {
                CHECK(cudaGraphLaunch(graph, nullptr));
            }
        }
        for (unsigned *state : states)
            checksum.add_device_array(state, REPLICA_SIZE);
    });
    checksum.print();
}

// Short kernels on four streams in turn. The rewrite drops the wait after each.
static void time_alternating_streams()
{
    constexpr int STREAM_COUNT = 4, SIZE = 4096;
    cudaStream_t streams[STREAM_COUNT];
    unsigned *states[STREAM_COUNT], *table = allocate_words(SIZE);
    Checksum checksum;

    for (int i = 0; i < STREAM_COUNT; i++) {
        CHECK(cudaStreamCreate(&streams[i]));
        states[i] = allocate_words(SIZE);
    }
    time_cold_loop([&] {
        for (int step = 0; step < 40000; step++) {
            launch_mix(streams[step % STREAM_COUNT], states[step % STREAM_COUNT], table, SIZE);
            if (!IS_REWRITE)
                CHECK(cudaStreamSynchronize(streams[step % STREAM_COUNT]));
        }
        for (unsigned *state : states)
            checksum.add_device_array(state, SIZE);
    });
    checksum.print();
}

// Five scalars that are read after each kernel, one at a time. The rewrite copies them at once.
static void time_scalar_readbacks()
{
    constexpr int SCALAR_COUNT = 5, STRIDE = 48;
    unsigned *state = allocate_words(BLOCK), *table = allocate_words(BLOCK), host[BLOCK];
    Checksum checksum;

    time_cold_loop([&] {
        for (int step = 0; step < 10000; step++) {
            launch_mix(nullptr, state, table, BLOCK);
            if (IS_REWRITE)
                CHECK(cudaMemcpy(host, state, sizeof host, cudaMemcpyDeviceToHost));
            for (int i = 0; i < SCALAR_COUNT * STRIDE; i += STRIDE) {
                if (!IS_REWRITE)
                    CHECK(cudaMemcpy(host + i, state + i, sizeof *host, cudaMemcpyDeviceToHost));
                checksum.add(host[i]);
            }
        }
    });
    checksum.print();
}

int main(int argc, char **argv)
{
    return run_selected_case(argc, argv,
                             {{"lane_uploads", time_lane_uploads},
                              {"replicas", time_replicas},
                              {"alternating_streams", time_alternating_streams},
                              {"scalar_readbacks", time_scalar_readbacks}});
}
