#include "progress_channel.h"

#include "base/background.h"
#include "base/thread.h"
#include "base/tuning.h"

#include <sched.h>

alignas(CACHE_LINE_BYTES) struct progress_channel progress_channel;

static void wake_thread(void)
{
    progress_channel.wake_count++;
    futex_wake_all(&progress_channel.wake_count);
}

void progress_limit_sleep(enum progress_sleep sleep)
{
    enum progress_sleep current = progress_channel.sleep;

    do {
        if (current >= sleep)
            return;
    } while (!atomic_compare_exchange_weak(&progress_channel.sleep, &current, sleep));
    if (!this_thread.is_background)
        wake_thread();
}

void progress_drain(void)
{
    struct progress_channel *channel = &progress_channel;

    if (!channel->is_started)
        return;

    unsigned request = ++channel->requested_drain, heartbeat = channel->heartbeat;
    nanos start_time = get_time(), heartbeat_time = start_time;

    wake_thread();
    for (unsigned completed = channel->completed_drain; (int)(completed - request) < 0;
         completed = channel->completed_drain) {
        nanos time = get_time();

        if (heartbeat != channel->heartbeat) {
            heartbeat = channel->heartbeat;
            heartbeat_time = time;
        }
        if (time - heartbeat_time > DRAIN_TIMEOUT)
            return;
        if (time - start_time < DRAIN_SPIN_TIME)
            sched_yield();
        else
            futex_wait(&channel->completed_drain, completed, DRAIN_TIMEOUT / 4);
    }
}
