/* Runs a job on the call's back end. */
#pragma once

#include "job.h"

void sl_run(struct call *call, const struct job *job);

/* For a job whose result is how many elements it writes, and whose outputs are bound with the most
 * that they could need. If one is shorter and the policy may wait, this counts first. */
void sl_run_compaction(struct call *call, struct job *job);
