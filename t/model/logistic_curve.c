#include "base/random.h"
#include "support_inference.h"

#include <math.h>

static rx_linear_problem curve_problem(rx_arena *arena, const double *x, const double *y,
                                       size_t rows) {
    rx_dataset *dataset = table_of(arena, rows, 1, x);
    dataset->truth.values = y;
    return whole_problem(arena, dataset);
}

/* NIST's Rat42 certifies b1 / (1 + exp(b2 - b3 x)). */
static void pasture(rx_arena *arena) {
    static const double DAYS[] = {9, 14, 21, 28, 42, 57, 63, 70, 79};
    static const double YIELD[] = {8.93, 10.8, 18.59, 22.33, 39.35, 56.11, 61.73, 64.62, 67.08};
    rx_linear_problem problem = curve_problem(arena, DAYS, YIELD, 9);
    rx_inference got = infer_under(arena, &rx_logistic_curve_type, &problem, (rx_penalty){0}, NULL);
    const rx_coefficient *rows = got.coefficients;
    is_near(rows[0].estimate, 72.462237576, 1e-8, "L");
    is_near(rows[1].estimate, 0.067359200066, 1e-9, "k");
    is_near(rows[2].estimate, 2.6180768402 / 0.067359200066, 1e-8, "x0");
    is_near(rows[0].std_error, 1.7340283401, 1e-7, "the standard error of L");
    is_near(rows[1].std_error, 0.0034465663377, 1e-9, "and of k");
}

/* Rising and falling, in any units, with and without noise. */
static void random_curves(rx_arena *arena) {
    enum { ROWS = 40 };
    gsl_rng *random = rx_random_new(arena, 4);
    size_t failures = 0;
    for (unsigned trial = 0; trial < 120; trial++) {
        double unit = pow(10, (double)gsl_rng_uniform_int(random, 11) - 4);
        double origin = trial % 3 ? 0 : 2000 * unit;
        double height = (trial % 5 ? 1 : -1) * pow(10, (double)gsl_rng_uniform_int(random, 13) - 5);
        double rate = (trial % 2 ? 1 : -1) * (6 + 30 * gsl_rng_uniform(random)) / unit;
        double midpoint = origin + unit * (0.2 + 0.6 * gsl_rng_uniform(random));
        const double *noise = normal_numbers(arena, ROWS, trial);
        double x[ROWS], y[ROWS], true_loss = 0;
        for (size_t i = 0; i < ROWS; i++) {
            double error = trial % 7 ? 0.03 * height * noise[i] : 0;
            x[i] = origin + unit * (double)i / ROWS;
            y[i] = height / (1 + exp(-rate * (x[i] - midpoint))) + error;
            true_loss += error * error / 2;
        }
        rx_linear_problem problem = curve_problem(arena, x, y, ROWS);
        rx_linear_fit fit = fit_under(arena, &rx_logistic_curve_type, &problem, (rx_penalty){0});
        failures += !fit.converged || !(fit.objective <= true_loss + 1e-18 * height * height);
    }
    is_near((double)failures, 0, 0, "120 fits converge, each at least as close as the true curve");
}

static void hopeless(rx_arena *arena) {
    static const double X[] = {1, 2, 3, 4, 5, 6}, DOUBLING[] = {1, 2, 4, 8, 16, 33};
    rx_linear_problem problem = curve_problem(arena, X, DOUBLING, 6);
    ok(!fit_under(arena, &rx_logistic_curve_type, &problem, (rx_penalty){0}).converged,
       "growth that never slows has no ceiling to converge to");
    problem = whole_problem(arena, clinic(arena, 0));
    rx_linear_fit fit;
    rx_error error;
    ok(rx_logistic_curve_type.linear->fit(arena, &problem, &(rx_penalty){0}, 1, &fit, &error) ==
           RX_INVALID,
       "several features are refused");
}

void run_tests(rx_arena *arena) {
    pasture(arena);
    random_curves(arena);
    hopeless(arena);
}
