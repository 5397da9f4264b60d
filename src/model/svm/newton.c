/* The SVM's augmented Lagrangian method, with semismooth Newton steps (Yan and Li 2020). Each round
 * minimizes a smoothed hinge loss under which a row's dual variable is
 *
 *     clamp(its last value + sigma * (1 - sign * x beta), 0, 1),
 *
 * and then adopts those values. The penalty parameter sigma grows when rounds gain little. The
 * rounds end at the optimum of the hinge loss itself. Only rows that are not clamped have
 * curvature, and they soon are few. */
#include "model/svm/hinge.h"

#include "model/glm/fit_helpers.h"
#include "model/glm/solver_rules.h"
#include "numeric/cholesky.h"
#include "numeric/conjugate_gradients.h"
#include "numeric/line_search.h"
#include "numeric/vector.h"

enum { MAX_CONJUGATE_STEPS = 500 };

static const double SIGMA_GROWTH = 4, MAX_SIGMA = 1e8;

struct rx_hinge_newton {
    rx_arena *arena;
    const rx_hinge *hinge;
    size_t rows, width;
    double sigma, last_shift;
    double *margins, *changes; /* sign * x beta, and the same of the step */
    double *gradient, *step;
    bool intercept_only; /* the step moves the intercept alone */
};

static double unclamped_alpha(const rx_hinge_newton *newton, size_t row, double margin) {
    return newton->hinge->alphas[row] + newton->sigma * (1 - margin);
}

/* In two steps, which compile without branches. */
static double clamp(double alpha) {
    double raised = alpha > 0 ? alpha : 0;
    return raised < 1 ? raised : 1;
}

static void signed_margins(const rx_hinge_newton *newton, const double *beta, double *margins) {
    rx_design_multiply(newton->hinge->sample->design, beta, 1, margins);
    for (size_t i = 0; i < newton->rows; i++)
        margins[i] *= newton->hinge->signs[i];
}

/* With many terms a small dual variable moves a row's margin a long way, and under a large sigma
 * the steps would find the support vectors one at a time. */
static double first_sigma(rx_arena *arena, const rx_hinge *hinge) {
    const rx_sample *sample = hinge->sample;
    size_t width = rx_design_width(sample->design);
    if (4 * width < sample->truth.rows)
        return 0.5;
    double *sums = RX_NEW(arena, double, 2 * width), *squares = sums + width;
    rx_design_moments(sample->design, sample->truth.weights, sums, squares);
    return fmin(0.5, 10 * hinge->l2 * (double)sample->truth.rows / rx_sum(width, squares, 1));
}

rx_hinge_newton *rx_hinge_newton_new(rx_arena *arena, const rx_hinge *hinge) {
    size_t rows = hinge->sample->truth.rows, width = rx_design_width(hinge->sample->design);
    rx_hinge_newton *newton = RX_NEW(arena, rx_hinge_newton, 1);
    *newton = (rx_hinge_newton){.arena = arena,
                                .hinge = hinge,
                                .rows = rows,
                                .width = width,
                                .sigma = first_sigma(arena, hinge),
                                .margins = RX_NEW(arena, double, rows),
                                .changes = RX_NEW(arena, double, rows),
                                .gradient = RX_NEW(arena, double, width),
                                .step = RX_NEW(arena, double, width)};
    signed_margins(newton, hinge->beta, newton->margins);
    return newton;
}

/* Sets the gradient, and returns the rows that have curvature, with that as their weights. */
static rx_sample differentiate(rx_arena *arena, const rx_hinge_newton *newton) {
    const rx_hinge *hinge = newton->hinge;
    const rx_design *design = hinge->sample->design;
    uint32_t *positions = RX_NEW(arena, uint32_t, newton->rows);
    double *curvature = RX_NEW(arena, double, newton->rows), *slopes = newton->changes;
    size_t count = 0;
    for (size_t i = 0; i < newton->rows; i++) {
        double alpha = unclamped_alpha(newton, i, newton->margins[i]);
        double weight = rx_row_weight(&hinge->sample->truth, i);
        slopes[i] = -weight * hinge->signs[i] * clamp(alpha);
        curvature[count] = weight * newton->sigma * ((alpha > 0) & (alpha < 1));
        positions[count] = (uint32_t)i;
        count += curvature[count] > 0;
    }
    rx_design_transpose_multiply(design, slopes, 1, newton->gradient);
    cblas_daxpy((int)newton->width - 1, hinge->l2, hinge->beta + 1, 1, newton->gradient + 1, 1);
    return (rx_sample){count ? rx_design_subset(arena, design, positions, count) : NULL,
                       {.rows = count, .weights = curvature}};
}

/* The step when no row has curvature, so that the intercept has none either. If the intercept has a
 * gradient it moves alone, until some row reaches the margin. */
static void solve_flat(rx_hinge_newton *newton) {
    double *step = newton->step;
    double inside = 0;
    for (size_t i = 0; i < newton->rows; i++)
        inside += rx_row_weight(&newton->hinge->sample->truth, i) *
                  clamp(unclamped_alpha(newton, i, newton->margins[i]));
    bool level = fabs(step[0]) <= 1e-12 * inside;
    newton->intercept_only = !level;
    step[0] = level ? 0 : copysign(1 / newton->sigma, step[0]);
    for (size_t j = 1; j < newton->width; j++)
        step[j] = level ? step[j] / newton->hinge->l2 : 0;
}

static void solve_directly(rx_arena *arena, const rx_hinge_newton *newton,
                           const rx_sample *curved) {
    size_t width = newton->width;
    double *hessian = RX_NEW(arena, double, width *width);
    rx_design_gram(curved->design, curved->truth.weights, hessian);
    for (size_t j = 1; j < width; j++)
        hessian[j * width + j] += fmax(newton->hinge->l2, 1e-13 * hessian[j * width + j]);
    rx_cholesky factor = rx_cholesky_of_gram(arena, hessian, width, NULL, 0);
    rx_cholesky_solve(&factor, newton->step);
}

static void weigh_block(void *context, size_t first, size_t count, double *values, double *sums) {
    (void)sums;
    const rx_sample *curved = context;
    for (size_t i = 0; i < count; i++)
        values[i] *= curved->truth.weights[first + i];
}

/* The Newton system and its preconditioner. For a few dense rows Z, each times the root of its
 * curvature, the preconditioner is l2 + Z'Z, inverted by Woodbury's identity; that differs from the
 * Hessian in the intercept alone. Otherwise it is the Hessian's diagonal. */
typedef struct {
    rx_sample *curved;
    double l2;
    size_t count, width;
    double *diagonal, *rows, *work;
    rx_cholesky factor; /* of l2 + Z Z' */
} newton_system;

static void prepare_woodbury(rx_arena *arena, newton_system *hessian) {
    const rx_sample *curved = hessian->curved;
    size_t count = hessian->count, width = hessian->width;
    double *rows = hessian->rows = RX_NEW(arena, double, count *width);
    rx_design_copy_rows(curved->design, 0, count, rows);
    for (size_t i = 0; i < count; i++)
        cblas_dscal((int)width, sqrt(curved->truth.weights[i]), rows + i * width, 1);
    double *products = RX_NEW(arena, double, count *count);
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, (int)count, (int)width, 1, rows,
                (int)width, 0, products, (int)count);
    for (size_t i = 0; i < count; i++)
        products[i * count + i] += fmax(hessian->l2, 1e-11 * products[i * count + i]);
    hessian->factor = rx_cholesky_of_gram(arena, products, count, NULL, 0);
}

static newton_system prepare_system(rx_arena *arena, rx_sample *curved, double l2) {
    size_t count = curved->truth.rows, width = rx_design_width(curved->design);
    newton_system hessian = {curved,
                             l2,
                             count,
                             width,
                             RX_NEW(arena, double, width),
                             .work = RX_NEW(arena, double, width)};
    bool dense = 4 * rx_design_entries(curved->design) > (double)count * (double)width;
    if (dense && count <= width && count <= rx_auto_rules.svm_woodbury_rows)
        prepare_woodbury(arena, &hessian);
    else
        rx_design_moments(curved->design, curved->truth.weights, hessian.work, hessian.diagonal);
    for (size_t j = 0; j < width; j++)
        hessian.diagonal[j] += l2;
    return hessian;
}

static double precondition(void *context, const double *residual, double *out) {
    const newton_system *hessian = context;
    int count = (int)hessian->count, width = (int)hessian->width;
    for (int j = 0; j < width; j++)
        out[j] = residual[j] / hessian->diagonal[j];
    if (hessian->rows) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, width, 1, hessian->rows, width, out, 1, 0,
                    hessian->work, 1);
        rx_cholesky_solve(&hessian->factor, hessian->work);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, width, -1, hessian->rows, width,
                    hessian->work, 1, 1, out, 1);
    }
    return rx_inner_product(hessian->width, out, residual);
}

static double hessian_product(void *context, const double *direction, double *out) {
    const newton_system *hessian = context;
    rx_design_pass(hessian->curved->design, direction, 1, weigh_block, hessian->curved, NULL, out);
    rx_add_multiple(hessian->width - 1, hessian->l2, direction + 1, out + 1);
    return rx_inner_product(hessian->width, direction, out);
}

static void solve_iteratively(rx_arena *arena, const rx_hinge_newton *newton, rx_sample *curved) {
    newton_system hessian = prepare_system(arena, curved, newton->hinge->l2);
    rx_linear_system system = {hessian.width, MAX_CONJUGATE_STEPS, 1e-4,
                               precondition,  hessian_product,     &hessian};
    rx_conjugate_gradients(&system, newton->step, RX_NEW(arena, double, 3 * hessian.width));
}

static void find_step(rx_hinge_newton *newton) {
    rx_arena *arena = rx_arena_new(newton->arena);
    rx_sample curved = differentiate(arena, newton);
    for (size_t j = 0; j < newton->width; j++)
        newton->step[j] = -newton->gradient[j];
    newton->intercept_only = false;
    if (!curved.design)
        solve_flat(newton);
    else if (newton->width <= rx_auto_rules.svm_cholesky_width)
        solve_directly(arena, newton, &curved);
    else
        solve_iteratively(arena, newton, &curved);
    rx_arena_free(arena);
    signed_margins(newton, newton->step, newton->changes);
}

static double slope_along(const void *context, double length, double *curvature) {
    const rx_hinge_newton *newton = context;
    const rx_hinge *hinge = newton->hinge;
    int penalised = (int)newton->width - 1;
    double second = hinge->l2 * cblas_ddot(penalised, newton->step + 1, 1, newton->step + 1, 1);
    double slope = hinge->l2 * cblas_ddot(penalised, hinge->beta + 1, 1, newton->step + 1, 1) +
                   length * second;
    for (size_t i = 0; i < newton->rows; i++) {
        double change = newton->changes[i];
        double alpha = unclamped_alpha(newton, i, newton->margins[i] + length * change);
        double weighted = rx_row_weight(&hinge->sample->truth, i) * change, clamped = clamp(alpha);
        slope -= weighted * clamped;
        second += (clamped == alpha) * newton->sigma * weighted * change;
    }
    *curvature = second;
    return slope;
}

double rx_hinge_newton_step(rx_hinge_newton *newton) {
    const rx_hinge *hinge = newton->hinge;
    find_step(newton);
    double decrement = -cblas_ddot((int)newton->width, newton->gradient, 1, newton->step, 1);
    double length = decrement > 0 ? rx_line_minimum(slope_along, newton) : 0;
    cblas_daxpy((int)newton->width, length, newton->step, 1, hinge->beta, 1);
    double moved = 0, shift = 0, shift_squares = 0;
    for (size_t i = 0; i < newton->rows; i++) {
        newton->margins[i] += length * newton->changes[i];
        double change =
            fabs(clamp(unclamped_alpha(newton, i, newton->margins[i])) - hinge->alphas[i]);
        moved = fabs(newton->changes[i]) > moved ? fabs(newton->changes[i]) : moved;
        shift = change > shift ? change : shift;
        shift_squares += rx_row_weight(&hinge->sample->truth, i) * change * change;
    }
    shift /= newton->sigma;
    /* A round ends when what it could still gain is small beside the change of the dual
     * variables. */
    if (!newton->intercept_only && decrement <= 0.1 * shift_squares / newton->sigma) {
        for (size_t i = 0; i < newton->rows; i++)
            hinge->alphas[i] = clamp(unclamped_alpha(newton, i, newton->margins[i]));
        if (shift > newton->last_shift / 20)
            newton->sigma = fmin(SIGMA_GROWTH * newton->sigma, MAX_SIGMA);
        newton->last_shift = shift;
    }
    return newton->intercept_only ? 1 : fmax(shift, moved);
}
