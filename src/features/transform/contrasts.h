/* Coefficients against the reference levels, for a transform that keeps all levels. */
#ifndef RX_FEATURES_TRANSFORM_CONTRASTS_H
#define RX_FEATURES_TRANSFORM_CONTRASTS_H

#include "features/transform.h"

/* Given a coefficient in the data's units for each term, returns the contrasts that a coding
 * without the reference levels would show; a term with a reference level gets 0. The transform must
 * have been learned, not loaded. Without `all_levels` its coefficients are contrasts already. */
double *rx_transform_contrasts(rx_arena *arena, const rx_transform *transform,
                               const double *estimates);

#endif
