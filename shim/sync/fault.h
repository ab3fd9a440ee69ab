/* An error that the shim met in the program's place. The state is process-wide, and needs no lock.
 */
#ifndef SLIPSTREAM_FAULT_H
#define SLIPSTREAM_FAULT_H

#include "driver/api_call.h"

/* `is_behind_deferred_wait`: the program has already been told that this work succeeded. */
void fault_note(CUresult error, bool is_behind_deferred_wait);

/* Returns what a call of the program returns, given the result that it would have had. */
CUresult fault_deliver(CUresult result, enum call_role role);

bool fault_is_pending(void);

/* Each ends the process if it might otherwise claim success. A diagnostic goes to stdout, stderr or
 * syslog. Output is any other effect outside the process. */
void fault_check_diagnostic(void);
void fault_check_output(void);
void fault_check_exit(int status);

void fault_reset(void);

#endif
