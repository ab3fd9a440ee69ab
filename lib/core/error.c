/* Each thread's latest error message. */
#include "call.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_SIZE = 2048 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static bool has_key;

static void make_key(void)
{
    has_key = pthread_key_create(&key, free) == 0;
}

static char *own_message(void)
{
    pthread_once(&once, make_key);
    if (!has_key)
        return NULL;

    char *message = pthread_getspecific(key);

    if (message)
        return message;
    message = calloc(1, MESSAGE_SIZE);
    if (pthread_setspecific(key, message) == 0)
        return message;
    free(message);
    return NULL;
}

const char *slip_last_error(void)
{
    const char *message = own_message();

    return message ? message : "no memory for the error message";
}

bool sl_fail(struct call *call, slip_status status, const char *format, ...)
{
    if (failed(call))
        return false;
    call->status = status;

    char *message = call->is_silent ? NULL : own_message();
    va_list arguments;

    if (!message)
        return false;

    int used = call->name ? snprintf(message, MESSAGE_SIZE, "slip_%s: ", call->name) : 0;

    va_start(arguments, format);
    vsnprintf(message + used, MESSAGE_SIZE - used, format, arguments);
    va_end(arguments);
    return false;
}
