SLIP_FUNCTION void insert(const slip_arguments *a, index_t i)
{
    left_t key = left(i);
#ifdef HAS_left_values
    left_values_t value = left_values(i);
#endif

    for (; i % TILE > 0 && less(key, out(i - 1)); i--) {
        set_out(i, out(i - 1));
#ifdef HAS_left_values
        set_out_values(i, out_values(i - 1));
#endif
    }
    set_out(i, key);
#ifdef HAS_left_values
    set_out_values(i, value);
#endif
}

TASK(sort_tiles)
{
    for (index_t i = start; i < end; i++)
        insert(a, i);
}

KERNEL
{
    run_all_tasks(job, sort_tiles);
    return counted(0);
}
