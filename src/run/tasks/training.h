/* Trains one model on some rows: tuning, the fit, calibration and the threshold. */
#ifndef RX_RUN_TASKS_TRAINING_H
#define RX_RUN_TASKS_TRAINING_H

#include "run/tasks/training_set.h"

typedef struct {
    const rx_fold *fold; /* its label goes into findings; may be NULL */
    bool final;          /* the fit that is reported and saved, which gets inference */
    bool trace;          /* record the loss curve, with the test loss of `fold` */
} rx_training_request;

typedef struct {
    rx_predictor predictor;
    rx_training training;
    rx_loss_point *loss_curve;
    size_t loss_curve_length;
    rx_inference inference;
} rx_trained;

/* The predictor lives in `learned`, so that it can be freed once it has scored its fold, and the
 * rest in `arena`. */
rx_status rx_train(rx_arena *arena, rx_arena *learned, const rx_training_set *set,
                   rx_training_request request, rx_trained *trained, rx_findings *findings,
                   rx_error *error);

#endif
