/* What the types that are linear in their terms share: the transform and design, the penalties,
 * predicting, saving and loading. Such a type only supplies an rx_linear_method. */
#ifndef RX_MODEL_TYPES_LINEAR_MODEL_H
#define RX_MODEL_TYPES_LINEAR_MODEL_H

#include "model/predictor.h"

typedef struct rx_linear_method {
    /* One fit for each penalty; they come strongest first. */
    rx_status (*fit)(rx_arena *arena, const rx_linear_problem *problem, const rx_penalty *penalties,
                     size_t count, rx_linear_fit *fits, rx_error *error);
    /* Turns margins (fit->outputs columns of scores->rows, which it may keep but not change) into
     * all of `scores` but `predicted`. A row's bits depend on its own margins alone. */
    void (*score)(rx_arena *arena, const rx_linear_fit *fit, const rx_outcome *outcome,
                  const double *margins, rx_scores *scores);
    /* Whether a loaded fit has the outputs and parameters that `score` relies on. */
    bool (*well_formed)(const rx_linear_fit *fit, const rx_outcome *outcome);
    rx_status (*infer)(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
                       double confidence, rx_inference *inference, rx_findings *findings,
                       rx_error *error);
} rx_linear_method;

/* The state of a fit. */
typedef struct {
    const rx_linear_method *method;
    const rx_transform *transform;
    rx_linear_fit fit;
    /* For findings and inference, which need the design and all that the solver left. They lie in
     * the fit's scratch arena, and are NULL in an inner fit and in a loaded one. */
    const rx_linear_problem *problem;
    const rx_linear_fit *solution;
} rx_linear_model;

extern const rx_hyperparameter rx_ridge_penalty, rx_lasso_penalty, rx_hinge_penalty;
bool rx_is_penalty_name(const char *name);

const char *rx_penalty_conflict(const rx_model_type *type, const rx_model_options *options,
                                const rx_grid *grids, const char **key);
rx_status rx_linear_model_fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                              const rx_candidate *candidates, size_t count, rx_fit *fits,
                              rx_error *error);
rx_status rx_linear_model_predict(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, rx_findings *findings,
                                  rx_scores *scores, rx_error *error);
rx_status rx_linear_model_predict_all(rx_arena *scratch, const rx_problem *problem,
                                      const rx_fit *fits, size_t count, rx_rows rows,
                                      rx_score_receiver receive, void *context, rx_error *error);
rx_status rx_linear_model_prepare_replacing(rx_arena *arena, const rx_predictor *predictor,
                                            const rx_dataset *dataset, rx_rows rows,
                                            void **prepared, rx_error *error);
void rx_linear_model_predict_replaced(rx_arena *arena, const rx_predictor *predictor,
                                      void *prepared, const rx_column *column,
                                      const rx_column *cells, rx_scores *scores);
rx_wanted_columns rx_linear_model_columns(rx_arena *arena, const void *state);
unsigned rx_linear_model_format(const void *state);
void rx_linear_model_save(const void *state, rx_text *out);
rx_status rx_linear_model_load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                               rx_error *error);
rx_status rx_linear_model_learn_means(rx_arena *arena, const rx_predictor *predictor,
                                      const rx_dataset *dataset, rx_rows rows,
                                      rx_training_means *means, rx_error *error);
rx_status rx_linear_model_explain(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, const rx_scores *scores,
                                  rx_explainer *explainer, rx_error *error);
void rx_linear_model_diagnose(const rx_fit *fit, const char *fold, rx_findings *findings);
rx_status rx_linear_model_infer(rx_arena *arena, const rx_fit *fit, double confidence,
                                rx_inference *inference, rx_findings *findings, rx_error *error);
rx_status rx_linear_model_gradient(rx_arena *arena, const rx_predictor *predictor,
                                   const rx_dataset *dataset, rx_rows rows, const double *weights,
                                   double *gradients, rx_error *error);

enum { RX_LINEAR_ABILITIES = RX_TAKES_FEATURES | RX_TAKES_DESIGN };

/* The members of rx_model_type that all linear types have in common. */
#define RX_LINEAR_MODEL(method)                                                                    \
    .linear = (method), .saved_format = 1, .conflict = rx_penalty_conflict,                        \
    .fit = rx_linear_model_fit, .predict = rx_linear_model_predict,                                \
    .predict_all = rx_linear_model_predict_all, .columns = rx_linear_model_columns,                \
    .prepare_replacing = rx_linear_model_prepare_replacing,                                        \
    .predict_replaced = rx_linear_model_predict_replaced, .state_format = rx_linear_model_format,  \
    .save = rx_linear_model_save, .load = rx_linear_model_load,                                    \
    .diagnose = rx_linear_model_diagnose, .learn_means = rx_linear_model_learn_means,              \
    .explain = rx_linear_model_explain, .infer = rx_linear_model_infer,                            \
    .gradient = rx_linear_model_gradient

#endif
