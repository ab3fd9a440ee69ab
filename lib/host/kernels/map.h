TASK(map_elements)
{
    for (index_t i = start; i < end; i++)
        put(a, i, computed(a, i), counted(0), counted(0));
}

KERNEL
{
    run_all_tasks(job, map_elements);
    return counted(0);
}
