/* Copies of every shape. Arrays are not modelled. */
#ifndef SIM_COPY_H
#define SIM_COPY_H

#include "work.h"

CUresult copy_describe(const CUDA_MEMCPY3D *request, struct work *work);
void copy_run(const struct copy *copy);

#endif
