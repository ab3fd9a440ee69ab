/* Searches one loaded object for code that reads a clock or writes output without libc. */
#ifndef SLIPSTREAM_SCANNER_H
#define SLIPSTREAM_SCANNER_H

#include "functions.h"

enum scan_result { SCAN_INCOMPLETE, SCAN_CLEAN, SCAN_FOUND_BYPASS };

/* The progress of a scan. Zero it before each object. */
struct scanner {
    int header_index;           /* of the next program header to examine */
    struct code_range code;     /* of the segment that is being searched */
    const uint8_t *searched;    /* no earlier byte starts an unexamined candidate */
    const uint8_t *candidate;   /* bytes that resemble such an instruction, or NULL */
    struct code_range function; /* that contains the candidate */
    const uint8_t *decoded;     /* the start of an instruction */
};

/* Continues the scan by a few microseconds' work, and adds its cost to `*cost`, in units of one
 * searched byte. The object must stay loaded from the first step to the last. Not reentrant. */
enum scan_result scanner_step(struct scanner *scanner, const struct dl_phdr_info *info,
                              size_t *cost);

#endif
