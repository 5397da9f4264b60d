/* Naive Bayes: each class has a prior, and a distribution of its own for each column. learn.c sums
 * up the training rows, score.c turns the sums into log-likelihoods, and saved.c stores them. */
#ifndef RX_MODEL_BAYES_BAYES_H
#define RX_MODEL_BAYES_BAYES_H

#include "features/transform/evaluate.h"
#include "model/model.h"

typedef struct {
    /* For numbers, by class. All variances are 0 if the column is constant or empty. */
    double *means, *variances;
    /* For levels and words, the weighted counts at [position * classes + class]. */
    double *counts;
} rx_bayes_column;

typedef struct {
    rx_transform inputs; /* has no terms; it serves to find the columns, levels and words */
    rx_bayes_column *columns;
    size_t classes;
    double *class_weights;
    double smoothing;
} rx_bayes;

/* Sets all but the smoothing, on which nothing that is learned depends. */
rx_status rx_bayes_learn(rx_arena *arena, const rx_problem *problem, rx_bayes *model,
                         rx_error *error);

/* A model that is ready to score the rows of one dataset. Several threads may use it at once. */
typedef struct {
    const rx_bayes *model;
    rx_binding binding;
    size_t *stand_ins; /* the class whose distributions each class has */
    double *log_priors;
    /* By column: the log-probabilities in the layout of `counts`, or each class's log-density at
     * its mean. */
    double **logs;
} rx_bayes_scorer;

rx_status rx_bayes_scorer_make(rx_arena *arena, const rx_bayes *model, const rx_dataset *dataset,
                               rx_rows rows, rx_bayes_scorer *scorer, rx_error *error);
/* Adds the log-likelihoods of one column's cells to sums[class * stride + position]. A missing
 * value, and a level or word that training never saw, add nothing. */
void rx_bayes_add_column(const rx_bayes_scorer *scorer, size_t column, rx_rows rows, double *sums,
                         size_t stride);

void rx_bayes_save(const rx_bayes *model, rx_text *out);
rx_status rx_bayes_load(rx_arena *arena, const rx_yaml *root, size_t classes, rx_bayes *model,
                        rx_error *error);

#endif
