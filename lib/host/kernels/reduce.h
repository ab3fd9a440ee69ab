TASK(reduce_elements)
{
    if (task > __atomic_load_n(&job->stopped_task, __ATOMIC_RELAXED))
        return;

    sum_t sum = job->sums[task] = fold(a, start, end, NULL, true);

    for (int seen = job->task_count - 1; STOP && task < seen;)
        if (__atomic_compare_exchange_n(&job->stopped_task, &seen, task, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            break;
}

KERNEL
{
    run_all_tasks(job, reduce_elements);

    sum_t sum = job->sums[0];

    for (int task = 1; IS_PARALLEL && task <= job->stopped_task; task++)
        sum = combine(a, sum, job->sums[task]);
    return sum;
}
