/* The lasso and the elastic net, against their optimality conditions and a closed form. */
#include "model/glm/lasso/lasso.h"
#include "support_inference.h"

#include <math.h>

/* The largest breach of the optimality conditions, with a gradient computed here. */
static double breach(rx_arena *arena, const rx_sample *sample, const rx_loss *loss,
                     const rx_linear_fit *fit) {
    const double *cells = design_cells(arena, sample->design);
    size_t width = fit->width;
    double *gradient = RX_NEW(arena, double, fit->outputs *width), worst = 0;
    for (size_t i = 0; i < sample->truth.rows; i++) {
        double margins[3] = {0}, total = loss->kind == RX_LOSS_LOGISTIC;
        for (size_t k = 0; k < fit->outputs; k++) {
            for (size_t j = 0; j < width; j++)
                margins[k] += fit->beta[k * width + j] * cells[i * width + j];
            total += exp(margins[k]);
        }
        for (size_t k = 0; k < fit->outputs; k++) {
            double slope = loss->kind == RX_LOSS_SQUARED
                               ? margins[0] - sample->truth.values[i]
                               : exp(margins[k]) / total -
                                     (sample->truth.labels[i] == (fit->outputs > 1 ? k : 1));
            for (size_t j = 0; j < width; j++)
                gradient[k * width + j] += sample->truth.weights[i] * slope * cells[i * width + j];
        }
    }
    for (size_t k = 0; k < fit->outputs; k++)
        for (size_t j = 0, c = k * width; j < width; j++, c++) {
            rx_penalty penalty = j > 0 ? fit->penalty : (rx_penalty){0};
            double beta = fit->beta[c];
            worst = fmax(worst, beta == 0 ? fabs(gradient[c]) - penalty.l1
                                          : fabs(gradient[c] + penalty.l2 * beta +
                                                 copysign(penalty.l1, beta)));
        }
    return worst;
}

typedef enum { TALL, POWERS, WIDE, SPARSE } shape;

static rx_dataset *generate(rx_arena *arena, shape kind, size_t classes) {
    size_t rows = kind == WIDE ? 40 : 200, columns = kind <= POWERS ? 8 : 650;
    double *cells = normal_numbers(arena, rows * columns, kind);
    double *y = normal_numbers(arena, rows, 9), *weights = RX_NEW(arena, double, rows);
    rx_label *labels = RX_NEW(arena, rx_label, rows);
    for (size_t i = 0; i < rows; i++) {
        double *row = cells + i * columns, shared = row[0];
        for (size_t j = 0; j < columns; j++)
            row[j] = kind == POWERS   ? pow(4 + shared, (double)j + 1)
                     : kind == SPARSE ? fmax(row[j] - (j < 4 ? 0 : 2), 0)
                                      : row[j] + shared;
        y[i] += kind == POWERS ? 2 * sin(2 * shared) : 2 * (row[1] - row[2]);
        labels[i] = (rx_label)((y[i] > 0) + (classes > 2 && y[i] > 1));
        weights[i] = 0.5 + (double)(i % 3);
    }
    rx_dataset *dataset = table_of(arena, rows, kind == SPARSE ? 0 : columns, cells);
    if (kind == SPARSE)
        add_sparse(arena, dataset, "words", columns, cells);
    if (classes)
        give_labels(dataset, labels, classes);
    else
        dataset->truth.values = y;
    dataset->truth.weights = weights;
    return dataset;
}

static void optimal_path(rx_arena *arena, shape kind, rx_loss loss, size_t classes) {
    static const char *const SHAPES[] = {"tall", "powers", "wide", "sparse"};
    static const rx_penalty PATH[] = {{0, 1e4}, {0, 8}, {2, 1}, {0, 0.3}, {0, 0.01}};
    rx_linear_problem problem = whole_problem(arena, generate(arena, kind, classes));
    rx_linear_fit fits[RX_COUNT(PATH)];
    rx_error error;
    must(rx_fit_lasso(arena, &problem, &loss, PATH, RX_COUNT(PATH), fits, &error), &error);
    double worst = 0;
    for (size_t k = 0; k < RX_COUNT(PATH); k++)
        worst =
            fmax(worst, fits[k].converged ? breach(arena, &problem.sample, &loss, &fits[k]) : 1);
    is_near(worst, 0, 1e-6, "%s, %zu classes: every fit of the path is optimal", SHAPES[kind],
            classes);
    problem.trace = true;
    rx_linear_fit cold;
    must(rx_fit_lasso(arena, &problem, &loss, PATH + 3, 1, &cold, &error), &error);
    is_near(cold.curve[cold.curve_length - 1].objective, fits[3].objective, 1e-10,
            "and a curve from zero ends at the same objective");
}

static void soft_threshold(rx_arena *arena) {
    static const double X[] = {-1, -1, -1, 1, 1, -1, 1, 1}, Y[] = {0, 1, 5, 6};
    rx_dataset *dataset = table_of(arena, 4, 2, X);
    dataset->truth.values = Y;
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_linear_fit fit = fit_under(arena, &rx_linear_type, &problem, (rx_penalty){.l2 = 1, .l1 = 3});
    is_near(fit.beta[1], (10.0 - 3) / (4 + 1), 1e-12, "orthogonal terms are soft-thresholded");
    ok(fit.beta[2] == 0, "to exactly zero");
    /* The residuals are -1.6, -0.6, 0.6 and 1.6. */
    is_near(fit.objective, 2.92 + 3 * 1.4 + 1.4 * 1.4 / 2, 1e-12,
            "the objective has both penalties");
}

void run_tests(rx_arena *arena) {
    soft_threshold(arena);
    for (shape kind = TALL; kind <= SPARSE; kind++) {
        optimal_path(arena, kind, (rx_loss){RX_LOSS_SQUARED, 1, 0}, 0);
        optimal_path(arena, kind, (rx_loss){RX_LOSS_LOGISTIC, 1, 1}, 2);
        optimal_path(arena, kind, (rx_loss){RX_LOSS_SOFTMAX, 3, 0}, 3);
    }
}
