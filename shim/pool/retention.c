#include "retention.h"

#include "driver/api.h"
#include "memory/allocation_map.h"
#include "sync/progress_channel.h"

#include <sys/param.h>

static atomic_uint block_count;

void retention_block(void)
{
    block_count++;
}

void retention_unblock(void)
{
    block_count--;
}

bool retention_is_blocked(void)
{
    return block_count;
}

CUmemoryPool query_default_pool(CUdevice device)
{
    CUmemoryPool pool;

    return driver.cuDeviceGetDefaultMemPool(&pool, device) == CUDA_SUCCESS ? pool : nullptr;
}

/* The relaxed mode keeps these calls from invalidating a capture. */
static void set_threshold(struct retention *retention, CUdevice device, cuuint64_t threshold)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;

    if (driver.cuThreadExchangeStreamCaptureMode(&mode) != CUDA_SUCCESS)
        return;

    CUmemoryPool pool = query_default_pool(device);

    if (pool && driver.cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold) ==
                    CUDA_SUCCESS)
        retention->threshold = threshold;
    if (pool && !threshold)
        driver.cuMemPoolTrimTo(pool, 0);
    driver.cuThreadExchangeStreamCaptureMode(&mode);
}

/* A cycle saves mapping the memory once, and each allocation costs a zero fill. */
bool retention_note_allocation(struct retention *retention, bool has_waited)
{
    if (retention->has_freed && has_waited)
        retention->score = MIN(retention->score + SCORE_PER_CYCLE, MAX_RETENTION_SCORE);
    retention->has_freed = false;
    retention->score -= retention->score > 0;
    return retention->score;
}

/* The threshold includes live memory. It is raised only once it is well short, so that it settles
 * in a loop with several frees. */
void retention_note_free(struct retention *retention, CUdevice device, size_t max_bytes)
{
    size_t live_bytes = count_live_default_pool_bytes(), threshold = retention->threshold;

    retention->has_freed = true;
    retention->last_free_time = this_thread.call_start_time;
    if (!threshold && retention->score < MIN_RETENTION_SCORE)
        return;
    max_bytes = MIN(max_bytes, SIZE_MAX - live_bytes);
    if (threshold > live_bytes + max_bytes || threshold < live_bytes + max_bytes / 2) {
        set_threshold(retention, device, live_bytes + max_bytes);
        progress_limit_sleep(SLEEP_FOR_POOL_TICK);
    }
}

void retention_release(struct retention *retention, CUdevice device)
{
    retention->score = 0;
    if (retention->threshold)
        set_threshold(retention, device, 0);
}
