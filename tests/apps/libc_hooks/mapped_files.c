/* A store to a shared mapping of a file is output, so waits are real while there may be one. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/witness.h"

enum { FILE_BYTES = 4096, READ_WRITE = PROT_READ | PROT_WRITE };

static int resize_file(int descriptor)
{
    EXPECT(descriptor >= 0);
    CHECK(ftruncate(descriptor, FILE_BYTES));
    return descriptor;
}

static int create_file(const char *path)
{
    return resize_file(open(path, O_RDWR | O_CREAT, 0600));
}

static void *map_file(int descriptor, int protection, int flags)
{
    errno = EDOM;

    void *address = mmap(nullptr, FILE_BYTES, protection, flags, descriptor, 0);

    EXPECT(address != MAP_FAILED && errno == EDOM);
    return address;
}

/* With --expect-early, returns only while a wait is deferred. */
static void defer_wait(void)
{
    for (int value = 1; value <= 100; value++) {
        produce(nullptr, kit.scratch, value);
        CRITICAL_WAIT(nullptr);
        if (!expect_early || !produced())
            return;
    }
    FAIL("no wait was deferred");
}

static void expect_no_deferred_waits(void)
{
    EXPECT(produced());
    expect_real_waits(nullptr);
}

SCENARIO(writable)
{
    int descriptor = create_file("output");

    defer_wait();
    map_file(descriptor, READ_WRITE, MAP_SHARED);
    expect_no_deferred_waits();
}

BARE_SCENARIO(before_cuda)
{
    map_file(create_file("output"), READ_WRITE, MAP_SHARED);
    kit_start();
    expect_no_deferred_waits();
}

SCENARIO(made_writable)
{
    void *address = map_file(create_file("output"), PROT_READ, MAP_SHARED);

    defer_wait();
    CHECK(mprotect(address, FILE_BYTES, READ_WRITE));
    expect_no_deferred_waits();
}

SCENARIO(moved_and_made_writable)
{
    long address =
        syscall(SYS_mmap, nullptr, FILE_BYTES, PROT_READ, MAP_SHARED, create_file("output"), 0L);
    void *destination = map_file(-1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS);

    defer_wait();
    EXPECT(mremap((void *)address, FILE_BYTES, FILE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED,
                  destination) == destination);
    CHECK(mprotect(destination, FILE_BYTES, READ_WRITE));
    expect_no_deferred_waits();
}

SCENARIO(not_output)
{
    int unlinked = create_file("unlinked");
    char name[64];

    CHECK(unlink("unlinked"));
    map_file(unlinked, READ_WRITE, MAP_SHARED);
    map_file(create_file("private"), READ_WRITE, MAP_PRIVATE);
    map_file(create_file("read_only"), PROT_READ, MAP_SHARED);
    map_file(resize_file(memfd_create("memory", 0)), READ_WRITE, MAP_SHARED);
    map_file(open("/dev/zero", O_RDWR), READ_WRITE, MAP_SHARED);
    CHECK(mprotect(map_file(-1, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS), FILE_BYTES, READ_WRITE));
    snprintf(name, sizeof name, "/slipstream-test-%d", getpid());
    map_file(resize_file(shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600)), READ_WRITE, MAP_SHARED);
    CHECK(shm_unlink(name));
    defer_wait();
}
