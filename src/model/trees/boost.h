/* Gradient boosting (Friedman 2001): each round adds a tree that takes a small Newton step on the
 * loss of the rounds before it. */
#ifndef RX_MODEL_TREES_BOOST_H
#define RX_MODEL_TREES_BOOST_H

#include "model/glm/family.h"
#include "model/trees/grow.h"

/* The training rows. Below, a row is named by its position among them. */
typedef struct {
    rx_binned_rows binned;
    rx_truth truth;       /* with the class weights */
    const double *copies; /* how many rows each counts as for `min_rows`; NULL: 1 */
    rx_loss loss;
} rx_boosting_data;

/* One run of boosting learns from `train`, and is judged on `test` if it stops early. */
typedef struct {
    rx_rows train, test;
    double *test_margins; /* set by rx_boost(), output after output */
} rx_boosting_member;

typedef struct {
    size_t rounds; /* 0: until the members' loss on their test rows stops falling */
    double learning_rate, subsample;
    rx_tree_rules tree; /* rx_boost() fills in the units and the bounds of a leaf */
    uint64_t random_key;
} rx_boosting_rules;

/* The members advance together. The forest, which is their mean, shares the data's binnings.
 * `stopped` tells whether early stopping came before the limit on rounds. */
rx_status rx_boost(rx_arena *arena, const rx_boosting_data *data, rx_boosting_rules rules,
                   rx_boosting_member *members, size_t member_count, rx_forest *forest,
                   bool *stopped, rx_error *error);

/* The mean loss of binned rows after each round, from 0 for the constant. */
double *rx_loss_by_round(rx_arena *arena, const rx_forest *forest, const rx_loss *loss,
                         const rx_binned_rows *binned, const rx_truth *truth);

#endif
