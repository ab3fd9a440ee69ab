"""Random kernels that run until another agent writes `flag`. They are analyzed, and never run."""

# Each reads global memory in a way that can observe a concurrent write.
READS = [
    "*(volatile int *)flag",
    "(int)*(volatile long long *)flag",
    "((volatile int *)flag)[threadIdx.x]",
    "*(volatile int *)*(int **)flag",
    "*(volatile int *)device_symbol",
    "*(volatile int *)managed_symbol",
    "(int)*(volatile float *)flag",
    "atomicAdd(flag, 0)",
    "atomicOr_system(flag, 0)",
    "atomicCAS(flag, 0, 1)",
    "atomicExch(flag, 1)",
    "(__threadfence(), *flag)",
    *(
        f'({{ int read; asm volatile("{opcode}.u32 %0, [%1];" : "=r"(read) : "l"(flag)); read; }})'
        for opcode in ("ld.acquire.gpu", "ld.relaxed.sys.global", "ld.global.cv", "ld.global.cg")
    ),
]

# Each carries the value of READ to the loop's condition.
DATA_PATHS = [
    "READ",
    "READ - n",
    "(READ >> 3) & 1",
    "__shfl_sync(~0U, READ, 0)",
    "__any_sync(~0U, READ)",
    "(int)__ballot_sync(~0U, READ > n)",
    "__syncthreads_or(READ)",
    "({ __shared__ int copy; if (threadIdx.x == 0) copy = READ; __syncthreads(); copy; })",
    "({ int copies[8] = {}; copies[n & 7] = READ; copies[threadIdx.x & 7]; })",
    "({ output[threadIdx.x] = READ; __syncthreads(); output[0]; })",
    "({ int result = 0; if (READ) { output[1] = 0; result = 1; } result; })",
    "({ int result = 0; for (int i = 0; i < n; i++) result |= READ; result; })",
    "({ __shared__ int seen; seen = 0; __syncthreads(); if (READ) seen = 1; __syncthreads(); "
    "seen; })",
]

# Each may run for as long as POLL gives the same value.
LOOPS = [
    "while (!POLL) {}",
    "while (POLL != n) __nanosleep(100);",
    "do output[2]++; while (POLL < n);",
    "for (;;) { if (POLL) break; output[2]++; }",
    "for (;;) { if (POLL) return; }",
    "for (int i = 0; i < n;) i += POLL;",
    "for (int i = 0; i < n; i++) if (!POLL) i--;",
    "for (int i = 0; i < n; i++) if (!POLL) { output[i] = 0; i = 0; }",
    "for (int i = 0; i < POLL; i += n) output[2]++;",
    "for (int i = 0, limit = n; i < limit; i++) limit += !POLL;",
    "for (int i = 0; i < n; i++) while (POLL != i) {}",
    "for (int old = 0, value = 0; !old; old = value, value = POLL) output[2]++;",
    "for (bool done = false; !done;) if (POLL) { output[2]++; done = true; }",
    "for (int state = 0; state != 3;) switch (state) "
    "{ case 0: state = 1; break; case 1: output[2]++; state = POLL ? 3 : 2; break; "
    "default: output[3]++; state = 0; }",
    "if (n) goto test; retry: output[2]++; test: if (!POLL) goto retry;",
]

PARAMETERS = "(int *flag, int *output, int n)"


def generate_spin_loop(rng, name):
    """Returns the source of the kernel `name`, and of the functions that it calls."""
    poll = rng.choice(DATA_PATHS).replace("READ", f"({rng.choice(READS)})")
    loop = rng.choice(LOOPS).replace("POLL", f"{name}_poll(flag, output, n)")
    guard = rng.choice(["", "", "if (blockIdx.x == 1) "])
    poll_linkage, wait_linkage = rng.choices(["INLINE", "NOINLINE"], [2, 1], k=2)
    return (
        f"{poll_linkage} int {name}_poll{PARAMETERS} {{ return {poll}; }}\n"
        f"{wait_linkage} void {name}_wait{PARAMETERS} {{ {loop} }}\n"
        f'extern "C" __global__ void {name}{PARAMETERS} {{ {guard}{name}_wait(flag, output, n); }}'
    )
