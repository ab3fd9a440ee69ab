/* Tells the program's code from that of service libraries, also in the child of a fork. None of
 * this needs the lock. */
#ifndef SLIPSTREAM_PROGRAM_CODE_H
#define SLIPSTREAM_PROGRAM_CODE_H

#include <stdint.h>

/* Call once, before the process starts its second thread. */
void note_thread_creation(void);

/* Returns false in the child of a process with threads, where the loader's lock may belong to a
 * thread that the child lacks, and under a seccomp filter. */
bool can_query_loader(void);

/* Returns true unless `address` is known to lie in the driver or in a service library. */
bool is_program_code(uintptr_t address);

#endif
