#include "thread.h"

thread_local struct thread this_thread;
