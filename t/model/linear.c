#include "base/text.h"
#include "support_inference.h"

#include <math.h>

static const rx_penalty NONE = {0};

/* Answers from statsmodels 0.13. */
static void ordinary(rx_arena *arena) {
    static const double WANT[][4] = {
        {0.47198807602, 0.62882586669, 4.56100949087e-01, -0.78820712078},
        {1.10673224413, 0.36618123653, 3.80340946693e-03, 0.37288864787},
        {0.00521416225, 0.4069624222, 9.89823832702e-01, -0.81035675635},
        {0.13562609707, 0.01321058985, 2.15725371506e-14, 0.10915148342},
        {1.0558022397, 0.15005236944, 3.29025408930e-09, 0.75509057172}};
    static const rx_diagnostic DIAGNOSTICS[] = {{"residual_sd", 1.212349012669762, NAN},
                                                {"r2", 0.7437367458679274, NAN},
                                                {"adjusted_r2", 0.7250994182946857, NAN},
                                                {"f", 39.90576132469442, 1.1758649453454771e-15},
                                                {"jarque_bera", 4.688888951801616, 0.0959004623534},
                                                {"durbin_watson", 2.364559283315338, NAN},
                                                {"breusch_pagan", 8.110342155161, 0.0876188271402}};
    rx_linear_problem problem = whole_problem(arena, clinic(arena, 0));
    rx_findings findings = {.arena = arena};
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, &findings);
    for (size_t j = 0; j < 5; j++) {
        const rx_coefficient *row = &got.coefficients[j];
        double cells[] = {row->estimate, row->std_error, row->p_value, row->low};
        is_near(largest_difference(cells, WANT[j], 4), 0, 1e-8, "the row of %s", row->term);
    }
    for (size_t i = 0; i < RX_COUNT(DIAGNOSTICS); i++) {
        rx_diagnostic want = DIAGNOSTICS[i], test = diagnostic_named(&got, want.test);
        is_near(test.statistic, want.statistic, 1e-10, "%s", want.test);
        if (!isnan(want.p_value))
            is_near(test.p_value / want.p_value, 1, 1e-8, "and its p-value");
    }
    /* For 60 rows the statistic's variance is 4 * 58 / (60^2 - 1). */
    is_near(diagnostic_named(&got, "durbin_watson").p_value,
            erfc(0.364559283315338 / sqrt(2 * 232.0 / 3599)), 1e-9, "Durbin-Watson's p-value");
    is_text(got.term_tests[0].column, "site", "a column's levels are tested together");
    is_near(got.term_tests[0].statistic, 5.71901452025, 1e-10, "by F");
    is_near(got.term_tests[0].p_value, 5.54004901934e-03, 1e-10, "with two degrees of freedom");
    is_near(got.term_tests[2].statistic, 49.5084628622, 1e-10, "F of the last column");
    ok(!got.note && !findings.count && isnan(got.coefficients[1].odds_ratio),
       "no note, no finding, no odds");
}

/* Data and certified values from NIST's Statistical Reference Datasets. */
static void longley(rx_arena *arena) {
    static const double Y[] = {60323, 61122, 60171, 61187, 63221, 63639, 64989, 63761,
                               66019, 67857, 68169, 66513, 68655, 69564, 69331, 70551};
    static const double X[][6] = {
        {83, 234289, 2356, 1590, 107608, 1947},    {88.5, 259426, 2325, 1456, 108632, 1948},
        {88.2, 258054, 3682, 1616, 109773, 1949},  {89.5, 284599, 3351, 1650, 110929, 1950},
        {96.2, 328975, 2099, 3099, 112075, 1951},  {98.1, 346999, 1932, 3594, 113270, 1952},
        {99, 365385, 1870, 3547, 115094, 1953},    {100, 363112, 3578, 3350, 116219, 1954},
        {101.2, 397469, 2904, 3048, 117388, 1955}, {104.6, 419180, 2822, 2857, 118734, 1956},
        {108.4, 442769, 2936, 2798, 120445, 1957}, {110.8, 444546, 4681, 2637, 121950, 1958},
        {112.6, 482704, 3813, 2552, 123366, 1959}, {114.2, 502601, 3931, 2514, 125368, 1960},
        {115.7, 518173, 4806, 2572, 127852, 1961}, {116.9, 554894, 4007, 2827, 130081, 1962}};
    rx_dataset *dataset = table_of(arena, 16, 6, (const double *)X);
    dataset->truth.values = Y;
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, NULL);
    is_near(got.coefficients[0].estimate, -3482258.63459582, 1e-11, "Longley's intercept");
    is_near(got.coefficients[1].estimate, 15.0618722713733, 1e-11, "its hardest slope");
    is_near(got.coefficients[0].std_error, 890420.383607373, 1e-11, "and a standard error");
}

static void exact_polynomial(rx_arena *arena) {
    enum { ROWS = 600, DEGREE = 7 };
    double *cells = RX_NEW(arena, double, (size_t)ROWS *DEGREE), *y = RX_NEW(arena, double, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < DEGREE; j++)
            y[i] += cells[i * DEGREE + j] = pow((double)(i % 40) / 16, (double)j + 1);
    rx_dataset *dataset = table_of(arena, ROWS, DEGREE, cells);
    dataset->truth.values = y;
    rx_linear_problem problem = whole_problem(arena, dataset);
    is_text(fit_under(arena, &rx_linear_type, &problem, NONE).solver, "qr", "powers need QR");
    rx_findings findings = {.arena = arena};
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, &findings);
    double worst = 0;
    for (size_t j = 1; j <= DEGREE; j++)
        worst = fmax(worst, fabs(got.coefficients[j].estimate - 1));
    is_near(worst, 0, 1e-10, "which recovers a polynomial over several blocks of rows");
    ok(findings.count == 0, "rounding error is not tested as if it were noise");
}

static void ridge(rx_arena *arena) {
    static const double X[] = {-1, -1, 1, 1}, Y[] = {0, 2, 5, 9};
    rx_dataset *dataset = table_of(arena, 4, 1, X);
    dataset->truth.values = Y;
    rx_linear_problem problem = whole_problem(arena, dataset);
    problem.trace = true;
    rx_linear_fit fit = fit_under(arena, &rx_linear_type, &problem, (rx_penalty){.l2 = 2});
    is_near(fit.beta[1], 12.0 / (4 + 2), 1e-14, "ridge is x'y / (x'x + l2)");
    is_near(fit.beta[0], 4, 1e-14, "with a free intercept");
    is_near(fit.objective, 11, 1e-14, "the objective");
    ok(fit.curve_length == 2 && fit.curve[0].train_loss == 110.0 / 8 &&
           fit.curve[1].gradient_norm < 1e-14,
       "the curve goes from zero to the optimum");
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, (rx_penalty){.l2 = 2}, NULL);
    ok(isnan(got.coefficients[1].std_error) && got.term_test_count == 0, "no inference is claimed");
}

static void no_residuals(rx_arena *arena) {
    rx_dataset *dataset = table_of(arena, 4, 6, normal_numbers(arena, 24, 1));
    dataset->truth.values = normal_numbers(arena, 4, 2);
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_inference got = infer_under(arena, &rx_linear_type, &problem, NONE, NULL);
    ok(!isnan(got.coefficients[3].estimate) && isnan(got.coefficients[4].estimate),
       "four rows carry four terms");
    is_near(diagnostic_named(&got, "r2").statistic, 1, 1e-12, "which fit them exactly");
    has_text(got.note, "no residual", "and leave nothing to test");
}

static const char *findings_for(rx_arena *arena, const double *x, const double *y, size_t rows) {
    rx_dataset *dataset = table_of(arena, rows, 1, x);
    dataset->truth.values = y;
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_findings findings = {.arena = arena};
    infer_under(arena, &rx_linear_type, &problem, NONE, &findings);
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < findings.count; i++)
        rx_text_put(&text, rx_finding_name(findings.items[i].code));
    return text.chars;
}

static void residual_findings(rx_arena *arena) {
    enum { ROWS = 400 };
    const double *noise = normal_numbers(arena, ROWS + 1, 8);
    double x[ROWS], skewed[ROWS], drifting[ROWS], fanning[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = (double)(i * 37 % 101) / 100;
        skewed[i] = noise[i] + 0.2 * noise[i] * noise[i];
        drifting[i] = noise[i] + 0.5 * noise[i + 1];
        fanning[i] = (1 + 0.7 * x[i]) * noise[i];
    }
    is_text(findings_for(arena, x, noise, ROWS), "", "plain noise raises nothing");
    is_text(findings_for(arena, x, skewed, ROWS), "residuals_not_normal", "skewed noise");
    is_text(findings_for(arena, x, drifting, ROWS), "residuals_correlated", "a moving average");
    is_text(findings_for(arena, x, fanning, ROWS), "residuals_unequal_variance", "a fan");
}

void run_tests(rx_arena *arena) {
    ordinary(arena);
    longley(arena);
    exact_polynomial(arena);
    ridge(arena);
    no_residuals(arena);
    residual_findings(arena);
}
