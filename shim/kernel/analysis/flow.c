#include "flow.h"

static bool is_branch(const struct instruction *instruction)
{
    return instruction->mnemonic->operation == OP_BRANCH;
}

static void start_block(struct workspace *workspace, const struct code *code, struct block **starts,
                        size_t index)
{
    if (starts[index])
        return;
    starts[index] = ALLOCATE(workspace, struct block, 1);
    starts[index]->begin = &code->instructions.items[index];
}

static void add_successor(struct block *source, struct block *target, bool is_taken)
{
    source->successors[source->successor_count++] =
        (struct edge){source, target, .is_taken = is_taken};
}

/* Returns the entry block, and an upper bound on the count of blocks. */
static struct block *split_blocks(struct workspace *workspace, const struct code *code,
                                  unsigned *block_count)
{
    const struct instruction *instructions = code->instructions.items;
    size_t count = code->instructions.count;
    struct block **starts = ALLOCATE(workspace, struct block *, count + 1);
    start_block(workspace, code, starts, 0);
    for (size_t index = 0; index < count; index++) {
        if (is_branch(&instructions[index])) {
            start_block(workspace, code, starts, instructions[index].target->instruction_index);
            start_block(workspace, code, starts, index + 1);
        }
    }
    struct block *block = starts[0];
    for (size_t end = 1; end <= count; end++) {
        if (!starts[end] && end != count)
            continue;
        const struct instruction *last = &instructions[end - 1];
        block->end = last + 1;
        if (starts[end] && (!is_branch(last) || last->guard != 0))
            add_successor(block, starts[end], false);
        if (is_branch(last))
            add_successor(block, starts[last->target->instruction_index], true);
        block = starts[end];
        ++*block_count;
    }
    return starts[0];
}

/* Lists the reachable blocks in reverse postorder, and links their predecessors. */
static struct flow order_blocks(struct workspace *workspace, struct block *entry, unsigned capacity)
{
    struct block **order = ALLOCATE(workspace, struct block *, capacity);
    struct block **stack = ALLOCATE(workspace, struct block *, capacity);
    unsigned first = capacity;
    stack[0] = entry;
    for (unsigned depth = 1; depth > 0;) {
        struct block *block = stack[depth - 1]; /* its position counts the visited successors */
        if (block->position >= block->successor_count) {
            order[--first] = stack[--depth];
            continue;
        }
        struct edge *edge = &block->successors[block->position++ != 0];
        if (!edge->target->predecessors)
            stack[depth++] = edge->target;
        edge->next_predecessor = edge->target->predecessors;
        edge->target->predecessors = edge;
    }
    struct flow flow = {order + first, capacity - first};
    for (unsigned position = 0; position < flow.block_count; position++)
        flow.blocks[position]->position = position;
    return flow;
}

const struct block *find_common_dominator(struct workspace *workspace, const struct block *first,
                                          const struct block *second)
{
    size_t step_count = 0;
    for (; first != second; step_count++) {
        if (first->position > second->position)
            first = first->dominator;
        else
            second = second->dominator;
    }
    charge_work(workspace, step_count);
    return first;
}

bool dominates(struct workspace *workspace, const struct block *dominator,
               const struct block *block)
{
    size_t step_count = 0;
    for (; block->position > dominator->position; step_count++)
        block = block->dominator;
    charge_work(workspace, step_count);
    return block == dominator;
}

/* Back edges do not change dominators, provided that each leads to a dominator of its source. */
static void find_dominators(struct workspace *workspace, struct flow flow)
{
    for (unsigned position = 1; position < flow.block_count; position++) {
        struct block *block = flow.blocks[position];
        const struct block *dominator = nullptr;
        for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor) {
            if (!is_back_edge(edge))
                dominator = dominator ? find_common_dominator(workspace, dominator, edge->source)
                                      : edge->source;
        }
        block->dominator = (struct block *)dominator;
    }
}

/* Adds `block`, or else the outermost loop so far that contains it, to `loop`. Returns the block
 * whose predecessors belong to `loop` too, or NULL. `end_position` counts a loop's blocks. */
static struct block *add_to_loop(struct workspace *workspace, struct loop *loop,
                                 struct block *block)
{
    if (!block->loop) {
        block->loop = loop;
        loop->end_position++;
        return block;
    }
    struct loop *outermost = block->loop;
    for (; outermost->parent; outermost = outermost->parent)
        charge_work(workspace, 1);
    if (outermost == loop)
        return nullptr;
    outermost->parent = loop;
    loop->end_position += outermost->end_position;
    return outermost->header;
}

/* Every loop with a later header has been found. `stack` has space for every block. */
static void find_loop(struct workspace *workspace, struct block *header, struct block **stack)
{
    size_t depth = 0;
    for (const struct edge *edge = header->predecessors; edge; edge = edge->next_predecessor) {
        if (!is_back_edge(edge))
            continue;
        if (!dominates(workspace, header, edge->source))
            fail_analysis(workspace, "a loop has more than one entry");
        if (!header->loop) {
            header->loop = ALLOCATE(workspace, struct loop, 1);
            *header->loop = (struct loop){header, .end_position = 1};
        }
        if ((stack[depth] = add_to_loop(workspace, header->loop, edge->source)))
            depth++;
    }
    while (depth > 0) {
        const struct block *block = stack[--depth];
        for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor) {
            if ((stack[depth] = add_to_loop(workspace, header->loop, edge->source)))
                depth++;
        }
    }
}

/* Reorders the blocks so that those of each loop are adjacent. */
static void group_loops(struct workspace *workspace, struct flow *flow)
{
    struct block **blocks = ALLOCATE(workspace, struct block *, flow->block_count);
    unsigned next_position = 0; /* outside loops; within one, `end_position` advances to its end */
    for (unsigned index = 0; index < flow->block_count; index++) {
        struct block *block = flow->blocks[index];
        struct loop *loop = block->loop;
        if (is_loop_header(block)) {
            unsigned *parent_position = loop->parent ? &loop->parent->end_position : &next_position;
            unsigned size = loop->end_position;
            loop->end_position = *parent_position;
            *parent_position += size;
        }
        block->position = loop ? loop->end_position++ : next_position++;
        block->successors[0].index = 2 * block->position;
        block->successors[1].index = 2 * block->position + 1;
        blocks[block->position] = block;
    }
    flow->blocks = blocks;
}

struct flow build_flow(struct workspace *workspace, const struct code *code)
{
    unsigned capacity = 0;
    struct block *entry = split_blocks(workspace, code, &capacity);
    struct flow flow = order_blocks(workspace, entry, capacity);
    find_dominators(workspace, flow);
    struct block **stack = ALLOCATE(workspace, struct block *, flow.block_count + 1);
    for (unsigned position = flow.block_count; position-- > 0;)
        find_loop(workspace, flow.blocks[position], stack);
    group_loops(workspace, &flow);
    return flow;
}

const struct edge *find_only_edge(const struct block *block, bool is_back)
{
    const struct edge *only_edge = nullptr;
    for (const struct edge *edge = block->predecessors; edge; edge = edge->next_predecessor) {
        if (is_back_edge(edge) != is_back)
            continue;
        if (only_edge)
            return nullptr;
        only_edge = edge;
    }
    return only_edge;
}
