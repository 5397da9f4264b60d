/* How a linear type's mean prediction changes with its coefficients, for the delta method. The link
 * is differentiated numerically through the type's own `score`, so no type has to state it twice.
 */
#include "model/glm/fit_helpers.h"
#include "model/types/linear_model.h"
#include "numeric/vector.h"

#include <math.h>

/* Central differences at this relative step have about nine right digits. */
static const double STEP = 1e-5;

/* Adds `factor` times each row's weighted probabilities, or else its raw score, to `sums`. */
static void add_scores(rx_arena *arena, const rx_predictor *predictor, const rx_linear_fit *fit,
                       const double *margins, const rx_truth *truth, double factor, double *sums) {
    const rx_linear_model *model = predictor->state;
    rx_arena *scratch = rx_arena_new(arena);
    rx_scores scores = {.rows = truth->rows, .width = rx_score_columns(&predictor->outcome)};
    model->method->score(scratch, fit, &predictor->outcome, margins, &scores);
    const double *values = scores.probability ? scores.probability : scores.raw;
    for (size_t column = 0, at = 0; column < scores.width; column++)
        for (size_t row = 0; row < scores.rows; row++, at++)
            sums[at] += factor * rx_row_weight(truth, row) * values[at];
    rx_arena_free(scratch);
}

/* The derivative of each weighted score as the `count` numbers at `moved` rise together. They are
 * among the margins or the fit's parameters, and `size` is their magnitude. */
static double *slopes_along(rx_arena *arena, const rx_predictor *predictor,
                            const rx_linear_fit *fit, const double *margins, const rx_truth *truth,
                            double *moved, size_t count, double size) {
    double *slopes = RX_NEW(arena, double, rx_score_columns(&predictor->outcome) * truth->rows);
    const double *original = rx_copy(arena, moved, count, sizeof *moved);
    const double steps[] = {STEP * size, -STEP * size, 0};
    for (const double *step = steps; step < steps + RX_COUNT(steps); step++) {
        for (size_t i = 0; i < count; i++)
            moved[i] = original[i] + *step;
        if (*step != 0)
            add_scores(arena, predictor, fit, margins, truth, 0.5 / *step, slopes);
    }
    return slopes;
}

/* A curve in a regression: its covariance is that of its parameters. */
static void by_parameters(rx_arena *arena, const rx_predictor *predictor, const double *margins,
                          const rx_truth *truth, double *gradient) {
    rx_linear_fit fit = ((const rx_linear_model *)predictor->state)->fit;
    fit.parameters = rx_copy(arena, fit.parameters, fit.parameter_count, sizeof(double));
    for (size_t j = 0; j < fit.parameter_count; j++) {
        const double *slopes = slopes_along(arena, predictor, &fit, margins, truth,
                                            &fit.parameters[j], 1, fabs(fit.parameters[j]) + STEP);
        gradient[j] = rx_sum(truth->rows, slopes, 1);
    }
}

rx_status rx_linear_model_gradient(rx_arena *arena, const rx_predictor *predictor,
                                   const rx_dataset *dataset, rx_rows rows, const double *weights,
                                   double *gradients, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    const rx_linear_fit *fit = &model->fit;
    const rx_truth truth = {.rows = rows.count, .weights = weights};
    rx_design *design;
    RX_TRY(rx_design_make(arena, model->transform, dataset, rows, &design, error));
    double *margins = rx_margins_of(arena, design, fit->beta, fit->outputs);
    if (fit->parameter_count) {
        by_parameters(arena, predictor, margins, &truth, gradients);
        return RX_OK;
    }

    /* Of a softmax's two margins, the covariance has the positive class's alone. */
    size_t columns = rx_score_columns(&predictor->outcome);
    size_t first = fit->outputs > columns ? predictor->outcome.positive : 0;
    for (size_t output = 0; output < columns; output++) {
        double *own = margins + (first + output) * rows.count, size = 1;
        for (size_t row = 0; predictor->outcome.kind == RX_REGRESSION && row < rows.count; row++)
            size = fmax(size, fabs(own[row]));
        const double *slopes =
            slopes_along(arena, predictor, fit, margins, &truth, own, rows.count, size);
        double *products = RX_NEW(arena, double, columns * fit->width);
        rx_design_transpose_multiply(design, slopes, columns, products);
        for (size_t column = 0; column < columns; column++)
            for (size_t j = 0; j < fit->width; j++)
                gradients[(column * columns + output) * fit->width + j] =
                    products[column * fit->width + j];
        rx_release(slopes);
    }
    return RX_OK;
}
