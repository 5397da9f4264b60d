/* The weights of a blend against closed forms and a search over a grid. */
#include "model/stacking.h"
#include "base/random.h"
#include "numeric/nonnegative.h"
#include "tap.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { ROWS = 120 };

/* The conditions of Karush, Kuhn and Tucker hold at the least point and nowhere else. */
static void test_nonnegative(rx_arena *arena, gsl_rng *random) {
    enum { ORDER = 6 };
    double worst = 0;
    size_t zeros = 0, trials = 200;
    for (size_t trial = 0; trial < trials; trial++) {
        double a[ORDER][ORDER] = {{0}}, b[ORDER], x[ORDER], row[ORDER];
        for (size_t r = 0; r <= ORDER; r++) {
            for (size_t i = 0; i < ORDER; i++) {
                row[i] = gsl_ran_ugaussian(random) + (i ? row[i - 1] : 0);
                b[i] = gsl_ran_ugaussian(random);
            }
            for (size_t i = 0; i < ORDER; i++)
                for (size_t j = 0; j < ORDER; j++)
                    a[i][j] += row[i] * row[j];
        }
        rx_minimize_nonnegative(arena, ORDER, (const double *)a, b, x);
        for (size_t i = 0; i < ORDER; i++) {
            double slope = -b[i];
            for (size_t j = 0; j < ORDER; j++)
                slope += a[i][j] * x[j];
            worst = fmax(worst, x[i] > 0 ? fabs(slope) : fmax(-slope, -x[i]));
            zeros += x[i] == 0;
        }
    }
    is_near(worst, 0, 1e-9, "no allowed move lowers a random quadratic");
    ok(zeros > trials && zeros < trials * (ORDER - 1), "and the bounds had a say");
}

static double objective(const rx_stacking *problem, double first, double second) {
    double sum = (pow(first - 0.5, 2) + pow(second - 0.5, 2)) / 2 + pow(first + second - 1, 2);
    size_t classes = problem->outcome->classes;
    for (size_t row = 0; row < ROWS; row++) {
        double odds[3] = {1}, total = 0;
        for (size_t c = classes == 2; c < classes; c++) {
            size_t at = (classes == 2 ? 0 : c) * ROWS + row;
            odds[c] = exp(first * problem->inputs[0][at] + second * problem->inputs[1][at]);
        }
        for (size_t c = 0; c < classes; c++)
            total += odds[c];
        sum -= problem->truth.weights[row] * log(odds[problem->truth.labels[row]] / total);
    }
    return sum;
}

/* `skill` is that of the second member, which misleads if it is negative. */
static void test_classes(rx_arena *arena, gsl_rng *random, size_t classes, double skill) {
    rx_outcome outcome = {.kind = rx_kind_of_classes(classes), .classes = classes, .positive = 1};
    rx_label labels[ROWS];
    double row_weights[ROWS], inputs[2][3 * ROWS], got[2];
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = (rx_label)gsl_rng_uniform_int(random, classes);
        row_weights[row] = (double)(1 + row % 3);
        for (size_t c = 0; c < rx_score_columns(&outcome); c++) {
            double hit = labels[row] == (classes == 2 ? 1 : c) ? 0.5 : -0.5;
            inputs[0][c * ROWS + row] = hit + gsl_ran_ugaussian(random);
            inputs[1][c * ROWS + row] = skill * hit + gsl_ran_ugaussian(random);
        }
    }
    rx_stacking problem = {&outcome,
                           {ROWS, labels, .weights = row_weights},
                           (const double *[]){inputs[0], inputs[1]},
                           2};
    ok(rx_stack(arena, &problem, got), "%zu classes, skill %g: the search ends", classes, skill);
    double best[2] = {1, 1}, least = INFINITY;
    for (int zoom = 0; zoom < 7; zoom++) {
        double step = 0.2 / pow(4, zoom), centre[2] = {best[0], best[1]};
        for (int i = -8; i <= 8; i++)
            for (int j = -8; j <= 8; j++) {
                double first = fmax(0, centre[0] + i * step),
                       second = fmax(0, centre[1] + j * step);
                double value = objective(&problem, first, second);
                if (value < least) {
                    least = value;
                    best[0] = first;
                    best[1] = second;
                }
            }
    }
    is_near(got[0], best[0], 1e-4, "the first weight is the best on a grid");
    is_near(got[1], best[1], 1e-4, "and so is the second");
    ok((got[1] == 0) == (skill < 0), "which is 0 only for a member that misleads");

    problem.inputs = (const double *[]){inputs[0], inputs[0]};
    rx_stack(arena, &problem, got);
    is_near(got[0], got[1], 1e-9, "identical members get the same weight");
    for (size_t i = 0; i < rx_score_columns(&outcome) * ROWS; i++)
        inputs[1][i] = 1e6 * inputs[0][i];
    problem.inputs = (const double *[]){inputs[1], inputs[0]};
    ok(rx_stack(arena, &problem, got) && got[0] < 1e-5, "a member far too sure is scaled down");
}

static void test_regression(rx_arena *arena, gsl_rng *random) {
    double y[ROWS], a[ROWS], b[ROWS], weights[ROWS], got[2], aa = 0, ab = 0, bb = 0, total = 0;
    for (size_t row = 0; row < ROWS; row++) {
        y[row] = 1000 + gsl_ran_ugaussian(random);
        a[row] = y[row] + gsl_ran_gaussian(random, 1);
        b[row] = y[row] + gsl_ran_gaussian(random, 2);
        total += weights[row] = (double)(1 + row % 3);
        aa += weights[row] * pow(a[row] - y[row], 2);
        ab += weights[row] * (a[row] - y[row]) * (b[row] - y[row]);
        bb += weights[row] * pow(b[row] - y[row], 2);
    }
    rx_stacking problem = {&(rx_outcome){.kind = RX_REGRESSION},
                           {ROWS, .values = y, .weights = weights},
                           (const double *[]){a, b},
                           2};
    rx_stack(arena, &problem, got);
    double ridge = aa / total;
    is_near(got[0], (bb - ab + ridge) / (aa + bb - 2 * ab + 2 * ridge), 1e-12,
            "two forecasts are combined as by Bates and Granger, with a ridge");
    is_near(got[0] + got[1], 1, 1e-15, "and their weights add up to 1");
    problem.inputs = (const double *[]){a, y};
    rx_stack(arena, &problem, got);
    is_near(got[1], 1, 1e-12, "a member without errors takes all the weight");
}

void run_tests(rx_arena *arena) {
    gsl_rng *random = rx_random_new(arena, 1);
    test_nonnegative(arena, random);
    for (size_t classes = 2; classes <= 3; classes++) {
        test_classes(arena, random, classes, 0.6);
        test_classes(arena, random, classes, -1);
    }
    test_regression(arena, random);
}
