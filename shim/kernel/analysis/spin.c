/* A value is tainted if it can depend on a poll within the loop. Taint spreads through registers,
 * through memory, and to everything between a tainted branch and the point where its paths meet. */
#include "spin.h"

#include "polling.h"

/* A write effect is the matching read effect, shifted left by this. */
constexpr unsigned WRITE_SHIFT = 3;

/* What an instruction does to memory. */
enum memory_effect : uint8_t {
    READS_POLL = 1 << 0,
    READS_SHARED = 1 << 1,
    READS_PRIVATE = 1 << 2,
    READS_GLOBAL = 1 << 3,
    WRITES_SHARED = READS_SHARED << WRITE_SHIFT,
};

struct taint {
    struct kernel *kernel;
    uint8_t *effects;    /* by instruction */
    unsigned *registers; /* by register: tainted if it equals `stamp` */
    unsigned stamp;
    unsigned tainted_reads; /* the READS_ effects whose results are tainted */
    bool is_changed;
};

static uint8_t *get_effects(const struct taint *taint, const struct instruction *instruction)
{
    return &taint->effects[instruction - taint->kernel->code->instructions.items];
}

/* A generic address that is resolved to a global base can have other bases too. */
static unsigned get_read_effects(const struct access *access)
{
    if (access->space == SPACE_SHARED)
        return READS_SHARED;
    if (access->space == SPACE_LOCAL || access->space == SPACE_PARAMETER)
        return READS_PRIVATE;
    if (access->space != SPACE_GENERIC)
        return access->space == SPACE_GLOBAL ? READS_GLOBAL : 0;
    return READS_SHARED | READS_PRIVATE | (access->may_be_global ? READS_GLOBAL : 0);
}

/* Returns the index of the first access that is in or after the block at `position`. */
static size_t find_first_access(const struct kernel *kernel, unsigned position)
{
    size_t low = 0, high = kernel->accesses.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (kernel->accesses.items[middle]->block->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets the effects of the loop's instructions, and returns their union. */
static unsigned mark_effects(struct taint *taint, const struct loop_profile *profile)
{
    struct kernel *kernel = taint->kernel;
    const struct loop *loop = profile->loop;
    unsigned all_effects = 0;
    for (unsigned position = loop->header->position; position < loop->end_position; position++) {
        const struct block *block = kernel->flow.blocks[position];
        for (const struct instruction *next = block->begin; next < block->end; next++) {
            enum operation operation = next->mnemonic->operation;
            bool is_poll = operation == OP_TEXTURE &&
                           may_poll(kernel, profile, next->mnemonic->modifiers, nullptr);
            all_effects |= *get_effects(taint, next) = operation == OP_EXCHANGE
                                                           ? READS_SHARED | WRITES_SHARED
                                                       : is_poll ? READS_POLL
                                                                 : 0;
        }
    }
    size_t end = find_first_access(kernel, loop->end_position);
    for (size_t index = find_first_access(kernel, loop->header->position); index < end; index++) {
        const struct access *access = kernel->accesses.items[index];
        unsigned reads = get_read_effects(access);
        bool is_poll =
            access->is_read && reads & READS_GLOBAL &&
            may_poll(kernel, profile, access->instruction->mnemonic->modifiers, access->address);
        all_effects |= *get_effects(taint, access->instruction) |=
            (is_poll ? READS_POLL : 0) | (access->is_read ? reads : 0) |
            (access->is_written ? reads << WRITE_SHIFT : 0);
    }
    return all_effects;
}

static bool has_tainted_input(const struct taint *taint, const struct instruction *instruction)
{
    for (size_t index = instruction->destination_count; index < instruction->operand_count;
         index++) {
        struct operand operand = instruction->operands[index];
        if (operand.kind == OPERAND_REGISTER && taint->registers[operand.index] == taint->stamp)
            return true;
    }
    return instruction->guard != 0 && taint->registers[instruction->guard] == taint->stamp;
}

/* What an atomic operation reads taints its result, and not the memory from which it came. */
static void spread_taint(struct taint *taint, const struct instruction *instruction,
                         bool is_controlled)
{
    unsigned effects = *get_effects(taint, instruction);
    bool has_tainted_source = is_controlled || has_tainted_input(taint, instruction);
    if (!has_tainted_source && !(effects & taint->tainted_reads))
        return;
    for (size_t index = 0; index < instruction->destination_count; index++) {
        struct operand operand = instruction->operands[index];
        if (operand.kind == OPERAND_REGISTER && taint->registers[operand.index] != taint->stamp) {
            taint->registers[operand.index] = taint->stamp;
            taint->is_changed = true;
        }
    }
    if (!has_tainted_source && instruction->mnemonic->operation != OP_COPY)
        return;
    unsigned reads = effects >> WRITE_SHIFT & ~READS_POLL;
    taint->is_changed |= (reads & ~taint->tainted_reads) != 0;
    taint->tainted_reads |= reads;
}

/* The positions of adjacent blocks whose execution depends on a tainted branch. */
struct region {
    unsigned start, end;
};

/* Returns true if a branch of `block`, which is tainted or controlled, leaves `loop`. An inner loop
 * whose repetition is controlled is controlled from its header on. */
static bool extend_region(const struct loop *loop, const struct block *block, struct region *region)
{
    for (unsigned index = 0; index < block->successor_count; index++) {
        const struct edge *edge = &block->successors[index];
        const struct block *target = edge->target;
        if (!is_in_loop(target, loop))
            return true;
        unsigned end = is_back_edge(edge) ? target->loop->end_position : target->position;
        region->end = end > region->end ? end : region->end;
        if (target != loop->header && target->position < region->start)
            region->start = target->position;
    }
    return false;
}

/* Returns true if an exit is tainted. */
static bool spread_through_loop(struct taint *taint, const struct loop *loop)
{
    struct region region = {};
    for (unsigned position = loop->header->position; position < loop->end_position;) {
        const struct block *block = taint->kernel->flow.blocks[position];
        bool is_controlled = position < region.end;
        charge_work(taint->kernel->workspace, 2 * (block->end - block->begin));
        for (const struct instruction *next = block->begin; next < block->end; next++)
            spread_taint(taint, next, is_controlled);
        bool is_tainted = block->successor_count == 2 && has_tainted_input(taint, block->end - 1);
        unsigned old_start = region.start = is_controlled ? region.start : position + 1;
        if ((is_controlled || is_tainted) && extend_region(loop, block, &region))
            return true;
        position = region.start < old_start ? region.start : position + 1;
    }
    return false;
}

/* `tainted_reads` are tainted from the start. */
static bool has_tainted_exit(struct taint *taint, const struct loop *loop, unsigned tainted_reads)
{
    struct loop_profile profile = profile_loop(taint->kernel, loop);
    taint->stamp++;
    taint->tainted_reads = tainted_reads;
    if (profile.exit_count == 0)
        return true;
    taint->is_changed = mark_effects(taint, &profile) & tainted_reads;
    while (taint->is_changed) {
        taint->is_changed = false;
        if (spread_through_loop(taint, loop))
            return true;
    }
    return false;
}

/* Adds to `*all_reads` the memory that any loop taints. */
static bool check_loops(struct taint *taint, unsigned tainted_reads, unsigned *all_reads)
{
    for (unsigned position = 0; position < taint->kernel->flow.block_count; position++) {
        const struct block *block = taint->kernel->flow.blocks[position];
        if (!is_loop_header(block))
            continue;
        if (has_tainted_exit(taint, block->loop, tainted_reads))
            return true;
        *all_reads |= taint->tainted_reads;
    }
    return false;
}

/* One thread's loop can pass what it polls to another thread's loop. */
bool may_spin(struct kernel *kernel)
{
    struct taint taint = {
        kernel,
        ALLOCATE(kernel->workspace, uint8_t, kernel->code->instructions.count),
        .registers = ALLOCATE(kernel->workspace, unsigned, kernel->code->register_widths.count),
    };
    unsigned all_reads = 0;
    return check_loops(&taint, READS_POLL, &all_reads) ||
           (all_reads & READS_SHARED && check_loops(&taint, READS_POLL | READS_SHARED, &all_reads));
}
