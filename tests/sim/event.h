/* Events. */
#ifndef SIM_EVENT_H
#define SIM_EVENT_H

#include "entry.h"

/* Gives the event the present time, unless it has since been destroyed or recorded again. */
void event_advance_clock(uint64_t milliseconds);
void event_stamp(CUevent event, uint64_t recording);

#endif
