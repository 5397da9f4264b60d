/* Terms that depend linearly on earlier ones, to rounding level. */
#ifndef RX_MODEL_COLLINEAR_H
#define RX_MODEL_COLLINEAR_H

#include "model/model.h"

/* Sets the flags (one per term) of such terms. Terms already flagged count as absent. */
rx_status rx_find_collinear(rx_arena *scratch, const rx_problem *problem, bool *dropped,
                            rx_error *error);

#endif
