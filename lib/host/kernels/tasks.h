/* Dividing a job into tasks of consecutive elements. The division depends only on the length, so
 * floating-point results do not depend on the number of threads. */

#define MAX_TASKS (IS_PARALLEL ? 256 : 1)
#define MIN_TASK_LENGTH 16384

typedef void task_function(void *context, int task);

typedef struct {
    const slip_arguments *arguments;
    int thread_count;
    void (*run_tasks)(int thread_count, int task_count, task_function *run, void *context);
    int task_count;
    index_t task_length; /* a multiple of TILE */
    int stopped_task;    /* after which a search need not look */
    sum_t sums[MAX_TASKS];
} job_t;

/* Defines a task over the elements from `start` to `end`. A private copy of the arguments cannot
 * alias what it writes. */
#define TASK(name)                                                                                 \
    SLIP_FUNCTION void name##_body(const slip_arguments *a, job_t *job, int task, index_t start,   \
                                   index_t end);                                                   \
    static void name(void *context, int task)                                                      \
    {                                                                                              \
        job_t *job = context;                                                                      \
        const slip_arguments copy = *job->arguments, *a = &copy;                                   \
        index_t start = IS_PARALLEL ? task * job->task_length : 0;                                 \
                                                                                                   \
        name##_body(a, job, IS_PARALLEL ? task : 0, start,                                         \
                    IS_PARALLEL && n - start > job->task_length ? start + job->task_length : n);   \
    }                                                                                              \
    SLIP_FUNCTION void name##_body(const slip_arguments *a, job_t *job, int task, index_t start,   \
                                   index_t end)

SLIP_FUNCTION void run_first_tasks(job_t *job, int count, task_function *run)
{
    if (IS_PARALLEL)
        job->run_tasks(job->thread_count, count, run, job);
    else if (count > 0)
        run(job, 0);
}

SLIP_FUNCTION void run_all_tasks(job_t *job, task_function *run)
{
    run_first_tasks(job, job->task_count, run);
}

/* Runs `fold`, which sets its task's sum, and replaces each sum with that of the earlier tasks. */
SLIP_FUNCTION void find_prefixes(const slip_arguments *a, job_t *job, task_function *fold)
{
    if (!IS_PARALLEL || job->task_count < 2)
        return;
    run_first_tasks(job, job->task_count - 1, fold);
    for (int task = 1; task < job->task_count - 1; task++)
        job->sums[task] = combine(a, job->sums[task - 1], job->sums[task]);
    for (int task = job->task_count - 1; task > 0; task--)
        job->sums[task] = job->sums[task - 1];
}

/* Returns the total for the job's finish statement. */
SLIP_FUNCTION sum_t run_job(const slip_arguments *a, job_t *job);

void slip_kernel(const slip_arguments *a, int thread_count,
                 void (*run_tasks)(int, int, task_function *, void *))
{
    job_t job;
    index_t length = (n / MAX_TASKS / TILE + 1) * TILE;

    job.arguments = a;
    job.thread_count = thread_count;
    job.run_tasks = run_tasks;
    job.task_length = length < MIN_TASK_LENGTH ? MIN_TASK_LENGTH : length;
    job.task_count = n > 0 ? (n - 1) / job.task_length + 1 : 0;
    job.stopped_task = job.task_count - 1;
    finish(a, n > 0 ? run_job(a, &job) : counted(0));
}

#define KERNEL SLIP_FUNCTION sum_t run_job(const slip_arguments *a, job_t *job)
