/* Sums of powers, and the mean and standard deviation of an array. */
#include "metrics/measures/moments.h"

void rx_moments_add(rx_moments *moments, size_t count, const double *values,
                    const double *weights) {
    rx_moments added = {0};
    for (size_t i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1, term = weight * values[i];
        added.weight += weight;
        added.sum += term;
        added.squares += term * values[i];
        added.cubes += term * values[i] * values[i];
        added.fourths += term * values[i] * values[i] * values[i];
    }
    rx_moments_merge(moments, added);
}

void rx_moments_merge(rx_moments *into, rx_moments from) {
    into->weight += from.weight;
    into->sum += from.sum;
    into->squares += from.squares;
    into->cubes += from.cubes;
    into->fourths += from.fourths;
}

rx_summary rx_summarise(const double *values, size_t count) {
    rx_mean mean = {0}, square = {0};
    for (size_t i = 0; i < count; i++)
        rx_mean_add(&mean, values[i], 1);
    double centre = rx_mean_value(mean);
    for (size_t i = 0; i < count; i++)
        rx_mean_add(&square, (values[i] - centre) * (values[i] - centre), 1);
    double sd = isfinite(centre) ? sqrt(rx_divide(square.sum, mean.weight - 1)) : NAN;
    return (rx_summary){(size_t)mean.weight, centre, sd};
}
