/* Lets one file of kernels compile as CUDA, and as host C for the stand-in driver.
 *
 *     KERNEL(fill, (int *, out), (int, value))
 *     {
 *         out[THREAD] = value;
 *     }
 *
 * On the stand-in the threads run one after another, so they cannot cooperate. */
#ifndef APPS_PORTABLE_H
#define APPS_PORTABLE_H

#include "kernels.h"

/* Applies a macro to each (type, name) pair, with separator() between. */
#define EACH(macro, separator, ...)                                                                \
    FIFTH(__VA_ARGS__, EACH_4, EACH_3, EACH_2, EACH_1, )(macro, separator, __VA_ARGS__)
#define FIFTH(a, b, c, d, fifth, ...) fifth
#define EACH_1(macro, separator, pair) macro pair
#define EACH_2(macro, separator, pair, ...)                                                        \
    macro pair separator() EACH_1(macro, separator, __VA_ARGS__)
#define EACH_3(macro, separator, pair, ...)                                                        \
    macro pair separator() EACH_2(macro, separator, __VA_ARGS__)
#define EACH_4(macro, separator, pair, ...)                                                        \
    macro pair separator() EACH_3(macro, separator, __VA_ARGS__)
#define COMMA() ,
#define SEMICOLON() ;
#define DECLARE(type, name) type name

#ifdef __CUDACC__
#include "portable_device.h"
#else
#include "portable_host.h"
#endif

/* Writes to a disguised address. The PTX that Slipstream analyzes lacks the store. */
#ifdef WITHOUT_WITNESS
#define POST_TO_WITNESS(witness, value) ((void)0)
#else
#define POST_TO_WITNESS(witness, value) POST((int *)DISGUISE(witness), value)
#endif

#endif
