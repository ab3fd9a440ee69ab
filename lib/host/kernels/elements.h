/* Loading and storing one element, and delivering the result. */

#define LOAD(name, aligned) item.name = name(i);
#define LOAD_PAIR(name, aligned) item.name = name(i), item.name##_beside = name(beside(a, i));
#define STORE(name, aligned) set_##name(i, item.name);

SLIP_FUNCTION item_t computed(const slip_arguments *a, index_t i)
{
    item_t item;

    STREAMED_INPUTS(LOAD)
    PAIRED_INPUTS(LOAD_PAIR)
    compute(a, i, &item);
    return item;
}

SLIP_FUNCTION void put(const slip_arguments *a, index_t i, item_t item, sum_t before, sum_t sum)
{
    emit(a, i, &item, before, sum);
    STREAMED_OUTPUTS(STORE)
}

SLIP_FUNCTION void finish(const slip_arguments *a, sum_t total)
{
    if (RESULTS)
        *(results_t *)a->result = results_of(a, total);
}
