/* Models that learn nothing, for many classes and for a regression. */
#include "simulation.h"

#include <gsl/gsl_randist.h>

/* Class k is k + 1 times as common as the first, and its own score is raised. */
static void draw_classes(rx_arena *arena, const rx_outcome *outcome, gsl_rng *random,
                         rx_truth *truth, rx_scores *scores[MODELS]) {
    size_t rows = truth->rows, classes = outcome->classes;
    rx_label *labels = RX_NEW(arena, rx_label, rows);
    for (size_t row = 0; row < rows; row++)
        for (size_t left = gsl_rng_uniform_int(random, classes * (classes + 1) / 2);
             left > labels[row]; labels[row]++)
            left -= labels[row] + 1U;
    truth->labels = labels;
    for (size_t model = 0; model < MODELS; model++) {
        double *p = RX_NEW(arena, double, rows *classes);
        for (size_t row = 0; row < rows; row++) {
            double sum = 0;
            for (size_t k = 0; k < classes; k++) {
                double signal = 1.5 * (k == labels[row]) + gsl_ran_gaussian_ziggurat(random, 1);
                sum += p[k * rows + row] = (double)(k + 1) * exp(1.5 * signal);
            }
            for (size_t k = 0; k < classes; k++)
                p[k * rows + row] /= sum;
        }
        *scores[model] = (rx_scores){.rows = rows, .width = classes};
        rx_scores_from_probabilities(arena, p, scores[model]);
        rx_scores_decide(arena, outcome, 0, scores[model]);
    }
}

/* The errors have heavier tails than the normal curve. */
static void draw_values(rx_arena *arena, gsl_rng *random, rx_truth *truth,
                        rx_scores *scores[MODELS]) {
    size_t rows = truth->rows;
    double *values = RX_NEW(arena, double, rows), *guesses = RX_NEW(arena, double, rows *MODELS);
    for (size_t row = 0; row < rows; row++) {
        double signal = gsl_ran_gaussian_ziggurat(random, 2);
        values[row] = signal + gsl_ran_tdist(random, 10);
        for (size_t model = 0; model < MODELS; model++)
            guesses[model * rows + row] = signal + gsl_ran_gaussian_ziggurat(random, 0.5);
    }
    truth->values = values;
    for (size_t model = 0; model < MODELS; model++)
        *scores[model] = (rx_scores){.rows = rows, .width = 1, .raw = guesses + model * rows};
}

static void draw_fold(rx_arena *arena, const rx_outcome *outcome, gsl_rng *random, rx_truth *truth,
                      rx_scores *scores[MODELS]) {
    if (outcome->kind != RX_REGRESSION)
        draw_classes(arena, outcome, random, truth, scores);
    else
        draw_values(arena, random, truth, scores);
}

void simulate_fixed(rx_arena *arena, const regime *setting, gsl_rng *random, simulation *out) {
    for (size_t fold = 0; fold < FOLDS; fold++) {
        out->folds[fold].truth.rows = setting->rows / FOLDS;
        draw_fold(arena, &out->outcome, random, &out->folds[fold].truth,
                  (rx_scores *[MODELS]){&out->scores[0][fold], &out->scores[1][fold]});
    }
}

const void *find_fixed_truth(rx_arena *arena, const regime *setting) {
    if (setting->classes == 2)
        return NULL;
    double *truth = RX_NEW(arena, double, MOST_METRICS);
    rx_arena *scratch = rx_arena_new(arena);
    rx_outcome outcome = {.kind = setting->classes ? rx_kind_of_classes(setting->classes)
                                                   : RX_REGRESSION,
                          .classes = setting->classes,
                          .positive = RX_NONE};
    rx_truth sample = {.rows = 300000};
    rx_scores first, second;
    draw_fold(scratch, &outcome, rx_random_new(scratch, rx_random_key(1, "truth", 0, 0)), &sample,
              (rx_scores *[MODELS]){&first, &second});
    for (size_t i = 0; i < rx_metric_count(); i++)
        truth[i] = rx_metric_value(scratch, rx_metric_at(i), &outcome, &sample, &first, 2);
    rx_arena_free(scratch);
    return truth;
}
