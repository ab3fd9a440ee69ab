/* Kernel launches. */
#ifndef SIM_LAUNCH_H
#define SIM_LAUNCH_H

#include "work.h"

/* Checks a launch, and takes a copy of its arguments. */
CUresult launch_describe(const CUDA_KERNEL_NODE_PARAMS *launch, CUcontext context,
                         struct work *work);

/* Applies a launch attribute to a kernel's work, and checks its grid against it. */
CUresult launch_set_attribute(struct work *work, CUlaunchAttributeID id,
                              const CUlaunchAttributeValue *value);

/* Returns false if a thread has yielded. */
bool launch_run(struct work *work, CUcontext context);

#endif
