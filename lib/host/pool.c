/* Not OpenMP, whose runtime exits when it cannot start a thread, and deadlocks after a fork. */
#include "pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* How often an idle worker polls before it sleeps. */
enum { MAX_POLLS = 1000, CACHE_LINE_SIZE = 64 };

/* Each thread starts on its own tasks, whose data an earlier call may have left in its cache. */
struct queue {
    alignas(CACHE_LINE_SIZE) atomic_int next;
    int end;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it prevents false sharing */
static struct pool {
    atomic_bool is_in_use;
    int worker_count;

    /* Constant while is_open is set, or active_count is above 0. */
    int thread_count;
    void (*run)(void *context, int task);
    void *context;

    alignas(CACHE_LINE_SIZE) atomic_uint generation; /* counts the calls */
    atomic_bool is_open;
    alignas(CACHE_LINE_SIZE) atomic_int active_count;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    struct queue queues[MAX_THREADS];
} pool;

static void drain_queues(int own_index)
{
    for (int i = 0; i < pool.thread_count; i++) {
        struct queue *queue = &pool.queues[(own_index + i) % pool.thread_count];

        for (int task; queue->next < queue->end && (task = queue->next++) < queue->end;)
            pool.run(pool.context, task);
    }
}

static void wait_for_next_call(unsigned generation, bool spins)
{
    for (int poll = 0; spins && poll < MAX_POLLS; poll++, sched_yield())
        if (pool.generation != generation)
            return;
    pthread_mutex_lock(&pool.lock);
    while (pool.generation == generation)
        pthread_cond_wait(&pool.has_work, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

[[noreturn]] static void *run_worker(void *own_queue)
{
    int index = (int)((struct queue *)own_queue - pool.queues);

    for (;;) {
        unsigned generation = pool.generation;

        pool.active_count++;

        bool is_open = pool.is_open, is_surplus = is_open && index >= pool.thread_count;

        if (is_open && !is_surplus)
            drain_queues(index);
        pool.active_count--;
        wait_for_next_call(generation, !is_surplus);
    }
}

/* Also runs in the child of a fork, which has no workers. */
static void reset_pool(void)
{
    pool.worker_count = 0;
    pool.active_count = 0;
    pool.is_open = false;
    pool.is_in_use = false;
    pthread_mutex_init(&pool.lock, nullptr);
    pthread_cond_init(&pool.has_work, nullptr);
}

static void initialize_pool(void)
{
    reset_pool();
    /* Without the handler, a child could wait for a worker that it does not have. */
    pool.is_in_use = pthread_atfork(nullptr, nullptr, reset_pool) != 0;
}

/* Workers receive none of the program's signals, except for faults of their own. */
static void start_workers(int count)
{
    sigset_t blocked, saved;
    pthread_t thread;

    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    while (pool.worker_count < count &&
           pthread_create(&thread, nullptr, run_worker, &pool.queues[pool.worker_count + 1]) == 0) {
        pthread_detach(thread);
        pool.worker_count++;
    }
    pthread_sigmask(SIG_SETMASK, &saved, nullptr);
}

static void run_on_pool(int thread_count, int task_count)
{
    if (pool.worker_count < thread_count - 1)
        start_workers(thread_count - 1);
    pool.thread_count = thread_count;
    for (int i = 0; i < thread_count; i++) {
        atomic_store_explicit(&pool.queues[i].next, task_count * i / thread_count,
                              memory_order_relaxed);
        pool.queues[i].end = task_count * (i + 1) / thread_count;
    }
    pool.is_open = true;
    pthread_mutex_lock(&pool.lock);
    pool.generation++;
    pthread_cond_broadcast(&pool.has_work);
    pthread_mutex_unlock(&pool.lock);

    drain_queues(0);
    pool.is_open = false;
    while (pool.active_count > 0)
        sched_yield();
}

void sl_run_tasks(int thread_count, int task_count, void (*run)(void *context, int task),
                  void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (thread_count > task_count)
        thread_count = task_count;
    if (thread_count > 1 && pthread_once(&once, initialize_pool) == 0 &&
        !atomic_exchange(&pool.is_in_use, true)) {
        pool.run = run;
        pool.context = context;
        run_on_pool(thread_count, task_count);
        pool.is_in_use = false;
        return;
    }
    for (int task = 0; task < task_count; task++)
        run(context, task);
}
