/* Firth's logistic regression. The objective is the summed loss less half the log-determinant of
 * the information X'WX (Firth 1993). Its gradient is that of a plain fit to augmented data, in
 * which each row gains h/2 positives and h/2 negatives, h being its leverage. Intervals and tests
 * use the profile likelihood (Heinze and Schemper 2002). */
#include "model/glm/firth.h"

#include "base/parallel.h"
#include "minimize/descent.h"
#include "model/glm/degeneracy/extremes.h"
#include "model/glm/fit_helpers.h"
#include "model/inference/coefficients.h"
#include "numeric/elementwise.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 256, MAX_ITERATIONS = 1000, SECANTS = 15, EARLY_STEPS = 3, MAX_LIMIT_STEPS = 60 };
/* A step costs rows * terms^2, and all profiles together some dozens of steps for each term. */
enum { MAX_TERMS = 1000, MAX_PROFILED = 200 };
enum { FEW_ROWS = 200, STEEPEST = 16 };

/* A row with this leverage lies far enough out to make a second minimum. */
static const double FAR_OUT = 0.5;

typedef struct {
    const rx_linear_problem *problem;
    const rx_loss *loss;
    size_t width;
    const bool *dropped;
    /* A profile holds some coefficients where they are, or else one combination of them. The
     * penalty always is that of the whole model. */
    const bool *held;
    const double *contrast;
    double least_gain; /* the search ends when a step promises less than this */
} firth_problem;

typedef struct {
    double *beta, *gradient;
    double *curvature; /* of each row in the augmented data */
    double loss, objective, most_leverage;
    double multiplier; /* the profile's slope along `contrast` */
} point;

static point new_point(rx_arena *arena, const firth_problem *firth, const double *beta) {
    return (point){.beta = rx_copy(arena, beta, firth->width, sizeof *beta),
                   .gradient = RX_NEW(arena, double, firth->width),
                   .curvature = RX_NEW(arena, double, firth->problem->sample.truth.rows)};
}

/* x' (X'WX)^-1 x for each row. */
static double *row_variances(rx_arena *arena, const rx_design *design, const rx_cholesky *factor) {
    size_t rows = rx_design_rows(design), width = factor->order;
    double *variances = RX_NEW(arena, double, rows), *block = RX_NEW(arena, double, BLOCK *width);
    for (size_t first = 0; first < rows; first += BLOCK) {
        size_t count = rx_min(BLOCK, rows - first);
        rx_design_copy_rows(design, first, count, block);
        rx_cholesky_whiten_rows(factor, block, count);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < width; j++)
                variances[first + i] += block[i * width + j] * block[i * width + j];
    }
    return variances;
}

static rx_cholesky weighted_factor(rx_arena *arena, const firth_problem *firth,
                                   const double *weights, const bool *absent) {
    rx_least_squares squares = {firth->problem->sample.design, weights, .absent = absent};
    return rx_factor_least_squares(arena, &squares, NULL, 1e-5);
}

/* Fills in all that follows from the point's coefficients, and returns the information's factor. */
static rx_cholesky evaluate(rx_arena *arena, const firth_problem *firth, point *at) {
    const rx_sample *sample = &firth->problem->sample;
    size_t rows = sample->truth.rows, width = firth->width;
    double *slopes = rx_margins_of(arena, sample->design, at->beta, 1);
    double *probability = RX_NEW(arena, double, rows);
    rx_vector_sigmoid(rows, slopes, probability);
    at->objective = at->loss =
        rx_loss_block(firth->loss, &sample->truth, 0, rows, slopes, at->curvature);
    rx_cholesky factor = weighted_factor(arena, firth, at->curvature, firth->dropped);
    for (size_t j = 0; j < width; j++)
        at->objective -= factor.dropped[j] && !firth->dropped[j]
                             ? -INFINITY
                             : log(fabs(factor.r[j * width + j]));
    const double *variances = row_variances(arena, sample->design, &factor);
    at->most_leverage = 0;
    for (size_t i = 0; i < rows; i++) {
        double leverage = at->curvature[i] * variances[i];
        at->most_leverage = leverage > at->most_leverage ? leverage : at->most_leverage;
        slopes[i] += leverage * (probability[i] - 0.5);
        at->curvature[i] += leverage * probability[i] * (1 - probability[i]);
    }
    rx_design_transpose_multiply(sample->design, slopes, 1, at->gradient);
    return factor;
}

/* L-BFGS in coordinates that are whitened by the augmented data's information. That is nearly the
 * Hessian where rows are many, and the secants make up for the rest where they are few. */
typedef struct {
    rx_arena *parent, *arena;
    const firth_problem *firth;
    point *at;
    size_t steps;
    double *origin, *normal; /* `normal` is the whitened contrast */
    rx_cholesky factor;
    rx_descent descent;
} minimizer;

/* Gives `whitened` the current value and gradient. Under a contrast, the gradient is projected so
 * that steps leave the contrast unchanged. */
static void whiten_gradient(const minimizer *run, rx_point *whitened) {
    size_t width = run->firth->width;
    whitened->value = run->at->objective;
    memcpy(whitened->gradient, run->at->gradient, width * sizeof(double));
    rx_cholesky_whiten(&run->factor, whitened->gradient);
    if (!run->normal)
        return;
    run->at->multiplier = rx_inner_product(width, run->normal, whitened->gradient) /
                          rx_inner_product(width, run->normal, run->normal);
    rx_add_multiple(width, -run->at->multiplier, run->normal, whitened->gradient);
}

static void evaluate_whitened(const minimizer *run, rx_point *whitened) {
    size_t width = run->firth->width;
    memcpy(run->at->beta, whitened->x, width * sizeof(double));
    rx_cholesky_unwhiten(&run->factor, run->at->beta);
    rx_add_multiple(width, 1, run->origin, run->at->beta);
    rx_arena *scratch = rx_arena_new(run->arena);
    evaluate(scratch, run->firth, run->at);
    rx_arena_free(scratch);
    whiten_gradient(run, whitened);
}

static void renew_whitening(minimizer *run) {
    const firth_problem *firth = run->firth;
    if (run->arena)
        rx_arena_free(run->arena);
    rx_arena *arena = run->arena = rx_arena_new(run->parent);
    run->origin = rx_copy(arena, run->at->beta, firth->width, sizeof(double));
    run->factor = weighted_factor(arena, firth, run->at->curvature, firth->held);
    if (firth->contrast) {
        run->normal = rx_copy(arena, firth->contrast, firth->width, sizeof(double));
        rx_cholesky_whiten(&run->factor, run->normal);
    }
    size_t storage = rx_descent_storage(firth->width, SECANTS);
    run->descent = rx_descent_make(firth->width, SECANTS, RX_NEW(arena, double, storage));
    whiten_gradient(run, &run->descent.here);
}

typedef enum { MOVED, CONVERGED, STUCK } step_result;

static step_result advance(minimizer *run) {
    rx_descent *descent = &run->descent;
    if (!isfinite(run->at->objective))
        return STUCK;
    if (run->steps++ % SECANTS == 0 || run->steps == EARLY_STEPS + 1)
        renew_whitening(run);
    double gain = rx_descent_direction(descent, NULL);
    if (gain <= run->firth->least_gain)
        return CONVERGED;
    rx_trial_result result = rx_descent_begin(descent) ? RX_TRY_AGAIN : RX_STUCK;
    while (result == RX_TRY_AGAIN) {
        evaluate_whitened(run, &descent->trial);
        result = rx_descent_check_trial(descent);
    }
    if (result == RX_MOVED)
        return MOVED;
    evaluate_whitened(run, &descent->here);
    return gain < 1e-10 ? CONVERGED : STUCK;
}

static double largest_gradient(const firth_problem *firth, const point *at) {
    double largest = 0;
    for (size_t j = 0; j < firth->width; j++)
        largest = firth->dropped[j] ? largest : fmax(largest, fabs(at->gradient[j]));
    return largest;
}

/* Moves the fit from its coefficients to a local minimum. Returns the largest leverage there. */
static double descend(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      rx_linear_fit *fit) {
    rx_arena *scratch = rx_arena_new(arena);
    const bool *dropped = rx_dropped_terms(scratch, fit);
    firth_problem firth = {problem, loss, fit->width, dropped, dropped, NULL, 1e-20};
    point at = new_point(scratch, &firth, fit->beta);
    evaluate(scratch, &firth, &at);
    size_t limit =
        problem->options.max_iterations ? problem->options.max_iterations : MAX_ITERATIONS;
    double enough = problem->options.tolerance * rx_total_weight(&problem->sample.truth);
    minimizer run = {.parent = scratch, .firth = &firth, .at = &at};
    fit->solver = "firth_lbfgs";
    for (;; fit->iterations++) {
        memcpy(fit->beta, at.beta, fit->width * sizeof *at.beta);
        fit->objective = at.objective;
        double gradient = largest_gradient(&firth, &at);
        if (problem->trace)
            rx_extend_curve(arena, problem, fit, at.loss,
                            rx_held_out_loss(scratch, problem, loss, at.beta), gradient);
        step_result result = gradient <= enough ? CONVERGED : advance(&run);
        fit->converged = result == CONVERGED;
        if (result != MOVED || fit->iterations == limit)
            break;
    }
    rx_arena_free(scratch);
    return at.most_leverage;
}

rx_status rx_fit_firth(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                       rx_linear_fit *fit, rx_error *error) {
    double width = (double)rx_design_width(problem->sample.design);
    if (width > MAX_TERMS)
        return RX_INVALID_AT(error, problem->place,
                             "model '%s' has %.0f terms, and Firth's penalty takes at most 1,000; "
                             "name fewer in 'features', or set 'l2: auto' in place of 'firth'",
                             problem->model, width);
    RX_TRY(rx_begin_fit(arena, problem, (rx_penalty){0}, fit, error));
    rx_linear_fit second = *fit, plain;
    double leverage = descend(arena, problem, loss, fit);
    bool extreme = rx_needs_strict_rule(problem);
    if ((problem->options.max_iterations && !fit->converged) || (leverage < FAR_OUT && !extreme))
        return RX_OK;

    /* The penalty rewards the information in a row that lies far out, which makes a local minimum
     * where that row's term is near zero. The plain fit lies beyond it. */
    rx_linear_problem unpenalised = *problem;
    unpenalised.options = (rx_fit_options){0};
    unpenalised.trace = false;
    unpenalised.neighbours = NULL;
    RX_TRY(rx_fit_loss(arena, &unpenalised, loss, &(rx_penalty){0}, 1, &plain, error));
    if (plain.separated && !extreme)
        return RX_OK;
    second.beta = plain.beta;
    second.iterations = 1;
    second.curve_length = rx_min(fit->curve_length, 1);
    second.curve = rx_copy(arena, fit->curve, second.curve_length, sizeof *fit->curve);
    descend(arena, problem, loss, &second);
    if (second.objective < fit->objective - 1e-6 ||
        (second.converged && !fit->converged && second.objective < fit->objective + 1e-6))
        *fit = second;
    return RX_OK;
}

/* Twice the rise of the objective from `least` to the profile's minimum; NaN if none is found. */
static double profile(rx_arena *arena, const firth_problem *firth, point *at, double least) {
    rx_arena *scratch = rx_arena_new(arena);
    evaluate(scratch, firth, at);
    minimizer run = {.parent = scratch, .firth = firth, .at = at};
    step_result result = MOVED;
    for (int iteration = 0; result == MOVED && iteration < MAX_ITERATIONS; iteration++)
        result = advance(&run);
    rx_arena_free(scratch);
    return result == CONVERGED ? fmax(0, 2 * (at->objective - least)) : NAN;
}

/* The profile of one coefficient in the data's units. */
typedef struct {
    firth_problem firth;
    const rx_linear_fit *fit;
    double *tangent; /* how the others follow when it grows by 1, were the objective quadratic */
    point at;
} coefficient_profile;

/* The profile's statistic, starting from `start` with the coefficient moved by `offset`. */
static double profile_from(rx_arena *arena, coefficient_profile *path, const double *start,
                           double offset) {
    for (size_t j = 0; j < path->fit->width; j++)
        path->at.beta[j] = start[j] + offset * path->tangent[j];
    return profile(arena, &path->firth, &path->at, path->fit->objective);
}

/* On few rows a much steeper fit, which nearly separates the classes, can be a second local
 * minimum. Moves to the lowest minimum found with the coefficient unchanged, and returns its
 * statistic. */
static double try_steeper_fits(rx_arena *arena, coefficient_profile *path, double statistic) {
    size_t width = path->fit->width;
    const double *contrast = path->firth.contrast;
    const double *original = rx_copy(arena, path->at.beta, width, sizeof *original),
                 *best = original;
    double held = rx_inner_product(width, contrast, original);
    double along = held / rx_inner_product(width, contrast, contrast);
    for (int factor = 2; factor <= STEEPEST; factor *= 2) {
        for (size_t j = 0; j < width; j++)
            path->at.beta[j] = factor * original[j] - (factor - 1) * along * contrast[j];
        double other = profile(arena, &path->firth, &path->at, path->fit->objective);
        /* So steep a start may leave too few digits to hold the coefficient. */
        double drift = rx_inner_product(width, contrast, path->at.beta) - held;
        if (other < statistic - 1e-4 && fabs(drift) <= 1e-7 * fabs(held)) {
            statistic = other;
            best = rx_copy(arena, path->at.beta, width, sizeof *best);
        }
    }
    return profile_from(arena, path, best, 0);
}

/* Finds a confidence limit, as the offset from the estimate, on the side of `guess`, at which the
 * root of the profile's statistic reaches `quantile`. It uses Newton's method within a bracket. The
 * objective can have several local minima, so each trial starts from the last one inside the
 * interval, and the bracket's outer end is given up when it proves wrong. */
static double find_limit(rx_arena *arena, coefficient_profile *path, const double *start,
                         double start_offset, double guess, double quantile) {
    size_t width = path->fit->width;
    double inner = start_offset / guess, outer = INFINITY, size = fmax(1, 1.05 * inner);
    double *inside = rx_copy(arena, start, width, sizeof *inside);
    for (int step = 0; step < MAX_LIMIT_STEPS; step++) {
        double root = sqrt(profile_from(arena, path, inside, (size - inner) * guess));
        if (fabs(root - quantile) < 1e-5 && path->firth.problem->sample.truth.rows <= FEW_ROWS) {
            root = sqrt(try_steeper_fits(arena, path, root * root));
            outer = INFINITY;
        }
        double next = size + (quantile - root) * root / (path->at.multiplier * guess);
        if (fabs(root - quantile) < 1e-5)
            return next * guess;
        if (root < quantile)
            memcpy(inside, path->at.beta, width * sizeof *inside);
        *(root < quantile ? &inner : &outer) = size;
        if (root < quantile && outer - inner < 1e-2 * inner && !(next < outer))
            outer = INFINITY;
        size = next > inner && next < fmin(outer, 2 * size) ? next
                                                            : fmin((inner + outer) / 2, 2 * size);
    }
    return NAN;
}

static void profile_term(rx_arena *arena, coefficient_profile *path, const rx_cholesky *information,
                         double quantile, rx_coefficient *row) {
    int width = (int)information->order;
    path->tangent = rx_copy(arena, path->firth.contrast, information->order, sizeof(double));
    rx_cholesky_whiten(information, path->tangent);
    row->std_error = cblas_dnrm2(width, path->tangent, 1);
    rx_cholesky_unwhiten(information, path->tangent);
    cblas_dscal(width, 1 / (row->std_error * row->std_error), path->tangent, 1);

    /* The test of zero keeps the better of two starts. If zero is not rejected, the search on that
     * side begins there, so that interval and test agree. */
    const double *estimates = path->fit->beta;
    double first = profile_from(arena, path, estimates, -row->estimate);
    double *at_zero = rx_copy(arena, path->at.beta, information->order, sizeof *at_zero);
    double second = profile_from(arena, path, RX_NEW(arena, double, information->order), 0);
    if (!(first <= second))
        cblas_dcopy(width, path->at.beta, 1, at_zero, 1);
    row->statistic = copysign(sqrt(fmin(first, second)), row->estimate);
    if (!isnan(row->statistic))
        row->p_value = 2 * gsl_cdf_ugaussian_Q(fabs(row->statistic));
    for (int side = -1; side <= 1; side += 2) {
        bool past_zero = side * row->estimate < 0 && fabs(row->statistic) < quantile;
        *(side < 0 ? &row->low : &row->high) =
            row->estimate + find_limit(arena, path, past_zero ? at_zero : estimates,
                                       past_zero ? -row->estimate : 0,
                                       side * quantile * row->std_error, quantile);
    }
}

void rx_profile_firth(rx_arena *arena, const rx_linear_problem *problem, const rx_loss *loss,
                      const rx_linear_fit *fit, double confidence, rx_inference *inference) {
    if (fit->width > MAX_PROFILED) {
        inference->note = "The profile likelihood, which gives p-values and intervals under "
                          "Firth's penalty, is followed for at most 200 coefficients.";
        return;
    }
    rx_arena *scratch = rx_arena_new(arena);
    const bool *dropped = rx_dropped_terms(scratch, fit);
    firth_problem whole = {problem, loss, fit->width, dropped, dropped, NULL, 1e-12};
    coefficient_profile path = {whole, fit, .at = new_point(scratch, &whole, fit->beta)};
    rx_cholesky information = evaluate(scratch, &whole, &path.at);
    rx_keep_covariance(arena, problem, &(rx_covariance){information, 1, .df = INFINITY}, 1,
                       inference);
    for (size_t j = 0; j < fit->width; j++) {
        if (dropped[j])
            continue;
        double *contrast = j == 0 ? rx_intercept_contrast(scratch, problem->transform)
                                  : RX_NEW(scratch, double, fit->width);
        if (j > 0)
            contrast[j] = 1 / rx_transform_term(problem->transform, j).scale;
        path.firth.contrast = contrast;
        rx_coefficient *row = &inference->coefficients[j];
        profile_term(scratch, &path, &information, gsl_cdf_ugaussian_Qinv((1 - confidence) / 2),
                     row);
        if (isnan(row->low + row->high + row->p_value))
            inference->note = "The profile likelihood could not be followed to every limit, so "
                              "some cells are empty.";
    }
    rx_list_term_tests(arena, problem->transform, dropped, fit->width, inference);
    for (size_t i = 0; i < inference->term_test_count; i++) {
        rx_term_test *test = &inference->term_tests[i];
        whole.held = rx_tested_terms(scratch, problem->transform, dropped, fit->width, test);
        memset(path.at.beta, 0, fit->width * sizeof(double));
        test->statistic = test->df > 0 ? profile(scratch, &whole, &path.at, fit->objective) : NAN;
        if (!isnan(test->statistic))
            test->p_value = gsl_cdf_chisq_Q(test->statistic, test->df);
    }
    rx_arena_free(scratch);
}
