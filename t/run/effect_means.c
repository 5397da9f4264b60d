/* The analysis `effects` against brute force: every cell of a column is overwritten, and the rows
 * are predicted and averaged. The quantiles are compared with GSL's. */
#include "run/analyses/effect_grid.h"
#include "run/analyses/sampling.h"

#include "base/random.h"
#include "run/support.h"
#include "tap.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

/* Every tenth x is far larger than the others, so evenly spaced rows misjudge its tails. */
static rx_results run(rx_arena *arena, size_t rows, const char *target, const char *model) {
    gsl_rng *random = rx_random_new(arena, 1);
    rx_text text = rx_text_new(arena);
    rx_text_put(&text, "x,gappy,g,w,y,kind\n");
    for (size_t i = 0; i < rows; i++) {
        double x = gsl_ran_lognormal(random, i % 10 ? 0 : 3, 0.5), z = gsl_ran_ugaussian(random);
        double value = log(x) + z + gsl_ran_logistic(random, 1);
        rx_text_printf(&text, "%.4f,%s,g%zu,%zu,%d,k%d\n", x,
                       i % 7 ? rx_format(arena, "%.17g", z) : "", i % 4, 1 + i % 3, value > 0,
                       (value > 0) + (value > 1));
    }
    scratch_file("d.csv", text.chars);
    rx_plan plan = plan_of(arena, rx_format(arena,
                                            "data: {path: d.csv, target: %s, weight: w, features: "
                                            "[x, gappy, g]}\nvalidation: {method: none}\n"
                                            "models: [%s]\nreport: {analyses: effects}\n",
                                            target, model));
    return results_of(arena, &plan, (rx_schedule){.work_folder = scratch_path("work")});
}

static double brute_force(rx_arena *arena, const rx_results *results, const rx_column *column,
                          double value, size_t class_index) {
    rx_dataset data = *results->dataset;
    double *numbers = RX_NEW(arena, double, data.rows), sum = 0, total = 0;
    int32_t *codes = RX_NEW(arena, int32_t, data.rows);
    for (size_t row = 0; row < data.rows; row++) {
        numbers[row] = value;
        codes[row] = (int32_t)value;
    }
    data.columns = rx_copy(arena, data.columns, data.column_count, sizeof *column);
    data.columns[column - results->dataset->columns] =
        (rx_column){column->name,
                    column->kind,
                    .numbers = numbers,
                    .codes = codes,
                    .levels = column->levels,
                    .level_count = column->level_count};
    rx_rows rows = rx_sample_rows(arena, &data, 10000, false);
    rx_scores scores;
    rx_error error;
    must(rx_predict(arena, results->models->predictor, &data, rows, NULL, &scores, &error), &error);
    const double *values = scores.probability ? scores.probability : scores.raw;
    for (size_t i = 0; i < rows.count; i++) {
        double weight = data.truth.weights[rx_row_at(rows, i)];
        sum += weight * values[rx_scores_at(&scores, class_index, i)];
        total += weight;
    }
    return sum / total;
}

/* The distance of a curve's ends from the quantiles of the rows, each repeated by its weight. */
static double quantile_error(rx_arena *arena, const rx_dataset *data,
                             const rx_effect_curve *curve) {
    double *values = NULL;
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++)
        for (int copy = 0; copy < data->truth.weights[row]; copy++)
            if (!isnan(rx_number_at(curve->column, row)))
                *RX_PUSH(arena, values, count) = rx_number_at(curve->column, row);
    gsl_sort(values, 1, count);
    return fabs(curve->points[0].x - gsl_stats_quantile_from_sorted_data(values, 1, count, 0.025)) +
           fabs(curve->points[RX_EFFECT_STEPS - 1].x -
                gsl_stats_quantile_from_sorted_data(values, 1, count, 0.975));
}

static void check(rx_arena *arena, size_t rows, const char *target, const char *model) {
    rx_results results = run(arena, rows, target, model);
    const rx_effects *effects = rx_figure_data(&results, "effects", 0);
    size_t points = 0, wrong = 0, wrong_ends = 0;
    for (const rx_effect_curve *curve = effects->curves; curve < effects->curves + effects->count;
         curve++) {
        for (size_t at = 0; at < effects->width * curve->count; at++, points++) {
            rx_band_point point = curve->points[at];
            double mean = brute_force(arena, &results, curve->column, point.x, at / curve->count);
            wrong += !(fabs(point.y - mean) < 1e-10);
        }
        wrong_ends +=
            !curve->column->levels && !(quantile_error(arena, results.dataset, curve) < 1e-9);
    }
    ok(points == 46 * effects->width && !wrong, "%s on %zu rows: the means", model, rows);
    ok(!wrong_ends, "and the ends of the steps");
    ok(effects->curves[2].column->levels != NULL, "and the column without an effect comes last");
}

void run_tests(rx_arena *arena) {
    check(arena, 600, "y", "{type: logistic, terms: [log(x), g*gappy]}");
    check(arena, 600, "y", "{type: svm, l2: 1}");
    check(arena, 600, "y", "{type: svm, l2: 1, calibrate: isotonic}");
    check(arena, 600, "kind", "{type: ovr, knots: 3}");
    check(arena, 16000, "y", "{type: logistic}");
}
