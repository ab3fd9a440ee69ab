#include "compiler.h"

#include "core/disk_cache.h"
#include "embedded.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <sys/platform/x86.h>
#endif

/* Signed sums wrap, as they do on the device. */
#define OPTIONS                                                                                    \
    "-std=gnu11", "-O3", "-fwrapv", "-fno-math-errno", "-ffp-contract=off", "-fPIC", "-shared",    \
        "-s", "-Werror=implicit-function-declaration", "-Werror=int-conversion", "-Wl,-z,defs"

enum { MAX_COMPILER_WORDS = 32 };

#define WORD_SEPARATORS " \t\n"

static const char *get_compiler_command(void)
{
    const char *command = secure_getenv("CC");

    return command && command[strspn(command, WORD_SEPARATORS)] ? command : "cc";
}

/* Null for the compiler's default. Unlike -march=native, it says which machines can share a binary.
 */
static char *get_vector_option(void)
{
#ifdef __x86_64__
    return CPU_FEATURE_ACTIVE(AVX2) ? "-mavx2" : nullptr;
#else
    return nullptr;
#endif
}

/* A hash, since the text of $CC could end the comment. */
static void write_identity(const struct call *, struct text *source)
{
    const char *command = get_compiler_command(), *vector_option = get_vector_option();

    sl_text_print(source,
                  "/* compiler %" PRIx64 " for " HOST_SYSTEM " " EXPANDED(OPTIONS) " %s */\n",
                  sl_hash(command, strlen(command)), vector_option ? vector_option : "");
}

/* A private directory, and the files in it. */
struct scratch {
    char directory[PATH_MAX];
    char source[PATH_MAX + 16], object[PATH_MAX + 16], log[PATH_MAX + 16];
};

static bool make_under(struct scratch *scratch, const char *parent)
{
    struct statvfs file_system;

    return parent && statvfs(parent, &file_system) == 0 && !(file_system.f_flag & ST_NOEXEC) &&
           snprintf(scratch->directory, PATH_MAX, "%s/slip.XXXXXX", parent) < PATH_MAX &&
           mkdtemp(scratch->directory);
}

/* The cache comes first, because security policies often forbid running code from /tmp. */
static bool scratch_make(struct call *call, struct scratch *scratch)
{
    char cache[PATH_MAX];

    if (!(sl_cache_directory(cache) && make_under(scratch, cache)) &&
        !make_under(scratch, secure_getenv("TMPDIR")) && !make_under(scratch, P_tmpdir))
        return sl_fail(call, SLIP_UNAVAILABLE,
                       "the compile cache, $TMPDIR and " P_tmpdir " are all unwritable or mounted "
                       "noexec: set TMPDIR to a directory that is neither");

    /* A relative path must not read as an option. */
    const char *lead = scratch->directory[0] == '/' ? "" : "./";

    snprintf(scratch->source, sizeof scratch->source, "%s%s/kernel.c", lead, scratch->directory);
    snprintf(scratch->object, sizeof scratch->object, "%s%s/kernel.so", lead, scratch->directory);
    snprintf(scratch->log, sizeof scratch->log, "%s%s/log", lead, scratch->directory);
    return true;
}

static void scratch_remove(const struct scratch *scratch)
{
    unlink(scratch->source);
    unlink(scratch->object);
    unlink(scratch->log);
    rmdir(scratch->directory);
}

static bool write_file(struct call *call, const char *path, const struct text *contents)
{
    return sl_text_write_file(contents, open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700)) ||
           sl_fail(call, SLIP_UNAVAILABLE, "cannot write %s: %m", path);
}

/* Returns an errno. */
static int spawn_command(char **command, const char *log_path, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);

    if (error)
        return error;
    error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_path, O_WRONLY | O_CREAT,
                                             0600);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Splits $CC at white space, without a shell. Returns an errno. */
static int spawn_compiler(struct scratch *scratch, pid_t *child)
{
    char *options[] = {OPTIONS, "-o", scratch->object, scratch->source, "-lm", get_vector_option(),
                       nullptr};
    char *command[MAX_COMPILER_WORDS + COUNT_OF(options)];
    char *words = strdup(get_compiler_command()), *rest = words;
    int count = 0;

    if (!words)
        return ENOMEM;
    while (count <= MAX_COMPILER_WORDS && (command[count] = strtok_r(rest, WORD_SEPARATORS, &rest)))
        count++;

    int error = E2BIG;

    if (count <= MAX_COMPILER_WORDS) {
        memcpy(command + count, options, sizeof options);
        error = spawn_command(command, scratch->log, child);
    }
    free(words);
    return error;
}

/* A program that reaps its own children takes the status, which then reads as success. */
static bool exits_well(pid_t child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

static bool run_compiler(struct call *call, struct scratch *scratch, struct text *binary)
{
    struct text log = {0};
    pid_t child = 0;

    errno = spawn_compiler(scratch, &child);
    if (errno)
        return sl_fail(call, SLIP_UNAVAILABLE, "the host back end cannot run %s: %m",
                       get_compiler_command());
    if (exits_well(child) && sl_text_read_file(binary, scratch->object))
        return true;
    sl_fail(call, SLIP_COMPILE_ERROR, "an expression or a struct does not compile:\n%s",
            sl_text_read_file(&log, scratch->log) ? log.bytes : "");
    sl_text_free(&log);
    return false;
}

static bool compile(struct call *call, const struct text *source, struct text *binary)
{
    struct scratch scratch;

    if (!scratch_make(call, &scratch))
        return false;

    bool compiled =
        write_file(call, scratch.source, source) && run_compiler(call, &scratch, binary);

    scratch_remove(&scratch);
    return compiled;
}

static bool open_object(struct call *call, const char *path, struct kernel *kernel)
{
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    kernel->entry = object ? dlsym(object, "slip_kernel") : NULL;
    return kernel->entry || sl_fail(call, SLIP_UNAVAILABLE, "cannot load a kernel: %s", dlerror());
}

/* Loads a private copy, so that nothing done to the cache can change running code. */
static bool load(struct call *call, const struct plan *plan, const struct text *binary,
                 struct kernel *kernel)
{
    struct scratch scratch;

    (void)plan;
    if (!scratch_make(call, &scratch))
        return false;

    bool loaded =
        write_file(call, scratch.object, binary) && open_object(call, scratch.object, kernel);

    scratch_remove(&scratch);
    return loaded;
}

struct compiler sl_host_compiler(void)
{
    return (struct compiler){NULL, write_identity, &sl_host_dialect, compile, load};
}
