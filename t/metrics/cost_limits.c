/* The limits of a cost against those of Jeffreys for a count, which they are when errors are rare
 * and all cost the same. */
#include "metrics/uncertainty/cost_limits.h"
#include "tap.h"

#include <gsl/gsl_cdf.h>

enum { ROWS = 1000000 };

static const rx_cost_stakes stakes = {0.5 / ROWS / ROWS, 0.5 / ROWS / ROWS / ROWS, 1, 0};

static rx_sampling_error error_of_count(double errors) {
    return rx_error_of_mean(
        (rx_moments){.weight = ROWS, .sum = errors, .squares = errors, .cubes = errors});
}

void run_tests(rx_arena *arena) {
    (void)arena;
    for (int errors = 0; errors <= 40; errors += 4) {
        rx_estimate limits =
            rx_cost_interval((double)errors / ROWS, error_of_count(errors), stakes, 0.95);
        double low = gsl_cdf_gamma_Pinv(0.025, errors + 0.5, 1);
        double high = gsl_cdf_gamma_Pinv(0.975, errors + 0.5, 1);
        ok(fabs(limits.low * ROWS - low) < 0.3 && fabs(limits.high * ROWS - high) < 0.1,
           "%d errors have Jeffreys's limits", errors);
    }
    rx_sampling_error sampling = error_of_count(5);
    double high = rx_test_cost_difference(0, sampling, stakes, 0.95).difference.high;
    ok(fabs(rx_test_cost_difference(-high, sampling, stakes, 0.95).p_value - 0.05) < 1e-9,
       "p is 0.05 where the limit of a difference touches 0");
    ok(rx_test_cost_difference(0, error_of_count(0), stakes, 0.95).p_value == 1,
       "equal decisions do not differ");
}
