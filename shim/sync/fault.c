#include "fault.h"

#include "base/log.h"
#include "driver/api.h"

#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#define GPU_ERROR "the GPU reported an error"

/* The deferred wait may have been the only call whose result the program checks. So the error in
 * a cleanup call, which few check, permits nothing; in another call it permits diagnostics; and
 * only in a wait does it leave the exit status to the program. No call permits other output again:
 * the program may have computed it from results that do not exist. */
static struct {
    _Atomic CUresult undelivered;
    atomic_bool forbids_diagnostics, forbids_output, forbids_success;
} fault;

/* A sticky error with no deferred wait behind it. The driver repeats it until a reset, so only the
 * driver call that this thread is serving has to return it. */
static thread_local CUresult current_call_error;

/* After these the driver fails every call, which a deferred or buffered one would not. */
static bool is_sticky(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return true;
    default:
        return false;
    }
}

void fault_note(CUresult error, bool is_behind_deferred_wait)
{
    const char *name = "an unknown error";
    CUresult expected = CUDA_SUCCESS;

    if (is_sticky(error) && !is_behind_deferred_wait)
        current_call_error = error;
    else
        atomic_compare_exchange_strong(&fault.undelivered, &expected, error);
    process_disable(GPU_ERROR);
    if (!is_behind_deferred_wait || fault.forbids_success)
        return;

    driver.cuGetErrorName(error, &name);
    log_message("%s may belong to a skipped wait; SLIPSTREAM_SYNC=keep shows it in its place",
                name);
    fault.forbids_diagnostics = fault.forbids_output = fault.forbids_success = true;
    libc_alert |= ALERT_FAULT;
}

CUresult fault_deliver(CUresult result, enum call_role role)
{
    if (result == CUDA_SUCCESS && role != ROLE_CLEANUP)
        result = current_call_error;
    current_call_error = CUDA_SUCCESS;
    if (is_sticky(result))
        process_disable(GPU_ERROR);
    if (!fault_is_pending())
        return result;
    if (result == CUDA_SUCCESS)
        result = fault.undelivered;
    if (result == CUDA_SUCCESS || role == ROLE_CLEANUP)
        return result;

    fault.undelivered = CUDA_SUCCESS;
    fault.forbids_diagnostics = false;
    if (role == ROLE_WAIT)
        fault.forbids_success = false;
    return result;
}

bool fault_is_pending(void)
{
    return fault.undelivered != CUDA_SUCCESS || fault.forbids_success;
}

[[noreturn]] static void exit_with_failure(void)
{
    this_thread.is_inside = true;
    fcloseall(); /* flushes what stdio buffered before the wait, as exit() does */
    log_message("ending the process, which has not seen that error");
    _exit(EX_SOFTWARE);
}

void fault_check_diagnostic(void)
{
    if (fault.forbids_diagnostics)
        exit_with_failure();
}

void fault_check_output(void)
{
    if (fault.forbids_output)
        exit_with_failure();
}

void fault_check_exit(int status)
{
    if (fault.forbids_success && (status & 0xff) == 0)
        exit_with_failure();
}

void fault_reset(void)
{
    fault.undelivered = CUDA_SUCCESS;
    fault.forbids_diagnostics = fault.forbids_output = fault.forbids_success = false;
}
