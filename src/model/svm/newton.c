/* The method of multipliers with semismooth Newton steps (Yan and Li 2020). Each round minimizes a
 * smoothed hinge loss under which a row pulls with
 *
 *     clamp(its last pull + stiffness * (1 - sign * x beta), 0, 1),
 *
 * and then adopts those pulls. The rounds end at the optimum of the hinge loss itself. Only rows
 * that are not clamped have curvature, and they soon are few. */
#include "model/svm/hinge.h"

#include "model/glm/fit_helpers.h"
#include "numeric/cholesky.h"
#include "numeric/conjugate_gradients.h"
#include "numeric/line_search.h"
#include "numeric/vector.h"

enum { MAX_FACTORED_WIDTH = 800, MAX_FACTORED_ROWS = 2000, MAX_CONJUGATE_STEPS = 500 };

static const double STIFFENING = 4, MAX_STIFFNESS = 1e8;

struct rx_hinge_newton {
    rx_arena *arena;
    const rx_hinge *hinge;
    size_t rows, width;
    double stiffness, last_shift;
    double *leads, *changes; /* sign * x beta, and the same of the step */
    double *gradient, *step;
    bool sliding; /* the step moves the intercept alone */
};

static double unclamped_pull(const rx_hinge_newton *newton, size_t row, double lead) {
    return newton->hinge->pulls[row] + newton->stiffness * (1 - lead);
}

/* In two steps, which compile without branches. */
static double clamp(double pull) {
    double raised = pull > 0 ? pull : 0;
    return raised < 1 ? raised : 1;
}

static void signed_margins(const rx_hinge_newton *newton, const double *beta, double *leads) {
    rx_design_multiply(newton->hinge->sample->design, beta, 1, leads);
    for (size_t i = 0; i < newton->rows; i++)
        leads[i] *= newton->hinge->signs[i];
}

/* With many terms a small pull moves a row a long way, and a stiff start would have the steps find
 * the support vectors one at a time. */
static double first_stiffness(rx_arena *arena, const rx_hinge *hinge) {
    const rx_sample *sample = hinge->sample;
    size_t width = rx_design_width(sample->design);
    if (4 * width < sample->truth.rows)
        return 0.5;
    double *sums = RX_NEW(arena, double, 2 * width), *squares = sums + width;
    rx_design_moments(sample->design, sample->truth.weights, sums, squares);
    return fmin(0.5,
                10 * hinge->l2 * (double)sample->truth.rows / cblas_dasum((int)width, squares, 1));
}

rx_hinge_newton *rx_hinge_newton_new(rx_arena *arena, const rx_hinge *hinge) {
    size_t rows = hinge->sample->truth.rows, width = rx_design_width(hinge->sample->design);
    rx_hinge_newton *newton = RX_NEW(arena, rx_hinge_newton, 1);
    *newton = (rx_hinge_newton){.arena = arena,
                                .hinge = hinge,
                                .rows = rows,
                                .width = width,
                                .stiffness = first_stiffness(arena, hinge),
                                .leads = RX_NEW(arena, double, rows),
                                .changes = RX_NEW(arena, double, rows),
                                .gradient = RX_NEW(arena, double, width),
                                .step = RX_NEW(arena, double, width)};
    signed_margins(newton, hinge->beta, newton->leads);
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
        double pull = unclamped_pull(newton, i, newton->leads[i]);
        double weight = rx_row_weight(&hinge->sample->truth, i);
        slopes[i] = -weight * hinge->signs[i] * clamp(pull);
        curvature[i] = weight * newton->stiffness * ((pull > 0) & (pull < 1));
        positions[count] = (uint32_t)i;
        count += curvature[i] > 0;
    }
    rx_design_transpose_multiply(design, slopes, 1, newton->gradient);
    cblas_daxpy((int)newton->width - 1, hinge->l2, hinge->beta + 1, 1, newton->gradient + 1, 1);
    /* Copying rows out pays only if they are few. */
    if (count > newton->rows / 4)
        return (rx_sample){design, {.rows = newton->rows, .weights = curvature}};
    for (size_t k = 0; k < count; k++)
        curvature[k] = curvature[positions[k]];
    return (rx_sample){count ? rx_design_subset(arena, design, positions, count) : NULL,
                       {.rows = count, .weights = curvature}};
}

/* No row has curvature, so neither has the intercept. If that has a slope it moves alone, until
 * it meets a row. */
static void solve_flat(rx_hinge_newton *newton) {
    double *step = newton->step;
    bool level = fabs(step[0]) < 1e-12 * rx_total_weight(&newton->hinge->sample->truth);
    newton->sliding = !level;
    step[0] = level ? 0 : copysign(1 / newton->stiffness, step[0]);
    for (size_t j = 1; j < newton->width; j++)
        step[j] = level ? step[j] / newton->hinge->l2 : 0;
}

static void solve_directly(rx_arena *arena, const rx_hinge_newton *newton, const rx_sample *bent) {
    size_t width = newton->width;
    double *hessian = RX_NEW(arena, double, width *width);
    rx_design_gram(bent->design, bent->truth.weights, hessian);
    for (size_t j = 1; j < width; j++)
        hessian[j * width + j] += fmax(newton->hinge->l2, 1e-13 * hessian[j * width + j]);
    rx_triangle factor = rx_triangle_of_gram(arena, hessian, width, NULL, 0);
    rx_triangle_solve(&factor, newton->step);
}

static void weigh_block(void *context, size_t first, size_t count, double *values, double *sums) {
    (void)sums;
    const rx_sample *bent = context;
    for (size_t i = 0; i < count; i++)
        values[i] *= bent->truth.weights[first + i];
}

/* Something like the Hessian that is easy to invert. For a few dense rows Z, each times the root of
 * its curvature, that is l2 + Z'Z by Woodbury's identity, which is wrong in the intercept alone.
 * Else it is the diagonal. */
typedef struct {
    rx_sample *bent;
    double l2;
    size_t count, width;
    double *diagonal, *rows, *work;
    rx_triangle factor; /* of l2 + Z Z' */
} likeness;

static likeness liken(rx_arena *arena, rx_sample *bent, double l2) {
    size_t count = bent->truth.rows, width = rx_design_width(bent->design);
    likeness like = {
        bent, l2, count, width, RX_NEW(arena, double, width), .work = RX_NEW(arena, double, width)};
    bool dense = 4 * rx_design_entries(bent->design) > (double)count * (double)width;
    if (!dense || count > width || count > MAX_FACTORED_ROWS)
        rx_design_moments(bent->design, bent->truth.weights, like.work, like.diagonal);
    else
        like.rows = RX_NEW(arena, double, count *width);
    for (size_t j = 0; j < width; j++)
        like.diagonal[j] += l2;
    if (!like.rows)
        return like;
    rx_design_copy_rows(bent->design, 0, count, like.rows);
    for (size_t i = 0; i < count; i++)
        cblas_dscal((int)width, sqrt(bent->truth.weights[i]), like.rows + i * width, 1);
    double *products = RX_NEW(arena, double, count *count);
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, (int)count, (int)width, 1, like.rows,
                (int)width, 0, products, (int)count);
    for (size_t i = 0; i < count; i++)
        products[i * count + i] += fmax(l2, 1e-11 * products[i * count + i]);
    like.factor = rx_triangle_of_gram(arena, products, count, NULL, 0);
    return like;
}

static double precondition(void *context, const double *residual, double *out) {
    const likeness *like = context;
    int count = (int)like->count, width = (int)like->width;
    for (int j = 0; j < width; j++)
        out[j] = residual[j] / like->diagonal[j];
    if (like->rows) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, width, 1, like->rows, width, out, 1, 0,
                    like->work, 1);
        rx_triangle_solve(&like->factor, like->work);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, width, -1, like->rows, width, like->work, 1,
                    1, out, 1);
    }
    return rx_inner_product(like->width, out, residual);
}

static double hessian_product(void *context, const double *direction, double *out) {
    const likeness *like = context;
    rx_design_pass(like->bent->design, direction, 1, weigh_block, like->bent, NULL, out);
    rx_add_multiple(like->width - 1, like->l2, direction + 1, out + 1);
    return rx_inner_product(like->width, direction, out);
}

static void solve_iteratively(rx_arena *arena, const rx_hinge_newton *newton, rx_sample *bent) {
    likeness like = liken(arena, bent, newton->hinge->l2);
    rx_linear_system system = {like.width,   MAX_CONJUGATE_STEPS, 1e-4,
                               precondition, hessian_product,     &like};
    rx_conjugate_gradients(&system, newton->step, RX_NEW(arena, double, 3 * like.width));
}

static void find_step(rx_hinge_newton *newton) {
    rx_arena *arena = rx_arena_new(newton->arena);
    rx_sample bent = differentiate(arena, newton);
    for (size_t j = 0; j < newton->width; j++)
        newton->step[j] = -newton->gradient[j];
    newton->sliding = false;
    if (!bent.design)
        solve_flat(newton);
    else if (newton->width <= MAX_FACTORED_WIDTH)
        solve_directly(arena, newton, &bent);
    else
        solve_iteratively(arena, newton, &bent);
    rx_arena_free(arena);
    signed_margins(newton, newton->step, newton->changes);
}

static double slope_along(const void *context, double length, double *curvature) {
    const rx_hinge_newton *newton = context;
    const rx_hinge *hinge = newton->hinge;
    int penalised = (int)newton->width - 1;
    double bend = hinge->l2 * cblas_ddot(penalised, newton->step + 1, 1, newton->step + 1, 1);
    double slope =
        hinge->l2 * cblas_ddot(penalised, hinge->beta + 1, 1, newton->step + 1, 1) + length * bend;
    for (size_t i = 0; i < newton->rows; i++) {
        double change = newton->changes[i];
        double pull = unclamped_pull(newton, i, newton->leads[i] + length * change);
        double weighted = rx_row_weight(&hinge->sample->truth, i) * change, held = clamp(pull);
        slope -= weighted * held;
        bend += (held == pull) * newton->stiffness * weighted * change;
    }
    *curvature = bend;
    return slope;
}

double rx_hinge_newton_step(rx_hinge_newton *newton) {
    const rx_hinge *hinge = newton->hinge;
    find_step(newton);
    double promise = -cblas_ddot((int)newton->width, newton->gradient, 1, newton->step, 1);
    double length = promise > 0 ? rx_line_minimum(slope_along, newton) : 0;
    cblas_daxpy((int)newton->width, length, newton->step, 1, hinge->beta, 1);
    double moved = 0, shift = 0, shift_squares = 0;
    for (size_t i = 0; i < newton->rows; i++) {
        newton->leads[i] += length * newton->changes[i];
        double change = fabs(clamp(unclamped_pull(newton, i, newton->leads[i])) - hinge->pulls[i]);
        moved = fabs(newton->changes[i]) > moved ? fabs(newton->changes[i]) : moved;
        shift = change > shift ? change : shift;
        shift_squares += rx_row_weight(&hinge->sample->truth, i) * change * change;
    }
    shift /= newton->stiffness;
    /* A round ends when what it could still gain is small beside the change of the pulls. */
    if (!newton->sliding && promise <= 0.1 * shift_squares / newton->stiffness) {
        for (size_t i = 0; i < newton->rows; i++)
            hinge->pulls[i] = clamp(unclamped_pull(newton, i, newton->leads[i]));
        if (shift > newton->last_shift / 20)
            newton->stiffness = fmin(STIFFENING * newton->stiffness, MAX_STIFFNESS);
        newton->last_shift = shift;
    }
    return newton->sliding ? 1 : fmax(shift, moved);
}
