/* A driver call, as text for the report. */
#ifndef SLIPSTREAM_CALL_TEXT_H
#define SLIPSTREAM_CALL_TEXT_H

#include "driver/raw_call.h"

/* Appends ", in NAME with PARAMETER = VALUE" to `text`. */
void append_call_text(char *text, size_t capacity, const struct raw_call *call);

#endif
