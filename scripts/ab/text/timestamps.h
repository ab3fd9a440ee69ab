/* Recognizes timestamps by their syntax. */
#ifndef SLIPSTREAM_AB_TIMESTAMPS_H
#define SLIPSTREAM_AB_TIMESTAMPS_H

/* Returns the end of the timestamp that starts at `position`, or null. Examples: 13:29:03.123,
 * 2027-01-07T13:29:03,123456789+00:00, 1/7/2027 13:29, 20270107_132903 and 01:30. */
const char *skip_timestamp(const char *position, const char *end);

#endif
