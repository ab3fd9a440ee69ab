/* Hooks a function of the driver by overwriting its code, under the constraints of UCX: the jump
 * takes 12 bytes, and only a few kinds of instruction can be relocated. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/witness.h"

enum { JUMP_SIZE = 12, FREE_COUNT = 50 };

typedef CUresult (*free_function)(CUdeviceptr address);

static free_function original_free;
static int hook_call_count;

/* Relocates PUSH, MOV %rsp,%rbp, SUB $imm8,%rsp and MOV $imm32,%reg. Returns 0 for all others. */
static size_t get_relocatable_length(const uint8_t *code)
{
    if ((code[0] & 0xf8) == 0x50)
        return 1;
    if (code[0] == 0x41 && (code[1] & 0xf8) == 0x50)
        return 2;
    if (memcmp(code, "\x48\x89\xe5", 3) == 0)
        return 3;
    if (memcmp(code, "\x48\x83\xec", 3) == 0)
        return 4;
    return (code[0] & 0xf8) == 0xb8 ? 5 : 0;
}

/* Writes MOVABS $target,%rax and JMP *%rax. */
static void write_jump(uint8_t *code, uintptr_t target)
{
    code[0] = 0x48;
    code[1] = 0xb8;
    memcpy(code + 2, &target, sizeof target);
    code[10] = 0xff;
    code[11] = 0xe0;
}

/* Redirects `function` to `hook`, and returns the address at which the original can be called. */
static void *patch_function(uint8_t *function, uintptr_t hook)
{
    size_t page_size = sysconf(_SC_PAGESIZE), length = 0;
    uint8_t *page = function - (uintptr_t)function % page_size;
    size_t span = function + JUMP_SIZE - page;
    uint8_t *original =
        mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    EXPECT(original != MAP_FAILED);
    while (length < JUMP_SIZE) {
        if (!get_relocatable_length(function + length))
            FAIL("cannot relocate the instruction at offset %zu", length);
        length += get_relocatable_length(function + length);
    }
    memcpy(original, function, length);
    write_jump(original + length, (uintptr_t)(function + length));
    CHECK(mprotect(original, page_size, PROT_READ | PROT_EXEC));
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): other threads may run this page */
    CHECK(mprotect(page, span, PROT_READ | PROT_WRITE | PROT_EXEC));
    write_jump(function, hook);
    CHECK(mprotect(page, span, PROT_READ | PROT_EXEC));
    return original;
}

/* Like UCX's hook, this one calls the driver. */
static CUresult hook_free(CUdeviceptr address)
{
    size_t size;

    CHECK(cuMemGetAddressRange(NULL, &size, address));
    EXPECT_EQUAL(size, BUFFER_BYTES);
    hook_call_count++;
    return original_free(address);
}

static void *look_up_free(void)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemFree_v2");
}

/* Frees through a direct link, a new lookup by handle, and a new answer of the resolver. */
static void expect_hook_to_see_every_free(void)
{
    free_function by_handle, by_resolver;

    *(void **)&by_handle = look_up_free();
    CHECK(cuGetProcAddress("cuMemFree", (void **)&by_resolver, CUDA_VERSION, 0, NULL));
    hook_call_count = 0;
    for (int i = 0; i < FREE_COUNT; i++) {
        CHECK(cuMemFree(ADDRESS(device_buffer())));
        CHECK(by_handle(ADDRESS(device_buffer())));
        CHECK(by_resolver(ADDRESS(device_buffer())));
    }
    EXPECT_EQUAL(hook_call_count, 3 * FREE_COUNT);
}

SCENARIO(patch)
{
    *(void **)&original_free = patch_function(look_up_free(), (uintptr_t)hook_free);
    expect_hook_to_see_every_free();
    warm_up(NULL);
}

/* Follows the scenario "patch". */
SCENARIO(disable)
{
    CHECK(cuCtxSynchronize());
    EXPECT(dlopen("libm.so.6", RTLD_NOW | RTLD_DEEPBIND));
    for (int round = 0; round < 3; round++)
        expect_hook_to_see_every_free();
}
