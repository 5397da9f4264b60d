/* The type `blend` learns from other models rather than from rows, so it has no `fit`: whoever has
 * trained its members calls rx_blend_fit(). */
#ifndef RX_MODEL_TYPES_BLEND_H
#define RX_MODEL_TYPES_BLEND_H

#include "model/predictor.h"

#include <math.h>

/* Scores of training rows, each from a fit that did not see its row. */
typedef struct {
    rx_rows rows;
    rx_scores scores;
} rx_inner_scores;

/* The state of a blend. */
typedef struct {
    const rx_predictor *members;
    const double *weights;
    size_t count;
    double largest_term; /* may be infinite */
} rx_blend;

/* What a member adds to the blend's score, from its weighted input. */
static inline double rx_blend_term(const rx_blend *blend, double weighted) {
    return fabs(weighted) > blend->largest_term ? copysign(blend->largest_term, weighted)
                                                : weighted;
}

/* Weighs the members by their calibrated inner scores, on the rows that all of them have scored.
 * The fit's state goes into `arena` and points to `members`; `blended` goes into `scratch`. */
rx_status rx_blend_fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                       const rx_predictor *members, const rx_inner_scores *inner, size_t count,
                       rx_fit *fit, rx_inner_scores *blended, rx_error *error);

/* The type's `explain`. */
rx_status rx_blend_explain(rx_arena *arena, const rx_predictor *predictor,
                           const rx_dataset *dataset, rx_rows rows, const rx_scores *scores,
                           rx_explainer *explainer, rx_error *error);

#endif
