/* The suite of the calibration slope, the calibration intercept and observed / expected. A fixed
 * model's log-odds are all too high by one amount, so the true slope is 1. */
#include "simulation.h"

#include <gsl/gsl_randist.h>

enum { UNWEIGHTED, SURVEY };

static const double EXCESS = 0.3; /* of the model's log-odds over the true ones */

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

/* The true log-odds are normal with variance 1 about this, which gives roughly the wanted share. */
static double centre_of(const regime *setting) {
    return 1.17 * log(setting->positive_share / (1 - setting->positive_share));
}

static double mean_probability(double centre) {
    double sum = 0;
    for (int node = -60; node <= 60; node++)
        sum += gsl_ran_ugaussian_pdf(node / 10.0) / 10 * sigmoid(centre + node / 10.0);
    return sum;
}

/* A group shares half the variance of its log-odds, and half of its rows share the uniform number
 * that decides their labels. A survey keeps one negative in three and gives it thrice the weight.
 */
static rx_truth draw_rows(trial *run, double *log_odds) {
    const regime *setting = run->setting;
    size_t rows = setting->rows, size = setting->group_size ? setting->group_size : 1;
    bool survey = setting->variant == SURVEY;
    rx_label *labels = RX_NEW(run->arena, rx_label, rows);
    uint32_t *groups = RX_NEW(run->arena, uint32_t, rows);
    double *weights = RX_NEW(run->arena, double, rows), shared_risk = 0, shared_luck = 0;
    for (size_t row = 0; row < rows; row++) {
        do {
            if (row % size == 0) {
                shared_risk = gsl_ran_gaussian_ziggurat(run->random, sqrt(0.5));
                shared_luck = gsl_rng_uniform(run->random);
            }
            double risk = centre_of(setting) + shared_risk +
                          gsl_ran_gaussian_ziggurat(run->random, sqrt(0.5));
            double luck = row % 2 ? shared_luck : gsl_rng_uniform(run->random);
            labels[row] = luck < sigmoid(risk);
            log_odds[row] = risk + EXCESS;
        } while (survey && !labels[row] && gsl_rng_uniform_int(run->random, 3));
        weights[row] = labels[row] ? 0.5 : 1.5;
        groups[row] = (uint32_t)(row / size);
    }
    return (rx_truth){rows, labels, .weights = survey ? weights : NULL,
                      .groups = survey || size > 1 ? groups : NULL};
}

static void judge(trial *run, const rx_evaluation *evaluation, const char *name, goal aim,
                  double truth) {
    const rx_measure *measure = rx_measure_of(evaluation, name);
    record_interval(run, (subject){"calibration", name, aim}, measure->low, measure->high, truth);
}

static void run_probabilities(trial *run) {
    const regime *setting = run->setting;
    double *log_odds = RX_NEW(run->arena, double, setting->rows);
    rx_held_out fold = {.truth = draw_rows(run, log_odds)};
    simulation data = {.outcome = {"y", RX_TWO_CLASSES, 2, .positive = 1}, &fold, 1};
    rx_scores scores = {.rows = setting->rows, .width = 1};
    rx_scores_from_log_odds(run->arena, log_odds, &scores);
    rx_scores_decide(run->arena, &data.outcome, 0.5, &scores);
    rx_study study = study_of(run, &data);
    study.skipped_families = ~(1U << RX_FROM_CALIBRATION);
    if (setting->variant == SURVEY) {
        study.sampling_weights = study.rows_are_groups = true;
        study.group_count = setting->rows;
    }
    rx_evaluation evaluation;
    rx_evaluate(run->arena, &study, &(rx_scored_model){.scores = &scores}, &evaluation);
    double centre = centre_of(setting);
    judge(run, &evaluation, "calibration_slope", COVERAGE, 1);
    judge(run, &evaluation, "calibration_intercept", COVERAGE, -EXCESS);
    judge(run, &evaluation, "observed_expected", LEAST_COVERAGE,
          mean_probability(centre) / mean_probability(centre + EXCESS));
}

static const regime regimes[] = {
    {"100 rows, 50%", 2, 100, 0.5, .repeats = 1},
    {"1,000 rows, 10%", 2, 1000, 0.1, .repeats = 1},
    {"1,000 rows, 2%", 2, 1000, 0.02, .repeats = 1},
    {"20 groups of 25, 50%", 2, 500, 0.5, 25, .repeats = 1},
    {"100 groups of 5, 50%", 2, 500, 0.5, 5, .repeats = 1},
    {"500 sampled rows, 10%", 2, 500, 0.1, .repeats = 1, .variant = SURVEY},
};

const suite probabilities_suite = {"probabilities", regimes, RX_COUNT(regimes),
                                   .run = run_probabilities};
