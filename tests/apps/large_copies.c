/* Medium and large copies of pageable memory, which Slipstream stages on several threads. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/resident.h"
#include "harness/witness.h"

enum { SMALLEST = 2 * MIB, LARGEST = 22 * MIB, OPENING_COPIES = 6, UNTOUCHED = 0x5a, PAGE = 4096 };
enum { KIB = 1024, MEDIUM = 256 * KIB, MEDIUM_COPIES = 400 };

static unsigned char *host, *back;
static CUdeviceptr device;

static void *pages(void)
{
    void *memory = mmap(NULL, LARGEST, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    EXPECT(memory != MAP_FAILED);
    return memory;
}

/* Comes first. It copies enough for Slipstream to open its pipeline. */
SCENARIO(open)
{
    host = pages();
    back = pages();
    device = ADDRESS(device_memory(LARGEST));
    for (size_t i = 0; i < LARGEST; i++)
        host[i] = (unsigned char)(i + i / 251 + i / 65521);
    for (int i = 0; i < OPENING_COPIES; i++)
        CHECK(cuMemcpyHtoD(device, host, LARGEST));
    CHECK(cuCtxSynchronize());
}

static void expect_copy(size_t offset, size_t size, const unsigned char *source)
{
    EXPECT(memcmp(back + offset, source, size) == 0);
    EXPECT_EQUAL(back[offset - 1], UNTOUCHED);
    EXPECT_EQUAL(back[offset + size], UNTOUCHED);
}

static void make_round_trips(const int *sizes, size_t count)
{
    CUstream stream = non_blocking_stream();

    for (size_t i = 0; i < count; i++) {
        size_t size = sizes[i], offset = 1 + 5 * i;
        const unsigned char *source = host + 3 * i;

        CHECK(cuMemsetD8(device, UNTOUCHED, LARGEST));
        CHECK(cuCtxSynchronize());
        CHECK(i % 2 ? cuMemcpyHtoDAsync(device + offset, source, size, stream)
                    : cuMemcpyHtoD(device + offset, source, size));
        CHECK(cuStreamSynchronize(stream));
        CHECK(cuMemcpyDtoH(back, device, LARGEST));
        expect_copy(offset, size, source);

        memset(back, UNTOUCHED, LARGEST);
        CHECK(i % 2 ? cuMemcpyDtoH(back + offset, device + offset, size)
                    : cuMemcpyDtoHAsync(back + offset, device + offset, size, stream));
        CHECK(cuStreamSynchronize(stream));
        expect_copy(offset, size, source);
    }
}

SCENARIO(round_trips)
{
    static const int sizes[] = {SMALLEST,     SMALLEST + 1, 7 * MIB - 3, 16 * MIB - 1,
                                16 * MIB + 1, 20 * MIB,     21 * MIB + 5};

    make_round_trips(sizes, COUNT_OF(sizes));
}

/* Comes after `open`, and does the same for copies under 2 MiB. */
SCENARIO(open_medium)
{
    for (int i = 0; i < 16; i++)
        CHECK(cuMemcpyHtoD(device, host, SMALLEST - 1));
    CHECK(cuCtxSynchronize());
}

SCENARIO(medium_round_trips)
{
    static const int sizes[] = {64 * KIB + 1, 100000, 256 * KIB,   256 * KIB + 1,
                                700001,       MIB,    SMALLEST - 1};

    make_round_trips(sizes, COUNT_OF(sizes));
}

static void upload_repeatedly(int count)
{
    for (int i = 0; i < count; i++)
        CHECK(cuMemcpyHtoD(device, host, MEDIUM));
}

SCENARIO(medium_uploads)
{
    upload_repeatedly(MEDIUM_COPIES);
}

SCENARIO(medium_downloads)
{
    for (int i = 0; i < MEDIUM_COPIES; i++)
        CHECK(cuMemcpyDtoH(back, device, MEDIUM));
}

/* The mock driver reads the variable at each copy. */
SCENARIO(briefly_slow_pipeline)
{
    CHECK(setenv("SIM_PINNED_COPY_US", "100000", 1));
    upload_repeatedly(10);
    CHECK(unsetenv("SIM_PINNED_COPY_US"));
}

SCENARIO(medium_uploads_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    resident_start(&resident);
    upload_repeatedly(MEDIUM_COPIES);
    resident_end(&resident);
}

static void upload_once(void *)
{
    upload_repeatedly(1);
}

SCENARIO(medium_uploads_in_turns)
{
    for (int i = 0; i < ROUNDS; i++) {
        on_other_thread(upload_once, NULL);
        upload_once(NULL);
    }
}

SCENARIO(download_follows_a_skipped_wait)
{
    CUstream producer = non_blocking_stream();

    EACH_ROUND (value) {
        produce(producer, (int *)device, value);
        CRITICAL_WAIT(producer);
        CHECK(cuMemcpyDtoH(back, device, SMALLEST));
        EXPECT_HOST((int *)back, value);
    }
}

static void write_source(void *value)
{
    usleep(SLOW_US);
    set_buffer((int *)host, (int)(intptr_t)value);
}

SCENARIO(upload_follows_a_host_function)
{
    CUstream stream = blocking_stream();

    for (int value = 1; value <= ROUNDS; value++) {
        CHECK(cuLaunchHostFunc(stream, write_source, (void *)(intptr_t)value));
        CHECK(cuMemcpyHtoD(device, host, SMALLEST));
        EXPECT_DEVICE(NULL, (int *)device, value);
    }
}

SCENARIO(async_upload_behind_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    resident_start(&resident);
    CHECK(cuMemcpyHtoDAsync(device, host, SMALLEST, resident.stream));
    resident_end(&resident);
}

enum { SNAPSHOTS = 100 };

static int snapshots;

/* On a slow machine the writer would always be in the driver, and no copy would be piped. */
static void let_reader_run_alone(void)
{
    int enough = peek(&snapshots) + 3;

    while (peek(&snapshots) < enough && peek(&snapshots) < SNAPSHOTS)
        usleep(100);
}

static void *overwrite(void *unused)
{
    CHECK(cuCtxSetCurrent(kit.context));
    for (unsigned value = 1; peek(&snapshots) < SNAPSHOTS; value++) {
        CHECK(cuMemsetD32Async(device, value, LARGEST / sizeof value, NULL));
        CHECK(cuStreamSynchronize(NULL));
        if (value % 8 == 0)
            let_reader_run_alone();
        usleep(value * 997 % 20000);
    }
    return unused;
}

/* Either may come first, but the stream runs each as a whole. */
SCENARIO(snapshots_are_whole)
{
    const int *words = (int *)back;
    pthread_t writer;

    CHECK(cuMemsetD8(device, 0, LARGEST));
    CHECK(pthread_create(&writer, NULL, overwrite, NULL));
    for (int taken = 1; taken <= SNAPSHOTS; taken++) {
        CHECK(cuMemcpyDtoH(back, device, LARGEST));
        EXPECT_EQUAL(words[0], words[LARGEST / sizeof *words - 1]);
        __atomic_store_n(&snapshots, taken, __ATOMIC_RELEASE);
    }
    CHECK(pthread_join(writer, NULL));
}

static pthread_t main_thread;

static void unprotect(int signal, siginfo_t *fault, void *unused)
{
    (void)signal, (void)unused;
    if (!pthread_equal(pthread_self(), main_thread))
        abort();
    mprotect((void *)((uintptr_t)fault->si_addr & -(uintptr_t)PAGE), PAGE, PROT_READ | PROT_WRITE);
}

/* As a garbage collector or a checkpointer does. */
SCENARIO(handled_page_faults)
{
    main_thread = pthread_self();
    CHECK(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO},
                    NULL));
    CHECK(mprotect(host, LARGEST, PROT_NONE));
    CHECK(mprotect(back, LARGEST, PROT_READ));
    CHECK(cuMemcpyHtoD(device, host + 1, LARGEST - 1));
    CHECK(cuMemcpyDtoH(back + 1, device, LARGEST - 1));
    EXPECT(memcmp(back + 1, host + 1, LARGEST - 1) == 0);
}

struct layout {
    size_t width, height, depth, host_pitch, device_pitch;
    size_t slice_height; /* 0 for a 2D copy */
};

enum { BOX_X = 3, BOX_Y = 2 };

/* A box with gaps starts at BOX_X and BOX_Y, if it has space for that. */
static size_t get_x(struct layout layout, size_t pitch)
{
    return layout.width + BOX_X <= pitch ? BOX_X : 0;
}

static size_t get_y(struct layout layout)
{
    return layout.slice_height == layout.height ? 0 : BOX_Y;
}

static size_t get_row_offset(struct layout layout, size_t pitch, size_t row)
{
    return (row / layout.height * layout.slice_height + row % layout.height + get_y(layout)) *
               pitch +
           get_x(layout, pitch);
}

#define BOX_SIDE(side, type, address, pitch)                                                       \
    .side##MemoryType = CU_MEMORYTYPE_##type, .side##Host = (void *)(address),                     \
    .side##Device = ADDRESS(address), .side##Pitch = (pitch),                                      \
    .side##XInBytes = get_x(layout, pitch), .side##Y = get_y(layout)
#define BOX_SIZE .WidthInBytes = layout.width, .Height = layout.height
#define BOX_UPLOAD                                                                                 \
    BOX_SIDE(src, HOST, host, layout.host_pitch),                                                  \
        BOX_SIDE(dst, DEVICE, device, layout.device_pitch), BOX_SIZE
#define BOX_DOWNLOAD                                                                               \
    BOX_SIDE(src, DEVICE, device, layout.device_pitch),                                            \
        BOX_SIDE(dst, HOST, back, layout.host_pitch), BOX_SIZE
#define BOX_SLICES                                                                                 \
    .Depth = layout.depth, .srcHeight = layout.slice_height, .dstHeight = layout.slice_height

/* `back` must hold the rows of `host`, at this pitch, and nothing else. */
static void expect_rows(struct layout layout, size_t pitch)
{
    static unsigned char expected[LARGEST];

    memset(expected, UNTOUCHED, LARGEST);
    for (size_t row = 0; row < layout.height * layout.depth; row++)
        memcpy(expected + get_row_offset(layout, pitch, row),
               host + get_row_offset(layout, layout.host_pitch, row), layout.width);
    EXPECT(memcmp(back, expected, LARGEST) == 0);
}

static void copy_box_both_ways(struct layout layout)
{
    CHECK(cuMemsetD32(device, UNTOUCHED * 0x01010101U, LARGEST / 4));
    CHECK(layout.slice_height ? cuMemcpy3D(&(CUDA_MEMCPY3D){BOX_UPLOAD, BOX_SLICES})
                              : cuMemcpy2DUnaligned(&(CUDA_MEMCPY2D){BOX_UPLOAD}));
    CHECK(cuMemcpyDtoH(back, device, LARGEST));
    expect_rows(layout, layout.device_pitch);

    memset(back, UNTOUCHED, LARGEST);
    CHECK(layout.slice_height ? cuMemcpy3DAsync(&(CUDA_MEMCPY3D){BOX_DOWNLOAD, BOX_SLICES}, NULL)
                              : cuMemcpy2DAsync(&(CUDA_MEMCPY2D){BOX_DOWNLOAD}, NULL));
    CHECK(cuStreamSynchronize(NULL));
    expect_rows(layout, layout.host_pitch);
}

SCENARIO(pitched_round_trips)
{
    static const struct layout layouts[] = {
        {1000, 3000, 1, 1000, 1000, 0},   {1000, 1000, 1, 1000, 1024, 0},
        {999, 1001, 1, 1500, 999, 0},     {7, 20000, 1, 11, 512, 0},
        {40001, 500, 1, 40007, 40448, 0}, {MEDIUM - 8, 9, 1, MEDIUM, MEDIUM, 0},
        {500, 60, 70, 503, 512, 60},      {512, 300, 1, 600, 1024, 310}};

    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        copy_box_both_ways(layouts[i]);
}

/* Boxes that only the driver can copy: with gaps between slices, with wide rows, and small ones. */
SCENARIO(irregular_boxes)
{
    static const struct layout layouts[] = {{500, 60, 70, 503, 512, 64},
                                            {600000, 3, 1, 700000, 800000, 0},
                                            {20, 5, 1, 30, 40, 0},
                                            {256, 256, 1, 300, 512, 0}};

    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        copy_box_both_ways(layouts[i]);
}

SCENARIO(small_boxes_without_gaps)
{
    copy_box_both_ways((struct layout){20, 5, 1, 20, 20, 0});
    copy_box_both_ways((struct layout){100, 6, 7, 100, 100, 6});
}

/* Every other page is a gap that no access may touch, even to raise a handled fault. */
SCENARIO(gaps_are_not_touched)
{
    struct layout layout = {PAGE, 1000, 1, (size_t)2 * PAGE, PAGE, 0};
    CUDA_MEMCPY2D plane = {BOX_DOWNLOAD};

    plane.dstXInBytes = plane.dstY = 0;
    CHECK(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = _exit}, NULL));
    for (size_t row = 0; row < layout.height; row++)
        CHECK(mprotect(back + row * layout.host_pitch + PAGE, PAGE, PROT_NONE));
    CHECK(cuMemcpy2D(&plane));
    EXPECT(memcmp(back + layout.host_pitch, host + (size_t)(BOX_Y + 1) * PAGE, PAGE) == 0);
}

/* Prints the result of each, for comparison with the driver's. */
SCENARIO(invalid_boxes)
{
    struct layout layout = {1000, 3000, 1, 1024, 2048, 3010};
    CUDA_MEMCPY3D boxes[9];

    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        boxes[i] = (CUDA_MEMCPY3D){BOX_UPLOAD, BOX_SLICES};
    boxes[0].srcPitch = 999;
    boxes[1].dstXInBytes = 1049;
    boxes[2].dstDevice += LARGEST - 4 * MIB; /* enough for the source's extent only */
    boxes[3].srcMemoryType = CU_MEMORYTYPE_DEVICE;
    boxes[4].srcLOD = 1;
    boxes[5].Depth = 2;
    boxes[5].srcHeight = boxes[5].dstHeight = 3000; /* which leaves no space for BOX_Y */
    boxes[6].srcHost = NULL;
    boxes[7].Height = 0;
    boxes[8].reserved0 = host;
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        printf("%zu: %d\n", i, cuMemcpy3D(&boxes[i]));
}

SCENARIO(bad_ranges_fail)
{
    EXPECT_EQUAL(cuMemcpyDtoH(back, device + MIB, LARGEST), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemcpyHtoD(device + MIB, host, LARGEST), CUDA_ERROR_INVALID_VALUE);
}

SCENARIO(reset)
{
    CHECK(cuDevicePrimaryCtxReset(0));
    kit_start();
}
