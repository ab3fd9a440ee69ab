/* What the readers of device code look for, and in which code. */
#ifndef SLIPSTREAM_IMAGE_TRAITS_H
#define SLIPSTREAM_IMAGE_TRAITS_H

/* What a kernel, or any function that it may call, may do. */
enum kernel_trait : unsigned {
    TRAIT_READS_GRID_ID = 1 << 0,
    TRAIT_MAY_TRAP = 1 << 1, /* a trap, a breakpoint or a device assert */
    TRAIT_USES_TENSOR_MAP = 1 << 2,
    TRAITS_UNKNOWN = ~0U, /* the code cannot be checked */
};

/* The code that the driver runs, each as 10 * major + minor. */
struct image_target {
    int ptx_version;    /* CU_FUNC_ATTRIBUTE_PTX_VERSION */
    int binary_version; /* CU_FUNC_ATTRIBUTE_BINARY_VERSION */
};

#endif
