/* Resembles OpenBLAS: it starts a worker thread when it is loaded. The build gives it various
 * sonames, and names its one export. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((visibility("default"))) const char *EXPORTED_NAME(void)
{
    return "";
}

static void *run_worker(void *unused)
{
    for (;;)
        pause();
    return unused;
}

__attribute__((constructor)) static void start_worker(void)
{
    pthread_t worker;

    if (pthread_create(&worker, NULL, run_worker, NULL) != 0)
        abort();
}
