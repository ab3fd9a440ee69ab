/* Prints a kernel's summary for one launch, on one line.
 * Usage: query PATH KERNEL GRID BLOCK ARGUMENT...
 *
 * GRID and BLOCK are X or X,Y. An ARGUMENT is a 32-bit number, a 64-bit number that ends in L, or a
 * letter from A to H for a pointer into an allocation of its own. The output has the flags, then
 * each access: its base, r and w, and either [start,end) or the offset of an unbounded range's base
 * after a question mark. With GRID `inputs`, it has the summary's input offsets instead. */
#include "kernel/analysis/summary.h"
#include "kernel/image/image.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

constexpr unsigned ALLOCATION_BITS = 40;

static void pack_arguments(char **arguments, unsigned char *buffer, size_t capacity)
{
    for (size_t offset = 0; *arguments; arguments++) {
        char *end;
        bool is_pointer = **arguments >= 'A' && **arguments <= 'H';
        uint64_t value = strtoull(*arguments + is_pointer, &end, 0);
        size_t size = is_pointer || *end == 'L' ? 8 : 4;
        if (is_pointer)
            value += (uint64_t)(**arguments - 'A' + 1) << ALLOCATION_BITS;
        offset = (offset + size - 1) & -size;
        if (offset + size > capacity)
            errx(2, "too many arguments");
        memcpy(buffer + offset, &value, size);
        offset += size;
    }
}

static void parse_dimensions(char *text, unsigned *dimensions)
{
    dimensions[0] = strtoul(text, &text, 0);
    dimensions[1] = *text == ',' ? strtoul(text + 1, nullptr, 0) : 1;
    dimensions[2] = 1;
}

static void print_flags(unsigned flags)
{
    static const char *const names[] = {"loads_pointer", "may_spin",         "may_trap",
                                        "prints",        "launches",         "grid_id",
                                        "textures",      "computes_pointer", "stores_clock"};
    for (unsigned bit = 0; bit < sizeof names / sizeof *names; bit++) {
        if (flags >> bit & 1)
            printf(" %s", names[bit]);
    }
}

static void print_access(const struct summary_access *access, struct access_range range)
{
    uint64_t origin = 0;
    if (access->base == BASE_PARAMETER) {
        uint64_t number = (range.base + (1ULL << (ALLOCATION_BITS - 1))) >> ALLOCATION_BITS;
        origin = number << ALLOCATION_BITS;
        printf(" %c", number >= 1 && number <= 8 ? (int)('A' + number - 1) : '0');
    } else {
        printf(" %s%s", access->base == BASE_MANAGED_SYMBOL ? "managed:" : "", access->symbol);
    }
    printf(":%s%s", access->is_read ? "r" : "", access->is_written ? "w" : "");
    if (!range.is_bounded)
        printf("?%" PRId64, (int64_t)(range.base - origin));
    else if (range.start == range.end)
        printf("[)");
    else
        printf("[%" PRId64 ",%" PRId64 ")", (int64_t)(range.start - origin),
               (int64_t)(range.end - origin));
}

static void print_launch(const struct kernel_summary *summary, char **arguments)
{
    static unsigned char buffer[1 << 15];
    struct launch_values launch = {.arguments = buffer};
    struct access_range ranges[MAX_SUMMARY_ACCESSES];
    parse_dimensions(arguments[0], launch.grid);
    parse_dimensions(arguments[1], launch.block);
    pack_arguments(arguments + 2, buffer, sizeof buffer);
    summary_evaluate(summary, &launch, ranges);
    print_flags(summary->flags);
    for (unsigned index = 0; index < summary->access_count; index++)
        print_access(&summary->accesses[index], ranges[index]);
}

int main(int argument_count, char **arguments)
{
    bool prints_inputs = argument_count == 4 && strcmp(arguments[3], "inputs") == 0;
    if (argument_count < 5 && !prints_inputs)
        errx(2, "usage: query PATH KERNEL GRID BLOCK ARGUMENT...");
    struct summary_failure failure;
    struct image *image = image_open_file(arguments[1]);
    struct ptx_module *module = image_acquire_ptx_entry(image, 0, &failure);
    image_close(image);
    struct kernel_summary *summary =
        module ? summary_create(module, arguments[2], &failure) : nullptr;
    ptx_module_release(module);
    if (!summary) {
        printf("unknown: %s", failure.text);
    } else if (prints_inputs) {
        printf("%u bytes:", summary->argument_size);
        for (unsigned index = 0; index < summary->input_count; index++)
            printf(" %u", summary->input_offsets[index]);
    } else {
        print_launch(summary, arguments + 3);
    }
    putchar('\n');
    free(summary);
    return 0;
}
