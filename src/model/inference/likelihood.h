/* Coefficient tables, tests and diagnostics for the model types that maximise a likelihood. */
#ifndef RX_MODEL_INFERENCE_LIKELIHOOD_H
#define RX_MODEL_INFERENCE_LIKELIHOOD_H

#include "model/inference.h"

/* Uses the profile likelihood if options.firth is set. */
rx_status rx_infer_logistic(rx_arena *arena, const rx_linear_problem *problem,
                            const rx_linear_fit *fit, double confidence, rx_inference *inference,
                            rx_findings *findings, rx_error *error);
/* The fit has one output per class, two classes too; without a penalty the reference's is 0. */
rx_status rx_infer_softmax(rx_arena *arena, const rx_linear_problem *problem,
                           const rx_linear_fit *fit, double confidence, rx_inference *inference,
                           rx_findings *findings, rx_error *error);
/* One output per class; with two classes a single one, as for logistic. */
rx_status rx_infer_ovr(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
                       double confidence, rx_inference *inference, rx_findings *findings,
                       rx_error *error);

#endif
