#include "liveness.h"

/* Only a register that some block reads before it writes it gets a bit in the sets. */
struct liveness {
    struct workspace *workspace;
    struct flow flow;
    uint32_t *bit_numbers;      /* by register: 1 + its bit, or 0 */
    VECTOR(uint32_t) registers; /* by bit */
    uint32_t *last_writers;     /* by register: the `visit_count` of the last block to write it */
    uint32_t visit_count;
    size_t word_count;
    uint64_t *live_sets, *written_sets; /* `word_count` words for each block */
};

static void set_bit(const struct liveness *liveness, uint64_t *sets, const struct block *block,
                    uint32_t register_index)
{
    uint32_t number = liveness->bit_numbers[register_index];
    if (sets && number-- != 0)
        sets[block->position * liveness->word_count + number / 64] |= (uint64_t)1 << number % 64;
}

static void note_read(struct liveness *liveness, const struct block *block, uint32_t register_index)
{
    if (liveness->last_writers[register_index] == liveness->visit_count)
        return;
    if (liveness->bit_numbers[register_index] == 0) {
        *APPEND(liveness->workspace, liveness->registers) = register_index;
        liveness->bit_numbers[register_index] = liveness->registers.count;
    }
    set_bit(liveness, liveness->live_sets, block, register_index);
}

/* A guarded instruction can keep the old values of its destinations, so it reads them. */
static void scan_instruction(struct liveness *liveness, const struct block *block,
                             const struct instruction *instruction)
{
    if (instruction->guard != 0)
        note_read(liveness, block, instruction->guard);
    for (size_t index = instruction->operand_count; index-- > 0;) {
        const struct operand *operand = &instruction->operands[index];
        if (operand->kind != OPERAND_REGISTER)
            continue;
        if (index >= instruction->destination_count || instruction->guard != 0)
            note_read(liveness, block, operand->index);
        if (index < instruction->destination_count) {
            liveness->last_writers[operand->index] = liveness->visit_count;
            set_bit(liveness, liveness->written_sets, block, operand->index);
        }
    }
}

/* Numbers the registers, and fills the sets if they exist. */
static void scan_blocks(struct liveness *liveness)
{
    for (unsigned position = 0; position < liveness->flow.block_count; position++) {
        const struct block *block = liveness->flow.blocks[position];
        liveness->visit_count++;
        for (const struct instruction *next = block->begin; next < block->end; next++)
            scan_instruction(liveness, block, next);
    }
}

/* Returns whether a set has changed. */
static bool propagate_sets(const struct liveness *liveness)
{
    size_t word_count = liveness->word_count;
    uint64_t changes = 0;
    charge_work(liveness->workspace, liveness->flow.block_count * (word_count + 1));
    for (unsigned position = liveness->flow.block_count; position-- > 0;) {
        const struct block *block = liveness->flow.blocks[position];
        uint64_t *live_set = &liveness->live_sets[position * word_count];
        const uint64_t *written_set = &liveness->written_sets[position * word_count];
        for (unsigned index = 0; index < block->successor_count; index++) {
            const uint64_t *successor_set =
                &liveness->live_sets[block->successors[index].target->position * word_count];
            for (size_t word = 0; word < word_count; word++) {
                uint64_t added = successor_set[word] & ~written_set[word] & ~live_set[word];
                live_set[word] |= added;
                changes |= added;
            }
        }
    }
    return changes != 0;
}

static struct register_list list_registers(const struct liveness *liveness, const uint64_t *set)
{
    size_t count = 0;
    for (size_t word = 0; word < liveness->word_count; word++)
        count += set[word] != 0 ? __builtin_popcountll(set[word]) : 0;
    struct register_list list = {.items = ALLOCATE(liveness->workspace, uint32_t, count)};
    for (size_t word = 0; word < liveness->word_count; word++) {
        for (uint64_t bits = set[word]; bits != 0; bits &= bits - 1)
            list.items[list.count++] = liveness->registers.items[64 * word + __builtin_ctzll(bits)];
    }
    return list;
}

struct register_list *find_live_registers(struct workspace *workspace, const struct code *code,
                                          struct flow flow)
{
    struct liveness liveness = {
        workspace,
        flow,
        .bit_numbers = ALLOCATE(workspace, uint32_t, code->register_widths.count),
        .last_writers = ALLOCATE(workspace, uint32_t, code->register_widths.count),
    };
    scan_blocks(&liveness);
    liveness.word_count = (liveness.registers.count + 63) / 64;
    liveness.live_sets = ALLOCATE(workspace, uint64_t, flow.block_count *liveness.word_count);
    liveness.written_sets = ALLOCATE(workspace, uint64_t, flow.block_count *liveness.word_count);
    scan_blocks(&liveness);
    while (propagate_sets(&liveness)) {
    }
    struct register_list *lists = ALLOCATE(workspace, struct register_list, flow.block_count);
    for (unsigned position = 0; position < flow.block_count; position++)
        lists[position] =
            list_registers(&liveness, &liveness.live_sets[position * liveness.word_count]);
    return lists;
}
