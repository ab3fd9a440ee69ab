/* The facts that `slipstream doctor` cannot learn from a shell. Each is a line on stdout: a word,
 * then its details. What they mean for the user is left to scripts/lib/doctor. */
#ifndef SLIPSTREAM_PROBE_H
#define SLIPSTREAM_PROBE_H

/* Loads the driver without starting it. Prints `absent WHY`, or else `driver VERSION PATH`, `stub`
 * if it is the toolkit's, and `lacks FUNCTION` for each one that the shim would miss. */
void probe_driver(void);

/* Prints `none`, `failed ERROR`, or `gpu N CAPABILITY HMM CONCURRENT_MANAGED NAME` for each. */
void probe_gpus(void);

/* Prints one of `dynamic LOADER`, `static`, `foreign ARCHITECTURE`, `script LINE`, `unknown` and
 * `unreadable WHY`. Then `privileged HOW you|others` for each way in which it gains privileges. */
void probe_file(const char *path);

#endif
