/* Checks lines that threads print in a different order in each run. */
#ifndef SLIPSTREAM_AB_SHUFFLE_H
#define SLIPSTREAM_AB_SHUFFLE_H

#include "base/hash.h"
#include "findings.h"
#include "walker.h"

/* A column is one token of all lines of one shape. It is shuffled if its values vary from row to
 * row between plain runs, yet each plain run has the same multiset of them. The shuffled values of
 * a line, taken together, form one more column, which detects results that swap owners. */
struct column {
    uint64_t *sums; /* of the hashes of its values, by output */
    bool varies, has_words, is_shuffled;
};

/* Each phase is one pass over the rows. */
enum shuffle_phase { SHUFFLE_SUM_VALUES, SHUFFLE_SUM_GROUPS, SHUFFLE_COUNT_VALUES, SHUFFLE_LOCATE };

struct shuffle {
    struct channel *channel;
    enum shuffle_phase phase;
    struct hash_table column_numbers;
    struct column *columns;
    size_t column_count;

    uint64_t shape;         /* of the current row; 0 until it is needed */
    uint64_t *group_hashes; /* of the current row, by output */
    bool has_group;

    /* The first mismatch, and how often a plain run has each value of its column. */
    const struct column *failed_column;
    size_t failed_output;
    struct hash_table value_counts;
};

void init_shuffle(struct shuffle *shuffle, struct channel *channel);
void free_shuffle(struct shuffle *shuffle);

/* Takes the walker's tokens. Returns whether their column is shuffled. */
bool record_column_values(struct shuffle *shuffle, const struct walker *walker, bool varies,
                          struct findings *findings);

/* Must follow the last token of each row. */
void finish_shuffled_row(struct shuffle *shuffle, const struct walker *walker,
                         struct findings *findings);

/* Ends a pass. Returns whether another is needed. */
bool advance_shuffle_phase(struct shuffle *shuffle);

bool has_shuffled_words(const struct shuffle *shuffle);

/* Marks each output whose shuffled values differ. Returns whether there is one. */
bool mark_shuffle_mismatches(struct shuffle *shuffle);

#endif
