/* Maps from raw scores to probabilities, fitted on scores that their model never trained on. */
#ifndef RX_MODEL_CALIBRATION_H
#define RX_MODEL_CALIBRATION_H

#include "model/scores.h"

typedef enum { RX_CALIBRATE_NONE, RX_CALIBRATE_PLATT, RX_CALIBRATE_ISOTONIC } rx_calibrate;

/* Platt: log-odds = slope * raw + intercept. Isotonic: straight lines through the points. */
typedef struct {
    double slope, intercept;
    double *raw, *probability;
    size_t points;
} rx_calibration_map;

typedef struct {
    rx_calibrate method;
    rx_calibration_map *maps; /* one for each column of scores */
    size_t map_count;
    /* The maps take given probabilities as log-odds. Otherwise they take them as they are, which
     * isotonic maps do, and Platt's in a saved model of format 1. */
    bool of_log_odds;
} rx_calibration;

rx_calibration rx_calibration_fit(rx_arena *arena, rx_calibrate method, const rx_outcome *outcome,
                                  const rx_truth *truth, const rx_scores *scores);
/* Replaces `probability` and `log_odds`; with many classes they are divided by their sum. */
void rx_calibration_apply(rx_arena *arena, const rx_calibration *calibration, rx_scores *scores);

#endif
