/* Each skip function returns the end of its syntax at `position`, or null if that is absent. */
#include "timestamps.h"

#include "base/span.h"

/* In `layout`, a digit stands for any digit up to itself. */
static inline const char *skip_layout(const char *position, const char *end, const char *layout)
{
    for (; *layout; layout++, position++) {
        char c = peek_byte(position, end);

        if (is_digit(*layout) ? c < '0' || c > *layout : c != *layout)
            return nullptr;
    }
    return position;
}

static const char *skip_date(const char *position, const char *end)
{
    const char *first_end = skip_digits(position, end);
    char separator = peek_byte(first_end, end);

    if (separator != '-' && separator != '/' && separator != '.')
        return nullptr;

    const char *second_end = skip_digits(first_end + 1, end);

    if (second_end - first_end < 2 || second_end - first_end > 3 ||
        peek_byte(second_end, end) != separator)
        return nullptr;

    const char *third_end = skip_digits(second_end + 1, end);

    return first_end - position == 4 || third_end - second_end == 5 ? third_end : nullptr;
}

/* A comma also separates the fields of a table, so it must precede 3, 6 or 9 digits. */
static const char *skip_optional_fraction(const char *position, const char *end)
{
    char separator = peek_byte(position, end);

    if ((separator != '.' && separator != ',') || !is_digit(peek_byte(position + 1, end)))
        return position;

    const char *fraction_end = skip_digits(position + 1, end);
    ptrdiff_t digit_count = fraction_end - position - 1;

    if (separator == ',' &&
        (digit_count % 3 || digit_count > 9 || peek_byte(fraction_end, end) == '.'))
        return position;
    return fraction_end;
}

static const char *skip_optional_zone(const char *position, const char *end)
{
    char sign = peek_byte(position, end);

    if (sign != '+' && sign != '-')
        return position + (sign == 'Z');

    const char *zone_end = skip_layout(position + 1, end, "19:59");

    return zone_end ? zone_end : position;
}

/* Without seconds, 12:34 could be an index and a value, so it needs a date or a leading zero. */
static const char *skip_time(const char *position, const char *end, bool follows_date)
{
    const char *hours_end = skip_digits(position, end);
    ptrdiff_t digit_count = hours_end - position;

    if (digit_count < 1 || digit_count > 2)
        return nullptr;

    const char *minutes_end = skip_layout(hours_end, end, ":59");
    const char *seconds_end = minutes_end ? skip_layout(minutes_end, end, ":69") : nullptr;

    if (seconds_end)
        return skip_optional_zone(skip_optional_fraction(seconds_end, end), end);
    if (minutes_end && !follows_date && digit_count == 2 && *position == '0')
        return skip_optional_fraction(minutes_end, end);
    return follows_date ? minutes_end : nullptr;
}

static const char *skip_compact_timestamp(const char *position, const char *end)
{
    const char *date_end = *position == '2' ? skip_layout(position, end, "20991939") : nullptr;

    if (!date_end)
        return nullptr;
    date_end += is_one_of(peek_byte(date_end, end), "T_-");

    const char *time_end = skip_layout(date_end, end, "295969");

    return time_end ? skip_optional_zone(skip_optional_fraction(time_end, end), end) : nullptr;
}

const char *skip_timestamp(const char *position, const char *end)
{
    const char *digits_end = skip_digits(position, end), *result;

    if (digits_end - position > 4) {
        result = skip_compact_timestamp(position, end);
    } else if (peek_byte(digits_end, end) == ':') {
        result = skip_time(position, end, false);
    } else {
        const char *date_end = skip_date(position, end);

        result = date_end && is_one_of(peek_byte(date_end, end), "T _-")
                     ? skip_time(date_end + 1, end, true)
                     : nullptr;
    }
    return result && !is_digit(peek_byte(result, end)) ? result : nullptr;
}
