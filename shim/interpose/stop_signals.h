/* Handlers for the signals that ask a program to stop. */
#ifndef SLIPSTREAM_STOP_SIGNALS_H
#define SLIPSTREAM_STOP_SIGNALS_H

#include <signal.h>

/* Records a stop source if `signal_number` is such a signal and `handler` is a function of the
 * program. Needs no lock. */
void note_signal_handler(int signal_number, sighandler_t handler);

#endif
