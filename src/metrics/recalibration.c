/* The calibration slope and intercept, by Newton's method with step halving. */
#include "metrics/reliability.h"

#include "base/parallel.h"
#include "features/vector.h"

typedef struct {
    double intercept, slope;
} line;

typedef struct {
    rx_series log_odds;
    bool fits_slope;
    size_t stride; /* every so-manieth row takes part */
    line at;
} problem;

typedef struct {
    double loss, gradient[2], hessian[3];
} derivatives;

/* Rows with infinite log-odds are left out: no line changes what they predict. */
static void add_derivatives(const void *context, size_t first, size_t count, void *sums) {
    const problem fit = *(const problem *)context;
    const rx_truth *truth = fit.log_odds.truth;
    double x[RX_ROW_BLOCK], margins[RX_ROW_BLOCK], targets[RX_ROW_BLOCK], weights[RX_ROW_BLOCK],
        curvature[RX_ROW_BLOCK];
    size_t used = 0;
    for (size_t row = first * fit.stride; row < (first + count) * fit.stride; row += fit.stride) {
        double value = fit.log_odds.values[row * fit.log_odds.step];
        x[used] = value;
        margins[used] = fit.at.intercept + fit.at.slope * value;
        targets[used] = truth->labels[row] == fit.log_odds.positive;
        weights[used] = rx_weight_at(truth, row);
        used += fabs(value) < INFINITY;
    }
    if (used == 0)
        return;
    derivatives sum = *(derivatives *)sums;
    sum.loss += rx_vector_cross_entropy(used, margins, targets, weights, curvature);
    for (size_t i = 0; i < used; i++) {
        sum.gradient[0] += margins[i];
        sum.gradient[1] += margins[i] * x[i];
        sum.hessian[0] += curvature[i];
        sum.hessian[1] += curvature[i] * x[i];
        sum.hessian[2] += curvature[i] * x[i] * x[i];
    }
    *(derivatives *)sums = sum;
}

static derivatives derivatives_at(rx_arena *scratch, problem fit, line at) {
    derivatives sum = {0};
    fit.at = at;
    rx_sum_blocks(scratch, rx_blocks(fit.log_odds.truth->rows, fit.stride), add_derivatives, &fit,
                  &sum, sizeof sum);
    return sum;
}

/* What the rows of one class with finite log-odds come to. */
typedef struct {
    double weight, sum, least, most;
} extent;

/* False if a row is certain and wrong. */
static bool find_extents(const problem *fit, extent of_class[2]) {
    const rx_truth *truth = fit->log_odds.truth;
    extent negative = {0, 0, INFINITY, -INFINITY}, positive = negative;
    for (size_t row = 0; row < truth->rows; row += fit->stride) {
        double value = fit->log_odds.values[row * fit->log_odds.step];
        bool is_positive = truth->labels[row] == fit->log_odds.positive;
        if (!isfinite(value)) {
            if (isnan(value) || (value > 0) != is_positive)
                return false;
            continue;
        }
        extent own = is_positive ? positive : negative;
        double weight = rx_weight_at(truth, row);
        own = (extent){own.weight + weight, own.sum + weight * value,
                       value < own.least ? value : own.least, value > own.most ? value : own.most};
        if (is_positive)
            positive = own;
        else
            negative = own;
    }
    of_class[0] = negative;
    of_class[1] = positive;
    return true;
}

static line newton_step(const derivatives *at, bool fits_slope) {
    const double *g = at->gradient, *h = at->hessian;
    if (!fits_slope)
        return (line){-g[0] / h[0], 0};
    double determinant = h[0] * h[2] - h[1] * h[1];
    return (line){rx_divide(h[1] * g[1] - h[2] * g[0], determinant),
                  rx_divide(h[1] * g[0] - h[0] * g[1], determinant)};
}

/* `here` holds the derivatives `at` the start; no log-odds are larger than `reach`. */
static line descend(rx_arena *scratch, problem fit, line at, derivatives here, double reach) {
    enum { MOST_PASSES = 200 };
    double allowed = 8; /* of a step, in log-odds: far from the optimum the loss is nearly flat */
    for (int pass = 0; pass < MOST_PASSES && here.hessian[0] >= 0; pass++) {
        line step = newton_step(&here, fit.fits_slope);
        if (!fit.fits_slope && !isfinite(step.intercept))
            step.intercept = here.gradient[0] ? -copysign(allowed, here.gradient[0]) : 0;
        double size = fabs(step.intercept) + fabs(step.slope) * reach;
        if (!isfinite(size))
            break;
        double share = fmin(1, allowed / size);
        line next = {at.intercept + share * step.intercept, at.slope + share * step.slope};
        if (size < 3e-4) /* and the step after it would be about its square */
            return next;
        derivatives there = derivatives_at(scratch, fit, next);
        if (there.loss <= here.loss * (1 + 1e-13)) {
            at = next;
            here = there;
            allowed *= 2;
        } else {
            allowed = share * size / 4;
        }
    }
    return (line){NAN, NAN};
}

static line fit_line(rx_arena *scratch, problem fit) {
    enum { SAMPLED_FROM = 1 << 18, THINNING = 13 };
    extent of[2];
    if (!find_extents(&fit, of) || of[0].weight == 0 || of[1].weight == 0 ||
        (fit.fits_slope && (of[1].least >= of[0].most || of[0].least >= of[1].most)))
        return (line){NAN, NAN};
    double total = of[0].weight + of[1].weight, base_rate = log(of[1].weight / of[0].weight);
    double reach = fmax(fmax(of[0].most, of[1].most), -fmin(of[0].least, of[1].least));

    /* Start from the fit to a sample or from the model's own line, unless a flat one is better. */
    line start = {NAN, NAN};
    if (fit.log_odds.truth->rows / fit.stride >= SAMPLED_FROM) {
        problem sample = fit;
        sample.stride *= THINNING;
        start = fit_line(scratch, sample);
    }
    if (isnan(start.slope))
        start = (line){0, 1};
    derivatives here = derivatives_at(scratch, fit, start);
    double flat_loss =
        -of[0].weight * log(of[0].weight / total) - of[1].weight * log(of[1].weight / total);
    if (here.loss > flat_loss && (fit.fits_slope || start.intercept == 0)) {
        double mean = (of[0].sum + of[1].sum) / total;
        start = fit.fits_slope ? (line){base_rate, 0} : (line){base_rate - mean, 1};
        here = derivatives_at(scratch, fit, start);
    }
    return descend(scratch, fit, start, here, reach);
}

double rx_recalibration(rx_arena *scratch, rx_series log_odds, rx_statistic statistic) {
    problem fit = {
        .log_odds = log_odds, .fits_slope = statistic == RX_CALIBRATION_SLOPE, .stride = 1};
    line fitted = fit_line(scratch, fit);
    return fit.fits_slope ? fitted.slope : fitted.intercept;
}
