/* The settings in force for a process, read from the environment and the policy files. */
#ifndef SLIPSTREAM_POLICY_H
#define SLIPSTREAM_POLICY_H

#include <stdbool.h>
#include <stddef.h>

enum policy_mode { MODE_ON, MODE_OBSERVE, MODE_OFF };
enum policy_sync { SYNC_DEFER, SYNC_KEEP, SYNC_DROP };
enum policy_reach { REACH_AUTO, REACH_ANY, REACH_ARGUMENTS, REACH_LAUNCH };
enum policy_clocks { CLOCKS_SETTLE, CLOCKS_IGNORE };
enum policy_threads { THREADS_AUTO, THREADS_KEEP, THREADS_ORDER };
enum policy_connections { CONNECTIONS_KEEP, CONNECTIONS_1, CONNECTIONS_2, CONNECTIONS_4 };
enum policy_copy_kind { COPY_AUTO, COPY_KEEP, COPY_LAST, COPY_THREAD, COPY_CREATED };

struct policy_copy_stream {
    enum policy_copy_kind kind;
    unsigned nth; /* COPY_CREATED: counts from 1 */
};

struct settings {
    enum policy_mode mode;
    enum policy_sync sync;
    enum policy_reach reach;
    enum policy_clocks clocks;
    enum policy_threads threads;
    struct policy_copy_stream copy_stream;
    bool pool;
    size_t pool_limit;
    bool batch;
    bool pipeline;
    bool gather;
    bool overlap;
    bool branches;
    bool prefetch;
    bool early_context;
    enum policy_connections connections;
    const char *report;   /* NULL for none; "stderr"; or a path with %p and %r still in it */
    const char *snapshot; /* NULL for none; "report"; or such a path */
    const char *trace;    /* NULL for none, or such a path */
};

struct policy;

/* Reads the policy for the program of this name. On any mistake, describes every one on stderr
 * and returns NULL. */
struct policy *policy_load(const char *program);

/* The same without a word, for a process that has no use for the GPU. */
struct policy *policy_load_quietly(const char *program);

/* The same, but keeps only the program's settings, without their paths. Returns false on a mistake.
 */
bool policy_read_settings(const char *program, struct settings *settings);

/* The settings for the whole program. */
struct settings policy_settings(const struct policy *policy);

/* The same, with the sections applied that match this kernel's symbol name. */
struct settings policy_kernel_settings(const struct policy *policy, const char *symbol);

/* The same for one of the library's algorithms, by its Thrust name. */
struct settings policy_algorithm_settings(const struct policy *policy, const char *name);

/* A symbol, less the prefix that nvcc gives static kernels in relocatable device code. */
const char *policy_plain_symbol(const char *symbol);

/* The process's MPI or Slurm rank, in digits; NULL if it has none. */
const char *policy_rank(void);

/* Replaces %p, %r and %% in a path setting. Among several ranks, a file without %r gets the rank
 * before its extension. The caller frees the result; NULL without memory. */
char *policy_expand_path(const char *path);

#endif
