/* Many threads in the driver at once. */
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "counted_clock.h"
#include "harness/resident.h"

enum {
    CROWD = 64,
    BLOCKAGE_US = 10000,
    ENTER_FREE_US = 300000,
    READERS = 4,
    READ_BACKS = 300,
    QUEUE_US = 2000,
    CONTENDED_ROUNDS = 100
};

static pthread_t threads[CROWD];

static void start_threads(int count, void *(*run)(void *), void **arguments)
{
    for (int i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, run, arguments ? arguments[i] : NULL));
}

static void join_threads(int count)
{
    for (int i = 0; i < count; i++)
        CHECK(pthread_join(threads[i], NULL));
}

static atomic_int last_round;
static pthread_barrier_t round_begins;

static void *set_attribute_in_rounds(void *unused)
{
    CUfunction_attribute attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int value;

    CHECK(cuCtxSetCurrent(kit.context));
    CHECK(cuFuncGetAttribute(&value, attribute, kit.fill));
    for (int round = 1; pthread_barrier_wait(&round_begins), round != last_round; round++) {
        usleep(QUEUE_US);
        CHECK(cuFuncSetAttribute(kit.fill, attribute, value)); /* queried under the lock */
    }
    return unused;
}

/* The stand-in answers no call while it runs a kernel. So the whole crowd queues behind the first
 * thread to ask it something, however few cores there are. */
SCENARIO(only_queue)
{
    CUstream stream = non_blocking_stream();
    int round = 1;

    count_time_from(unnoticed_time_us()); /* so that the rate of queueing is always the same */
    CHECK(pthread_barrier_init(&round_begins, NULL, CROWD + 1));
    start_threads(CROWD, set_attribute_in_rounds, NULL);
    for (; round <= CONTENDED_ROUNDS; round++) {
        pthread_barrier_wait(&round_begins);
        launch_fill(stream, kit.scratch, 1, BLOCKAGE_US);
        EXPECT_DEVICE(stream, kit.scratch, 1);
    }
    last_round = round;
    pthread_barrier_wait(&round_begins);
    join_threads(CROWD);
}

static void *read_own_address(void *block)
{
    void *value = NULL;

    CHECK(cuCtxSetCurrent(kit.context));
    CHECK(cuMemcpyDtoH(&value, ADDRESS(block), sizeof value));
    EXPECT(value == block);
    return NULL;
}

/* Under copy_stream=created:1, the read-backs queue behind one kernel and then land together. */
SCENARIO(read_back_together)
{
    struct resident gate = resident_create(non_blocking_stream());
    void *blocks[READERS];

    for (int i = 0; i < READERS; i++) {
        blocks[i] = device_buffer();
        CHECK(cuMemcpyHtoD(ADDRESS(blocks[i]), &blocks[i], sizeof blocks[i]));
    }
    for (int i = 0; i < READ_BACKS; i++)
        read_own_address(blocks[i % READERS]);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        resident_start(&gate);
        start_threads(READERS, read_own_address, blocks);
        usleep(QUEUE_US);
        resident_release(&gate);
        CHECK(cuStreamSynchronize(gate.releaser));
        CHECK(cuStreamSynchronize(gate.stream));
        join_threads(READERS);
    }
}

static int about_to_free;

static void *free_block(void *block)
{
    CHECK(cuCtxSetCurrent(kit.context));
    __atomic_store_n(&about_to_free, true, __ATOMIC_RELEASE);
    CHECK(cuMemFree(ADDRESS(block)));
    return NULL;
}

/* A kernel starts while another thread's free is waiting. Zeroing that block must not follow it. */
SCENARIO(resident_kernel_starts_during_a_free)
{
    struct resident gate = resident_create(non_blocking_stream());
    struct resident latecomer = resident_create(blocking_stream());
    void *block = device_buffer();

    resident_start(&gate);
    start_threads(1, free_block, &block);
    spin_until(&about_to_free, true);
    usleep(ENTER_FREE_US);
    resident_start(&latecomer);
    resident_end(&gate);
    join_threads(1);
    resident_end(&latecomer);
}
