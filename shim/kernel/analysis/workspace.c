#include "workspace.h"

#include <setjmp.h>

constexpr size_t MAX_ALLOCATED_SIZE = (size_t)20 << 20;
constexpr size_t MAX_WORK_UNITS = 20'000'000;

/* Below the size at which malloc maps memory, so that a small analysis makes no system call. */
constexpr size_t CHUNK_SIZE = (size_t)32 << 10;

struct chunk {
    struct chunk *next;
    alignas(max_align_t) unsigned char data[];
};

struct workspace {
    jmp_buf failure_target;
    struct summary_failure *failure;
    struct chunk *chunks;
    unsigned char *free_space;
    size_t free_size;
    size_t allocated_size;
    size_t work_units;
};

static void *call_function(struct workspace *workspace,
                           void *(*function)(struct workspace *, const void *),
                           const void *argument)
{
    if (setjmp(workspace->failure_target) != 0)
        return nullptr;
    return function(workspace, argument);
}

void *workspace_run(void *(*function)(struct workspace *, const void *), const void *argument,
                    struct summary_failure *failure, size_t *work_units)
{
    struct workspace workspace = {.failure = failure};
    void *result = call_function(&workspace, function, argument);
    for (struct chunk *chunk = workspace.chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *work_units = workspace.work_units;
    return result;
}

void fail_with_name(struct workspace *workspace, const char *reason, struct bytes name)
{
    struct summary_failure *failure = workspace->failure;
    set_failure(failure, reason);
    size_t length = strlen(failure->text);
    if (name.size != 0 && length + sizeof " ``" < sizeof failure->text) {
        size_t space = sizeof failure->text - length - sizeof " ``";
        char *end = stpcpy(failure->text + length, " `");
        stpcpy(mempcpy(end, name.data, name.size < space ? name.size : space), "`");
    }
    longjmp(workspace->failure_target, 1);
}

void fail_analysis(struct workspace *workspace, const char *reason)
{
    fail_with_name(workspace, reason, (struct bytes){});
}

void charge_work(struct workspace *workspace, size_t unit_count)
{
    workspace->work_units += unit_count;
    if (workspace->work_units > MAX_WORK_UNITS)
        fail_analysis(workspace, "the analysis exceeds its work limit");
}

static unsigned char *allocate_chunk(struct workspace *workspace, size_t size)
{
    if (size > MAX_ALLOCATED_SIZE - workspace->allocated_size)
        fail_analysis(workspace, "the analysis exceeds its memory limit");
    struct chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        fail_analysis(workspace, "out of memory");
    chunk->next = workspace->chunks;
    workspace->chunks = chunk;
    workspace->allocated_size += size;
    return chunk->data;
}

void *allocate_array(struct workspace *workspace, size_t count, size_t element_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, element_size, &size))
        size = SIZE_MAX;
    if (size > CHUNK_SIZE / 4)
        return memset(allocate_chunk(workspace, size), 0, size);
    size = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    if (size >= workspace->free_size) {
        workspace->free_space = allocate_chunk(workspace, CHUNK_SIZE);
        workspace->free_size = CHUNK_SIZE;
    }
    void *memory = workspace->free_space;
    workspace->free_space += size;
    workspace->free_size -= size;
    return memset(memory, 0, size);
}

void *grow_array(struct workspace *workspace, void *array, size_t count, size_t *capacity,
                 size_t element_size)
{
    if (count < *capacity)
        return array;
    *capacity = count != 0 ? 2 * count : 8;
    void *new_array = allocate_array(workspace, *capacity, element_size);
    return count != 0 ? memcpy(new_array, array, count * element_size) : new_array;
}

size_t get_allocated_size(const struct workspace *workspace)
{
    return workspace->allocated_size;
}
