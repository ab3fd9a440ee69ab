# Reads sorted differences, and prints a row of the cost table. The interval for their median comes
# from ranks, so that a stray slow run does not widen it. Fewer than six values give none.
# A target that ends in % is relative to the plain time.

{ added[NR] = $1 / scale }

END {
    number = unit == "ns" ? "%.1f" : "%.2f"
    time = number " " unit
    middle = (added[int((NR + 1) / 2)] + added[int(NR / 2) + 1]) / 2
    rank = int((NR + 1) / 2 - 0.98 * sqrt(NR))
    low = added[rank]
    high = added[NR + 1 - rank]
    interval = rank < 1 ? "too few pairs" : sprintf(number " to " number, low, high)

    is_relative = target ~ /%$/
    limit = is_relative ? plain / scale * target / 100 : target
    target_text = is_relative ? sprintf("%s, or " time, target, limit) : target " " unit

    if (rank < 1 || (low <= limit && high > limit))
        verdict = " (unresolved)"
    else if (low > limit)
        verdict = " (missed)"
    printf "| %s | %d | " time " | " time " | " time " | %s | %s%s |\n", label, NR,
        plain / scale, shim / scale, middle, interval, target_text, verdict
}
