/* Reads and analyzes mutated and truncated copies of images. A read past the end of a copy faults.
 * Usage: fuzz SEED ITERATION_COUNT PATH... */
#include "guarded_file.h"
#include "kernel/analysis/summary.h"
#include "kernel/image/image.h"
#include "random.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>

/* Favors the start and the end of an image, where the headers and tables are. */
static size_t choose_offset(uint64_t *state, size_t size)
{
    size_t range = (size_t)16 << generate_random(state) % 14;
    size_t distance = generate_random(state) % (range < size ? range : size);
    return generate_random(state) % 2 ? distance : size - 1 - distance;
}

static void mutate_bytes(uint64_t *state, unsigned char *data, size_t size)
{
    static const char punctuation[] = "{}();\"/*.";
    size_t offset = choose_offset(state, size);
    size_t length = (size_t)1 << generate_random(state) % 4;
    switch (generate_random(state) % 4) {
    case 0:
        data[offset] ^= 1U << generate_random(state) % 8;
        break;
    case 1:
        data[offset] = generate_random(state);
        break;
    case 2:
        data[offset] = punctuation[generate_random(state) % sizeof punctuation];
        break;
    default:
        offset -= offset % length;
        if (length <= size - offset)
            memset(data + offset, generate_random(state) % 2 ? 0xff : 0, length);
    }
}

/* Returns the offset of a random word of PTX text, and its size. */
static size_t choose_word(uint64_t *state, const unsigned char *text, size_t size,
                          size_t *word_size)
{
    size_t start = generate_random(state) % size;
    while (start > 0 && isalnum(text[start - 1]))
        start--;
    for (*word_size = 0; start + *word_size < size && isalnum(text[start + *word_size]);)
        ++*word_size;
    return start;
}

/* Overwrites a word with another of the same size and initial, which often leaves valid PTX. */
static void mutate_word(uint64_t *state, unsigned char *text, size_t size)
{
    for (int attempt = 0; attempt < 1000; attempt++) {
        size_t word_size, other_size;
        size_t offset = choose_word(state, text, size, &word_size);
        size_t other_offset = choose_word(state, text, size, &other_size);
        if (word_size != 0 && word_size == other_size &&
            (text[offset] == text[other_offset] || generate_random(state) % 8 == 0)) {
            memmove(text + offset, text + other_offset, word_size);
            return;
        }
    }
}

/* The arguments have their exact size, so that a sanitizer sees a read past them. */
static void evaluate_summary(uint64_t *state, const struct kernel_summary *summary)
{
    static struct access_range ranges[MAX_SUMMARY_ACCESSES];
    unsigned char *arguments = malloc(summary->argument_size + (summary->argument_size == 0));
    if (!arguments)
        err(1, "malloc");
    for (int repeat = 0; repeat < 4; repeat++) {
        static const unsigned char extremes[] = {0, 0, 0, 0, 1, 0x7f, 0x80, 0xff};
        for (unsigned offset = 0; offset < summary->argument_size; offset++)
            arguments[offset] = extremes[generate_random(state) % sizeof extremes];
        unsigned size = generate_random(state) >> generate_random(state) % 40;
        summary_evaluate(
            summary, &(struct launch_values){arguments, {size, 2, 1}, {size % 1025, 1, 3}}, ranges);
        for (unsigned index = 0; index < summary->access_count; index++) {
            if (ranges[index].is_bounded && ranges[index].start > ranges[index].end)
                errx(1, "range %u ends before its start", index);
        }
    }
    free(arguments);
}

/* Analyzes a few kernels, and returns how many have a summary. */
static size_t analyze_kernels(uint64_t *state, struct image *image, struct image_target target)
{
    struct summary_failure failure;
    image_count_unread_ptx_bytes(image, target);
    struct ptx_module *module = image_acquire_ptx(image, target, &failure);
    size_t kernel_count = 0, summary_count = 0;
    while (module && ptx_module_get_kernel_name(module, kernel_count))
        kernel_count++;
    for (int repeat = 0; repeat < 3 && kernel_count != 0; repeat++) {
        const char *name =
            ptx_module_get_kernel_name(module, generate_random(state) % kernel_count);
        struct kernel_summary *summary = summary_create(module, name, &failure);
        if (summary) {
            evaluate_summary(state, summary);
            summary_count++;
        }
        free(summary);
    }
    ptx_module_release(module);
    return summary_count;
}

static void mutate_image(uint64_t *state, unsigned char *data, size_t size, bool mutates_words)
{
    size_t count = 1 + generate_random(state) % (mutates_words ? 1 + size / 400 : 4);
    while (count-- > 0)
        (mutates_words ? mutate_word : mutate_bytes)(state, data, size);
}

/* Returns how many mutations gave known traits or a summary. */
static size_t fuzz_file(uint64_t *state, const char *path, size_t iteration_count)
{
    struct guarded_file original = read_guarded_file(path);
    struct guarded_file buffer = read_guarded_file(path);
    bool is_text = original.data[original.size - 1] == 0 && strstr(path, ".ptx");
    size_t known_count = 0;
    for (size_t iteration = 0; iteration < iteration_count; iteration++) {
        size_t size = iteration % 8 ? original.size : 1 + choose_offset(state, original.size);
        unsigned char *data = memcpy(buffer.data + buffer.size - size, original.data, size);
        mutate_image(state, data, size, is_text && iteration % 2);
        struct image *image = image_open_bytes((struct bytes){data, size});
        struct image_target target = {75, iteration % 3 ? 90 : 0};
        image_count_unread_bytes(image, target);
        bool has_traits = image_get_traits(image, target, "store_grid_id") != TRAITS_UNKNOWN;
        known_count += analyze_kernels(state, image, target) != 0 || has_traits;
        image_close(image);
    }
    return known_count;
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 4)
        errx(2, "usage: fuzz SEED ITERATION_COUNT PATH...");
    uint64_t state = strtoull(arguments[1], nullptr, 10);
    size_t iteration_count = strtoull(arguments[2], nullptr, 10);
    for (int index = 3; index < argument_count; index++) {
        size_t known_count = fuzz_file(&state, arguments[index], iteration_count);
        printf("%s: %zu of %zu are readable\n", arguments[index], known_count, iteration_count);
        if (known_count == 0 || known_count == iteration_count)
            errx(1, "expected both readable and unreadable mutations of %s", arguments[index]);
    }
    return 0;
}
