/* The classes of entries.def, in terms of ENTRY. Included by C and by assembly. */
#ifndef SLIPSTREAM_ENTRY_CLASSES_H
#define SLIPSTREAM_ENTRY_CLASSES_H

/* Trampolines for entry points that the table lacks, and the size of every trampoline's code. */
#define SPARE_TRAMPOLINES 256
#define TRAMPOLINE_BYTES 64

#define HARMLESS(name) ENTRY(name, 0, NULL, ROLE_PLAIN, NO_STREAM, 0, 0)
#define DRAINS(name) HOOK(name, on_drains)
#define SHARES(name, index, parameter) HOOK(name, on_shares)

/* Modelled entry points. */
#define HOOK(name, hook) ENTRY(name, 1, hook, ROLE_PLAIN, NO_STREAM, 0, 0)
#define WAIT(name, hook) ENTRY(name, 1, hook, ROLE_WAIT, NO_STREAM, 0, 0)
#define CLEANUP(name, hook) ENTRY(name, 1, hook, ROLE_CLEANUP, NO_STREAM, 0, 0)

/* Modelled entry points that have a per-thread variant. */
#define ON_STREAM(name, hook, stream)                                                              \
    ENTRY(name, 1, hook, ROLE_PLAIN, stream, 0, 0)                                                 \
    ENTRY(name##_ptsz, 1, hook, ROLE_PLAIN, stream, 1, 0)
#define WAIT_ON_STREAM(name, hook, stream)                                                         \
    ENTRY(name, 1, hook, ROLE_WAIT, stream, 0, 0)                                                  \
    ENTRY(name##_ptsz, 1, hook, ROLE_WAIT, stream, 1, 0)
#define BLOCKING_COPY(name, hook, async)                                                           \
    ENTRY(name, 1, hook, ROLE_PLAIN, NO_STREAM, 0, async)                                          \
    ENTRY(name##_ptds, 1, hook, ROLE_PLAIN, NO_STREAM, 1, async)
#define COPY(blocking, async, hook, stream)                                                        \
    BLOCKING_COPY(blocking, hook, 2)                                                               \
    ON_STREAM(async, hook, stream)

#endif
