#include "clocks.h"

#include <time.h>

constexpr int64_t MICROSECONDS_PER_SECOND = 1'000'000;
constexpr size_t MAX_DIGITS = 19;

/* Just after boot, small results would pass for monotonic time. */
constexpr uint64_t MIN_SECONDS = 30;

static int64_t read_clock_us(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * MICROSECONDS_PER_SECOND + time.tv_nsec / 1000;
}

static int64_t get_monotonic_offset_us(void)
{
    static int64_t offset_us;

    if (!offset_us)
        offset_us = read_clock_us(CLOCK_MONOTONIC) - read_clock_us(CLOCK_REALTIME);
    return offset_us;
}

static bool is_during_run(uint64_t seconds, const struct run *run, int64_t offset_us)
{
    return seconds + 1 >= (uint64_t)((run->start_us + offset_us) / MICROSECONDS_PER_SECOND) &&
           seconds <= (uint64_t)((run->end_us + offset_us) / MICROSECONDS_PER_SECOND) + 1;
}

bool is_clock_reading(const struct token *token, const struct run *run)
{
    struct span digits = {token->text.start, skip_digits(token->text.start, token->text.end)};
    uint64_t value = 0;

    if (token->kind != TOKEN_QUANTITY || get_length(digits) > MAX_DIGITS)
        return false;
    for (const char *c = digits.start; c < digits.end; c++)
        value = 10 * value + (uint64_t)(*c - '0');
    for (; value >= MIN_SECONDS; value /= 1000)
        if (is_during_run(value, run, 0) || is_during_run(value, run, get_monotonic_offset_us()))
            return true;
    return false;
}
