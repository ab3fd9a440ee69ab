#include "clock_stores.h"

/* Each pass follows a value across one more backward branch. */
constexpr unsigned MAX_PASSES = 8;

static bool reads_time(const struct instruction *instruction, const bool *holds_time)
{
    for (unsigned index = instruction->destination_count; index < instruction->operand_count;
         index++) {
        const struct operand *operand = &instruction->operands[index];
        if (operand->is_clock || (operand->kind == OPERAND_REGISTER && holds_time[operand->index]))
            return true;
    }
    return false;
}

static bool only_writes_registers(enum operation operation)
{
    return operation == OP_OPAQUE || (operation >= OP_MOVE && operation <= OP_COMPARE);
}

/* Returns whether a destination is new to `holds_time`. */
static bool mark_destinations(const struct instruction *instruction, bool *holds_time)
{
    bool has_changed = false;
    for (unsigned index = 0; index < instruction->destination_count; index++) {
        const struct operand *operand = &instruction->operands[index];
        if (operand->kind == OPERAND_REGISTER && !holds_time[operand->index])
            has_changed = holds_time[operand->index] = true;
    }
    return has_changed;
}

bool may_store_clock(struct workspace *workspace, const struct code *code)
{
    bool *holds_time = ALLOCATE(workspace, bool, code->register_widths.count);
    for (unsigned pass = 0; pass < MAX_PASSES; pass++) {
        bool has_changed = false;
        for (size_t index = 0; index < code->instructions.count; index++) {
            const struct instruction *instruction = &code->instructions.items[index];
            if (!reads_time(instruction, holds_time))
                continue;
            if (!only_writes_registers(instruction->mnemonic->operation))
                return true;
            has_changed |= mark_destinations(instruction, holds_time);
        }
        if (!has_changed)
            return false;
    }
    return true;
}
