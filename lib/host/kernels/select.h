TASK(count_elements)
{
    index_t kept = 0;

    for (index_t i = start; i < end; i++)
        kept += computed(a, i).keep;
    job->sums[task] = counted(kept);
}

TASK(select_elements)
{
    index_t kept = task > 0 ? job->sums[task].index[0] : 0;

    for (index_t i = start; i < end; i++) {
        item_t item = computed(a, i);

        put(a, i, item, counted(kept), counted(0));
        kept += item.keep;
    }
    job->sums[task] = counted(kept);
}

KERNEL
{
    find_prefixes(a, job, count_elements);
    run_all_tasks(job, select_elements);
    return job->sums[job->task_count - 1];
}
