/* The worker threads of the parallel policy. */
#pragma once

enum { MAX_THREADS = 256 };

/* Calls run(context, 0) to run(context, task_count - 1), on the calling thread and on up to
 * thread_count - 1 workers, and returns when all have finished. The calling thread runs every task
 * if another call is using the workers, or if none can be started. */
void sl_run_tasks(int thread_count, int task_count, void (*run)(void *context, int task),
                  void *context);
