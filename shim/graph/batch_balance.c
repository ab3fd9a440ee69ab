#include "batch_balance.h"

static bool is_overdrawn(const struct batch_balance *balance)
{
    return FIRST_BATCH_BALANCE + balance->gained_time < 0;
}

void balance_note_batch(struct batch_balance *balance, unsigned length, bool is_replayed)
{
    if (length == 1)
        return;
    if (is_replayed && balance->gained_time < MAX_BATCH_BALANCE)
        balance->gained_time += (length - 1) * SAVING_PER_BATCHED_OPERATION;
    balance->unreplayed_count = is_replayed ? 0 : balance->unreplayed_count + length;
    if (balance->unreplayed_count >= MAX_UNREPLAYED_OPERATIONS) {
        balance->unreplayed_count = 0;
        backoff_note_failure(&balance->backoff, UNREPLAYED_BACKOFF, balance->operation_count);
    }
}

void balance_note_late_start(struct batch_balance *balance, nanos delay)
{
    balance->gained_time -= delay < MAX_LATE_START ? delay : MAX_LATE_START;
}

void balance_note_operation(struct batch_balance *balance)
{
    balance->operation_count++;
    if (is_overdrawn(balance))
        balance->gained_time += RECOVERY_PER_OPERATION;
}

bool balance_allows_buffering(const struct batch_balance *balance)
{
    return !is_overdrawn(balance) &&
           !backoff_is_active(&balance->backoff, balance->operation_count);
}
