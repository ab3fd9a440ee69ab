/* Application threads that do not start in pthread_create or thrd_create. Their ends are not
 * visible, so they count until the process ends. None of this needs the lock. */
#ifndef SLIPSTREAM_LIBC_THREADS_H
#define SLIPSTREAM_LIBC_THREADS_H

#include <aio.h>
#include <signal.h>
#include <stdint.h>

/* Each counts a thread if its arguments request one. Every pointer may be NULL. */
void note_notification(const struct sigevent *event);
void note_aio_request(const struct aiocb *request);
void note_aio_list(int mode, const struct aiocb *const *requests, int request_count,
                   const struct sigevent *event);
void note_clone(uint64_t flags);

#endif
