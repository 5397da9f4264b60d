/* Whether a few extreme values or weights dwarf the other rows. Such a row can hold nearly all the
 * curvature, or all the weight, while its loss fades. The usual stopping rules then see no progress
 * left, though the other rows are far from fitted. */
#ifndef RX_MODEL_GLM_DEGENERACY_EXTREMES_H
#define RX_MODEL_GLM_DEGENERACY_EXTREMES_H

#include "model/linear_fit.h"

/* The term with the most extreme values (see rx_term), or RX_NONE if none has any. */
size_t rx_most_extreme_term(const rx_transform *transform);

bool rx_has_extreme_weights(const rx_truth *truth);

/* Whether the problem has either kind, and no `tolerance` of the user's says when to stop. */
bool rx_needs_strict_rule(const rx_linear_problem *problem);

#endif
