/* The control flow graph of a kernel, with its dominators and loops. */
#ifndef SLIPSTREAM_ANALYSIS_FLOW_H
#define SLIPSTREAM_ANALYSIS_FLOW_H

#include "code.h"

struct edge {
    struct block *source, *target;
    struct edge *next_predecessor; /* of `target` */
    unsigned index;                /* less than twice the count of blocks */
    bool is_taken;                 /* the edge of a branch, and not the one that falls through */
};

struct block {
    const struct instruction *begin, *end;
    unsigned position; /* in `flow.blocks` */
    unsigned successor_count;
    struct edge successors[2];
    struct edge *predecessors;
    struct block *dominator; /* the immediate one; NULL for the entry */
    struct loop *loop;       /* the innermost one, or NULL */
};

struct loop {
    struct block *header;
    struct loop *parent;
    unsigned end_position; /* the loop has the blocks from its header up to this */
};

/* The reachable blocks. Only the back edge of a loop leads to an earlier block, or to its source.
 */
struct flow {
    struct block **blocks;
    unsigned block_count;
};

/* Fails if a loop has more than one entry. */
struct flow build_flow(struct workspace *workspace, const struct code *code);

bool dominates(struct workspace *workspace, const struct block *dominator,
               const struct block *block);

/* Returns the last block that dominates both. */
const struct block *find_common_dominator(struct workspace *workspace, const struct block *first,
                                          const struct block *second);

/* Returns the only edge into `block` that is, or is not, a back edge. NULL if there are several. */
const struct edge *find_only_edge(const struct block *block, bool is_back);

static inline bool is_back_edge(const struct edge *edge)
{
    return edge->target->position <= edge->source->position;
}

static inline bool is_loop_header(const struct block *block)
{
    return block->loop && block->loop->header == block;
}

static inline bool is_in_loop(const struct block *block, const struct loop *loop)
{
    return block->position >= loop->header->position && block->position < loop->end_position;
}

#endif
