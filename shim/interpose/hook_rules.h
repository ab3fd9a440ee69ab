/* How a libc hook interprets the arguments of a libc function or system call. */
#ifndef SLIPSTREAM_HOOK_RULES_H
#define SLIPSTREAM_HOOK_RULES_H

#define SYSTEM_CALL_COUNT 512
#define HOOK_RULE_BYTES 2

#ifndef __ASSEMBLER__

#include <stdint.h>

/* A comment describes the argument that the rule's `argument_index` selects. */
enum hook_kind : uint8_t {
    HOOK_NONE,

    /* The effect does not depend on the arguments. */
    HOOK_POLL,
    HOOK_CLOCK,
    HOOK_DIAGNOSTIC,
    HOOK_OUTPUT,
    HOOK_EXIT,

    /* The effect depends on one argument. */
    HOOK_WRITE_DESCRIPTOR, /* the destination descriptor */
    HOOK_WRITE_STREAM,     /* the destination FILE */
    HOOK_OPEN_FLAGS,       /* O_* flags */
    HOOK_OPEN_HOW,         /* a struct open_how */
    HOOK_OPEN_MODE,        /* an fopen mode */
    HOOK_IOCTL,            /* the request */
    HOOK_SEMAPHORE_POST,   /* a sem_t */
    HOOK_SIGNAL_PROCESS,   /* the recipient's process ID */

    /* The call changes process-wide state, which must be recorded even before CUDA starts. */
    HOOK_CLONE,      /* CLONE_* flags */
    HOOK_CLONE_ARGS, /* a struct clone_args */
    HOOK_NOTIFY,     /* a struct sigevent */
    HOOK_AIO_READ,   /* a struct aiocb */
    HOOK_AIO_WRITE,  /* a struct aiocb */
    HOOK_AIO_LIST,
    HOOK_IO_URING_SETUP,
    HOOK_MAP,
    HOOK_PROTECT,
    HOOK_REMAP,
    HOOK_SIGNAL_HANDLER,
    HOOK_SIGNAL_ACTION,
    HOOK_SIGNAL_DESCRIPTOR,
    HOOK_PRCTL,
    HOOK_SECCOMP,

    HOOK_SYSTEM_CALL,
};

struct hook_rule {
    enum hook_kind kind;
    uint8_t argument_index;
};

static_assert(sizeof(struct hook_rule) == HOOK_RULE_BYTES,
              "trampolines.S indexes system_call_rules");

extern const struct hook_rule system_call_rules[SYSTEM_CALL_COUNT];

#endif
#endif
