/* The numbers behind the figures of one model, against brute force and closed forms. */
#include "run/analyses/sampling.h"

#include "base/random.h"
#include "run/support.h"
#include "tap.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { ROWS = 400 };

static double a[ROWS], b[ROWS], value[ROWS], weight[ROWS];
static bool positive[ROWS];

static rx_results run(rx_arena *arena, const char *target, const char *models) {
    rx_plan plan = plan_of(
        arena, rx_format(arena, "data: {path: d.csv, %s}\nvalidation: {folds: 2}\nmodels: %s\n",
                         target, models));
    return results_of(arena, &plan, (rx_schedule){.work_folder = scratch_path("work")});
}

static void write_data(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    rx_text text = rx_text_new(arena);
    rx_text_put(&text, "a,b,value,w,y\n");
    for (size_t i = 0; i < ROWS; i++) {
        a[i] = gsl_ran_ugaussian(random);
        b[i] = gsl_ran_ugaussian(random);
        value[i] = a[i] - b[i] + gsl_ran_ugaussian(random);
        weight[i] = (double)(1 + i % 3);
        positive[i] = value[i] > 0.5;
        rx_text_printf(&text, "%.17g,%.17g,%.17g,%g,%d\n", a[i], b[i], value[i], weight[i],
                       positive[i]);
    }
    scratch_file("d.csv", text.chars);
}

/* A linear score is interpolated exactly, so both ends of each segment have the score `level`. */
static bool lies_at(rx_arena *arena, const rx_results *results, size_t model, rx_segments lines,
                    double level) {
    size_t wrong = !lines.count;
    for (const rx_segment *line = lines.items; line < lines.items + lines.count; line++) {
        rx_scores scores;
        rx_error error;
        must(rx_score_grid(arena, results, &results->models[model],
                           (const double *[]){line->x, line->y}, 2, &scores, &error),
             &error);
        wrong += !(fabs(fabs(scores.raw[0]) - level) + fabs(fabs(scores.raw[1]) - level) < 1e-9);
    }
    return !wrong;
}

/* The model's threshold is a probability of 0.8. */
static void test_histograms(const rx_results *results) {
    const rx_score_histograms *both = rx_figure_data(results, "score_histograms", 0);
    const rx_score_histogram *scores = &both->scores;
    double bins[2][2][RX_SCORE_BINS] = {0}, wrong_side[2] = {0}, near[2] = {0}, total[2] = {0};
    double step = 2 * both->margins.reach / RX_MARGIN_BINS;
    for (size_t fold = 0; fold < results->fold_count; fold++)
        for (size_t i = 0; i < results->folds[fold].test.count; i++) {
            size_t row = rx_row_at(results->folds[fold].test, i), bin = 0;
            double probability = results->models->scores[fold].probability[i];
            double margin =
                (results->models->scores[fold].raw[i] - log(4)) * (positive[row] ? 1 : -1);
            while (probability > scores->low + scores->width * (double)(bin + 1))
                bin++;
            bins[positive[row]][probability > 0.8][bin] += weight[row];
            total[positive[row]] += weight[row];
            wrong_side[positive[row]] += weight[row] * (margin < 0);
            near[positive[row]] += weight[row] * (margin > 0 && margin < step);
        }
    for (size_t side = 0; side < 2; side++) {
        double below_zero = 0, off = 0;
        for (size_t bin = 0; bin < RX_MARGIN_BINS / 2; bin++)
            below_zero += both->margins.shares[side][bin];
        is_near(below_zero, wrong_side[side] / total[side], 1e-12,
                "the margins below zero are the weighted errors of class %zu", side);
        is_near(both->margins.shares[side][RX_MARGIN_BINS / 2], near[side] / total[side], 1e-12,
                "and the next bin starts at the model's own threshold");
        for (size_t flagged = 0; flagged < 2; flagged++)
            for (size_t bin = 0; bin < RX_SCORE_BINS; bin++)
                off += fabs(scores->shares[side][flagged][bin] -
                            bins[side][flagged][bin] / total[side]);
        ok(off < 1e-12, "the bars of its scores are the weighted shares of their bins");
    }
}

static void test_observed_shares(const rx_fitted_curve *curve) {
    double low = curve->x[0], width = (curve->x[curve->scores.rows - 1] - low) / 15;
    size_t wrong = curve->observed.count < 5;
    for (size_t point = 0; point < curve->observed.count; point++) {
        rx_band_point shown = curve->observed.points[point];
        double hits = 0, total = 0, bin = floor((shown.x - low) / width);
        for (size_t i = 0; i < ROWS; i++) {
            bool inside = fmin(floor((a[i] - low) / width), 14) == bin;
            total += inside * weight[i];
            hits += inside * weight[i] * positive[i];
        }
        wrong += !(fabs(shown.y - hits / total) < 1e-12);
    }
    ok(!wrong, "the fitted curve's observed shares are the weighted shares of its bins");
}

static void test_residuals(const rx_residual_plots *plots) {
    double sum = 0, mean = 0, squares = 0;
    for (size_t i = 0; i < ROWS; i++) {
        sum += pow(plots->dots.x[i] + plots->dots.y[i], 3) - pow(value[i], 3);
        mean += plots->quantiles.points[i].y / ROWS;
        squares += pow(plots->quantiles.points[i].y, 2) / (ROWS - 1);
    }
    is_near(sum, 0, 1e-8, "fitted value and residual add up to the target");
    is_near(fabs(mean) + squares, 1, 1e-12, "the Q-Q plot's residuals are standardised");
    rx_band_point middle = plots->normal.points[ROWS / 2];
    is_near(middle.high - middle.y, 1.959964 * sqrt(acos(0) / ROWS), 1e-5,
            "and in the middle its band is the 95%% interval of a normal median");
}

void run_tests(rx_arena *arena) {
    write_data(arena);
    rx_results results =
        run(arena, "target: y, weight: w",
            "[{type: logistic, features: [a, b], threshold: 0.8},"
            " {type: svm, features: [a, b]}, {name: c, type: logistic, features: a}]");
    const rx_decision_boundary *logistic = rx_figure_data(&results, "boundary", 0);
    const rx_decision_boundary *svm = rx_figure_data(&results, "boundary", 1);
    ok(lies_at(arena, &results, 0, logistic->boundary, log(4)), "a boundary lies at the threshold");
    ok(lies_at(arena, &results, 1, svm->margins, 1), "an SVM's margins lie at scores of 1 and -1");
    ok(!rx_figure_data(&results, "boundary", 2) && !rx_figure_data(&results, "score_histograms", 3),
       "one feature has no boundary, and the baseline has no histograms");
    test_histograms(&results);
    test_observed_shares(rx_figure_data(&results, "fitted_curve", 2));
    results = run(arena, "target: value", "[{type: linear, features: [a, b]}]");
    test_residuals(rx_figure_data(&results, "residuals", 0));
}
