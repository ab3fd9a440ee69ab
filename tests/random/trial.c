#include "trial.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "world.h"

enum { HANG_S = 45, SMALL_COPIES = 130, PROGRAMS_PER_RESET = 512, MOST_THREADS = 256 };

struct trial {
    const struct program *only; /* in place of the seeds' programs */
    unsigned end;
    atomic_uint next, begun;
    _Atomic uint64_t digest;
    CUcontext contexts[MAX_CONTEXTS];
};

/* Slipstream carries or bounces small copies only once it has seen many. */
static CUcontext warm_up_context(CUcontext context)
{
    CUdeviceptr word;

    CHECK(cuCtxSetCurrent(context));
    CHECK(cuMemAlloc(&word, sizeof(int)));
    CHECK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    for (int i = 0; i < SMALL_COPIES; i++)
        CHECK(cuMemcpyDtoH(&(int){0}, word, sizeof(int)));
    CHECK(cuMemFree(word));
    return context;
}

static void *take_programs(void *data)
{
    struct trial *trial = data;

    CHECK(cuCtxSetCurrent(trial->contexts[0]));
    for (unsigned seed = trial->next++; seed < trial->end; seed = trial->next++) {
        struct program program = trial->only ? *trial->only : generate(seed);

        alarm(HANG_S);
        trial->begun = seed;
        trial->digest += run_program(&program, trial->contexts);
        if (options.threads == 1 && (seed + 1) % PROGRAMS_PER_RESET == 0) {
            CHECK(cuDevicePrimaryCtxReset(0));
            trial->contexts[0] = warm_up_context(gpu_start());
        }
    }
    return NULL;
}

static _Noreturn void run_child(struct trial *trial)
{
    pthread_t others[MOST_THREADS];
    unsigned other_count = trial->only ? 0 : options.threads - 1;

    EXPECT(other_count <= MOST_THREADS);
    if (trial->only)
        EXPECT(freopen("/dev/null", "w", stderr));
    alarm(HANG_S);
    trial->contexts[0] = warm_up_context(gpu_start());
    for (int i = 1; i < (int)options.context_count; i++)
        trial->contexts[i] = warm_up_context(gpu_open_context(i));
    for (unsigned i = 0; i < other_count; i++)
        CHECK(pthread_create(&others[i], NULL, take_programs, trial));
    take_programs(trial);
    for (unsigned i = 0; i < other_count; i++)
        CHECK(pthread_join(others[i], NULL));
    exit(EXIT_SUCCESS);
}

static struct verdict hold_trial(const struct program *only, unsigned first, unsigned count)
{
    struct trial *trial =
        mmap(NULL, sizeof *trial, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status;

    EXPECT(trial != MAP_FAILED);
    *trial = (struct trial){.only = only, .end = first + count, .next = first, .begun = first};
    CHECK(fflush(stdout));
    pid_t child = fork();
    if (child == 0)
        run_child(trial);
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status) && !only)
        fprintf(stderr, "program %u: %s\n", trial->begun, strsignal(WTERMSIG(status)));

    struct verdict verdict = {status == 0, trial->begun, trial->digest};
    CHECK(munmap(trial, sizeof *trial));
    return verdict;
}

struct verdict try_seeds(unsigned first, unsigned count)
{
    return hold_trial(NULL, first, count);
}

bool fails_alone(const struct program *program)
{
    return !hold_trial(program, 0, 1).passed;
}
