/* Trains one model on some rows: tuning, the fit, calibration and the threshold. */
#ifndef RX_RUN_TASKS_TRAINING_H
#define RX_RUN_TASKS_TRAINING_H

#include "run/tasks/training_set.h"

typedef struct {
    const rx_fold *fold; /* its label goes into findings; may be NULL */
    bool final;          /* the fit that is reported and saved, which gets inference */
    bool trace;          /* record the loss curve, with the test loss of `fold` */
    /* NULL, or the fits that related models share. All its users have the same rows and request. */
    struct rx_fit_store *store;
} rx_training_request;

typedef struct {
    rx_predictor predictor;
    rx_training training;
    rx_loss_point *loss_curve;
    size_t loss_curve_length;
    rx_inference inference;
} rx_trained;

/* The predictor and the inference live in `learned`, which can be freed once a fold is scored, and
 * the rest in `arena`. With a store, they also point into the store's `learned`. */
rx_status rx_train(rx_arena *arena, rx_arena *learned, const rx_training_set *set,
                   rx_training_request request, rx_trained *trained, rx_findings *findings,
                   rx_error *error);

#endif
