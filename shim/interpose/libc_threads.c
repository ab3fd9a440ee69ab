#include "libc_threads.h"

#include "loader/program_code.h"
#include "sync/application_threads.h"

#include <sched.h>
#include <stdatomic.h>

static atomic_bool is_counted;

/* One is enough to keep every wait. */
static void count_thread(void)
{
    if (!atomic_exchange(&is_counted, true))
        threads_note_creation();
}

void note_notification(const struct sigevent *event)
{
    if (!is_counted && event && event->sigev_notify == SIGEV_THREAD &&
        is_program_code((uintptr_t)event->sigev_notify_function))
        count_thread();
}

void note_aio_request(const struct aiocb *request)
{
    if (request)
        note_notification(&request->aio_sigevent);
}

void note_aio_list(int mode, const struct aiocb *const *requests, int request_count,
                   const struct sigevent *event)
{
    for (int i = 0; requests && i < request_count; i++)
        note_aio_request(requests[i]);
    if (mode != LIO_WAIT)
        note_notification(event);
}

void note_clone(uint64_t flags)
{
    if ((flags & (CLONE_VM | CLONE_VFORK)) == CLONE_VM)
        count_thread();
}
