/* What the report breaks copies, batches and pool misses down by. */
#ifndef SLIPSTREAM_CAUSES_H
#define SLIPSTREAM_CAUSES_H

enum copy_kind {
    COPY_KIND_MEMSET,
    COPY_KIND_UPLOAD,
    COPY_KIND_DOWNLOAD,
    COPY_KIND_ON_DEVICE,
    COPY_KIND_OTHER,
    COPY_KIND_COUNT
};

/* The sizes at which Slipstream or the driver changes its method. */
enum copy_size {
    COPY_SIZE_INLINE,
    COPY_SIZE_STAGED,
    COPY_SIZE_MEDIUM,
    COPY_SIZE_LARGE,
    COPY_SIZE_COUNT
};

enum batch_end {
    BATCH_END_LIMIT,
    BATCH_END_WAIT,
    BATCH_END_COPY,
    BATCH_END_ALLOCATION,
    BATCH_END_LAUNCH,
    BATCH_END_OTHER_CALL,
    BATCH_END_HOST,
    BATCH_END_COUNT
};

enum pool_miss {
    POOL_MISS_OVERSIZE,
    POOL_MISS_NEW_SIZE,
    POOL_MISS_IN_USE,
    POOL_MISS_NOT_KEPT,
    POOL_MISS_COUNT
};

#endif
