/* Runs each argument as a command, and prints a line for each result.
 *
 *   file=PATH, copy=PATH, preserved=PATH   open an image
 *   wrapper=VERSION                        pass later images through a runtime wrapper
 *   target=PTX_VERSION,BINARY_VERSION
 *   unread                                 print the count of unread bytes
 *   load=PATH, unload, collect             dlopen, dlclose, and collect the embedded fatbins
 *   chdir=PATH
 *   embedded=SYMBOL                        print the traits from the embedded fatbins
 *   SYMBOL                                 print the traits from the image
 *   ptx, embedded_ptx=SYMBOL               print the first kernel of the running code's PTX
 *   unread_ptx                             print the count of unread bytes of that PTX
 *   entries                                print each PTX entry's architecture and first kernel
 *   swap                                   exchange the image with a second one */
#include "guarded_file.h"
#include "image/container.h"
#include "image/embedded.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <unistd.h>

struct query_state {
    struct image *image, *other_image;
    struct image_target target;
    unsigned wrapper_version;
    void *library;
};

static void print_traits(unsigned traits)
{
    static const char *const names[] = {
        "none",
        "grid_id",
        "trap",
        "grid_id+trap",
        "tensor_map",
        "grid_id+tensor_map",
        "trap+tensor_map",
        "grid_id+trap+tensor_map",
    };
    if (traits != TRAITS_UNKNOWN && traits >= sizeof names / sizeof *names)
        errx(1, "unexpected traits %#x", traits);
    puts(traits == TRAITS_UNKNOWN ? "unknown" : names[traits]);
}

/* Releases `module`. */
static void print_module(struct ptx_module *module, const struct summary_failure *failure)
{
    puts(module ? ptx_module_get_kernel_name(module, 0) : failure->text);
    ptx_module_release(module);
}

static void print_entries(struct image *image)
{
    struct ptx_entry_info info;
    struct summary_failure failure;
    for (size_t index = 0; image_get_ptx_entry(image, index, &info); index++) {
        printf("%d%s:", info.architecture, info.suffix);
        print_module(image_acquire_ptx_entry(image, index, &failure), &failure);
    }
}

static struct image *open_memory_image(const char *path, unsigned wrapper_version,
                                       bool is_preserved)
{
    struct guarded_file file = read_guarded_file(path);
    struct fatbin_wrapper wrapper = {WRAPPER_MAGIC, wrapper_version, file.data, nullptr};
    struct image *image =
        image_open(wrapper_version ? (void *)&wrapper : (void *)file.data, is_preserved);
    if (!is_preserved)
        memset(file.data, 0, file.size);
    return image;
}

static void replace_image(struct query_state *state, struct image *image)
{
    image_close(state->image);
    state->image = image;
}

static void swap_images(struct query_state *state)
{
    struct image *image = state->image;
    state->image = state->other_image;
    state->other_image = image;
}

static void run_assignment(struct query_state *state, const char *key, char *value)
{
    if (strcmp(key, "file") == 0) {
        replace_image(state, image_open_file(value));
    } else if (strcmp(key, "copy") == 0 || strcmp(key, "preserved") == 0) {
        replace_image(state, open_memory_image(value, state->wrapper_version, *key == 'p'));
    } else if (strcmp(key, "wrapper") == 0) {
        state->wrapper_version = strtoul(value, nullptr, 10);
    } else if (strcmp(key, "target") == 0) {
        state->target.ptx_version = (int)strtol(value, &value, 10);
        state->target.binary_version = (int)strtol(value + 1, nullptr, 10);
    } else if (strcmp(key, "load") == 0) {
        state->library = dlopen(value, RTLD_NOW);
        if (!state->library)
            errx(1, "dlopen: %s", dlerror());
    } else if (strcmp(key, "chdir") == 0) {
        if (chdir(value) != 0)
            err(1, "chdir to %s", value);
    } else if (strcmp(key, "embedded") == 0) {
        print_traits(image_find_embedded_traits(state->target, value));
    } else if (strcmp(key, "embedded_ptx") == 0) {
        struct summary_failure failure;
        print_module(image_acquire_embedded_ptx(state->target, value, &failure), &failure);
    } else {
        errx(1, "unknown command '%s'", key);
    }
}

int main(int argument_count, char **arguments)
{
    struct query_state state = {};
    struct summary_failure failure;
    for (int index = 1; index < argument_count; index++) {
        char *value = arguments[index];
        const char *key = strsep(&value, "=");
        if (value)
            run_assignment(&state, key, value);
        else if (strcmp(key, "unread") == 0)
            printf("%zu\n", image_count_unread_bytes(state.image, state.target));
        else if (strcmp(key, "ptx") == 0)
            print_module(image_acquire_ptx(state.image, state.target, &failure), &failure);
        else if (strcmp(key, "unread_ptx") == 0)
            printf("%zu\n", image_count_unread_ptx_bytes(state.image, state.target));
        else if (strcmp(key, "entries") == 0)
            print_entries(state.image);
        else if (strcmp(key, "swap") == 0)
            swap_images(&state);
        else if (strcmp(key, "collect") == 0)
            image_collect_embedded_fatbins();
        else if (strcmp(key, "unload") == 0 && state.library)
            dlclose(state.library);
        else
            print_traits(image_get_traits(state.image, state.target, key));
    }
    image_close(state.image);
    image_close(state.other_image);
    return 0;
}
