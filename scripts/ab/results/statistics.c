/* The interval is Student's t on the logarithms of each round's ratio. Pairing cancels slow drift,
 * and logarithms give "twice as fast" and "twice as slow" the same weight. */
#include "statistics.h"

#include <math.h>

/* A larger ratio is not called noise, even if its interval includes 1. */
constexpr double MAX_NOISE_RATIO = 1.1;
constexpr size_t MIN_RUNS_FOR_NOISE = 3;

static double get_t_quantile(size_t degrees_of_freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double n = (double)degrees_of_freedom;

    if (degrees_of_freedom <= sizeof table / sizeof *table)
        return table[degrees_of_freedom - 1];

    /* The Cornish-Fisher expansion is good to three decimals from here on. */
    return 1.95996 + 2.37227 / n + 2.8225 / (n * n) + 2.55585 / (n * n * n);
}

/* The mean is geometric, unless a coarse timer has read zero. */
static void compute_mean(struct statistics *statistics, const double *values, size_t count)
{
    double sum = 0, log_sum = 0, min = values[0], max = values[0];

    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            return;
        sum += values[i];
        log_sum += log(values[i]);
        min = fmin(min, values[i]);
        max = fmax(max, values[i]);
    }
    statistics->mean = min > 0 ? exp(log_sum / (double)count) : sum / (double)count;
    statistics->min = min;
    statistics->max = max;
}

static void compute_ratio(struct statistics *statistics, const double *plain, const double *values,
                          size_t count)
{
    double n = (double)count, log_mean = 0, square_sum = 0;

    for (size_t i = 0; i < count; i++) {
        if (!(plain[i] > 0 && values[i] > 0))
            return;
        log_mean += log(plain[i] / values[i]);
    }
    log_mean /= n;
    for (size_t i = 0; i < count; i++)
        square_sum += pow(log(plain[i] / values[i]) - log_mean, 2);

    double margin = get_t_quantile(count - 1) * sqrt(square_sum / (n - 1) / n);

    statistics->ratio = exp(log_mean);
    statistics->low = exp(log_mean - margin);
    statistics->high = exp(log_mean + margin);
}

struct statistics compute_statistics(const struct measure *measure, size_t arm_index)
{
    struct statistics statistics = {NAN, NAN, NAN, NAN, NAN, NAN};
    const double *values = get_values(measure, arm_index);

    compute_mean(&statistics, values, measure->run_count);
    if (arm_index)
        compute_ratio(&statistics, get_values(measure, 0), values, measure->run_count);
    return statistics;
}

enum conclusion draw_conclusion(struct statistics statistics, size_t run_count)
{
    if (statistics.low > 1)
        return CONCLUSION_LOWER;
    if (statistics.high < 1)
        return CONCLUSION_HIGHER;
    if (run_count < MIN_RUNS_FOR_NOISE || fabs(log(statistics.ratio)) > log(MAX_NOISE_RATIO))
        return CONCLUSION_TOO_FEW_RUNS;
    return CONCLUSION_NOISE;
}
