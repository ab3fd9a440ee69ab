/* Compares observed accesses with what a kernel's summary predicts for one launch. */
#ifndef ORACLE_PREDICTION_H
#define ORACLE_PREDICTION_H

#include "kernel/analysis/summary.h"

struct interval {
    uint64_t start, end;
};

static inline bool contains_address(struct interval interval, uint64_t address)
{
    return address >= interval.start && address < interval.end;
}

/* Each function returns an empty interval if it finds nothing. */
struct address_space {
    struct interval (*find_allocation)(uint64_t address);
    struct interval (*find_symbol)(void *module, const struct summary_access *access);
    void *module;
    struct interval computed; /* no word of the arguments or of memory points into it */
};

enum access_flag : uint32_t {
    ACCESS_IS_WRITE = 1 << 0,
    ACCESS_LEAVES_ALLOCATION = 1 << 1, /* the address is outside its pointer's allocation */
};

/* Also the layout of an entry in the GPU's log. */
struct observed_access {
    uint64_t address;
    uint32_t size;
    uint32_t flags;
};

/* The strictest rule that allows an access. */
enum coverage {
    COVERAGE_BOUNDED,        /* a bounded range */
    COVERAGE_ALLOCATION,     /* the allocation of an unbounded range */
    COVERAGE_UNCONSTRAINED,  /* an unbounded range that has no allocation, or that leaves it */
    COVERAGE_LOADED_POINTER, /* SUMMARY_LOADS_POINTER */
    COVERAGE_NONE,
};

struct predicted_region {
    struct interval interval;
    enum coverage coverage;
    bool allows_writes;
};

struct prediction {
    const char *kernel_name;
    struct launch_values launch;
    unsigned region_count;
    struct predicted_region regions[MAX_SUMMARY_ACCESSES + 2];
};

/* Returns NULL if the kernel is unknown. Counts the kernel either way. */
struct kernel_summary *analyze_kernel(const struct ptx_module *module, const char *name);

/* The environment variable ORACLE_MUTATION narrows the prediction: see README.md. */
void predict_launch(struct prediction *prediction, const char *kernel_name,
                    const struct kernel_summary *summary, const struct launch_values *launch,
                    const struct address_space *space);

/* Returns false if an access is outside `prediction`. */
bool predicts_accesses(const struct prediction *prediction, const struct observed_access *accesses,
                       size_t access_count);

/* The same, but adds to the totals, and describes such an access on stderr. */
bool check_accesses(const struct prediction *prediction, const struct observed_access *accesses,
                    size_t access_count);

/* Prints the totals of the process on stderr. Returns false if any access was mispredicted. */
bool report_totals(void);

#endif
