// The stencil's graph arm: a run of launches of one kernel as a CUDA graph, with the arguments of
// every node set anew before each replay.
#pragma once

#include "check.cuh"

class PatchedGraph
{
  public:
    static constexpr int LAUNCHES = 100;

    // The launch's kernelParams point to variables that hold the arguments of the next step.
    explicit PatchedGraph(const cudaKernelNodeParams &launch) : launch(launch)
    {
        cudaGraph_t graph;

        CHECK(cudaGraphCreate(&graph, 0));
        CHECK(cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &launch));
        for (int i = 1; i < LAUNCHES; i++)
            CHECK(cudaGraphAddKernelNode(&nodes[i], graph, &nodes[i - 1], 1, &launch));
        for (cudaGraphExec_t &executable : executables)
            CHECK(cudaGraphInstantiate(&executable, graph));
    }

    // Takes the arguments as they are now. Every LAUNCHES calls, it starts the graph.
    void add_launch()
    {
        CHECK(cudaGraphExecKernelNodeSetParams(executables[turn], nodes[patched], &launch));
        if (++patched < LAUNCHES)
            return;
        CHECK(cudaGraphLaunch(executables[turn], cudaStreamLegacy));
        patched = 0;
        turn = 1 - turn;
    }

  private:
    cudaKernelNodeParams launch;
    cudaGraphNode_t nodes[LAUNCHES];
    cudaGraphExec_t executables[2]; // One is patched while the other runs.
    int turn = 0, patched = 0;
};
