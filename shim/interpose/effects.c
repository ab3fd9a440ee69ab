#include "effects.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The start of glibc's sem_t on 64-bit targets. */
struct semaphore_header {
    uint64_t value_and_waiters;
    int is_process_shared;
};

static enum effect get_descriptor_effect(int descriptor)
{
    return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO ? EFFECT_DIAGNOSTIC
                                                                      : EFFECT_OUTPUT;
}

/* A stream without a descriptor writes to memory, or through callbacks that reach other hooks. */
static enum effect get_stream_effect(FILE *stream)
{
    int descriptor = stream ? fileno_unlocked(stream) : -1;

    if (descriptor < 0 || stream == stdout || stream == stderr)
        return EFFECT_DIAGNOSTIC;
    return get_descriptor_effect(descriptor);
}

static enum effect get_open_effect(uint64_t flags)
{
    return flags & (O_ACCMODE | O_CREAT | O_TRUNC) ? EFFECT_OUTPUT : EFFECT_POLL;
}

static enum effect get_fopen_effect(const char *mode)
{
    return mode && mode[0] == 'r' && !strchr(mode, '+') ? EFFECT_POLL : EFFECT_OUTPUT;
}

static enum effect get_ioctl_effect(unsigned request)
{
    switch (request) {
    case FICLONE:
    case FICLONERANGE:
    case FS_IOC_SETFLAGS:
    case FS_IOC_FSSETXATTR:
        return EFFECT_OUTPUT;
    case FIONREAD:
        return EFFECT_POLL;
    default:
        return EFFECT_NONE;
    }
}

/* Interpreters implement their locks with process-private semaphores, which reveal nothing. */
static enum effect get_semaphore_effect(const struct semaphore_header *semaphore)
{
    return semaphore->is_process_shared ? EFFECT_OUTPUT : EFFECT_NONE;
}

enum effect get_effect(enum hook_kind kind, uintptr_t argument)
{
    switch (kind) {
    case HOOK_POLL:
    case HOOK_AIO_READ:
        return EFFECT_POLL;
    case HOOK_CLOCK:
        return EFFECT_CLOCK;
    case HOOK_DIAGNOSTIC:
        return EFFECT_DIAGNOSTIC;
    case HOOK_OUTPUT:
    case HOOK_AIO_WRITE:
    case HOOK_AIO_LIST:
    case HOOK_CLONE:
    case HOOK_CLONE_ARGS:
    case HOOK_IO_URING_SETUP:
        return EFFECT_OUTPUT;
    case HOOK_EXIT:
        return EFFECT_EXIT;
    case HOOK_WRITE_DESCRIPTOR:
        return get_descriptor_effect((int)argument);
    case HOOK_WRITE_STREAM:
        return get_stream_effect((FILE *)argument);
    case HOOK_OPEN_FLAGS:
        return get_open_effect(argument);
    case HOOK_OPEN_HOW:
        return argument ? get_open_effect(((const struct open_how *)argument)->flags) : EFFECT_NONE;
    case HOOK_OPEN_MODE:
        return get_fopen_effect((const char *)argument);
    case HOOK_IOCTL:
        return get_ioctl_effect((unsigned)argument);
    case HOOK_SEMAPHORE_POST:
        return get_semaphore_effect((const struct semaphore_header *)argument);
    case HOOK_SIGNAL_PROCESS:
        return (pid_t)argument == getpid() ? EFFECT_DIAGNOSTIC : EFFECT_OUTPUT;
    default:
        return EFFECT_NONE;
    }
}
