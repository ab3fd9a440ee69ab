/* Lets a test stop a thread inside cuGraphInstantiateWithFlags. The mock driver exports an
 * atomic_int named BREAKPOINT_SYMBOL, which holds an enum breakpoint_state. */
#ifndef SIM_BREAKPOINT_H
#define SIM_BREAKPOINT_H

#define BREAKPOINT_SYMBOL "sim_instantiation_breakpoint"

enum { BREAKPOINT_TIMEOUT_MS = 5000 };

enum breakpoint_state {
    BREAKPOINT_DISABLED,
    BREAKPOINT_ENABLED,   /* set by the test: the next instantiation blocks */
    BREAKPOINT_HIT,       /* set by the driver: it blocks until the test sets another state */
    BREAKPOINT_TIMED_OUT, /* set by the driver after BREAKPOINT_TIMEOUT_MS */
};

#endif
