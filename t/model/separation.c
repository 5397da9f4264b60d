#include "model/glm/degeneracy/separation.h"
#include "base/random.h"
#include "support_inference.h"

#include <math.h>
#include <string.h>

enum { REACH = 4 };

/* Cells are 0, 1 or 2, so every edge of the cone has whole coordinates within REACH. Returns the
 * coefficients that some direction of the cone moves, as bits. */
static unsigned enumerate(const double *cells, const rx_label *labels, size_t rows, size_t columns,
                          size_t classes) {
    size_t width = columns + 1, order = (classes - 1) * width;
    unsigned moving = 0;
    int directions = (int)pow(2 * REACH + 1, (double)order);
    for (int code = 0; code < directions; code++) {
        double direction[9] = {0};
        unsigned support = 0;
        for (size_t j = 0, rest = (size_t)code; j < order; j++, rest /= 2 * REACH + 1) {
            direction[width + j] = (double)(rest % (2 * REACH + 1)) - REACH;
            support |= (unsigned)(direction[width + j] != 0) << j;
        }
        bool harmless = true;
        for (size_t i = 0; harmless && i < rows; i++)
            for (size_t k = 0; k < classes; k++) {
                const double *own = direction + labels[i] * width, *rival = direction + k * width;
                double lead = own[0] - rival[0];
                for (size_t j = 0; j < columns; j++)
                    lead += cells[i * columns + j] * (own[j + 1] - rival[j + 1]);
                harmless = harmless && lead >= 0;
            }
        moving |= harmless ? support : 0;
    }
    return moving;
}

static unsigned diverging(const rx_linear_fit *fit) {
    size_t first = fit->outputs > 1 ? fit->width : 0;
    unsigned bits = 0;
    for (size_t j = first; fit->states && j < fit->outputs * fit->width; j++)
        bits |= (unsigned)(fit->states[j] == RX_TERM_DIVERGING) << (j - first);
    return bits;
}

/* The test alone, from coefficients that tell it nothing. */
static rx_linear_fit unaided(rx_arena *arena, const rx_linear_problem *problem) {
    size_t classes = problem->outcome->classes, width = rx_design_width(problem->sample.design);
    rx_loss loss =
        classes == 2 ? (rx_loss){RX_LOSS_LOGISTIC, 1, 1} : (rx_loss){RX_LOSS_SOFTMAX, classes, 0};
    rx_linear_fit fit = {loss.outputs, width, RX_NEW(arena, double, loss.outputs *width),
                         .states = RX_NEW(arena, rx_term_state, loss.outputs * width)};
    rx_error error;
    must(rx_find_separation(arena, problem, &loss, &fit, &error), &error);
    return fit;
}

static void against_enumeration(rx_arena *arena, size_t classes, size_t columns) {
    gsl_rng *random = rx_random_new(arena, classes);
    size_t wrong = 0, wrong_unaided = 0, none = 0, partial = 0;
    for (int trial = 0; trial < 150; trial++) {
        size_t rows = 5 + gsl_rng_uniform_int(random, 9);
        double cells[26];
        rx_label labels[13];
        for (size_t i = 0; i < rows; i++) {
            labels[i] = (rx_label)(i < classes ? i : gsl_rng_uniform_int(random, classes));
            for (size_t j = 0; j < columns; j++) /* the last rows make the rank full */
                cells[i * columns + j] = i + columns + 1 >= rows
                                             ? i + j + 1 == rows
                                             : (double)gsl_rng_uniform_int(random, 3);
        }
        rx_arena *scratch = rx_arena_new(arena);
        rx_dataset *dataset = table_of(scratch, rows, columns, cells);
        give_labels(dataset, labels, classes);
        rx_linear_problem problem = whole_problem(scratch, dataset);
        unsigned want = enumerate(cells, labels, rows, columns, classes);
        rx_linear_fit fit = fit_under(scratch, classes == 2 ? &rx_logistic_type : &rx_softmax_type,
                                      &problem, (rx_penalty){0});
        wrong += diverging(&fit) != want || fit.separated != (want != 0) ||
                 fit.converged == fit.separated;
        fit = unaided(scratch, &problem);
        wrong_unaided += diverging(&fit) != want;
        none += want == 0;
        partial += want != 0 && want + 1 != 1U << ((classes - 1) * (columns + 1));
        rx_arena_free(scratch);
    }
    ok(none > 10 && partial > 10, "%zu classes: %zu tables overlap, %zu separate in part", classes,
       none, partial);
    is_near((double)wrong, 0, 0, "fits name the terms that enumeration does");
    is_near((double)wrong_unaided, 0, 0, "and so does the test without a fit");
}

static void large(rx_arena *arena) {
    enum { ROWS = 12000 };
    double *cells = normal_numbers(arena, (size_t)3 * ROWS, 5);
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = 300 * cells[3 * i] + cells[3 * i + 2] > 0;
        cells[3 * i + 2] = i % 4001 == 7 && (labels[i] = 1);
    }
    rx_dataset *dataset = table_of(arena, ROWS, 3, cells);
    give_labels(dataset, labels, 2);
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_linear_fit fit = fit_under(arena, &rx_logistic_type, &problem, (rx_penalty){0});
    ok(diverging(&fit) == 1U << 3, "three rows in 12,000 separate their term alone");
    ok(fabs(fit.beta[1]) > 100, "though another coefficient is huge");
    labels[7] = 0;
    fit = fit_under(arena, &rx_logistic_type, &problem, (rx_penalty){0});
    ok(!fit.separated, "one row of the other class ends the separation");
}

/* Rows that a term separates tell nothing about the other terms. */
static void inference_of_the_rest(rx_arena *arena) {
    rx_dataset *dataset = clinic(arena, 2);
    double flags[60] = {0}, weights[60];
    for (size_t i = 0; i < 60; i++) {
        flags[i] = i % 5 == 0 && dataset->truth.labels[i];
        weights[i] = 1 - flags[i];
    }
    rx_linear_problem rest = whole_problem(arena, dataset);
    rest.sample.truth.weights = weights;
    rx_inference want = infer_under(arena, &rx_logistic_type, &rest, (rx_penalty){0}, NULL);
    add_numbers(arena, dataset, "flag", flags);
    rx_linear_problem problem = whole_problem(arena, dataset);
    rx_inference got = infer_under(arena, &rx_logistic_type, &problem, (rx_penalty){0}, NULL);
    for (size_t j = 0; j < 5; j++)
        is_near(got.coefficients[j].std_error, want.coefficients[j].std_error, 1e-5,
                "%s keeps the standard error of the other rows", got.coefficients[j].term);
    is_near(got.term_tests[1].statistic, want.term_tests[1].statistic, 1e-5, "and age its test");
    ok(isnan(got.coefficients[5].p_value) && isnan(got.term_tests[3].p_value), "the flag has none");
    has_text(got.note, "separate", "and the note says why");
    problem.options.max_iterations = 2;
    got = infer_under(arena, &rx_logistic_type, &problem, (rx_penalty){0}, NULL);
    ok(isnan(got.coefficients[3].std_error), "a fit that is cut short has no inference at all");
}

/* Both classes occur at each of 20 values, so no polynomial of degree 5 separates them. */
static void high_powers(rx_arena *arena) {
    enum { ROWS = 130 };
    double cells[2 * ROWS];
    rx_label labels[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = i >= 120 || (i / 20 + i % 20 / 7) % 3 == 0;
        cells[2 * i] = 150 + (double)(i % 20);
        cells[2 * i + 1] = i >= 120;
    }
    rx_feature_options options = {.terms = name_list(arena, "x1^2,x1^3,x1^4,x1^5")};
    rx_dataset *dataset = table_of(arena, ROWS, 2, cells);
    give_labels(dataset, labels, 2);
    rx_linear_problem problem = expanded_problem(arena, dataset, options, false);
    rx_linear_fit fit = fit_under(arena, &rx_logistic_type, &problem, (rx_penalty){0});
    ok(diverging(&fit) == 1U << 6, "nearly dependent powers do not diverge with a term that does");
    labels[ROWS - 1] = 0;
    fit = fit_under(arena, &rx_logistic_type, &problem, (rx_penalty){0});
    ok(!fit.separated, "nor by themselves");
}

void run_tests(rx_arena *arena) {
    against_enumeration(arena, 2, 2);
    against_enumeration(arena, 3, 1);
    large(arena);
    high_powers(arena);
    inference_of_the_rest(arena);
}
