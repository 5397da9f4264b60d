/* Sums of powers, and the mean and standard deviation of an array. */
#include "metrics/measures/moments.h"

#include "numeric/kernels/kernel.h"

void rx_moments_add(rx_moments *moments, size_t count, const double *values,
                    const double *weights) {
    double sums[5] = {0};
    rx_kernel_in_use()->add_powers(count, values, weights, sums);
    rx_moments_merge(moments, (rx_moments){sums[0], sums[1], sums[2], sums[3], sums[4]});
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
