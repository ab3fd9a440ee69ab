/* Messages for the user. */
#ifndef SLIPSTREAM_LOG_H
#define SLIPSTREAM_LOG_H

/* Writes one line to stderr. */
[[gnu::format(printf, 1, 2)]] void log_message(const char *format, ...);

#endif
