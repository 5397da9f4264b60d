/* Simulated experiments whose true metrics are known. */
#ifndef RX_CALIBRATE_SIMULATION_H
#define RX_CALIBRATE_SIMULATION_H

#include "suite.h"

#include "metrics/comparison.h"

/* Each of the two models sees features of its own, and neither's are better. */
enum { MODELS = 2, FOLDS = 5, MOST_METRICS = 64 };

typedef struct {
    rx_outcome outcome;
    rx_held_out *folds;
    size_t fold_count;
    rx_scores *scores[MODELS];
    /* Of the first model on endless new rows, by the metric's index; NaN where it is not known. */
    double truth[MOST_METRICS];
    double true_tpr; /* at BAND_FPR */
} simulation;

static const double BAND_FPR = 0.2;

/* Two classes; both models are fitted in each fold, and the truth is an integral. */
void simulate_fitted(rx_arena *arena, const regime *setting, gsl_rng *random, simulation *out);

/* Many classes or a regression; the models are fixed, so one huge sample gives the truth. */
void simulate_fixed(rx_arena *arena, const regime *setting, gsl_rng *random, simulation *out);
/* For a suite's `prepare`: the true metrics of the fixed models, or NULL with two classes. */
const void *find_fixed_truth(rx_arena *arena, const regime *setting);

/* The one of these two that suits the trial's regime. */
simulation simulate(const trial *run);
/* The study of a simulation, with the trial's choice of methods and of metrics. */
rx_study study_of(const trial *run, const simulation *data);
/* Evaluates and compares the models, and records the first one's intervals and the tests of the
 * named metrics. Both lists end in NULL. */
void judge_metrics(trial *run, const simulation *data, rx_study study, const char *const *intervals,
                   const char *const *tests);

#endif
