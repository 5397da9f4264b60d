/* Terms that depend linearly on earlier ones, to rounding level. */
#ifndef RX_MODEL_GLM_DEGENERACY_COLLINEARITY_H
#define RX_MODEL_GLM_DEGENERACY_COLLINEARITY_H

#include "model/linear_fit.h"

/* Sets the flags (one per term) of such terms. Terms already flagged count as absent. */
rx_status rx_find_collinear(rx_arena *scratch, const rx_linear_problem *problem, bool *dropped,
                            rx_error *error);

#endif
