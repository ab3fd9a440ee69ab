/* A seccomp filter may kill the process for a system call that only the shim makes, so the shim is
 * disabled before the program installs one. Call these functions with no lock held. */
#ifndef SLIPSTREAM_SECCOMP_H
#define SLIPSTREAM_SECCOMP_H

#include <stdint.h>

/* Each takes the arguments of its system call, and drains and disables if they can install a
 * filter. A probe for kernel support does not. */
void seccomp_note_prctl(int option, uintptr_t mode, const void *filter);
void seccomp_note_system_call(unsigned operation, unsigned flags, const void *filter);

#endif
