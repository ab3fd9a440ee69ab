#include "stop_signals.h"

#include "base/hazards.h"
#include "loader/program_code.h"

static bool is_stop_signal(int signal_number)
{
    switch (signal_number) {
    case SIGINT:
    case SIGTERM:
    case SIGHUP:
    case SIGQUIT:
    case SIGALRM:
    case SIGVTALRM:
    case SIGUSR1:
    case SIGUSR2:
    case SIGXCPU:
        return true;
    default:
        return signal_number >= SIGRTMIN && signal_number <= SIGRTMAX;
    }
}

static bool is_function(sighandler_t handler)
{
    return handler != SIG_DFL && handler != SIG_IGN && handler != SIG_HOLD && handler != SIG_ERR;
}

void note_signal_handler(int signal_number, sighandler_t handler)
{
    if (!hazard_is_set(HAZARD_STOP_SOURCE) && is_stop_signal(signal_number) &&
        is_function(handler) && is_program_code((uintptr_t)handler))
        hazard_set(HAZARD_STOP_SOURCE);
}
