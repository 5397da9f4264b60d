#include "model/support_smooth.h"

#include "base/random.h"
#include "base/text.h"
#include "features/support.h"
#include "model/glm/fit_helpers.h"
#include "tap.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

static rx_linear_problem problem_of(rx_arena *arena, const rx_dataset *dataset, rx_truth truth,
                                    size_t classes) {
    rx_outcome outcome = {.name = "y",
                          .kind = classes ? rx_kind_of_classes(classes) : RX_REGRESSION,
                          .classes = classes,
                          .positive = classes == 2 ? 1 : RX_NONE};
    rx_transform *transform =
        learn(arena, dataset, (rx_feature_options){.scale = true}, all_rows(dataset), true);
    return (rx_linear_problem){
        .model = "model",
        .outcome = rx_copy(arena, &outcome, 1, sizeof outcome),
        .transform = transform,
        .sample = {design_of(arena, transform, dataset, all_rows(dataset)), truth}};
}

/* The highest of margins plus Gumbel noise follows the softmax probabilities. */
static rx_label draw_label(gsl_rng *random, problem_shape shape, const double *row,
                           const double *beta) {
    double highest = -INFINITY,
           spread = sqrt((double)shape.columns * (shape.density ? shape.density : 1));
    rx_label label = 0;
    for (size_t k = 0; k < shape.classes; k++) {
        double margin = -log(-log(gsl_rng_uniform_pos(random))) - (k == 1);
        for (size_t j = 0; j < shape.columns; j++)
            margin += row[j] * beta[k * shape.columns + j] / spread;
        if (margin > highest) {
            highest = margin;
            label = (rx_label)k;
        }
    }
    return label;
}

rx_linear_problem random_problem(rx_arena *arena, problem_shape shape) {
    gsl_rng *random = rx_random_new(arena, shape.seed);
    double *cells = normal_numbers(arena, shape.rows * shape.columns, shape.seed + 1);
    const double *beta = normal_numbers(arena, shape.classes * shape.columns, shape.seed + 2);
    rx_label *labels = RX_NEW(arena, rx_label, shape.rows);
    double *weights = RX_NEW(arena, double, shape.rows);
    for (size_t i = 0; i < shape.rows; i++) {
        double *row = cells + i * shape.columns;
        for (size_t j = 1; j < shape.columns; j++)
            row[j] = 0.8 * row[j - 1] + 0.6 * row[j];
        for (size_t j = 0; shape.density > 0 && j < shape.columns; j++)
            row[j] = gsl_rng_uniform(random) < shape.density ? fabs(row[j]) : 0;
        labels[i] = draw_label(random, shape, row, beta);
        weights[i] = 0.5 + 2 * gsl_rng_uniform(random);
    }
    rx_dataset *dataset = sample_dataset(arena, shape.rows);
    if (shape.density > 0)
        add_sparse(arena, dataset, "x", shape.columns, cells);
    for (size_t j = 0; shape.density == 0 && j < shape.columns; j++) {
        double *column = RX_NEW(arena, double, shape.rows);
        for (size_t i = 0; i < shape.rows; i++)
            column[i] = 3 + cells[i * shape.columns + j];
        add_numbers(arena, dataset, rx_format(arena, "x%zu", j), column);
    }
    rx_truth truth = {
        .rows = shape.rows, .labels = labels, .weights = shape.weighted ? weights : NULL};
    return problem_of(arena, dataset, truth, shape.classes);
}

rx_linear_problem tiny_problem(rx_arena *arena, size_t rows, const double *cells,
                               const rx_label *labels, size_t classes) {
    rx_dataset *dataset = sample_dataset(arena, rows);
    add_numbers(arena, dataset, "x", cells);
    return problem_of(arena, dataset, (rx_truth){.rows = rows, .labels = labels}, classes);
}

rx_linear_fit fit_once(rx_arena *arena, const rx_model_type *type, const rx_linear_problem *problem,
                       double l2) {
    rx_linear_fit fit = {0};
    rx_error error = {0};
    must(type->linear->fit(arena, problem, &(rx_penalty){.l2 = l2}, 1, &fit, &error), &error);
    return fit;
}

double distance_from_optimum(rx_arena *arena, const rx_linear_problem *problem,
                             const rx_linear_fit *fit, double small) {
    rx_loss loss = {fit->outputs > 1 ? RX_LOSS_SOFTMAX : RX_LOSS_LOGISTIC, fit->outputs, 1};
    size_t width = fit->width, size = fit->outputs * width;
    double *step = RX_NEW(arena, double, size), *hessian = RX_NEW(arena, double, size *size);
    rx_summed_loss(arena, &loss, &problem->sample, fit->beta, step);
    rx_loss_hessian(arena, &loss, &problem->sample, fit->beta, hessian);
    for (size_t i = 0, term = 0; i < size; i++) {
        term = term + 1 < width && i > 0 ? term + 1 : 0;
        double l2 = term > 0 ? fit->penalty.l2 : 0;
        step[i] += l2 * fit->beta[i];
        hessian[i * size + i] += l2;
        /* Pins what softmax leaves free: the first class, or under a penalty its intercept. */
        if ((fit->outputs > 1 && i < width && l2 == 0) ||
            (problem->excluded && problem->excluded[term]))
            hessian[i * size + i] = 1e100;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(hessian, size, size);
    gsl_vector_view vector = gsl_vector_view_array(step, size);
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) ||
        gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector))
        return INFINITY;
    double worst = 0;
    for (size_t i = 0; i < size; i++)
        worst = isnan(step[i]) ? INFINITY
                               : fmax(worst, fabs(step[i]) / fmax(fabs(fit->beta[i]), small));
    return worst;
}
