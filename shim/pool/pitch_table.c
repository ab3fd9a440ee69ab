#include "pitch_table.h"

size_t pitch_table_find(const struct pitch_table *table, struct pitched_request request)
{
    for (unsigned i = 0; i < MAX_KNOWN_PITCHES; i++) {
        const struct pitched_request *known = &table->entries[i].request;

        if (known->width == request.width && known->height == request.height &&
            known->element_size == request.element_size)
            return table->entries[i].pitch;
    }
    return 0;
}

void pitch_table_add(struct pitch_table *table, struct pitched_request request, size_t pitch)
{
    if (!pitch_table_find(table, request))
        table->entries[table->added_count++ % MAX_KNOWN_PITCHES] =
            (struct known_pitch){request, pitch};
}
