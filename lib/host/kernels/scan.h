TASK(sum_elements)
{
    job->sums[task] = fold(a, start, end, NULL, false);
}

TASK(scan_elements)
{
    job->sums[task] = fold(a, start, end, task > 0 ? &job->sums[task] : NULL, true);
}

KERNEL
{
    find_prefixes(a, job, sum_elements);
    run_all_tasks(job, scan_elements);
    return job->sums[job->task_count - 1];
}
