/* Keeps the report so far in a file, for a process that ends by a signal or without libc's exit. */
#ifndef SLIPSTREAM_SNAPSHOT_H
#define SLIPSTREAM_SNAPSHOT_H

/* Starts a thread for that, once, if the policy asks for it. Needs the context registry's mutex. */
void snapshot_start(void);

/* Deletes the file, and writes no more. Call it once the recorder is closed. */
void snapshot_remove(void);

#endif
