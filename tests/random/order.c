#include "order.h"

void versions_merge(struct versions *into, const struct versions *more)
{
    for (int i = 0; i < BUFFERS; i++)
        if (into->of[i] < more->of[i])
            into->of[i] = more->of[i];
}

static bool is_default(enum place place)
{
    return place == PLACE_legacy || place == PLACE_own || place == PLACE_own_of_helper;
}

static bool is_blocking(enum place place)
{
    return is_default(place) || place == PLACE_blocking_1 || place == PLACE_blocking_2;
}

static bool follows(enum place place, enum place other)
{
    return place == other || (place == PLACE_legacy && is_blocking(other)) ||
           (other == PLACE_legacy && is_blocking(place));
}

static struct versions before_next(const struct order *order, enum place place)
{
    struct versions before = order->finished[HOST];

    for (enum place other = 0; other < PLACE_COUNT; other++)
        if (follows(place, other))
            versions_merge(&before, &order->finished[other]);
    return before;
}

static bool follows_moved_copy(const struct order *order, enum place place, int buffer,
                               unsigned version)
{
    for (enum place other = 0; other < PLACE_COUNT; other++)
        if (follows(place, other) && order->moved[other].of[buffer] == version)
            return true;
    return false;
}

static bool lacks(const struct order *order, enum place place, const struct versions *before,
                  int buffer, unsigned version)
{
    return before->of[buffer] < version && !follows_moved_copy(order, place, buffer, version);
}

struct versions order_needs(const struct order *order, int written, int read)
{
    struct versions needs = {0};

    if (written != NO_BUFFER)
        needs = order->users[written];
    if (read != NO_BUFFER)
        needs.of[read] = order->latest.of[read];
    return needs;
}

bool order_allows(const struct order *order, enum place place, const struct versions *needs)
{
    struct versions before = before_next(order, place);

    for (int i = 0; i < BUFFERS; i++)
        if (lacks(order, place, &before, i, needs->of[i]))
            return false;
    return true;
}

bool order_would_help(const struct order *order, enum place source, enum place place,
                      const struct versions *needs)
{
    struct versions before = before_next(order, place), offered = order->finished[source];

    versions_merge(&offered, &order->moved[source]);
    for (int i = 0; i < BUFFERS; i++)
        if (lacks(order, place, &before, i, needs->of[i]) && offered.of[i] >= needs->of[i])
            return true;
    return false;
}

void order_submit(struct order *order, enum place place, int written, int read, unsigned manner)
{
    bool may_move = options.moved_copies && manner & IS_COPY && is_default(place);
    struct versions done = order_needs(order, written, read);

    if (!may_move) {
        struct versions before = before_next(order, place);
        versions_merge(&done, &before);
    }
    if (manner & AWAITS_EARLIER)
        versions_merge(&order->finished[HOST], &done);

    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `written` is never NO_BUFFER */
    unsigned version = done.of[written] = ++order->latest.of[written];
    order->users[written].of[written] = version;
    if (read != NO_BUFFER && !(manner & TAKES_SOURCE))
        order->users[read].of[written] = version;

    if (may_move)
        order->moved[place].of[written] = version;
    else
        order->finished[place] = done;
    if (place != PLACE_second_device && place != HOST)
        versions_merge(&order->in_context, &done);
    if (manner & AWAITS_ITSELF)
        versions_merge(&order->finished[HOST], &done);
}

/* On the real driver an event follows the legacy stream, but does not make its own stream do so. */
struct versions order_record(struct order *order, enum place place)
{
    versions_merge(&order->finished[place], &order->moved[place]);
    return before_next(order, place);
}

void order_follow(struct order *order, enum place place, const struct versions *event)
{
    order->finished[place] = before_next(order, place);
    versions_merge(&order->finished[place], event);
}

void order_query(struct order *order, enum place place)
{
    versions_merge(&order->finished[HOST], &order->finished[place]);
    versions_merge(&order->finished[HOST], &order->moved[place]);
}

void order_wait(struct order *order, enum place place)
{
    order_query(order, place);
    for (enum place other = 0; other < PLACE_COUNT; other++)
        if (place == PLACE_legacy && is_blocking(other))
            versions_merge(&order->finished[HOST], &order->finished[other]);
}

void order_wait_for_context(struct order *order)
{
    versions_merge(&order->finished[HOST], &order->in_context);
}

void order_forget(struct order *order, enum place place)
{
    order->finished[place] = order->moved[place] = (struct versions){0};
}
