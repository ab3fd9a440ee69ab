#include "host_thread.h"

#include "prediction.h"

#include <setjmp.h>

constexpr size_t MAX_ACCESSES = 16384;
constexpr unsigned WARP_SIZE = 32;

struct host_thread host_thread;

static struct {
    const struct launch *launch;
    jmp_buf exit;
    enum thread_status status;
    unsigned remaining_iterations;
    size_t access_count;
    struct observed_access accesses[MAX_ACCESSES];
} current;

static void end_thread(enum thread_status status)
{
    current.status = status;
    longjmp(current.exit, 1);
}

void require_defined(bool is_defined)
{
    if (!is_defined)
        end_thread(THREAD_UNDEFINED);
}

void count_iteration(void)
{
    if (current.remaining_iterations-- == 0)
        end_thread(THREAD_TIMED_OUT);
}

uint64_t record_access(const void *pointer, uint64_t index, unsigned size, bool is_write)
{
    uint64_t address = (uint64_t)pointer + index * size;
    enum buffer buffer = find_buffer(current.launch->memory, address);
    uint32_t flags = is_write ? ACCESS_IS_WRITE : 0;

    if (buffer != find_buffer(current.launch->memory, (uint64_t)pointer))
        flags |= ACCESS_LEAVES_ALLOCATION;
    require_defined(address % size == 0);
    if (current.access_count < MAX_ACCESSES)
        current.accesses[current.access_count++] = (struct observed_access){address, size, flags};
    return read_element(current.launch, address);
}

struct dimensions get_coordinates(struct dimensions extent, uint64_t index)
{
    return (struct dimensions){index % extent.x, index / extent.x % extent.y,
                               index / extent.x / extent.y};
}

static unsigned get_index_in_block(void)
{
    struct dimensions index = host_thread.thread_index;
    return (index.z * host_thread.block.y + index.y) * host_thread.block.x + index.x;
}

unsigned get_lane_index(void)
{
    return get_index_in_block() % WARP_SIZE;
}

void switch_to_adjacent_thread(void)
{
    unsigned index = get_index_in_block() ^ 1;
    require_defined(index < get_volume(host_thread.block));
    host_thread.thread_index = get_coordinates(host_thread.block, index);
}

struct thread_trace run_thread(host_kernel *kernel, const struct launch *launch,
                               struct dimensions block_index, struct dimensions thread_index,
                               unsigned iteration_limit)
{
    host_thread = (struct host_thread){launch->grid, launch->block, block_index, thread_index};
    current.launch = launch;
    current.status = THREAD_FINISHED;
    current.remaining_iterations = iteration_limit;
    current.access_count = 0;
    if (setjmp(current.exit) == 0)
        kernel(&launch->arguments);
    return (struct thread_trace){current.status, current.accesses, current.access_count};
}
