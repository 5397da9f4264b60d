/* Fits the smooth calibration curve, and measures its distance from the probabilities. The rows are
 * first merged into levels of risk, so that the fit's cost does not grow with their number. */
#include "metrics/measures/calibration_curve.h"

#include "base/parallel.h"
#include "features/transform/spline.h"
#include "numeric/elementwise.h"
#include "numeric/extremes.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>
#include <string.h>

enum { MANY_ROWS = 10000, CELLS = 4096 };
/* The rows that the rarer class must have. */
enum { LEAST_FOR_LINE = 5, LEAST_FOR_SPLINE = 10 };

static double bounded(double log_odds) {
    const double most = 13.815509557963773; /* the log-odds of 1 - 1e-6 */
    return log_odds > most ? most : log_odds > -most ? log_odds : -most;
}

double rx_bounded_log_odds(rx_series log_odds, size_t row) {
    return bounded(rx_read_in_turn(&log_odds.values[row * log_odds.step]));
}

/* ---- Levels of risk ---- */

static int by_log_odds(const void *left, const void *right) {
    double a = ((const rx_risk_level *)left)->log_odds,
           b = ((const rx_risk_level *)right)->log_odds;
    return (a > b) - (a < b);
}

static void merge_ties(rx_arena *arena, rx_smooth_calibration *curve) {
    const rx_truth *truth = curve->log_odds.truth;
    rx_risk_level *levels = curve->levels = RX_NEW(arena, rx_risk_level, truth->rows);
    for (size_t row = 0; row < truth->rows; row++) {
        levels[row].log_odds = rx_bounded_log_odds(curve->log_odds, row);
        levels[row].weight[truth->labels[row] == curve->log_odds.positive] =
            rx_row_weight(truth, row);
    }
    qsort(levels, truth->rows, sizeof *levels, by_log_odds);
    size_t count = 0;
    for (size_t row = 0; row < truth->rows; row++)
        if (count > 0 && levels[row].log_odds == levels[count - 1].log_odds) {
            levels[count - 1].weight[0] += levels[row].weight[0];
            levels[count - 1].weight[1] += levels[row].weight[1];
        } else {
            levels[count++] = levels[row];
        }
    curve->level_count = count;
}

/* A cell's `log_odds` collects the weighted sum of its rows'. */
static void add_to_cells(const void *context, size_t first, size_t count, void *sums) {
    const rx_smooth_calibration *curve = context;
    const rx_series series = curve->log_odds;
    const rx_truth truth = *series.truth;
    double least = curve->least, density = (CELLS - 1) / fmax(curve->most - least, 1e-12);
    for (size_t row = first; row < first + count; row++) {
        double value = rx_bounded_log_odds(series, row), weight = rx_row_weight(&truth, row);
        rx_risk_level *cell = (rx_risk_level *)sums + (int)((value - least) * density);
        cell->log_odds += weight * value;
        cell->weight[truth.labels[row] == series.positive] += weight;
    }
}

static void merge_cells(rx_arena *arena, rx_smooth_calibration *curve) {
    rx_risk_level *cells = curve->levels = RX_NEW(arena, rx_risk_level, CELLS);
    rx_sum_blocks(arena, curve->log_odds.truth->rows, add_to_cells, curve, cells,
                  CELLS * sizeof *cells);
    for (size_t i = 0; i < CELLS; i++) {
        double weight = cells[i].weight[0] + cells[i].weight[1];
        if (weight > 0) {
            cells[i].log_odds /= weight;
            cells[curve->level_count++] = cells[i];
        }
    }
}

/* ---- The fit ---- */

static void terms_at(const rx_smooth_calibration *curve, double log_odds, double *terms) {
    terms[0] = 1;
    terms[1] = log_odds - curve->centre;
    for (size_t j = 2; j < curve->terms; j++)
        terms[j] = rx_restricted_spline_at(curve->knots, curve->terms, j - 1, log_odds);
}

double rx_smooth_calibration_at(const rx_smooth_calibration *curve, double log_odds,
                                double terms[RX_CURVE_KNOTS]) {
    terms_at(curve, log_odds, terms);
    double sum = 0;
    for (size_t j = 0; j < curve->terms; j++)
        sum += curve->beta[j] * terms[j];
    return sum;
}

/* A logistic regression with a row for each level. Terms beyond the curve's own are 0. */
typedef struct {
    size_t rows;
    double (*design)[RX_CURVE_KNOTS];
    double *shares, *weights, *residuals, *curvature;
} regression;

static double margin_of(const regression *r, size_t row, const double *beta) {
    double sum = 0;
    for (size_t j = 0; j < RX_CURVE_KNOTS; j++)
        sum += r->design[row][j] * beta[j];
    return sum;
}

/* Also sets the residuals and the curvature. */
static double loss_at(const regression *r, const double *beta) {
    for (size_t i = 0; i < r->rows; i++)
        r->residuals[i] = margin_of(r, i, beta);
    return rx_vector_cross_entropy(r->rows, r->residuals, r->shares, r->weights, r->curvature);
}

/* Writes Newton's step, and returns the most that it moves a level; NaN if there is none. */
static double newton_step(rx_arena *arena, const regression *r, rx_smooth_calibration *curve,
                          double step[RX_CURVE_KNOTS]) {
    size_t terms = curve->terms;
    double *hessian = RX_NEW(arena, double, terms *terms), largest = 0;
    for (size_t i = 0; i < r->rows; i++)
        for (size_t j = 0; j < terms; j++) {
            step[j] -= r->residuals[i] * r->design[i][j];
            for (size_t k = j; k < terms; k++)
                hessian[j * terms + k] += r->curvature[i] * r->design[i][j] * r->design[i][k];
        }
    curve->information = rx_cholesky_of_gram(arena, hessian, terms, NULL, 1e-11);
    if (!(curve->information.least_share > 0))
        return NAN;
    rx_cholesky_solve(&curve->information, step);
    for (size_t i = 0; i < r->rows; i++) {
        double move = fabs(margin_of(r, i, step));
        largest = largest > move ? largest : move;
    }
    return largest;
}

/* False if the likelihood has no single maximum. Under separation the steps never shrink. */
static bool maximise(rx_arena *arena, const regression *r, double base_log_odds,
                     rx_smooth_calibration *curve) {
    enum { MOST_STEPS = 30, MOST_HALVINGS = 30 };
    memset(r->design, 0, r->rows * sizeof *r->design);
    for (size_t i = 0; i < r->rows; i++)
        terms_at(curve, curve->levels[i].log_odds, r->design[i]);
    memset(curve->beta, 0, sizeof curve->beta);
    curve->beta[0] = base_log_odds;
    double loss = loss_at(r, curve->beta);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double step[RX_CURVE_KNOTS] = {0}, size = newton_step(arena, r, curve, step);
        if (!isfinite(size))
            return false;
        cblas_daxpy(RX_CURVE_KNOTS, 1, step, 1, curve->beta, 1);
        if (size < 1e-6)
            return true;
        double allowed = loss * (1 + 1e-12);
        loss = loss_at(r, curve->beta);
        for (int halvings = 1; halvings <= MOST_HALVINGS && !(loss <= allowed); halvings++) {
            cblas_daxpy(RX_CURVE_KNOTS, -ldexp(1, -halvings), step, 1, curve->beta, 1);
            loss = loss_at(r, curve->beta);
        }
    }
    return false;
}

/* Tries four knots, then three, then a line. */
static void fit_curve(rx_arena *arena, size_t folds, rx_smooth_calibration *curve) {
    size_t count = curve->level_count;
    regression r = {count,
                    rx_alloc(arena, count, sizeof *r.design),
                    RX_NEW(arena, double, count),
                    RX_NEW(arena, double, count),
                    RX_NEW(arena, double, count),
                    RX_NEW(arena, double, count)};
    double positives = 0, total = 0;
    bool whole = true;
    for (size_t i = 0; i < count; i++) {
        r.weights[i] = curve->levels[i].weight[0] + curve->levels[i].weight[1];
        r.shares[i] = r.weights[i] > 0 ? curve->levels[i].weight[1] / r.weights[i] : 0;
        positives += curve->levels[i].weight[1];
        total += r.weights[i];
        whole &= r.weights[i] == floor(r.weights[i]);
    }
    /* Fractional weights do not count rows, so they are rescaled to a mean of 1. */
    double unit = whole ? 1 : total / (double)curve->log_odds.truth->rows;
    double rarer = fmin(positives, total - positives) / unit,
           base = log(positives / (total - positives));
    if (!(rarer >= LEAST_FOR_LINE) || curve->most - curve->least < 1e-9)
        return;
    rx_weighted_value *values = RX_NEW(arena, rx_weighted_value, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (rx_weighted_value){curve->levels[i].log_odds, r.weights[i] / unit};
        curve->centre += r.weights[i] / total * curve->levels[i].log_odds;
    }
    /* A model with two probabilities has slightly different ones in each fold. A spline would
     * follow those differences, and swing in the gap between them. */
    bool two_valued = count <= 2 * folds && 5 * count <= curve->log_odds.truth->rows;
    bool bends = rarer >= LEAST_FOR_SPLINE && !two_valued;
    for (size_t knots = RX_CURVE_KNOTS; bends && knots >= RX_LEAST_RESTRICTED_KNOTS; knots--) {
        curve->terms = rx_restricted_knots(arena, values, count, curve->knots, knots);
        if (curve->terms && maximise(arena, &r, base, curve))
            return;
    }
    curve->terms = 2;
    if (!maximise(arena, &r, base, curve))
        curve->terms = 0;
}

const rx_smooth_calibration *rx_smooth_calibration_of(rx_calibration_data *data) {
    if (data->curve)
        return data->curve;
    rx_smooth_calibration *curve = data->curve = RX_NEW(data->arena, rx_smooth_calibration, 1);
    /* Constant scores differ between folds only by what was held out, so they have no curve. */
    if (data->scored->scores->constant || data->truth.rows == 0)
        return curve;
    curve->log_odds =
        rx_pooled_series(data->arena, data->scored, &data->truth, RX_LOG_ODDS, data->column);
    rx_extremes range = rx_extremes_of(data->truth.rows, curve->log_odds.values);
    curve->least = bounded(range.least);
    curve->most = bounded(range.most);
    (data->truth.rows < MANY_ROWS ? merge_ties : merge_cells)(data->arena, curve);
    fit_curve(data->arena, data->scored->fold_count, curve);
    return curve;
}

double rx_integrated_calibration_index(rx_calibration_data *data) {
    const rx_smooth_calibration *curve = rx_smooth_calibration_of(data);
    double sum = 0, total = 0, terms[RX_CURVE_KNOTS];
    for (size_t i = 0; curve->terms && i < curve->level_count; i++) {
        rx_risk_level level = curve->levels[i];
        double pair[2] = {level.log_odds, rx_smooth_calibration_at(curve, level.log_odds, terms)};
        rx_vector_sigmoid(2, pair, pair);
        sum += (level.weight[0] + level.weight[1]) * fabs(pair[1] - pair[0]);
        total += level.weight[0] + level.weight[1];
    }
    return rx_divide(sum, total);
}
