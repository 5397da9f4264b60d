/* Why a row gets its score: a base, and a contribution of each column, which add up to the row's
 * raw score. With many classes that is the score of the predicted class. */
#ifndef RX_MODEL_EXPLANATION_H
#define RX_MODEL_EXPLANATION_H

#include "features/contributions.h"
#include "model/scores.h"

struct rx_predictor;

typedef struct {
    double base;
    const double *contributions; /* by column */
} rx_row_explanation;

/* Explains some rows one at a time, so that no table of rows by columns is ever held. Several
 * threads may call its functions at once. */
typedef struct {
    size_t column_count;
    const void *context;
    const char *(*column_name)(rx_arena *arena, const void *context, size_t column);
    /* `position` is among the rows that it was made for, and that row must have an answer. */
    rx_row_explanation (*explain_row)(rx_arena *arena, const void *context, size_t position);
} rx_explainer;

/* For a model in which each score is a function of one column: its contribution is the score less
 * the training mean of that score. The first function is the type's `learn_means`. `columns` has a
 * name for each column of the scores, or is NULL if the scores are constant. */
rx_status rx_learn_mean_scores(rx_arena *arena, const struct rx_predictor *predictor,
                               const rx_dataset *dataset, rx_rows rows, rx_training_means *means,
                               rx_error *error);
rx_status rx_explain_by_mean_scores(rx_arena *arena, rx_training_means means,
                                    const char *const *columns, const rx_scores *scores,
                                    rx_explainer *explainer, rx_error *error);

#endif
