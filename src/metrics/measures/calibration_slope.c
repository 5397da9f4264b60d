/* The calibration slope and intercept, by Newton's method with step halving. */
#include "metrics/measures/measures.h"

#include "numeric/elementwise.h"
#include "numeric/newton_2d.h"

typedef struct {
    double intercept, slope;
} line;

typedef struct {
    rx_series log_odds;
    bool fits_slope;
    line at;
} problem;

static const rx_calibration_line NO_LINE = {NAN, NAN, NAN, {NAN, NAN}};

/* Rows with infinite log-odds are left out: no line changes what they predict. */
static void add_derivatives(const void *context, size_t first, size_t count, void *sums) {
    const problem fit = *(const problem *)context;
    const rx_truth *truth = fit.log_odds.truth;
    double x[RX_ROW_BLOCK], margins[RX_ROW_BLOCK], targets[RX_ROW_BLOCK], weights[RX_ROW_BLOCK],
        curvature[RX_ROW_BLOCK];
    size_t used = 0;
    for (size_t row = first; row < first + count; row++) {
        double value = fit.log_odds.values[row * fit.log_odds.step];
        if (!isfinite(value))
            continue;
        x[used] = value;
        margins[used] = fit.at.intercept + fit.at.slope * value;
        targets[used] = truth->labels[row] == fit.log_odds.positive;
        weights[used++] = rx_row_weight(truth, row);
    }
    if (used == 0)
        return;
    rx_derivatives_2d sum = *(rx_derivatives_2d *)sums;
    sum.value += rx_vector_cross_entropy(used, margins, targets, weights, curvature);
    rx_add_terms_2d(&sum, used, x, margins, curvature);
    *(rx_derivatives_2d *)sums = sum;
}

static rx_derivatives_2d derivatives_at(rx_arena *scratch, problem fit, line at) {
    rx_derivatives_2d sum = {0};
    fit.at = at;
    rx_sum_blocks(scratch, fit.log_odds.truth->rows, add_derivatives, &fit, &sum, sizeof sum);
    return sum;
}

/* The total weight, weighted sum and range of one class's finite log-odds. */
typedef struct {
    double weight, sum, least, most;
} extent;

/* False if a row is certain and wrong. */
static bool find_extents(const problem *fit, extent of_class[2]) {
    const rx_truth *truth = fit->log_odds.truth;
    extent negative = {0, 0, INFINITY, -INFINITY}, positive = negative;
    for (size_t row = 0; row < truth->rows; row++) {
        double value = fit->log_odds.values[row * fit->log_odds.step];
        bool is_positive = truth->labels[row] == fit->log_odds.positive;
        if (!isfinite(value)) {
            if (isnan(value) || (value > 0) != is_positive)
                return false;
            continue;
        }
        extent own = is_positive ? positive : negative;
        double weight = rx_row_weight(truth, row);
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

static line newton_step(const rx_derivatives_2d *at, bool fits_slope) {
    if (!fits_slope)
        return (line){-at->gradient[0] / at->hessian[0], 0};
    double step[2], determinant = rx_newton_step_2d(at, step);
    return (line){rx_divide(step[0], determinant), rx_divide(step[1], determinant)};
}

static rx_calibration_line with_variance(line at, const double hessian[3], bool fits_slope) {
    if (!fits_slope)
        return (rx_calibration_line){at.intercept, at.slope, 1 / hessian[0], {1 / hessian[0], 0}};
    double determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
    double variance = hessian[0] / determinant;
    return (rx_calibration_line){
        at.intercept, at.slope, variance, {-hessian[1] / determinant, variance}};
}

/* The most that a step moves a row whose loss is curved. Beyond a margin of 100 the loss is a
 * straight line, and a step that changes the slope by under half leaves such rows far out. */
static double size_of_step(line at, line step, double largest) {
    if (fabs(step.slope) < fabs(at.slope) / 2)
        largest = fmin(largest, (100 + 2 * fabs(at.intercept)) / fabs(at.slope));
    return fabs(step.intercept) + fabs(step.slope) * largest;
}

/* Minimises the loss from `at`, whose derivatives are `here`. No log-odds are larger than
 * `largest`. */
static rx_calibration_line descend(rx_arena *scratch, problem fit, line at, rx_derivatives_2d here,
                                   double largest) {
    enum { MOST_PASSES = 200 };
    /* The longest step, in log-odds. Far from the optimum the loss is nearly flat, and Newton's
     * step overshoots. */
    double allowed = 8;
    for (int pass = 0; pass < MOST_PASSES && here.hessian[0] >= 0; pass++) {
        line step = newton_step(&here, fit.fits_slope);
        if (!fit.fits_slope && !isfinite(step.intercept))
            step.intercept = here.gradient[0] ? -copysign(allowed, here.gradient[0]) : 0;
        double size = size_of_step(at, step, largest);
        if (!isfinite(size))
            break;
        double share = fmin(1, allowed / size);
        line next = {at.intercept + share * step.intercept, at.slope + share * step.slope};
        if (size < 3e-5) /* the error that is left is about the square of this */
            return with_variance(next, here.hessian, fit.fits_slope);
        rx_derivatives_2d there = derivatives_at(scratch, fit, next);
        if (there.value <= here.value * (1 + 1e-13)) {
            at = next;
            here = there;
            allowed *= 2;
        } else {
            allowed = share * size / 4;
        }
    }
    return NO_LINE;
}

static rx_calibration_line fit_line(rx_arena *scratch, problem fit, const extent of[2]) {
    double total = of[0].weight + of[1].weight, base_rate = log(of[1].weight / of[0].weight);
    double largest = fmax(fmax(of[0].most, of[1].most), -fmin(of[0].least, of[1].least));

    /* Start from the model's own line, unless that is worse than a flat one. */
    line start = {0, 1};
    rx_derivatives_2d here = derivatives_at(scratch, fit, start);
    double flat_loss =
        -of[0].weight * log(of[0].weight / total) - of[1].weight * log(of[1].weight / total);
    if (here.value > flat_loss) {
        double mean = (of[0].sum + of[1].sum) / total;
        start = fit.fits_slope ? (line){base_rate, 0} : (line){base_rate - mean, 1};
        here = derivatives_at(scratch, fit, start);
    }
    return descend(scratch, fit, start, here, largest);
}

static rx_recalibration fit_rows(rx_arena *scratch, rx_series log_odds) {
    rx_recalibration found = {NO_LINE, NO_LINE};
    problem fit = {.log_odds = log_odds};
    extent of[2];
    if (!find_extents(&fit, of) || of[0].weight == 0 || of[1].weight == 0)
        return found;
    found.shifted = fit_line(scratch, fit, of);
    fit.fits_slope = true;
    if (of[1].least < of[0].most && of[0].least < of[1].most)
        found.free = fit_line(scratch, fit, of);
    return found;
}

/* Many rows are read just once, into narrow cells of log-odds. Two rows with a cell's weight, mean
 * and variance stand for it to about eight digits, as long as the slope is not steep. */
enum {
    MANY_ROWS = 20000,
    CELLS_PER_UNIT = 64,
    LARGEST = 48,
    STEEP = 3,
    CELLS = 2 * LARGEST * CELLS_PER_UNIT
};

typedef struct {
    struct {
        double weight, sum, squares; /* of the distances from the cell's start, in cells */
    } cells[CELLS][2];
    double outside; /* rows that no cell holds, unless they are certain and right */
} grid;

static void add_to_grid(const void *context, size_t first, size_t count, void *sums) {
    const rx_series series = *(const rx_series *)context;
    grid *table = sums;
    for (size_t row = first; row < first + count; row++) {
        double value = rx_read_in_turn(&series.values[row * series.step]);
        double place = (value + LARGEST) * CELLS_PER_UNIT;
        bool is_positive = series.truth->labels[row] == series.positive;
        if (place >= 0 && place < CELLS) {
            int cell = (int)place;
            double weight = rx_row_weight(series.truth, row), distance = place - cell;
            table->cells[cell][is_positive].weight += weight;
            table->cells[cell][is_positive].sum += weight * distance;
            table->cells[cell][is_positive].squares += weight * distance * distance;
        } else {
            table->outside += value != (is_positive ? INFINITY : -INFINITY);
        }
    }
}

static rx_recalibration fit_grid(rx_arena *arena, rx_series log_odds) {
    grid *table = RX_NEW(arena, grid, 1);
    rx_sum_blocks(arena, log_odds.truth->rows, add_to_grid, &log_odds, table, sizeof *table);
    if (table->outside > 0)
        return (rx_recalibration){NO_LINE, NO_LINE};
    size_t most = (size_t)4 * CELLS, rows = 0;
    rx_label *labels = RX_NEW(arena, rx_label, most);
    double *values = RX_NEW(arena, double, most), *weights = RX_NEW(arena, double, most);
    for (int cell = 0; cell < CELLS; cell++)
        for (rx_label label = 0; label < 2; label++) {
            double weight = table->cells[cell][label].weight;
            if (weight == 0)
                continue;
            double mean = table->cells[cell][label].sum / weight;
            double sd = sqrt(fmax(0, table->cells[cell][label].squares / weight - mean * mean));
            for (int side = -1; side <= 1; side += 2, rows++) {
                labels[rows] = label;
                values[rows] = (cell + mean + side * sd) / CELLS_PER_UNIT - LARGEST;
                weights[rows] = weight / 2;
            }
        }
    /* Too few cells cannot show whether the scores are constant or separate the classes. */
    if (rows == 0 || values[rows - 1] - values[0] < 1)
        return (rx_recalibration){NO_LINE, NO_LINE};
    return fit_rows(arena,
                    (rx_series){&(rx_truth){rows, labels, .weights = weights}, 1, values, 1});
}

static rx_recalibration fitted_line(rx_calibration_data *data) {
    if (data->has_line)
        return data->line;
    data->has_line = true;
    rx_arena *arena = rx_arena_new(data->arena);
    rx_series log_odds =
        rx_pooled_series(arena, data->scored, &data->truth, RX_LOG_ODDS, data->column);
    bool many = data->truth.rows >= MANY_ROWS;
    if (many)
        data->line = fit_grid(arena, log_odds);
    if (!many || !(fabs(data->line.free.slope) < STEEP))
        data->line = fit_rows(arena, log_odds);
    rx_arena_free(arena);
    return data->line;
}

/* Constant scores differ between folds only by what was held out, so they have no slope. */
double rx_calibration_slope(rx_calibration_data *data) {
    return data->scored->scores->constant ? NAN : fitted_line(data).free.slope;
}

double rx_calibration_intercept(rx_calibration_data *data) {
    return fitted_line(data).shifted.intercept;
}
