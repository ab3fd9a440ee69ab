#include "admission.h"

#include "base/process.h"
#include "base/tuning.h"

static int get_score(const struct admission *admission)
{
    return FIRST_REUSE_SCORE + admission->score;
}

bool admission_note_free(struct admission *admission, size_t size)
{
    struct freed_size *freed = free_history_add(&admission->history, size);

    if (size <= process.settings.pool_limit) {
        admission->score -= get_score(admission) > MIN_REUSE_SCORE;
        freed->unclaimed_count += freed->unclaimed_count < MAX_POOL_ALLOCATIONS;
        freed->total_before = admission->total;
        admission->total.count++;
        admission->total.bytes += size;
    }
    return freed->is_repeated;
}

/* Returns whether the pool would still hold such an allocation if it had cached every one. */
static bool claim_free(const struct admission *admission, struct freed_size *freed)
{
    if (!freed->unclaimed_count)
        return false;
    freed->unclaimed_count--;
    return admission->total.count - freed->total_before.count <= MAX_POOL_ALLOCATIONS &&
           admission->total.bytes - freed->total_before.bytes <= process.settings.pool_limit;
}

static bool is_reused_regularly(const struct freed_size *freed)
{
    return freed && freed->reuse_count >= MIN_REUSE_COUNT;
}

enum pool_miss admission_explain_miss(struct admission *admission, size_t size)
{
    const struct freed_size *freed = free_history_find(&admission->history, size);

    if (size > process.settings.pool_limit)
        return POOL_MISS_OVERSIZE;
    if (!freed)
        return POOL_MISS_NEW_SIZE;
    return freed->unclaimed_count ? POOL_MISS_NOT_KEPT : POOL_MISS_IN_USE;
}

bool admission_note_request(struct admission *admission, size_t size, bool is_hit)
{
    struct freed_size *freed = free_history_find(&admission->history, size);
    bool is_reuse = (freed && claim_free(admission, freed)) || is_hit;

    if (is_reuse && get_score(admission) < MAX_POOL_ALLOCATIONS)
        admission->score += SCORE_PER_REUSE;
    if (freed)
        freed->reuse_count = is_reuse ? freed->reuse_count + 1 : 0;
    return is_hit || is_reused_regularly(freed);
}

bool admission_accepts(struct admission *admission, size_t size)
{
    const struct freed_size *freed = free_history_find(&admission->history, size);

    return get_score(admission) >= 0 || is_reused_regularly(freed);
}
