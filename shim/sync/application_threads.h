/* The program's threads.
 *
 * A kernel may spin until another thread's next work sets a flag. That work would be ordered behind
 * a deferred wait, and both would hang. So waits behind a kernel that may spin stay real while
 * such a thread could exist. None of this needs a lock. */
#ifndef SLIPSTREAM_APPLICATION_THREADS_H
#define SLIPSTREAM_APPLICATION_THREADS_H

#include <pthread.h>
#include <stdint.h>

/* Returns whether a new thread that starts at `routine` may submit GPU work of its own accord.
 * Records an OpenMP team, which is judged at each wait instead. */
bool threads_classify_routine(uintptr_t routine);

/* The creator counts such a thread before it exists. The thread itself reports its start and exit.
 */
void threads_note_creation(void);
void threads_cancel_creation(void);
void threads_note_start(void);
void threads_note_exit(void);

/* The calling thread blocks until `thread` has ended. With 0, it runs again. */
void threads_note_join(pthread_t thread);

/* Returns whether another thread could submit work while this one waits, and the policy minds. */
bool threads_keep_waits(void);

#endif
