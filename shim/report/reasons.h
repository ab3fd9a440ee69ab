/* Why a wait was kept, in words. Saved reports hold them, and scripts match them. */
#ifndef SLIPSTREAM_REASONS_H
#define SLIPSTREAM_REASONS_H

#include "base/sync_reason.h"

extern const char *const kept_wait_texts[REASON_COUNT];

#endif
