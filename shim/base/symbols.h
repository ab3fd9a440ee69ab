/* The loader's own dlsym, which bypasses our hook. */
#ifndef SLIPSTREAM_SYMBOLS_H
#define SLIPSTREAM_SYMBOLS_H

typedef void *(*dlsym_function)(void *handle, const char *name);

dlsym_function get_next_dlsym(void);

/* With RTLD_NEXT, the search starts after this object. */
void *real_dlsym(void *handle, const char *name);

#endif
