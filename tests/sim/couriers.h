/* Slipstream loads a fatbin of its own. The stand-in runs host versions of its kernels instead. */
#ifndef SIM_COURIERS_H
#define SIM_COURIERS_H

#include "image.h"

/* NULL unless the image is that fatbin. */
const struct sim_image *couriers_in_place_of(const void *fatbin, size_t size);

#endif
