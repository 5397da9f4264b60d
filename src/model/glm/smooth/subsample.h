/* Weighted samples of rows that stand in for all of them. */
#ifndef RX_MODEL_GLM_SMOOTH_SUBSAMPLE_H
#define RX_MODEL_GLM_SMOOTH_SUBSAMPLE_H

#include "model/linear_fit.h"

/* Takes about `count` rows, each with a chance in proportion to its importance but at most 1. Their
 * weights are the given ones (NULL: 1) over that chance, so weighted sums keep their expectation.
 * The choice is systematic and needs no random numbers. */
rx_sample rx_subsample_by_importance(rx_arena *arena, const rx_sample *sample,
                                     const double *weights, const double *importance, size_t count);

/* About `count` rows, in equal shares from the classes as far as they go. Unless `singled_out` is
 * RX_NONE, that class gets one share and all others together the second. */
rx_sample rx_subsample_by_class(rx_arena *arena, const rx_sample *sample, size_t classes,
                                size_t singled_out, size_t count);

#endif
