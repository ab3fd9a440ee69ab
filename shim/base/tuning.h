/* The tuning constants. MICROS, MILLIS, KIB and MIB give the unit of times and sizes, and the name
 * gives that of a count. Constants that a format or an ABI dictates stay with their code. */
#ifndef SLIPSTREAM_TUNING_H
#define SLIPSTREAM_TUNING_H

#include "backoff.h"
#include "clock.h"
#include "macros.h"

#include <stddef.h>

// clang-format off
#define BACKOFF(first, factor, max) ((struct backoff_rule){first, factor, max})

/* Contexts */
#define MAX_CONTEXTS                 64           /* eight for each GPU of the largest nodes */
#define LOCK_SPIN_TIME               MICROS(10)   /* a lock is held for less than a sleep and wake-up */
#define CONTENTION_MEMORY_TIME       MILLIS(2)    /* spans another thread's pause between calls */

/* Scanning host code */
#define HOST_SCAN_ALLOWANCE          MIB(3)       /* covers an ordinary program, in about 0.3 ms */
#define HOST_SCAN_BYTES_PER_WAIT     MIB(1)       /* of that allowance; bounds one wait's delay */
#define HOST_SCAN_TIME_PER_WAIT      MICROS(5)    /* afterwards; about what a deferred wait saves */
#define HOST_SCAN_MAX_OVERRUN        MILLIS(5)    /* of a page fault, that later waits make up for */
#define HOST_SCAN_BYTES_PER_OBJECT   KIB(4)       /* takes as long as deciding on an exemption */

/* Scanning for pointers */
#define NEAR_POINTER_DISTANCE        KIB(64)      /* one past the end, or biased for 1-based indexing */
#define ADJACENT_POINTER_DISTANCE    256          /* the same, for a value inside a device allocation */
#define MAX_POINTER_BIAS             MIB(1 << 24) /* a subdomain's offset in a global array */
#define MAX_ALLOCATION_HEADER        256          /* bytes that an allocator puts before the data */
#define MAX_ADJACENT_ALLOCATIONS     16           /* in one range; bounds the lookups of a launch */
#define MAX_PAGE_PROBES              128          /* each is a system call */
#define MAX_SCANNED_UPLOAD           KIB(64)      /* scanning more would take longer than the copy */
#define MAX_UNMETERED_UPLOAD         256          /* bytes; scanning these takes no visible time */
#define MAX_SCAN_BUDGET              KIB(512)     /* about 0.3 ms of scanning that may gain nothing */
#define SCAN_BUDGET_PER_WAIT         KIB(4)       /* a third of what a deferred wait saves */

/* Kernels */
#define MAX_KERNELS                  16384        /* bounds the table's memory */
#define CODE_READ_ALLOWANCE          MIB(4)       /* covers an ordinary program, in about 4 ms */
#define CODE_READ_BYTES_PER_LAUNCH   KIB(2)       /* takes about as long as replay saves */
#define ANALYSIS_ALLOWANCE           400000       /* work units; covers an ordinary loop, in about 2 ms */
#define ANALYSIS_UNITS_PER_LAUNCH    400          /* afterwards; half of what a deferred wait saves */
#define EXPOSURE_CACHE_ENTRIES       8            /* for each kernel; the vectors of a solver's step */
#define MAX_ATTRIBUTE_CHANGES        4            /* setting a function up takes one or two */

/* Deferring waits */
#define MAX_RUN_AHEAD_TIME           MILLIS(4)    /* of GPU work; below what a person or deadline notices */
#define MAX_IN_FLIGHT_WAITS          128          /* four full batches keep the GPU busy */
#define MAX_IN_FLIGHT_BEFORE_STOP    16           /* bounds the reaction to a signal if a kernel grows */
#define FENCE_COUNT                  16           /* more events in flight gain nothing */
#define MAX_JOINED_STREAMS           8            /* joining more costs more than the wait */
#define MIN_DEFERRALS_PER_DRAIN      8            /* a drain for a clock costs several waits */
#define OBSERVED_WAIT_BACKOFF        BACKOFF(8, 8, 4096) /* waits kept after a drain that did not pay */

/* Overlapping streams */
#define MAX_FOOTPRINT_RANGES         12           /* read, and written; the arrays of a solver's step */
#define MAX_OVERLAPPED_STREAMS       32           /* each operation is compared with all of them */
#define FIRST_OVERLAP_SCORE          32           /* failed attempts while kernels are analyzed and timed */
#define CHAIN_PENALTY                4            /* its events cost what four overtakings gain */
#define OVERLAP_BACKOFF              BACKOFF(256, 4, 65536) /* attempts; eight times those that failed */
#define OVERLAP_LEAD_ATTEMPTS        16           /* so that running work has footprints at a retry */
#define MOVED_COPY_IN_FLIGHT_WAITS   16           /* until such copies have been timed */

/* Trials of two methods */
#define MIN_TRIAL_GAIN_PERCENT       15           /* above the variation between samples */
#define TRIAL_SAMPLES                3            /* of each method, of which the fastest counts */
#define DECISIVE_TRIAL_GAIN          MILLIS(2)    /* with a factor of two, more samples only cost */
#define MIN_BRANCH_TRIAL_REPLAYS     16           /* of a graph; they pay for analyzing its kernels */
#define MAX_BRANCH_TRIAL_REPLAYS     512          /* by then it has ended, unless it never can */
#define MAX_CRITICAL_PATH_PERCENT    75           /* of the nodes; a branch costs about one more */
#define BRANCH_BACKOFF               BACKOFF(1024, 8, 1 << 20) /* replays, after delaying another stream */
#define MIN_PREFETCH                 MIB(1)       /* its page faults take ten times a needless prefetch */
#define MAX_PREFETCH                 MIB(4096)    /* fits in any supported device */
#define PREFETCH_RETRIAL_BACKOFF     BACKOFF(64, 4, 4096) /* launches; a trial takes up to seven */

/* Buffering operations */
#define FIRST_BATCH_LENGTH           6            /* an idle GPU waits while the host fills the batch */
#define MAX_BATCH_LENGTH             32           /* longer graphs are no faster for each node */
#define BATCH_GROWTH_DIVISOR         3            /* about how much faster the host is than the GPU */
#define MIN_EARLY_BATCH_LENGTH       3            /* fewer run for less time than a graph launch takes */
#define MAX_BATCHED_STREAMS          8            /* as many as there are hardware queues */
#define MIN_STREAM_SWITCHES          64           /* that cut a batch; they pay for analyzing its kernels */
#define INTERLEAVING_POLL_BACKOFF    BACKOFF(32, 2, 32768) /* switches; a poll costs about one */
#define MAX_HOST_PAUSE               MICROS(5)    /* buffering through more loses what a graph saves */
#define MAX_RETURN_SCORE             8            /* adapts to a new phase within as many launches */
#define PAUSE_PENALTY                4            /* one pause loses what four quick returns gain */
#define MAX_AWAITED_COUNT            4            /* real waits in a row that show that none follows */
#define MAX_UNREPLAYED_OPERATIONS    4096         /* buffered in a row; longer than any cached cycle */
#define UNREPLAYED_BACKOFF           BACKOFF(65536, 1, 65536) /* operations; 16 times those lost */
#define FIRST_BATCH_BALANCE          MICROS(250)  /* allows a few late starts before any gain */
#define MAX_BATCH_BALANCE            MILLIS(2)    /* bounds the loss when a new phase polls */
#define SAVING_PER_BATCHED_OPERATION MICROS(1)    /* from sharing a graph launch */
#define RECOVERY_PER_OPERATION       20           /* ns; under 1% of a launch, so retrying is cheap */
#define MAX_LATE_START               MILLIS(3)    /* a scheduler's time slice; longer does not recur */

/* The driver's queue */
#define MAX_QUEUE_DEPTH              512          /* submissions; half of what blocks in the driver */
#define QUEUE_PROBE_PERIOD           128          /* submissions; an event record costs about one */
#define IDLE_TIMEOUT                 MICROS(200)  /* a few batches of short kernels */
#define IDLE_BACKOFF                 BACKOFF(MILLIS(1), 2, MILLIS(1024)) /* beside a resident kernel */

/* The graph cache */
#define MAX_GRAPH_CACHE_NODES        1536         /* about 12 MiB of the driver's memory */
#define GRAPH_OVERHEAD_NODES         4            /* a graph's own memory, in nodes */
#define STALE_SEQUENCE_COUNT         2048         /* keeps a long cycle from evicting its own graphs */
#define GRAPH_COST_LAUNCHES          40           /* what instantiating costs, in launches saved */
#define NODE_COST_LAUNCHES           2            /* the same for each node */
#define FAILED_GRAPH_BACKOFF         BACKOFF(2048, 1, 2048) /* repeats; hides the cost of a retry */

/* The progress thread */
#define ABANDONED_BATCH_AGE          MICROS(25)   /* with the tick, starts work within 100 us */
#define PROGRESS_TICK                MICROS(35)
#define PROGRESS_TICKING_TIME        MILLIS(2)    /* after a batch; waking costs the program a system call */
#define POOL_TICK                    MILLIS(250)  /* a fraction of POOL_LIFETIME */
#define DRAIN_SPIN_TIME              MICROS(300)  /* most drains end sooner than a sleep would */
#define DRAIN_TIMEOUT                MILLIS(2000) /* the requester may hold a lock in the driver or malloc */
#define MIN_SNAPSHOT_PERIOD          MILLIS(20)   /* a snapshot takes about 1% of this */
#define MAX_SNAPSHOT_PERIOD          MILLIS(10000) /* spares a shared file system in a long job */
#define SNAPSHOT_PERIOD_DIVISOR      50           /* of the run so far, so at most 2% is missing */
#define REPORT_LOCK_TIMEOUT          MILLIS(1000) /* at exit; far longer than recording a span takes */

/* Copies */
#define HELPER_LOAD_TIME             MICROS(1024) /* measured */
#define HELPER_SAVING                MICROS(8)    /* for each copy or memset */
#define COMPLETION_SAVING            500          /* ns, for each real wait */
#define COMPLETION_SPIN_TIME         MICROS(100)  /* beyond this, the driver's latency does not show */
#define MAX_COMPLETION_DELAY         1500         /* ns after the launch; later, the driver answers first */
#define MAX_BUFFERED_COPY            MIB(16)      /* in a larger one, the launch is a small part */
#define MAX_MERGED_FILL_BLOCKS       64           /* each grid row is as wide as the largest range */
#define BOUNCE_COST_COPIES           128          /* what allocating the slots costs, in copies */
#define MAX_POSTED_BYTES             512          /* the host polls each; one block of up to 1024 threads posts them */
#define MAX_READ_AHEAD_RANGES        8            /* each is a node, and costs a fifth of a round trip */
#define MAX_READ_GAP                 64           /* bytes; one warp's store posts as many */
#define RUN_HISTORY_BITS             6            /* more entries than a loop has read-backs */
#define MAX_GATHERED_UPLOAD          KIB(64)      /* beyond this, the copy engine is faster than a kernel */
#define MAX_GATHERED_SLOTS           256          /* in a node; amortizes its launch, and bounds the overlap search */
#define MAX_MERGES_BEHIND_WORK       64           /* delay the batch's earlier operations by about 25 us */
#define MIN_UPLOAD_RUN               3            /* fewer arrive sooner as kernel arguments */
#define MAX_QUICK_UPLOAD             KIB(4)       /* copying more would count as a pause of the host */
#define KEPT_UPLOAD_BACKOFF          BACKOFF(1, 2, 1024) /* uploads; the driver beats a launch and a real wait */

/* The pipeline */
#define MIN_MEDIUM_COPY              KIB(64)      /* below this, the driver's calls take longer than staging */
#define SMALL_SLOT_BYTES             KIB(512)     /* the ring is one huge page, and holds any medium copy */
#define SMALL_RING_COST_BYTES        MIB(32)      /* saves what pinning it and starting the workers cost */
#define MIN_CHUNK_BYTES              KIB(256)     /* takes as long to transfer as to submit */
#define MAX_STAGED_PITCH             KIB(256)     /* every device allows it, and a row fits in a chunk */
#define WORKER_SPIN_TIME             MICROS(200)  /* between copies in a run; a few times a wake-up */
#define PIPELINE_WAIT_TIME           MICROS(5)    /* from the end of earlier work to our first transfer */
#define MIN_PIPELINE_RATE_PERCENT    110          /* of the driver's; a smaller gain is not worth the CPUs */
#define ASSUMED_DRIVER_RATE          16000        /* bytes a microsecond; above any measured on an H100 */
#define COPY_TRIAL_BACKOFF           BACKOFF(64, 4, 2048) /* copies; three in each trial are slower */
#define MIN_PIPELINED_COPY           MIB(2)       /* from here on, the large ring serves */
#define PIPELINE_COST_BYTES          MIB(128)     /* twice what opening costs; copies may stop any time */
#define PIPELINE_SLOT_COUNT          4            /* staging and transfer overlap */
#define PIPELINE_SLOT_BYTES          MIB(4)       /* the ring outsizes the workers' caches */
#define MAX_COPY_THREADS             8            /* saturate the memory bus */
#define COPY_PIECE_BYTES             KIB(128)     /* balances the threads, and amortizes the claim */
#define MAX_WAIT_LATENCY             MICROS(5)    /* from the end of a kernel to the return of its wait */
#define MAX_COPY_LATENCY             MICROS(20)   /* of a small copy with nothing to wait for */
#define MIN_COPY_BYTES_PER_NS        4            /* pageable memory on a slow host */

/* The pool */
#define MAX_POOL_ALLOCATIONS         256          /* bounds the linear search */
#define POOL_LIFETIME                MILLIS(1000) /* then other processes get the memory */
#define MAX_ASYNC_ZERO_FILL          MIB(64)      /* more would show in the program's next timing */
#define FIRST_REUSE_SCORE            8            /* frees that are cached on speculation */
#define MIN_REUSE_SCORE              (-16)        /* recovers within as many reuses */
#define SCORE_PER_REUSE              2            /* a free costs 1, so half must be reused */
#define MIN_REUSE_COUNT              2            /* in a row, to cache one size despite the score */

/* Pitched allocations */
#define MAX_KNOWN_PITCHES            64           /* the levels of several image pyramids */

/* Size classes */
#define MIN_VARIATION_SCORE          4            /* new sizes that follow a free; fewer occur in setup */
#define MAX_VARIATION_SCORE          8            /* bounds the permanent blocks that get padding */
#define PADDING_POOL_DIVISOR         16           /* all live padding is at most this part of pool_limit... */
#define PADDING_DEVICE_DIVISOR       512          /* ...and of the device's memory... */
#define AMPLE_MEMORY_DIVISOR         4            /* ...and is added only while this part is free */
#define FREE_MEMORY_CHECK_PERIOD     MILLIS(100)  /* the query takes as long as several launches */
#define MIN_PADDED_BLOCKS            4            /* that fit under the limit with the most padding */
#define MAX_CLASS_STEPS              8            /* with more classes, most requests would miss */
#define MAX_CLASS_FACTOR             4            /* a larger block is kept for a larger request */
#define PADDING_FILL_MARGIN          KIB(16)      /* what a last thread block without a bounds check writes */

/* Retaining stream-ordered memory */
#define SCORE_PER_CYCLE              16           /* zero fills that take as long as mapping memory */
#define MIN_RETENTION_SCORE          17           /* needs two cycles */
#define MAX_RETENTION_SCORE          64           /* bounds the zero fills after the last cycle */

/* Managed allocations */
#define MAX_FILLING_BLOCKS           16           /* with this many unfinished zero fills, or... */
#define MAX_FILLING_BYTES            MIB(16)      /* ...of this size, waiting beats allocating more */
#define FAULT_PROBE_PERIOD           64           /* recycled blocks; a probe is two system calls */
#define MIN_HOST_FAULTS              2            /* one is a result that the host reads */
#define HOST_FAULT_BACKOFF           BACKOFF(4, 4, 4096) /* frees; short at first, as any fault counts */

/* Texture objects */
#define MAX_CACHED_TEXTURES          32           /* bounds the linear search; one drain evicts them all */
#define TEXTURE_RECORD_COUNT         64           /* of cached and live textures; must exceed the above */

/* Benefit, in points. Tracking a launch takes up to 2 us, and each of the others may save that. */
#define LAUNCH_COST_POINTS           4
#define REPLAYABLE_POINTS            8
#define PATCH_POINTS                 (-3)
#define UNCHECKED_LAUNCH_POINTS      5            /* as if replayed with a patch */
#define DEFERRED_WAIT_POINTS         32
#define INLINE_COPY_POINTS           32
#define SETUP_POINTS                 32           /* a first launch or allocation: the loop is yet to come */
#define POOL_HIT_POINTS              512
#define PIPELINED_COPY_POINTS        1024
#define PREFETCH_POINTS              1024
#define HIGH_RATE_INTERVAL           MICROS(500)  /* between launches; at a lower rate the cost is hidden */
#define TRIAL_LAUNCHES               4096         /* enough to build graphs and show their gain */
#define TRIAL_LAUNCHES_WITH_THREADS  1024         /* waits are kept meanwhile, so less can be gained */
#define COLLISION_WINDOW_COUNT       512          /* this many lock collisions... */
#define COLLISION_WINDOW_TIME        MILLIS(25)   /* ...within this time slow the threads down... */
#define MIN_GAINS_PER_WINDOW         8            /* ...unless this many gains make up for them */

/* Resuming a suspended context */
#define RATE_WINDOW_CALLS            256          /* one lock and clock read for this many calls */
#define RESUME_RATE_PERCENT          150          /* above the variation within one phase */
#define RESUME_WAIT_FACTOR           2            /* likewise */
#define RESUME_MIN_WAITS             16           /* in a window; fewer gain less than a trial costs */
#define RESUME_BACKOFF               BACKOFF(65536, 2, 1 << 20) /* calls; trials add under 0.1 us each */
// clang-format on

#endif
