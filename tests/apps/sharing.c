/* Device memory that something outside the process's streams can see. */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/witness.h"

/* Passes messages through memory: a write to a pipe would settle by itself. */
struct mailbox {
    CUipcMemHandle handle;
    int exported, opened, sent, received;
};

static void post(int *word, int value)
{
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

/* Fills the block in each round, and tells the other process. */
static void send_rounds(struct mailbox *mailbox, int *block)
{
    for (int value = 1; value <= ROUNDS; value++) {
        warm_up(NULL);
        launch_fill(NULL, block, value, SLOW_US);
        CRITICAL_WAIT(NULL);
        post(&mailbox->sent, value);
        spin_until(&mailbox->received, value);
    }
}

/* Returns whether the block held each round's value. */
static bool receive_rounds(struct mailbox *mailbox, const int *block)
{
    int host[BLOCK_THREADS];
    bool is_correct = true;

    for (int value = 1; value <= ROUNDS; value++) {
        spin_until(&mailbox->sent, value);
        download(NULL, host, block, sizeof host);
        is_correct &= host[0] == value && host[BLOCK_THREADS - 1] == value;
        post(&mailbox->received, value);
    }
    return is_correct;
}

static int *recycled_block(size_t size)
{
    CHECK(cuMemFree(ADDRESS(device_memory(size))));
    return device_memory(size);
}

static struct mailbox *new_mailbox(void)
{
    struct mailbox *mailbox =
        mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(mailbox != MAP_FAILED);
    return mailbox;
}

static int *export_block(struct mailbox *mailbox)
{
    int *block = recycled_block((size_t)2 * MIB);

    CHECK(cuIpcGetMemHandle(&mailbox->handle, ADDRESS(block)));
    post(&mailbox->exported, true);
    spin_until(&mailbox->opened, true);
    return block;
}

static int *import_block(struct mailbox *mailbox)
{
    CUdeviceptr block;

    spin_until(&mailbox->exported, true);
    CHECK(cuIpcOpenMemHandle(&block, mailbox->handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    post(&mailbox->opened, true);
    return (int *)block;
}

/* The parent sends, and a child receives. */
static void exchange_with_child(bool is_exporter)
{
    struct mailbox *mailbox = new_mailbox();
    pid_t receiver = fork();

    EXPECT(receiver >= 0);
    kit_start();
    if (receiver == 0) {
        int *block = is_exporter ? import_block(mailbox) : export_block(mailbox);

        _exit(receive_rounds(mailbox, block) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    warm_up(NULL);

    int *block = is_exporter ? export_block(mailbox) : import_block(mailbox);

    send_rounds(mailbox, block);
    if (!is_exporter)
        CHECK(cuIpcCloseMemHandle(ADDRESS(block)));
    expect_success_of(receiver);
}

BARE_SCENARIO(other_process)
{
    exchange_with_child(true);
}

BARE_SCENARIO(importer_writes)
{
    exchange_with_child(false);
}

/* Sharing happens once, so it has to come behind a wait that was really skipped. */
static void expect_real_waits_after(void (*share)(int *block))
{
    int *block = device_memory((size_t)2 * MIB);

    EACH_ROUND (value) {
        produce(NULL, block, value);
        CRITICAL_WAIT(NULL);
        if (expect_early && produced())
            continue;
        share(block);
        EXPECT(produced());
    }
    expect_real_waits(NULL);
}

static void export_handle(int *block)
{
    CUipcMemHandle handle;
    CHECK(cuIpcGetMemHandle(&handle, ADDRESS(block)));
}

static void set_sync_memops(int *block)
{
    CHECK(cuPointerSetAttribute(&(unsigned){1}, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, ADDRESS(block)));
}

static unsigned long long buffer_id(const int *block)
{
    unsigned long long id;
    CHECK(cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, ADDRESS(block)));
    return id;
}

static void ask_buffer_id(int *block)
{
    EXPECT(buffer_id(block) != 0);
}

static void ask_buffer_id_among_others(int *block)
{
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_BUFFER_ID};
    void *answers[] = {&(unsigned){0}, &(unsigned long long){0}};
    CHECK(cuPointerGetAttributes(COUNT_OF(wanted), wanted, answers, ADDRESS(block)));
}

static void record_context_event(int *)
{
    CHECK(cuCtxRecordEvent(kit.context, untimed_event()));
}

SCENARIO(unsupported_call)
{
    expect_real_waits_after(record_context_event);
}

/* The allocation map does not have a module's variables. */
static void query_variable_buffer_id(int *)
{
    CUdeviceptr variable;

    CHECK(cuModuleGetGlobal(&variable, NULL, kit.module, "symbol_target"));
    ask_buffer_id((int *)variable);
}

SCENARIO(variable_buffer_id)
{
    expect_real_waits_after(query_variable_buffer_id);
}

SCENARIO(ipc_handle)
{
    expect_real_waits_after(export_handle);
}

SCENARIO(sync_memops)
{
    expect_real_waits_after(set_sync_memops);
}

SCENARIO(buffer_id)
{
    expect_real_waits_after(ask_buffer_id);
}

SCENARIO(buffer_id_among_attributes)
{
    expect_real_waits_after(ask_buffer_id_among_others);
}

/* A registration cache takes an unchanged buffer id to mean that the block was never freed. */
SCENARIO(leaves_the_pool)
{
    int *block = recycled_block(MIB);
    unsigned long long first_id = buffer_id(block);

    CHECK(cuMemFree(ADDRESS(block)));
    EXPECT(buffer_id(device_memory(MIB)) != first_id);
}

/* cuFFT asks for a buffer id, and shares nothing. */
SCENARIO(loop_after_buffer_id)
{
    struct model model = model_create(NULL);

    ask_buffer_id(device_buffer());
    model_run(&model, 6000);
    model_verify(&model);
    CHECK(cuMemFree(ADDRESS(recycled_block(MIB))));
}

/* What Open MPI 5 and UCX ask about a host buffer. */
SCENARIO(probes_of_host_buffer)
{
    static int buffer[BLOCK_THREADS];
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long id = 0;

    EXPECT(cuMemRetainAllocationHandle(&(CUmemGenericAllocationHandle){}, buffer));
    EXPECT(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(buffer)));
    EXPECT(cuPointerGetAttribute(&id, attribute, ADDRESS(buffer)));
    CHECK(cuPointerGetAttributes(1, &attribute, (void *[]){&id}, ADDRESS(buffer)));
    CHECK(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
    warm_up(NULL);
}

static CUmemoryPool get_default_pool(CUmemLocationType type)
{
    CUmemoryPool pool;

    CHECK(cuMemGetDefaultMemPool(&pool, &(CUmemLocation){.type = type},
                                 CU_MEM_ALLOCATION_TYPE_PINNED));
    return pool;
}

SCENARIO(default_pools)
{
    CUdeviceptr block;

    get_default_pool(CU_MEM_LOCATION_TYPE_HOST);
    CHECK(
        cuMemAllocFromPoolAsync(&block, MIB, get_default_pool(CU_MEM_LOCATION_TYPE_DEVICE), NULL));
    warm_up(NULL);
}

SCENARIO(block_from_host_pool)
{
    CUdeviceptr block;

    warm_up(NULL);
    CHECK(cuMemAllocFromPoolAsync(&block, MIB, get_default_pool(CU_MEM_LOCATION_TYPE_HOST), NULL));
    for (int value = 1; value <= ROUNDS; value++) {
        launch_fill(NULL, (int *)block, value, SLOW_US);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST((int *)block, value);
    }
}

/* What a CUDA-aware MPI does before it hands a block to the network card. The card then reads it
 * with no further call, for which the witness stands in. */
static void send_from_device(int *block)
{
    static bool is_registered;
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_CONTEXT};
    unsigned type = 0;
    void *answers[] = {&type, &(unsigned){0}, &(CUcontext){NULL}};

    CHECK(cuPointerGetAttributes(COUNT_OF(wanted), wanted, answers, ADDRESS(block)));
    EXPECT_EQUAL(type, CU_MEMORYTYPE_DEVICE);
    if (is_registered)
        return;
    CHECK(cuMemGetAddressRange(&(CUdeviceptr){0}, &(size_t){0}, ADDRESS(block)));
    set_sync_memops(block);
    ask_buffer_id(block);
    is_registered = true;
}

SCENARIO(pack_wait_send)
{
    expect_real_waits_after(send_from_device);
}

/* Keeps 44% of the device, and frees as much again in blocks of 1% that never recur. */
static void work_in_half(int *done, const int *other_done)
{
    size_t total;

    kit_start();
    CHECK(cuMemGetInfo(&(size_t){0}, &total));
    EXPECT(device_memory(total / 100 * 44));
    for (int i = 0; i < 44; i++)
        CHECK(cuMemFree(ADDRESS(device_memory(total / 100 - i))));
    post(done, true);
    spin_until(other_done, true);
}

BARE_SCENARIO(two_halves)
{
    struct mailbox *mailbox = new_mailbox();
    pid_t other = fork();

    EXPECT(other >= 0);
    if (other == 0) {
        spin_until(&mailbox->sent, true);
        work_in_half(&mailbox->received, &mailbox->sent);
        _exit(EXIT_SUCCESS);
    }
    work_in_half(&mailbox->sent, &mailbox->received);
    expect_success_of(other);
}

static CUresult (*map_to_host)(void **view, CUdeviceptr address);

static void call_future_entry_point(int *block)
{
    void *view;

    EXPECT(map_to_host);
    CHECK(map_to_host(&view, ADDRESS(block)));
    EXPECT_HOST(view, peek(witness()));
}

SCENARIO(future_entry_point_by_dlsym)
{
    *(void **)&map_to_host = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuFutureMapToHost");
    expect_real_waits_after(call_future_entry_point);
}

SCENARIO(future_entry_point_by_resolver)
{
    CHECK(cuGetProcAddress("cuFutureMapToHost", (void **)&map_to_host, CUDA_VERSION, 0, NULL));
    expect_real_waits_after(call_future_entry_point);
}
