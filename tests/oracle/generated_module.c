#include "generated_module.h"

#include "harness/check.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct generated_module open_generated_module(const char *directory)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/kernels.so", directory);
    void *host_library = dlopen(path, RTLD_NOW);
    if (!host_library)
        FAIL("%s", dlerror());
    snprintf(path, sizeof path, "%s/kernels.ptx", directory);
    return (struct generated_module){read_ptx_image(path), host_library};
}

bool get_generated_kernel(const struct generated_module *module, size_t index,
                          struct generated_kernel *kernel)
{
    kernel->name = ptx_module_get_kernel_name(module->image.module, index);
    if (!kernel->name)
        return false;
    kernel->host_code = dlsym(module->host_library, kernel->name);
    EXPECT(kernel->host_code);
    kernel->seed = strtoull(kernel->name + strlen("kernel_"), nullptr, 10);
    return true;
}

struct launch_values get_launch_values(const struct launch *launch)
{
    return (struct launch_values){&launch->arguments,
                                  {launch->grid.x, launch->grid.y, launch->grid.z},
                                  {launch->block.x, launch->block.y, launch->block.z}};
}

struct interval get_buffer_interval(const struct memory_layout *memory, enum buffer buffer)
{
    if (buffer == BUFFER_COUNT)
        return (struct interval){};
    return (struct interval){memory->centers[buffer] - memory->radius,
                             memory->centers[buffer] + memory->radius};
}

void describe_arguments(const struct arguments *arguments)
{
    fputs("  pointers", stderr);
    for (unsigned index = 0; index < POINTER_COUNT; index++)
        fprintf(stderr, " %p", (void *)arguments->pointers[index]);
    fprintf(stderr,
            "\n  bias=%" PRId64 " l=%" PRId64 " z=%" PRIu64
            " n=%d m=%d k=%d u=%u v=%u s=%d c=%d b=%d\n",
            arguments->bias, arguments->l, arguments->z, arguments->n, arguments->m, arguments->k,
            arguments->u, arguments->v, arguments->s, arguments->c, arguments->b);
}
