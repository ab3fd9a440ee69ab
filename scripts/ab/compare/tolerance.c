#include "tolerance.h"

#include <math.h>

/* In binary, 1.1 - 1.0 is a little more than 0.1. */
constexpr double MAX_FRACTION_OF_LIMIT = 1 + 1e-9;

/* Returns the change as a fraction of the tolerance, or infinity if that does not apply. */
static double measure_change(struct tolerance tolerance, const struct token *plain,
                             const struct token *other)
{
    if (!tolerance.is_given || plain->kind != TOKEN_QUANTITY || other->kind != TOKEN_QUANTITY ||
        !are_equal(get_suffix(plain), get_suffix(other)))
        return INFINITY;

    double expected = parse_quantity(plain), actual = parse_quantity(other);

    /* A digest such as 12e3456 reads as infinity. */
    if (!isfinite(expected) || !isfinite(actual))
        return INFINITY;
    if (actual == expected)
        return 0;
    return fabs(actual - expected) / (tolerance.absolute + tolerance.relative * fabs(expected));
}

bool is_within_tolerance(struct tolerance tolerance, const struct token *plain,
                         const struct token *other)
{
    return measure_change(tolerance, plain, other) <= MAX_FRACTION_OF_LIMIT;
}

bool tolerate_change(struct largest_change *largest, struct tolerance tolerance,
                     const struct token *plain, const struct token *shim, uint32_t line_number)
{
    double fraction = measure_change(tolerance, plain, shim);
    bool is_tolerated = fraction <= MAX_FRACTION_OF_LIMIT;

    if (is_tolerated && (!largest->line_number || fraction > largest->fraction_of_limit))
        *largest =
            (struct largest_change){line_number, fraction, make_excerpt(plain->text, nullptr),
                                    make_excerpt(shim->text, nullptr)};
    return is_tolerated;
}
