/* The weights of a blend: by Newton's method on the log loss, or by least squares. */
#include "model/stacking.h"

#include "numeric/nonnegative.h"
#include "numeric/parallel_sum.h"
#include "numeric/vector.h"

#include <math.h>
#include <string.h>

/* The precisions of two normal priors. The first pulls the weights towards equal shares, which
 * decides between members that are nearly the same. The second pulls their sum towards 1, so that a
 * member whose scores hardly vary gets no weight for nothing. */
static const double equal_shares = 1, unit_sum = 2;

/* ---- Classes ---- */

typedef struct {
    double value, *gradient, *hessian;
} expansion;

static expansion penalty_at(rx_arena *arena, size_t members, const double *weights) {
    expansion at = {0, RX_NEW(arena, double, members), RX_NEW(arena, double, members *members)};
    double excess = -1;
    for (size_t j = 0; j < members; j++)
        excess += weights[j];
    at.value = unit_sum * excess * excess / 2;
    for (size_t j = 0; j < members; j++) {
        double gap = weights[j] - 1 / (double)members;
        at.value += equal_shares * gap * gap / 2;
        at.gradient[j] = equal_shares * gap + unit_sum * excess;
        for (size_t k = 0; k < members; k++)
            at.hessian[j * members + k] = unit_sum + (j == k ? equal_shares : 0);
    }
    return at;
}

/* `x` holds, class after class, each member's input less its input for the row's own class. The
 * gradient is then the mean of x under the blend's probabilities, and the Hessian its covariance.
 */
static void add_row(expansion *at, size_t classes, size_t members, const double *x,
                    const double *weights, double row_weight, double *work) {
    double *odds = work, *mean = work + classes, highest = 0, total = 0;
    for (size_t c = 0; c < classes; c++) {
        odds[c] = 0;
        for (size_t j = 0; j < members; j++)
            odds[c] += weights[j] * x[c * members + j];
        highest = odds[c] > highest ? odds[c] : highest;
    }
    for (size_t c = 0; c < classes; c++)
        total += odds[c] = odds[c] == highest ? 1 : exp(odds[c] - highest);
    at->value += row_weight * (highest + log(total));
    for (size_t j = 0; j < members; j++) {
        mean[j] = 0;
        for (size_t c = 0; c < classes; c++)
            mean[j] += odds[c] * x[c * members + j];
        mean[j] /= total;
        at->gradient[j] += row_weight * mean[j];
    }
    for (size_t c = 0; c < classes; c++, x += members)
        for (size_t j = 0; j < members; j++) {
            double factor = row_weight * odds[c] / total * (x[j] - mean[j]);
            for (size_t k = 0; k < members; k++)
                at->hessian[j * members + k] += factor * (x[k] - mean[k]);
        }
}

/* With two classes, the negative one's input is 0. */
static double input_of(const rx_stacking *problem, size_t member, size_t class_index, size_t row) {
    if (problem->outcome->kind == RX_MANY_CLASSES)
        return problem->inputs[member][class_index * problem->truth.rows + row];
    return class_index == problem->outcome->positive ? problem->inputs[member][row] : 0;
}

typedef struct {
    rx_arena *arena;
    const rx_stacking *problem;
    const double *weights;
} expanding;

/* `sums` holds the gradient, the Hessian and then the value. */
static void add_rows(void *context, size_t first, size_t end, size_t worker, double *sums) {
    (void)worker;
    const expanding *job = context;
    const rx_stacking *problem = job->problem;
    size_t classes = problem->outcome->classes, members = problem->members;
    expansion at = {0, sums, sums + members};
    double *x = RX_NEW(job->arena, double, classes *members + classes + members);
    for (size_t row = first; row < end; row++) {
        for (size_t j = 0; j < members; j++) {
            double own = input_of(problem, j, problem->truth.labels[row], row);
            for (size_t c = 0; c < classes; c++)
                x[c * members + j] = input_of(problem, j, c, row) - own;
        }
        add_row(&at, classes, members, x, job->weights, rx_row_weight(&problem->truth, row),
                x + classes * members);
    }
    sums[members + members * members] = at.value;
    rx_release(x);
}

static expansion objective_at(rx_arena *arena, const rx_stacking *problem, const double *weights) {
    size_t rows = problem->truth.rows, members = problem->members, size = members * members;
    rx_row_sum sum = {.rows = rows,
                      .step = 1,
                      .work = (double)(rows * problem->outcome->classes * size),
                      .size = members + size + 1,
                      .job = add_rows,
                      .context = &(expanding){arena, problem, weights}};
    double *buffer = NULL;
    const double *sums = rx_sum_over_rows(arena, &buffer, &sum);
    expansion at = penalty_at(arena, members, weights);
    rx_add_multiple(members, 1, sums, at.gradient);
    rx_add_multiple(size, 1, sums + members, at.hessian);
    at.value += sums[members + size];
    rx_release(buffer);
    return at;
}

/* Writes the step to the least point of the expansion that has no negative weight, and returns the
 * slope along it. */
static double newton_step(rx_arena *arena, size_t members, expansion at, const double *weights,
                          double *step) {
    double *linear = RX_NEW(arena, double, members), slope = 0;
    for (size_t j = 0; j < members; j++) {
        linear[j] = -at.gradient[j];
        for (size_t k = 0; k < members; k++)
            linear[j] += at.hessian[j * members + k] * weights[k];
    }
    rx_minimize_nonnegative(arena, members, at.hessian, linear, step);
    for (size_t j = 0; j < members; j++) {
        step[j] -= weights[j];
        slope += step[j] * at.gradient[j];
    }
    return slope;
}

/* The search starts from zero, where every row has curvature however sure a member is of it. */
static bool minimize_log_loss(rx_arena *arena, const rx_stacking *problem, double *weights) {
    enum { MOST_TRIALS = 200 };
    size_t members = problem->members;
    double *step = RX_NEW(arena, double, members), *next = RX_NEW(arena, double, members);
    memset(weights, 0, members * sizeof *weights);
    expansion here = objective_at(arena, problem, weights);
    double share = 1;
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        double slope = newton_step(arena, members, here, weights, step);
        for (size_t j = 0; j < members; j++)
            next[j] = weights[j] + share * step[j];
        if (fabs(slope) <= 1e-10 * (1 + here.value)) {
            memcpy(weights, next, members * sizeof *weights);
            return true;
        }
        expansion there = objective_at(arena, problem, next);
        bool better = there.value < here.value;
        share = better ? 1 : share / 2;
        if (better) {
            here = there;
            memcpy(weights, next, members * sizeof *weights);
        }
    }
    return false;
}

/* ---- Regression ---- */

/* With weights that add up to 1, the blend's sum of squares is w'Gw, where G holds the products of
 * the members' errors. Its least point is that of v'Gv / 2 - sum(v) over v >= 0, rescaled. */
static bool minimize_squares(rx_arena *arena, const rx_stacking *problem, double *weights) {
    size_t members = problem->members;
    const rx_truth *truth = &problem->truth;
    double *gram = RX_NEW(arena, double, members *members), *ones = RX_NEW(arena, double, members);
    double rows = 0, least = INFINITY, sum = 0;
    for (size_t row = 0; row < truth->rows; row++) {
        double weight = rx_row_weight(truth, row), y = truth->values[row];
        rows += weight;
        for (size_t j = 0; j < members; j++)
            for (size_t k = 0; k < members; k++)
                gram[j * members + k] +=
                    weight * (problem->inputs[j][row] - y) * (problem->inputs[k][row] - y);
    }
    for (size_t j = 0; j < members; j++)
        least = fmin(least, gram[j * members + j]);
    double variance = fmax(least / rows, 1e-200); /* a member may make no error at all */
    for (size_t j = 0; j < members; j++) {
        gram[j * members + j] += equal_shares * variance;
        ones[j] = 1;
    }
    rx_minimize_nonnegative(arena, members, gram, ones, weights);
    for (size_t j = 0; j < members; j++)
        sum += weights[j];
    bool solved = sum > 0 && isfinite(sum);
    for (size_t j = 0; j < members; j++)
        weights[j] = solved ? weights[j] / sum : 1 / (double)members;
    return solved;
}

bool rx_stack(rx_arena *arena, const rx_stacking *problem, double *weights) {
    rx_arena *scratch = rx_arena_new(arena);
    bool converged = problem->outcome->kind == RX_REGRESSION
                         ? minimize_squares(scratch, problem, weights)
                         : minimize_log_loss(scratch, problem, weights);
    rx_arena_free(scratch);
    return converged;
}
