/* Interprets generated programs, and fails if a store is outside every range of its pointer.
 * Usage: differential FIRST_SEED PROGRAM_COUNT */
#include "../image/random.h"
#include "generator.h"
#include "kernel/analysis/summary.h"
#include "kernel/image/image.h"

#include <err.h>
#include <inttypes.h>

constexpr unsigned LAUNCH_COUNT = 24;
constexpr unsigned THREAD_SAMPLE_COUNT = 10;
constexpr unsigned STEP_LIMIT = 1500;

struct trial {
    uint64_t seed;
    char *text;
    struct program program;
    struct kernel_summary *summary;
    struct {
        uint64_t pointers[POINTER_COUNT];
        int32_t scalars[SCALAR_COUNT];
    } arguments;
    struct launch_values launch;
    struct access_range ranges[MAX_SUMMARY_ACCESSES];
    uint64_t registers[REGISTER_COUNT];
    size_t bounded_count, unbounded_count;
};

[[noreturn]] static void report_miss(const struct trial *trial, unsigned pointer, uint64_t address)
{
    const int32_t *scalars = trial->arguments.scalars;
    errx(1,
         "%sseed %" PRIu64 ": no range has pointer %u + %" PRId64 " in thread %" PRIu64
         " of %u, block %" PRIu64 " of %u, with scalars %d %d %d %d",
         trial->text, trial->seed, pointer, (int64_t)(address - trial->arguments.pointers[pointer]),
         trial->registers[REGISTER_THREAD], trial->launch.block[0],
         trial->registers[REGISTER_BLOCK], trial->launch.grid[0], scalars[0], scalars[1],
         scalars[2], scalars[3]);
}

static void check_store(void *context, unsigned pointer, uint64_t address)
{
    struct trial *trial = context;
    bool has_unbounded_range = trial->summary->flags & SUMMARY_LOADS_POINTER;
    for (unsigned index = 0; index < trial->summary->access_count; index++) {
        struct access_range range = trial->ranges[index];
        if (trial->summary->accesses[index].parameter_offset != 8 * pointer)
            continue;
        if (range.is_bounded && address >= range.start && address < range.end) {
            trial->bounded_count++;
            return;
        }
        has_unbounded_range |= !range.is_bounded;
    }
    if (!has_unbounded_range)
        report_miss(trial, pointer, address);
    trial->unbounded_count++;
}

/* Favors the first and the last index. */
static uint64_t choose_index(uint64_t *state, unsigned count)
{
    uint64_t choice = generate_random(state) % 4;
    return choice == 0 ? 0 : choice == 1 ? count - 1 : generate_random(state) % count;
}

static void run_launch(struct trial *trial, uint64_t *state)
{
    static const unsigned block_sizes[] = {1, 2, 5, 32, 1024};
    static const unsigned grid_sizes[] = {1, 1, 2, 3, 7, 100, 1 << 21, (1 << 22) + 1, INT32_MAX};
    uint64_t *registers = trial->registers;
    trial->launch = (struct launch_values){&trial->arguments, {1, 1, 1}, {1, 1, 1}};
    registers[REGISTER_BLOCK_SIZE] = trial->launch.block[0] =
        block_sizes[generate_random(state) % (sizeof block_sizes / sizeof *block_sizes)];
    registers[REGISTER_GRID_SIZE] = trial->launch.grid[0] =
        grid_sizes[generate_random(state) % (sizeof grid_sizes / sizeof *grid_sizes)];
    for (unsigned index = 0; index < POINTER_COUNT; index++)
        registers[REGISTER_POINTERS + index] = trial->arguments.pointers[index] = (index + 1ULL)
                                                                                  << 44;
    for (unsigned index = 0; index < SCALAR_COUNT; index++) {
        trial->arguments.scalars[index] = (int32_t)generate_scalar(state);
        registers[REGISTER_SCALARS + index] = (uint32_t)trial->arguments.scalars[index];
    }
    summary_evaluate(trial->summary, &trial->launch, trial->ranges);
    for (unsigned sample = 0; sample < THREAD_SAMPLE_COUNT; sample++) {
        registers[REGISTER_THREAD] = choose_index(state, trial->launch.block[0]);
        registers[REGISTER_BLOCK] = choose_index(state, trial->launch.grid[0]);
        run_thread(&trial->program, registers, STEP_LIMIT, check_store, trial);
    }
}

static void analyze_program(struct trial *trial)
{
    size_t size;
    FILE *stream = open_memstream(&trial->text, &size);
    if (!stream)
        err(1, "open_memstream");
    print_program(stream, &trial->program);
    fclose(stream);
    struct summary_failure failure;
    struct image *image = image_open(trial->text, true);
    struct ptx_module *module = image_acquire_ptx_entry(image, 0, &failure);
    trial->summary = module ? summary_create(module, "kernel", &failure) : nullptr;
    if (!trial->summary)
        errx(1, "%sseed %" PRIu64 ": %s", trial->text, trial->seed, failure.text);
    ptx_module_release(module);
    image_close(image);
}

int main(int argument_count, char **arguments)
{
    static struct trial trial;
    if (argument_count != 3)
        errx(2, "usage: differential FIRST_SEED PROGRAM_COUNT");
    trial.seed = strtoull(arguments[1], nullptr, 10);
    for (uint64_t count = strtoull(arguments[2], nullptr, 10); count > 0; count--, trial.seed++) {
        uint64_t state = trial.seed * 0x9e3779b97f4a7c15;
        generate_program(&state, &trial.program);
        analyze_program(&trial);
        for (unsigned launch = 0; launch < LAUNCH_COUNT; launch++)
            run_launch(&trial, &state);
        free(trial.summary);
        free(trial.text);
    }
    printf("%zu stores in bounded ranges, %zu in others\n", trial.bounded_count,
           trial.unbounded_count);
    if (trial.bounded_count < trial.unbounded_count / 4)
        errx(1, "expected at least a fifth of the stores in bounded ranges");
    return 0;
}
