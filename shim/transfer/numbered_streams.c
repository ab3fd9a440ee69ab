#include "numbered_streams.h"

#include "stats/algorithms.h"

struct numbered_stream {
    unsigned number;
    _Atomic CUstream handle;
};

static struct {
    struct numbered_stream entries[128];
    unsigned entry_count;
    atomic_uint created_count;
} table;

static struct numbered_stream *find_entry(unsigned number)
{
    for (unsigned i = 0; i < table.entry_count; i++)
        if (table.entries[i].number == number)
            return &table.entries[i];
    return nullptr;
}

static void note_choice(struct policy_copy_stream choice)
{
    process.redirects_copies |= choice.kind > COPY_KEEP;
    if (choice.kind == COPY_CREATED && !find_entry(choice.nth) &&
        table.entry_count < COUNT_OF(table.entries))
        table.entries[table.entry_count++].number = choice.nth;
}

void numbered_streams_read_policy(void)
{
    note_choice(process.settings.copy_stream);
    for (unsigned i = 0; i < algorithm_count; i++)
        note_choice(algorithms[i].copy_stream);
}

void numbered_streams_note_creation(CUstream handle)
{
    struct numbered_stream *entry = find_entry(++table.created_count);

    numbered_streams_note_destruction(handle); /* of a stream that ended with its context */
    if (entry)
        entry->handle = handle;
}

void numbered_streams_note_destruction(CUstream handle)
{
    for (unsigned i = 0; i < table.entry_count; i++)
        if (table.entries[i].handle == handle)
            table.entries[i].handle = nullptr;
}

CUstream numbered_streams_find(unsigned number)
{
    const struct numbered_stream *entry = find_entry(number);

    return entry ? entry->handle : nullptr;
}
