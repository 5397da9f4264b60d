/* The growth curve y = L / (1 + exp(-k (x - x0))), by GSL's Levenberg-Marquardt method. A fit's
 * linear predictor is x in the data's units, and its parameters are L, k and x0. */
#include "model/glm/fit_helpers.h"
#include "model/inference/coefficients.h"
#include "model/inference/sandwich.h"
#include "model/types/linear_model.h"

#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { HEIGHT, RATE, MIDPOINT, PARAMETERS };
enum { MAX_ITERATIONS = 500, GRID_ROWS = 400, GRID_RATES = 14, GRID_MIDPOINTS = 25 };

typedef struct {
    const rx_truth *truth;
    const double *x;
    double lowest, highest; /* of x */
} points;

/* The curve's value; `slopes` by its parameters may be NULL. */
static double curve_at(const double *parameters, double x, double *slopes) {
    double distance = x - parameters[MIDPOINT];
    double share = 1 / (1 + exp(-parameters[RATE] * distance));
    if (slopes) {
        double rise = parameters[HEIGHT] * share * (1 - share);
        slopes[HEIGHT] = share;
        slopes[RATE] = rise * distance;
        slopes[MIDPOINT] = -rise * parameters[RATE];
    }
    return parameters[HEIGHT] * share;
}

static points points_of(rx_arena *arena, const rx_sample *sample, const double *beta) {
    points data = {&sample->truth, rx_margins_of(arena, sample->design, beta, 1), INFINITY,
                   -INFINITY};
    for (size_t i = 0; i < sample->truth.rows; i++) {
        data.lowest = fmin(data.lowest, data.x[i]);
        data.highest = fmax(data.highest, data.x[i]);
    }
    return data;
}

/* Extreme values of x would leave the other rows within one step of the grid of starts. */
static void trim_range(rx_arena *arena, points *data) {
    size_t rows = data->truth->rows, tail = (rows + 19) / 20;
    double *x = rx_copy(arena, data->x, rows, sizeof *x);
    double lowest = gsl_stats_select(x, 1, rows, tail),
           highest = gsl_stats_select(x, 1, rows, rows - 1 - tail);
    if (lowest < highest) {
        data->lowest = lowest;
        data->highest = highest;
    }
}

/* Half the residual sum of squares, its gradient, and J'WJ. */
typedef struct {
    double loss, gradient[PARAMETERS], gram[PARAMETERS * PARAMETERS];
} expansion;

static expansion expand(const points *data, const double *parameters) {
    expansion sums = {0};
    for (size_t i = 0; i < data->truth->rows; i++) {
        double slopes[PARAMETERS], weight = rx_row_weight(data->truth, i);
        double residual = curve_at(parameters, data->x[i], slopes) - data->truth->values[i];
        sums.loss += weight * residual * residual / 2;
        for (size_t j = 0; j < PARAMETERS; j++) {
            sums.gradient[j] += weight * residual * slopes[j];
            for (size_t k = j; k < PARAMETERS; k++)
                sums.gram[j * PARAMETERS + k] += weight * slopes[j] * slopes[k];
        }
    }
    return sums;
}

/* Sets the best height for a rate and midpoint, and returns the sum of squares that it explains. */
static double fit_height(const points *data, double *parameters) {
    double products = 0, squares = 0;
    parameters[HEIGHT] = 1;
    for (size_t i = 0; i < data->truth->rows; i += data->truth->rows / GRID_ROWS + 1) {
        double share = curve_at(parameters, data->x[i], NULL);
        products += rx_row_weight(data->truth, i) * share * data->truth->values[i];
        squares += rx_row_weight(data->truth, i) * share * share;
    }
    parameters[HEIGHT] = squares > 1e-100 ? products / squares : 0;
    return parameters[HEIGHT] * products;
}

/* The best of a grid of rising and falling curves. Midpoints lie evenly over and a little beyond
 * the range of x, and at some of its values, which suits a skewed x. */
static void find_start(const points *data, double *start) {
    double range = data->highest - data->lowest, best = -1;
    for (size_t place = 0; place < 2 * (size_t)GRID_MIDPOINTS; place++) {
        double midpoint =
            place < GRID_MIDPOINTS
                ? data->lowest + range * (1.5 * (double)place / (GRID_MIDPOINTS - 1) - 0.25)
                : data->x[(place - GRID_MIDPOINTS) * data->truth->rows / GRID_MIDPOINTS];
        double steepest = fmax(64 / range, fmin(16 / fabs(midpoint - data->lowest), 1e4 / range));
        for (int step = 0; step < 2 * GRID_RATES; step++) {
            double rate = pow(steepest * range, (step % GRID_RATES) / (GRID_RATES - 1.0)) / range;
            double trial[PARAMETERS] = {0, step < GRID_RATES ? rate : -rate, midpoint};
            double explained = fit_height(data, trial);
            if (explained > best) {
                best = explained;
                memcpy(start, trial, sizeof trial);
            }
        }
    }
}

static int residuals_for_gsl(const gsl_vector *at, void *context, gsl_vector *residuals) {
    const points *data = context;
    for (size_t i = 0; i < data->truth->rows; i++)
        gsl_vector_set(residuals, i, curve_at(at->data, data->x[i], NULL) - data->truth->values[i]);
    return GSL_SUCCESS;
}

static int jacobian_for_gsl(const gsl_vector *at, void *context, gsl_matrix *jacobian) {
    const points *data = context;
    for (size_t i = 0; i < data->truth->rows; i++)
        curve_at(at->data, data->x[i], gsl_matrix_ptr(jacobian, i, 0));
    return GSL_SUCCESS;
}

static void free_workspace(void *workspace) {
    gsl_multifit_nlinear_free(workspace);
}

/* The largest relative change that a Gauss-Newton step would make; infinite if there is no step. */
static double distance_left(rx_arena *arena, const points *data, const double *parameters,
                            expansion sums) {
    rx_cholesky factor = rx_cholesky_of_gram(arena, sums.gram, PARAMETERS, NULL, 1e-14);
    if (memchr(factor.dropped, true, PARAMETERS))
        return INFINITY;
    rx_cholesky_solve(&factor, sums.gradient);
    return fmax(fmax(fabs(sums.gradient[HEIGHT] / parameters[HEIGHT]),
                     fabs(sums.gradient[RATE] / parameters[RATE])),
                fabs(sums.gradient[MIDPOINT]) / (data->highest - data->lowest));
}

/* Sets the objective and `converged`, and returns whether going on would still change anything. */
static bool evaluate_fit(rx_arena *arena, const rx_linear_problem *problem, const points *data,
                         const points *held_out, rx_linear_fit *fit) {
    expansion sums = expand(data, fit->parameters);
    double steepest = 0, left = distance_left(arena, data, fit->parameters, sums);
    for (size_t j = 0; j < PARAMETERS; j++)
        steepest = fmax(steepest, fabs(sums.gradient[j]));
    fit->objective = sums.loss;
    if (problem->trace)
        rx_extend_curve(arena, problem, fit, sums.loss,
                        held_out->truth ? expand(held_out, fit->parameters).loss : 0, steepest);
    double tolerance = problem->options.tolerance * rx_total_weight(data->truth);
    fit->converged = tolerance > 0 ? steepest <= tolerance : left < 1e-6;
    return tolerance > 0 ? !fit->converged : left > 1e-11;
}

static void descend(rx_arena *arena, const rx_linear_problem *problem, rx_linear_fit *fit) {
    rx_arena *scratch = rx_arena_new(arena);
    points data = points_of(scratch, &problem->sample, fit->beta), held_out = {0};
    if (rx_transform_term(problem->transform, 1).stretch > RX_EXTREME_STRETCH)
        trim_range(scratch, &data);
    if (problem->trace && problem->held_out)
        held_out = points_of(scratch, problem->held_out, fit->beta);
    evaluate_fit(arena, problem, &data, &held_out, fit);
    find_start(&data, fit->parameters);

    size_t rows = data.truth->rows, limit = problem->options.max_iterations;
    gsl_multifit_nlinear_fdf function = {.f = residuals_for_gsl,
                                         .df = jacobian_for_gsl,
                                         .n = rows,
                                         .p = PARAMETERS,
                                         .params = &data};
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_workspace *solver =
        rx_own(scratch,
               gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, rows, PARAMETERS),
               free_workspace);
    double *weights = RX_NEW(scratch, double, rows);
    for (size_t i = 0; i < rows; i++)
        weights[i] = rx_row_weight(data.truth, i);
    gsl_vector_view start = gsl_vector_view_array(fit->parameters, PARAMETERS);
    gsl_vector_view weight_view = gsl_vector_view_array(weights, rows);
    gsl_multifit_nlinear_winit(&start.vector, &weight_view.vector, &function, solver);
    for (fit->iterations = 1; evaluate_fit(arena, problem, &data, &held_out, fit);
         fit->iterations++) {
        if (fit->iterations == (limit ? limit : MAX_ITERATIONS) ||
            gsl_multifit_nlinear_iterate(solver) != GSL_SUCCESS)
            break;
        gsl_vector_memcpy(&start.vector, gsl_multifit_nlinear_position(solver));
    }
    rx_arena_free(scratch);
}

static rx_status fit_curve(rx_arena *arena, const rx_linear_problem *problem,
                           const rx_penalty *penalties, size_t count, rx_linear_fit *fits,
                           rx_error *error) {
    if (rx_design_width(problem->sample.design) != 2)
        return RX_INVALID_AT(error, problem->place,
                             "model '%s': a logistic_curve takes one numeric feature; name it with "
                             "'features'",
                             problem->model);
    RX_TRY(rx_begin_fit(arena, problem, penalties[0], fits, error));
    if (problem->sample.truth.rows < PARAMETERS || fits->states[1] == RX_TERM_DROPPED)
        return RX_INVALID_AT(error, problem->place,
                             "model '%s': a logistic_curve needs three training rows and a feature "
                             "that varies in them; add rows, or use fewer folds",
                             problem->model);
    rx_term x = rx_transform_term(problem->transform, 1);
    fits->beta[0] = x.centre;
    fits->beta[1] = x.scale;
    fits->parameters = RX_NEW(arena, double, PARAMETERS);
    fits->parameter_count = PARAMETERS;
    fits->solver = "levenberg_marquardt";
    descend(arena, problem, fits);
    for (size_t k = 1; k < count; k++)
        fits[k] = fits[0];
    return RX_OK;
}

static void score_curve(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                        const double *margins, rx_scores *scores) {
    double *values = RX_NEW(arena, double, scores->rows);
    for (size_t i = 0; i < scores->rows; i++)
        values[i] = curve_at(fit->parameters, margins[i], NULL);
    rx_score_margins(arena, fit, outcome, values, scores);
}

static bool well_formed(const rx_linear_fit *fit, const rx_outcome *outcome) {
    return fit->outputs == 1 && fit->parameter_count == PARAMETERS &&
           outcome->kind == RX_REGRESSION;
}

/* For each parameter in turn, the derivative of each row's weighted loss. */
static double *row_slopes(rx_arena *arena, const points *data, const double *parameters) {
    size_t rows = data->truth->rows;
    double *all = RX_NEW(arena, double, PARAMETERS *rows);
    for (size_t i = 0; i < rows; i++) {
        double slopes[PARAMETERS];
        double residual = curve_at(parameters, data->x[i], slopes) - data->truth->values[i];
        for (size_t j = 0; j < PARAMETERS; j++)
            all[j * rows + i] = rx_row_weight(data->truth, i) * residual * slopes[j];
    }
    return all;
}

static rx_status infer_curve(rx_arena *arena, const rx_linear_problem *problem,
                             const rx_linear_fit *fit, double confidence, rx_inference *inference,
                             rx_findings *findings, rx_error *error) {
    static const char *const NAMES[PARAMETERS] = {"L", "k", "x0"};
    (void)findings, (void)error;
    *inference = (rx_inference){.coefficients = RX_NEW(arena, rx_coefficient, PARAMETERS),
                                .coefficient_count = PARAMETERS};
    rx_arena *scratch = rx_arena_new(arena);
    points data = points_of(scratch, &problem->sample, fit->beta);
    expansion sums = expand(&data, fit->parameters);
    double df = rx_total_weight(data.truth) - PARAMETERS;
    if (rx_inference_holds(problem, fit, PARAMETERS, inference) && df < 1)
        inference->note = "Three rows leave no residual to measure the noise, so standard errors, "
                          "p-values and intervals are left empty.";
    double variance = inference->note ? NAN : 2 * sums.loss / df;
    for (size_t j = 0; j < PARAMETERS; j++) {
        inference->coefficients[j] = rx_bare_coefficient("", NAMES[j], fit->parameters[j]);
        inference->coefficients[j].term_scale = 1;
    }
    if (!inference->note) {
        static const double EACH[PARAMETERS * PARAMETERS] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        rx_covariance covariance = {rx_cholesky_of_gram(scratch, sums.gram, PARAMETERS, NULL, 0),
                                    variance, .df = df};
        if (rx_needs_sandwich(problem))
            rx_make_sandwich(scratch, &problem->sample, row_slopes(scratch, &data, fit->parameters),
                             PARAMETERS, &covariance);
        rx_keep_covariance(arena, problem, &covariance, 1, inference);
        double *errors = rx_contrast_errors(scratch, &covariance, EACH, PARAMETERS);
        for (size_t j = 0; j < PARAMETERS; j++)
            if (covariance.information.dropped[j])
                errors[j] = NAN;
        rx_wald_rows(arena, problem, inference->coefficients, errors, NULL, PARAMETERS,
                     covariance.df, confidence, inference);
    }
    rx_add_diagnostic(arena, inference, "residual_sd", sqrt(variance), NAN);
    rx_arena_free(scratch);
    return RX_OK;
}

static const rx_linear_method method = {fit_curve, score_curve, well_formed, infer_curve};

const rx_model_type rx_logistic_curve_type = {
    .name = "logistic_curve",
    .summary = "the growth curve L / (1 + exp(-k (x - x0))) on one feature",
    .description = {.text = "a logistic growth curve fitted by least squares"},
    .abilities = RX_FOR_REGRESSION | RX_LINEAR_ABILITIES | RX_FITS_CURVE,
    RX_LINEAR_MODEL(&method),
};
