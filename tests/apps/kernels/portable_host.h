/* The kernel vocabulary, for the host compiler. The build defines IMAGE, the name of this file's
 * image, and FATBIN and PTX_FATBIN, the paths of its device code. */
#ifndef APPS_PORTABLE_HOST_H
#define APPS_PORTABLE_HOST_H

#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)

/* A fatbin, and its struct sim_trailer. */
#define EMBED_FATBIN(label, path)                                                                  \
    __asm__(".pushsection .data.rel.ro\n"                                                          \
            ".balign 16\n" #label ": .incbin \"" path "\"\n"                                       \
            ".long " QUOTE_VALUE(SIM_IMAGE_MAGIC) "\n.quad " QUOTE_VALUE(IMAGE) " + 8\n"           \
                                                                                ".popsection");    \
    extern const char label[] __attribute__((visibility("hidden"))) /* NOLINT */

static_assert(offsetof(struct image, for_stand_in) == 8);
EMBED_FATBIN(fatbin, FATBIN);
EMBED_FATBIN(ptx_fatbin, PTX_FATBIN);

struct image IMAGE = {fatbin, {.magic = SIM_IMAGE_MAGIC}, ptx_fatbin};

#define UNPACK(type, name) arguments->name
#define LAY_OUT(type, name) {offsetof(layout, name), sizeof(type)}

#define REGISTER(list, record)                                                                     \
    (record).next = IMAGE.for_stand_in.list;                                                       \
    IMAGE.for_stand_in.list = &(record)

#define KERNEL(name, ...)                                                                          \
    struct name##_arguments {                                                                      \
        EACH(DECLARE, SEMICOLON, __VA_ARGS__);                                                     \
    };                                                                                             \
    static void name(struct sim_thread *self, EACH(DECLARE, COMMA, __VA_ARGS__));                  \
    static void run_##name(struct sim_thread *self, const void *bytes)                             \
    {                                                                                              \
        const struct name##_arguments *arguments = bytes;                                          \
        name(self, EACH(UNPACK, COMMA, __VA_ARGS__));                                              \
    }                                                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        typedef struct name##_arguments layout;                                                    \
        static struct sim_kernel kernel = {                                                        \
            #name, run_##name, {EACH(LAY_OUT, COMMA, __VA_ARGS__)}, false, NULL};                  \
        REGISTER(kernels, kernel);                                                                 \
    }                                                                                              \
    static void name(__attribute__((unused)) struct sim_thread *self,                              \
                     EACH(DECLARE, COMMA, __VA_ARGS__))

#define VARIABLE(type, name, managed)                                                              \
    static type name;                                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct sim_variable variable = {#name, &(name), sizeof(type), managed, NULL};       \
        REGISTER(variables, variable);                                                             \
    }                                                                                              \
    static type name

#define DEVICE_VARIABLE(type, name) VARIABLE(type, name, false)
#define MANAGED_VARIABLE(type, name) VARIABLE(type, name, true)

/* A file whose kernels print says so once. */
#define USES_PRINT()                                                                               \
    __attribute__((constructor)) static void register_printing(void)                               \
    {                                                                                              \
        IMAGE.for_stand_in.prints = true;                                                          \
    }                                                                                              \
    extern struct image IMAGE

#define THREAD (self->index)
#define THREADS (self->count)
#define CLUSTER_WIDTH (self->cluster_width ? self->cluster_width : 1)
#define IS_COOPERATIVE (self->is_cooperative)
#define NOW_NS (self->now_ns())
#define GRID_ID (self->grid_id)
#define PREFETCH_TENSOR_MAP(map) ((void)(map))
#define PRINT self->print
#define TRAP() (self->trapped = true)
#define STORE_TO_BAD_ADDRESS() (self->trapped = true)
#define PEEK(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define POST(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define ATOMIC_READ(word) PEEK(word)
#define TEXTURE_FETCH(texture, index) (((const int *)SIM_TEXTURE_ADDRESS(texture))[index])
#define CALLEE static

#define RUNNING_NS (self->now_ns() - self->started_ns)
#define DELAY(microseconds)                                                                        \
    while (THREAD == 0 && (microseconds) > 0 && RUNNING_NS < (microseconds) * UINT64_C(1000))      \
    continue

/* Waits for a condition, but not for ever. It must be the first statement of its kernel. */
#define AWAIT(condition)                                                                           \
    do {                                                                                           \
        self->yielded = !(condition) && RUNNING_NS < PATIENCE_NS;                                  \
        if (self->yielded)                                                                         \
            return;                                                                                \
    } while (0)

#endif
