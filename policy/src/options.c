#include "options.h"

#include "text.h"

#define FIELD(name) #name, offsetof(struct settings, name), sizeof((struct settings){0}.name)
#define PER_KERNEL IN(SCOPE_KERNEL)
#define PER_ALGORITHM IN(SCOPE_ALGORITHM)
#define PER_PROGRAM 0

const struct policy_option policy_options[] = {
    {FIELD(mode), &policy_choice, WORDS("on", "observe", "off"), "on", PER_PROGRAM,
     "Whether Slipstream acts. `observe` changes nothing, and estimates the gain in the report."},
    {FIELD(sync), &policy_choice, WORDS("defer", "keep", "drop"), "defer",
     PER_KERNEL | PER_ALGORITHM,
     "What becomes of a wait for the GPU. `defer` skips it where the program cannot tell, `keep` "
     "always waits, and `drop` skips it on your word."},
    {FIELD(reach), &policy_choice, WORDS("auto", "any", "arguments", "launch"), "auto", PER_PROGRAM,
     "What memory a kernel may touch. `auto` reads that from its PTX, and `any` assumes any memory "
     "whose address has reached the GPU. "
     "With `arguments` you vouch that kernels touch only what "
     "their own arguments point to. With `launch`, as suits Kokkos, an upload to a symbol counts "
     "as arguments of the next launch only."},
    {FIELD(clocks), &policy_choice, WORDS("settle", "ignore"), "settle", PER_PROGRAM,
     "Whether reading a clock first waits for the work behind skipped waits. With `ignore` the "
     "program's own phase timings shift."},
    {FIELD(threads), &policy_choice, WORDS("auto", "keep", "order"), "auto", PER_PROGRAM,
     "What becomes of waits while the program has another thread that could use the GPU. `auto` "
     "keeps those behind a kernel that may spin, and `keep` keeps all. With "
     "`order` any may be skipped, and that thread's later work is ordered behind them."},
    {FIELD(copy_stream), &policy_stream, WORDS("auto", "keep", "last", "thread", "created:N"),
     "auto", PER_ALGORITHM,
     "Where default-stream copies and memsets go. `auto` moves them to the stream that uses their "
     "memory, where that is provably safe. The others leave them unchanged, or move them to the "
     "calling thread's last-used stream, to its per-thread stream, or to the Nth stream that the "
     "program created."},
    {FIELD(pool), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Keep freed device, pinned, managed and stream-ordered memory, and texture objects, for "
     "reuse."},
    {FIELD(pool_limit), &policy_size, WORDS("SIZE"), "512M", PER_PROGRAM,
     "The most freed memory that the pool keeps."},
    {FIELD(batch), &policy_switch, WORDS("on", "off"), "on", PER_KERNEL,
     "Replay repeating sequences of launches as CUDA graphs."},
    {FIELD(pipeline), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Move copies of ordinary host memory through pinned buffers, on several threads, where that "
     "measures faster."},
    {FIELD(gather), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Collect runs of small uploads, or of small downloads, into one transfer."},
    {FIELD(overlap), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Let work on other streams run beside the work behind a skipped wait, if they access "
     "different memory."},
    {FIELD(branches), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Replay independent launches as parallel branches of a graph, where that measures faster."},
    {FIELD(prefetch), &policy_switch, WORDS("on", "off"), "on", PER_PROGRAM,
     "Move managed memory to the GPU before a kernel sweeps it, where that measures faster."},
    {FIELD(early_context), &policy_switch, WORDS("on", "off"), "off", PER_PROGRAM,
     "Create the first device's context on a thread as the process starts, while the program "
     "prepares its input."},
    {FIELD(connections), &policy_choice, WORDS("keep", "1", "2", "4"), "keep", PER_PROGRAM,
     "How many hardware queues a context gets, in place of the driver's 8. With fewer it starts "
     "and ends sooner."},
    {FIELD(report), &policy_destination, WORDS("none", "stderr", "PATH"), "none", PER_PROGRAM,
     "Where the report goes at exit: as JSON if the path ends in `.json`, else as text. In a path, "
     "`%p` is the process id, `%r` the MPI or Slurm rank, and `%%` a percent sign."},
    {FIELD(snapshot), &policy_file, WORDS("none", "report", "PATH"), "none", PER_PROGRAM,
     "Where the report so far is kept while the program runs, in case it ends without one. "
     "`report` is the report's own file. "
     "`slipstream run` and `ab` set this."},
    {FIELD(trace), &policy_file, WORDS("none", "PATH"), "none", PER_PROGRAM,
     "Where a timeline for Perfetto goes at exit. The path takes `%p` and `%r` too."},
};

_Static_assert(sizeof policy_options / sizeof *policy_options == OPTION_COUNT,
               "OPTION_COUNT is the number of rows");

const struct policy_option *policy_find_option(const char *key)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (policy_same_word(key, policy_options[i].key))
            return &policy_options[i];
    return NULL;
}

const char *policy_scope_word(enum scope scope)
{
    static const char *const words[] = {"", "program", "kernel", "algorithm"};

    return words[scope];
}

bool policy_option_fits(const struct policy_option *option, enum scope scope)
{
    return scope <= SCOPE_PROGRAM || option->also_in & IN(scope);
}

struct capitals policy_capitals(const struct policy_option *option)
{
    struct capitals capitals = {""};

    for (size_t i = 0; option->key[i] && i < sizeof capitals.text - 1; i++)
        capitals.text[i] = policy_upper(option->key[i]);
    return capitals;
}
