/* The costly part of training, which related models share: tuning, the fit and the inner scores.
 * Calibration and thresholds are learned from it afterwards, in training.c. */
#ifndef RX_RUN_TASKS_FITTING_H
#define RX_RUN_TASKS_FITTING_H

#include "model/types/blend.h"
#include "run/tasks/training.h"
#include "run/tasks/tuning.h"

typedef struct {
    rx_trained plain;      /* with neither a calibration nor a learned threshold */
    rx_findings findings;  /* they name the model that was fitted */
    bool inner_converged;  /* or the fit itself did not, which `findings` then says */
    rx_inner_scores inner; /* uncalibrated; empty unless some model needs them */
} rx_fitted;

/* The fits on one set of training rows, each made when it is first asked for. A fit is the same
 * whoever asks, so the store saves time and changes no result. Several threads may use it at once
 * for models that have different fits and are not blends. */
typedef struct rx_fit_store {
    rx_arena *learned;      /* the states and inferences, to which predictors point */
    rx_arena *working;      /* the rest, which can go when the last model is trained */
    const rx_fitted **fits; /* by `fit_owner` */
} rx_fit_store;

rx_fit_store rx_fit_store_new(rx_arena *learned, rx_arena *working,
                              const rx_experiment *experiment);

/* Fits this very model, and takes a blend's members from `request.store`. */
rx_status rx_fit_model(const rx_training_set *set, rx_training_request request,
                       const rx_fitted **fitted, rx_error *error);

/* The model's fit from `request.store`, which gets it first if it lacks it. */
rx_status rx_shared_fit(const rx_training_set *set, rx_training_request request,
                        const rx_fitted **fitted, rx_error *error);

#endif
