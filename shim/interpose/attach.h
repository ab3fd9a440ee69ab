/* Binds the shim to the driver, at the process's first use of it. */
#ifndef SLIPSTREAM_ATTACH_H
#define SLIPSTREAM_ATTACH_H

/* Looks every entry point up in the driver, and starts the shim, unless that has been done. Returns
 * false if there is no driver; only `may_load` brings one into the process. */
bool attach_driver(bool may_load);

#endif
