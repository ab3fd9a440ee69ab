/* The report and the trace, which are written at exit. */
#ifndef SLIPSTREAM_REPORT_H
#define SLIPSTREAM_REPORT_H

/* Starts recording, if the policy asks for either. */
void report_schedule(void);

#endif
