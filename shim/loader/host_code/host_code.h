/* Recognizes programs whose clocks or output bypass libc: Go programs, and code that reads the
 * cycle counter or makes inline system calls. No libc hook could drain a deferred wait for them.
 * The scan is incremental, and runs only when a wait could otherwise be deferred. */
#ifndef SLIPSTREAM_HOST_CODE_H
#define SLIPSTREAM_HOST_CODE_H

/* Returns whether all loaded code has been scanned, and none of it bypasses libc. */
bool host_code_is_checked(void);

/* Scans a bounded amount of code, and returns host_code_is_checked(). If it finds a bypass, all
 * later waits are kept. Takes the loader's lock, so call it with none of ours held. */
bool host_code_continue_scan(void);

/* Records that an object has been loaded. */
void host_code_note_load(void);

#endif
