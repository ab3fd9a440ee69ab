#include "summary.h"

#include <stdlib.h>
#include <string.h>

static void free_row(struct row *row)
{
    for (int i = 0; i < ROW_TEXTS; i++)
        free(row->texts[i]);
}

static bool make_room(struct rows *rows)
{
    if (rows->count < rows->room)
        return true;

    size_t room = 2 * rows->room + 16;
    struct row *at = reallocarray(rows->at, room, sizeof *at);

    if (at)
        *rows = (struct rows){at, rows->count, room};
    return at;
}

void summary_add(struct summary *summary, enum table table, struct row row)
{
    struct rows *rows = &summary->tables[table];
    bool is_whole = make_room(rows);

    /* NOLINTBEGIN(clang-analyzer-unix.Malloc): it loses track of pointers in a union */
    for (int i = 0; i < ROW_TEXTS; i++) {
        row.texts[i] = strdup(row.texts[i] ? row.texts[i] : "");
        is_whole = is_whole && row.texts[i];
    }
    /* NOLINTEND(clang-analyzer-unix.Malloc) */
    if (is_whole) {
        rows->at[rows->count++] = row;
    } else {
        free_row(&row);
        summary->lacks_memory = true;
    }
}

void summary_set(struct summary *summary, char **field, const char *text)
{
    free(*field);
    *field = text ? strdup(text) : NULL;
    summary->lacks_memory |= text && !*field;
}

void summary_free(struct summary *summary)
{
    for (struct rows *rows = summary->tables; rows < summary->tables + TABLES; rows++) {
        for (size_t i = 0; i < rows->count; i++)
            free_row(&rows->at[i]);
        free(rows->at);
    }
    free(summary->command);
    free(summary->host);
    free(summary->stood_down);
    free(summary->escape);
}

struct row *summary_find_counter(const struct summary *summary, const char *name)
{
    const struct rows *counters = &summary->tables[TABLE_COUNTERS];

    for (size_t i = 0; i < counters->count; i++)
        if (strcmp(counters->at[i].name, name) == 0)
            return &counters->at[i];
    return NULL;
}

void summary_count(struct summary *summary, const char *name, int64_t count)
{
    struct row *counter = summary_find_counter(summary, name);

    if (!counter)
        summary_add(summary, TABLE_COUNTERS, (struct row){.name = (char *)name, .count = count});
    else if (strcmp(name, POOL_PEAK) != 0)
        add_to(&counter->count, count);
    else if (count > counter->count)
        counter->count = count;
}

int64_t summary_counter(const struct summary *summary, const char *name)
{
    const struct row *counter = summary_find_counter(summary, name);

    return counter ? counter->count : 0;
}

static int by_texts(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = 0;

    for (int i = 0; i < ROW_TEXTS && !order; i++)
        order = strcmp(a->texts[i], b->texts[i]);
    return order;
}

static int by_time(const void *left, const void *right)
{
    const struct row *a = left, *b = right;

    return a->time == b->time ? by_texts(a, b) : a->time < b->time ? 1 : -1;
}

void rows_rank(struct rows *rows)
{
    if (!rows->count)
        return;

    struct row *last = rows->at;

    qsort(rows->at, rows->count, sizeof *last, by_texts);
    for (struct row *row = last + 1; row < rows->at + rows->count; row++) {
        if (by_texts(last, row) != 0) {
            *++last = *row;
            continue;
        }
        add_to(&last->count, row->count);
        add_to(&last->time, row->time);
        free_row(row);
    }
    rows->count = last - rows->at + 1;
    qsort(rows->at, rows->count, sizeof *last, by_time);
}

int64_t summary_time_in_driver(const struct summary *summary)
{
    int64_t time = 0;

    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++)
        add_to(&time, summary->times[kind]);
    return time;
}
