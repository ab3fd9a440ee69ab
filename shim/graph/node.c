#include "node.h"

#include "base/hash.h"
#include "driver/api.h"

struct node node_make_memset(CUdeviceptr to, unsigned value, unsigned value_bytes, size_t bytes)
{
    return (struct node){.size = sizeof(struct node),
                         .kind = NODE_MEMSET,
                         .to = to,
                         .bytes = bytes,
                         .value = value,
                         .value_bytes = value_bytes};
}

struct node node_make_copy(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return (struct node){
        .size = sizeof(struct node), .kind = NODE_COPY, .to = to, .from = from, .bytes = bytes};
}

bool node_make_launch(union node_buffer *buffer, const struct kernel *kernel,
                      const struct launch_config *config, void **parameters, void **extra)
{
    unsigned used = kernel->argument_bytes;
    unsigned padding = -used % alignof(struct node);

    buffer->node = (struct node){.size = sizeof(struct node) + used + padding,
                                 .kind = NODE_LAUNCH,
                                 .kernel = kernel,
                                 .config = *config};
    memset(buffer->node.arguments + used, 0, padding);
    return kernel_pack_arguments(kernel, parameters, extra, buffer->node.arguments);
}

/* The driver does not document whether a patch keeps a node's attributes. So a launch that has any
 * is replayed only with the same arguments, and is not buffered until it repeats them. */
static bool has_attributes(const struct node *node)
{
    return !launch_attributes_are_empty(node->attributes);
}

/* The limits of every compute capability since 3.0. */
static bool is_valid_grid(const unsigned grid[3])
{
    return grid[0] - 1 < INT32_MAX && grid[1] - 1 < UINT16_MAX && grid[2] - 1 < UINT16_MAX;
}

uint64_t node_get_validation_key(const struct node *node)
{
    const struct launch_config *config = &node->config;

    if (has_attributes(node))
        return hash_add_bytes(1, node, node->size);
    if (node->kernel->may_use_clusters)
        return hash_add_bytes(1, config, sizeof *config);
    if (!is_valid_grid(config->grid))
        return 0;
    return hash_add(hash_add_bytes(1, config->block, sizeof config->block), config->shared_bytes);
}

/* The driver picks its method for a memset or a copy by the size, and a patch cannot change it. */
uint64_t node_get_identity(const struct node *node)
{
    if (node->kernel)
        return has_attributes(node) ? node_get_validation_key(node) : (uintptr_t)node->kernel;
    return (uint64_t)__builtin_clzll(node->bytes) << 5 | node->value_bytes << 2 | node->kind;
}

bool node_refers_to(const struct node *node, const struct allocation *allocation)
{
    return allocation_contains(allocation, node->to, 1) ||
           allocation_contains(allocation, node->from, 1);
}

static CUDA_KERNEL_NODE_PARAMS get_launch_params(const struct node *node, void **parameters)
{
    const struct kernel *kernel = node->kernel;
    const struct launch_config *config = &node->config;

    for (unsigned i = 0; i < kernel->parameter_count; i++)
        parameters[i] = (void *)(node->arguments + kernel->parameters[i].offset);
    return (CUDA_KERNEL_NODE_PARAMS){.func = kernel->function,
                                     .gridDimX = config->grid[0],
                                     .gridDimY = config->grid[1],
                                     .gridDimZ = config->grid[2],
                                     .blockDimX = config->block[0],
                                     .blockDimY = config->block[1],
                                     .blockDimZ = config->block[2],
                                     .sharedMemBytes = config->shared_bytes,
                                     .kernelParams = parameters};
}

static CUDA_MEMSET_NODE_PARAMS get_memset_params(const struct node *node)
{
    return (CUDA_MEMSET_NODE_PARAMS){.dst = node->to,
                                     .value = node->value,
                                     .elementSize = node->value_bytes,
                                     .width = node->bytes / node->value_bytes,
                                     .height = 1};
}

static CUDA_MEMCPY3D get_copy_params(const struct node *node)
{
    return (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = node->from,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = node->to,
                           .WidthInBytes = node->bytes,
                           .Height = 1,
                           .Depth = 1};
}

static CUresult launch_kernel(const struct node *node, CUstream stream)
{
    void *parameters[MAX_PARAMETERS];
    CUDA_KERNEL_NODE_PARAMS launch = get_launch_params(node, parameters);

    if (!has_attributes(node))
        return driver.cuLaunchKernel(launch.func, launch.gridDimX, launch.gridDimY, launch.gridDimZ,
                                     launch.blockDimX, launch.blockDimY, launch.blockDimZ,
                                     launch.sharedMemBytes, stream, parameters, nullptr);

    CUlaunchAttribute attributes[MAX_LAUNCH_ATTRIBUTES];
    CUlaunchConfig config = {launch.gridDimX,
                             launch.gridDimY,
                             launch.gridDimZ,
                             launch.blockDimX,
                             launch.blockDimY,
                             launch.blockDimZ,
                             launch.sharedMemBytes,
                             stream,
                             attributes,
                             launch_attributes_format(node->attributes, attributes)};

    return driver.cuLaunchKernelEx(&config, launch.func, parameters, nullptr);
}

static CUresult add_launch(const struct node *node, CUgraph graph, CUgraphNode *added)
{
    void *parameters[MAX_PARAMETERS];
    CUDA_KERNEL_NODE_PARAMS launch = get_launch_params(node, parameters);
    CUlaunchAttribute attributes[MAX_LAUNCH_ATTRIBUTES];
    unsigned count = launch_attributes_format(node->attributes, attributes);
    CUresult result = driver.cuGraphAddKernelNode(added, graph, nullptr, 0, &launch);

    for (unsigned i = 0; i < count && result == CUDA_SUCCESS; i++)
        result =
            driver.cuGraphKernelNodeSetAttribute(*added, attributes[i].id, &attributes[i].value);
    return result;
}

CUresult node_submit(const struct node *node, CUstream stream)
{
    if (node->kernel)
        return launch_kernel(node, stream);
    if (node->kind == NODE_COPY)
        return driver.cuMemcpyDtoDAsync(node->to, node->from, node->bytes, stream);
    if (node->value_bytes == 4)
        return driver.cuMemsetD32Async(node->to, node->value, node->bytes / 4, stream);
    if (node->value_bytes == 2)
        return driver.cuMemsetD16Async(node->to, node->value, node->bytes / 2, stream);
    return driver.cuMemsetD8Async(node->to, node->value, node->bytes, stream);
}

CUresult node_add_to_graph(const struct context *context, const struct node *node, CUgraph graph,
                           CUgraphNode *added)
{
    if (node->kind == NODE_MEMSET) {
        CUDA_MEMSET_NODE_PARAMS fill = get_memset_params(node);

        return driver.cuGraphAddMemsetNode(added, graph, nullptr, 0, &fill, context->handle);
    }
    if (node->kind == NODE_COPY) {
        CUDA_MEMCPY3D copy = get_copy_params(node);

        return driver.cuGraphAddMemcpyNode(added, graph, nullptr, 0, &copy, context->handle);
    }
    return add_launch(node, graph, added);
}

/* A helper kernel may start early, since it waits for the end of the kernel before it by itself. */
CUgraphEdgeData node_get_edge(const struct context *context, const struct node *from,
                              const struct node *to)
{
    if (context->has_programmatic_launch && from->kernel && !has_attributes(from) &&
        to->kind == NODE_HELPER)
        return (CUgraphEdgeData){.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                 .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
    return (CUgraphEdgeData){};
}

CUresult node_patch(const struct context *context, const struct node *node, CUgraphExec graph,
                    CUgraphNode handle)
{
    if (node->kind == NODE_MEMSET) {
        CUDA_MEMSET_NODE_PARAMS fill = get_memset_params(node);

        return driver.cuGraphExecMemsetNodeSetParams(graph, handle, &fill, context->handle);
    }
    if (node->kind == NODE_COPY) {
        CUDA_MEMCPY3D copy = get_copy_params(node);

        return driver.cuGraphExecMemcpyNodeSetParams(graph, handle, &copy, context->handle);
    }

    void *parameters[MAX_PARAMETERS];
    CUDA_KERNEL_NODE_PARAMS launch = get_launch_params(node, parameters);

    return driver.cuGraphExecKernelNodeSetParams(graph, handle, &launch);
}
