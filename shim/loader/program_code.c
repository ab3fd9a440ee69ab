#include "program_code.h"

#include "base/hazards.h"
#include "service_libraries.h"

#include <unistd.h>

static _Atomic pid_t threaded_process;

void note_thread_creation(void)
{
    if (!hazard_get_seccomp_reason())
        threaded_process = getpid();
}

bool can_query_loader(void)
{
    return !hazard_get_seccomp_reason() && (!threaded_process || getpid() == threaded_process);
}

bool is_program_code(uintptr_t address)
{
    return !can_query_loader() || !is_service_library_address(address);
}
