/* Simulated experiments whose true metrics are known. */
#ifndef RX_CALIBRATE_SIMULATION_H
#define RX_CALIBRATE_SIMULATION_H

#include "base/random.h"
#include "metrics/comparison.h"

/* Each of the two models sees features of its own, and neither's are better. */
enum { MODELS = 2, FOLDS = 5, MOST_METRICS = 64 };

typedef struct {
    const char *name;
    size_t classes; /* 0: a regression */
    size_t rows;
    double positive_share;
    size_t group_size; /* 0: no groups */
    size_t repeats;
} regime;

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
void find_fixed_truth(rx_arena *arena, const regime *setting, double truth[MOST_METRICS]);

#endif
