/* Minimizes the lasso's quadratic subproblem. Coordinate descent finds which coefficients are zero,
 * but is slow where terms are correlated. So it alternates with a Newton step on the active set,
 * the coefficients that are not zero, where the penalty is smooth. */
#include "model/glm/lasso/subproblem.h"

#include "base/random.h"
#include "model/glm/fit_helpers.h"
#include "numeric/cholesky.h"
#include "numeric/conjugate_gradients.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

enum { MAX_ROUNDS = 100, SWEEPS = 4, MAX_CONJUGATE_STEPS = 60, BACKTRACKS = 4 };

/* The change d of the coefficients is kept as its image under a linear map, chosen so that one
 * entry of H d costs one column of the design. With a Hessian H the image is H d itself. Without
 * one it is the change of each row's margin times its curvature, or for softmax the change of each
 * class's margin followed by their mean under the row's probabilities. */
typedef struct {
    const rx_lasso_model *model;
    const double *curvature; /* as from rx_loss_curvature() */
    uint32_t *working;
    size_t count, image_size;
    double *next, *image, *spare_image, *diagonal;
} descent;

static rx_penalty penalty_of(const rx_lasso_model *model, size_t coefficient) {
    return coefficient % model->width ? model->penalty : (rx_penalty){0};
}

double rx_lasso_violation(const rx_lasso_model *model, size_t coefficient, double value,
                          double slope) {
    size_t term = coefficient % model->width;
    if (model->excluded && model->excluded[term])
        return 0;
    rx_penalty penalty = penalty_of(model, coefficient);
    double excess = value == 0 ? fabs(slope) - penalty.l1
                               : fabs(slope + penalty.l2 * value + copysign(penalty.l1, value));
    return excess > 0 ? excess / model->units[term] : 0;
}

double rx_lasso_penalty_change(const rx_lasso_model *model, size_t coefficient, double from,
                               double to) {
    rx_penalty penalty = penalty_of(model, coefficient);
    return penalty.l1 * (fabs(to) - fabs(from)) + penalty.l2 / 2 * (to - from) * (to + from);
}

typedef struct {
    const uint32_t *rows;
    const double *values, *curvature;
    size_t count, offset; /* of its output's run */
} column;

static column column_of(const descent *state, size_t coefficient) {
    const rx_lasso_model *model = state->model;
    const size_t *start = model->columns.starts + coefficient % model->width;
    size_t offset = coefficient / model->width * model->sample->truth.rows;
    return (column){model->columns.indices + *start, model->columns.values + *start,
                    state->curvature + offset, start[1] - start[0], offset};
}

static void add_to_image(const descent *state, double *image, size_t coefficient, double change) {
    const rx_lasso_model *model = state->model;
    if (model->hessian) {
        cblas_daxpy((int)model->order, change, model->hessian + coefficient * model->order, 1,
                    image, 1);
        return;
    }
    column x = column_of(state, coefficient);
    double *shared = image + state->image_size - model->sample->truth.rows;
    for (size_t e = 0; e < x.count; e++)
        shared[x.rows[e]] += change * x.values[e] * x.curvature[x.rows[e]];
    if (rx_family_of(model->loss)->multinomial)
        for (size_t e = 0; e < x.count; e++)
            image[x.offset + x.rows[e]] += change * x.values[e];
}

static double read_image(const descent *state, const double *image, size_t coefficient) {
    const rx_lasso_model *model = state->model;
    if (model->hessian)
        return image[coefficient];
    const rx_truth *truth = &model->sample->truth;
    column x = column_of(state, coefficient);
    const double *shared = image + state->image_size - truth->rows;
    double sum = 0;
    if (rx_family_of(model->loss)->multinomial)
        for (size_t e = 0; e < x.count; e++) {
            size_t i = x.rows[e];
            sum += x.values[e] * rx_row_weight(truth, i) * x.curvature[i] *
                   (image[x.offset + i] - shared[i]);
        }
    else if (x.count == truth->rows)
        sum = cblas_ddot((int)x.count, x.values, 1, image, 1);
    else
        for (size_t e = 0; e < x.count; e++)
            sum += x.values[e] * image[x.rows[e]];
    return sum;
}

static double diagonal_entry(const descent *state, size_t coefficient) {
    const rx_lasso_model *model = state->model;
    if (model->hessian)
        return model->hessian[coefficient * model->order + coefficient];
    column x = column_of(state, coefficient);
    double sum = 0;
    for (size_t e = 0; e < x.count; e++) {
        double curvature = x.curvature[x.rows[e]];
        if (rx_family_of(model->loss)->multinomial)
            curvature *= (1 - curvature) * rx_row_weight(&model->sample->truth, x.rows[e]);
        sum += curvature * x.values[e] * x.values[e];
    }
    return sum;
}

static double slope_of(const descent *state, size_t coefficient) {
    return state->model->gradient[coefficient] + read_image(state, state->image, coefficient);
}

/* Returns the largest violation met. Coefficients that are zero by more than `margin` leave the
 * working set; the next step takes them up again if need be. */
static double sweep(descent *state, double margin) {
    const rx_lasso_model *model = state->model;
    rx_shuffle(model->random, state->working, state->count);
    double worst = 0;
    size_t kept = 0;
    for (size_t k = 0; k < state->count; k++) {
        uint32_t c = state->working[k];
        rx_penalty penalty = penalty_of(model, c);
        double slope = slope_of(state, c), value = state->next[c];
        if (value == 0 && model->beta[c] == 0 &&
            fabs(slope) <
                penalty.l1 - fmin(margin * model->units[c % model->width], penalty.l1 / 4))
            continue;
        state->working[kept++] = c;
        worst = fmax(worst, rx_lasso_violation(model, c, value, slope));
        double unshrunk = state->diagonal[c] * value - slope;
        state->next[c] = fabs(unshrunk) > penalty.l1 ? (unshrunk - copysign(penalty.l1, unshrunk)) /
                                                           (state->diagonal[c] + penalty.l2)
                                                     : 0;
        if (state->next[c] != value)
            add_to_image(state, state->image, c, state->next[c] - value);
    }
    state->count = kept;
    return worst;
}

/* The active coefficients, with the loss's gradient and the Newton step for each. */
typedef struct {
    uint32_t *members;
    size_t count;
    double *slopes, *step;
} active_set;

/* The loss's Hessian times a vector over the active set. Leaves that vector's image in
 * `spare_image`. */
static void multiply(const descent *state, const active_set *active, const double *vector,
                     double *product) {
    memset(state->spare_image, 0, state->image_size * sizeof(double));
    for (size_t k = 0; k < active->count; k++)
        add_to_image(state, state->spare_image, active->members[k], vector[k]);
    for (size_t k = 0; k < active->count; k++)
        product[k] = read_image(state, state->spare_image, active->members[k]);
}

/* The objective's negative gradient over the active set. */
static void negative_gradient(const descent *state, const active_set *active, double *vector) {
    for (size_t k = 0; k < active->count; k++) {
        rx_penalty penalty = penalty_of(state->model, active->members[k]);
        double value = state->next[active->members[k]];
        vector[k] = -active->slopes[k] - penalty.l2 * value - copysign(penalty.l1, value);
    }
}

/* Solves for `step` as if no sign could change. Dependent terms leave flat directions, along which
 * a tiny ridge lets the step run until some coefficient reaches zero. */
static void solve_directly(rx_arena *arena, const descent *state, active_set *active) {
    const rx_lasso_model *model = state->model;
    double *matrix = RX_NEW(arena, double, active->count * active->count);
    for (size_t k = 0; k < active->count; k++) {
        size_t c = active->members[k];
        for (size_t l = k + 1; l < active->count; l++)
            matrix[k * active->count + l] = model->hessian[c * model->order + active->members[l]];
        matrix[k * active->count + k] = state->diagonal[c] * (1 + 1e-12) + penalty_of(model, c).l2;
    }
    rx_cholesky factor = rx_cholesky_of_gram(arena, matrix, active->count, NULL, 0);
    rx_cholesky_solve(&factor, active->step);
}

typedef struct {
    const descent *state;
    const active_set *active;
    double tolerance, squared_residual;
} newton_system;

/* Divides by the diagonal. Ends the iteration once the step is accurate, or once it would change
 * so many signs that the active set is wrong anyway. */
static double precondition(void *context, const double *residual, double *out) {
    newton_system *system = context;
    const descent *state = system->state;
    const active_set *active = system->active;
    const rx_lasso_model *model = state->model;
    double squared = 0, worst = 0;
    size_t crossings = 0;
    for (size_t k = 0; k < active->count; k++) {
        size_t c = active->members[k];
        out[k] = residual[k] / (state->diagonal[c] + penalty_of(model, c).l2);
        squared += out[k] * residual[k];
        worst = fmax(worst, fabs(residual[k]) / model->units[c % model->width]);
        crossings += c % model->width && (state->next[c] + active->step[k]) * state->next[c] < 0;
    }
    system->squared_residual = squared;
    return worst <= system->tolerance / 2 || crossings > active->count / 50 ? 0 : squared;
}

static double penalised_product(void *context, const double *direction, double *out) {
    const newton_system *system = context;
    multiply(system->state, system->active, direction, out);
    double curvature = 0;
    for (size_t k = 0; k < system->active->count; k++) {
        out[k] += penalty_of(system->state->model, system->active->members[k]).l2 * direction[k];
        curvature += out[k] * direction[k];
    }
    /* Dependent terms leave directions with no curvature at all. */
    return fmax(curvature, 1e-12 * system->squared_residual);
}

/* Takes `length` times the step, with coefficients stopping at zero, if that lowers the model. */
static bool try_step(rx_arena *arena, descent *state, const active_set *active, double length) {
    double *change = RX_NEW(arena, double, 2 * active->count), *product = change + active->count,
           rise = 0;
    for (size_t k = 0; k < active->count; k++) {
        double value = state->next[active->members[k]];
        change[k] = length * active->step[k];
        if (active->members[k] % state->model->width && change[k] / value < -1 + 1e-12)
            change[k] = -value;
    }
    multiply(state, active, change, product);
    for (size_t k = 0; k < active->count; k++) {
        double value = state->next[active->members[k]];
        rise += change[k] * (active->slopes[k] + product[k] / 2);
        rx_penalty penalty = penalty_of(state->model, active->members[k]);
        rise += change[k] * (copysign(penalty.l1, value) + penalty.l2 * (value + change[k] / 2));
    }
    if (!(rise < 0))
        return false;
    for (size_t k = 0; k < active->count; k++)
        state->next[active->members[k]] += change[k];
    cblas_daxpy((int)state->image_size, 1, state->spare_image, 1, state->image, 1);
    return true;
}

/* Takes a Newton step on the active set. Returns whether it was cut short by a coefficient that
 * reached zero. */
static bool newton_step(rx_arena *parent, descent *state, double tolerance) {
    rx_arena *arena = rx_arena_new(parent);
    active_set active = {RX_NEW(arena, uint32_t, state->count), 0,
                         RX_NEW(arena, double, state->count), RX_NEW(arena, double, state->count)};
    for (size_t k = 0; k < state->count; k++) {
        uint32_t c = state->working[k];
        if (state->next[c] != 0 || c % state->model->width == 0) {
            active.slopes[active.count] = slope_of(state, c);
            active.members[active.count++] = c;
        }
    }
    negative_gradient(state, &active, active.step);
    rx_linear_system system = {
        active.count, MAX_CONJUGATE_STEPS, 0,
        precondition, penalised_product,   &(newton_system){state, &active, tolerance, 0}};
    if (state->model->hessian)
        solve_directly(arena, state, &active);
    else
        rx_conjugate_gradients(&system, active.step, RX_NEW(arena, double, 3 * active.count));
    double first_zero = 1;
    for (size_t k = 0; k < active.count; k++)
        if (active.members[k] % state->model->width &&
            active.step[k] * state->next[active.members[k]] < 0)
            first_zero = fmin(first_zero, -state->next[active.members[k]] / active.step[k]);
    bool moved = false;
    for (int tries = 0; !moved && tries < BACKTRACKS && ldexp(1, -tries) > first_zero; tries++)
        moved = try_step(arena, state, &active, ldexp(1, -tries));
    moved = moved || try_step(arena, state, &active, first_zero);
    rx_arena_free(arena);
    return moved && first_zero < 1;
}

bool rx_lasso_step(rx_arena *scratch, const rx_lasso_model *model, double tolerance, double *next) {
    rx_arena *arena = rx_arena_new(scratch);
    size_t runs = rx_family_of(model->loss)->multinomial ? model->loss->outputs + 1 : 1;
    size_t image_size = model->hessian ? model->order : runs * model->sample->truth.rows;
    descent state = {.model = model,
                     .curvature = model->hessian ? NULL
                                                 : rx_loss_curvature(arena, model->loss,
                                                                     model->sample, model->beta),
                     .working = RX_NEW(arena, uint32_t, model->order),
                     .image_size = image_size,
                     .next = memcpy(next, model->beta, model->order * sizeof *next),
                     .image = RX_NEW(arena, double, image_size),
                     .spare_image = RX_NEW(arena, double, image_size),
                     .diagonal = RX_NEW(arena, double, model->order)};
    for (size_t c = 0; c < model->order; c++)
        if (next[c] != 0 || c % model->width == 0 ||
            rx_lasso_violation(model, c, 0, model->gradient[c]) > 0) {
            state.working[state.count++] = (uint32_t)c;
            state.diagonal[c] = fmax(diagonal_entry(&state, c), 1e-60);
        }
    double worst = INFINITY;
    for (int round = 0; round < MAX_ROUNDS && worst > tolerance; round++) {
        /* With a Hessian, Newton steps are cheap enough to repeat until the active set settles. */
        for (size_t left = round == 0 ? 0 : model->hessian ? state.count : 1; left > 0; left--)
            if (!newton_step(arena, &state, tolerance))
                break;
        for (int again = 0; again < SWEEPS && worst > tolerance; again++)
            worst = sweep(&state, worst);
    }
    rx_arena_free(arena);
    return worst <= tolerance;
}
