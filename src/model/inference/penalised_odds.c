/* Under a penalty every level and every softmax class has an estimate, and only their differences
 * are odds ratios. This file forms the differences that a fit without a penalty would show. */
#include "model/inference/penalised_odds.h"

#include "base/text.h"
#include "features/transform/contrasts.h"

#include <math.h>

/* A dropped term has no estimate, and adds nothing to the predictor. */
static double effect_of(const rx_coefficient *row) {
    return isnan(row->estimate) ? 0 : row->estimate;
}

void rx_contrast_penalised_odds(rx_arena *arena, const rx_transform *transform, rx_penalty penalty,
                                size_t reference_class, rx_inference *inference) {
    if (penalty.l1 == 0 && penalty.l2 == 0)
        return;
    size_t width = rx_transform_width(transform);
    rx_arena *scratch = rx_arena_new(arena);
    double *estimates = RX_NEW(scratch, double, width);
    bool changed = false;
    for (size_t first = 0; first < inference->coefficient_count; first += width) {
        rx_coefficient *rows = inference->coefficients + first;
        for (size_t j = 0; j < width; j++) {
            estimates[j] = effect_of(&rows[j]);
            if (reference_class != RX_NONE)
                estimates[j] -= effect_of(&inference->coefficients[reference_class * width + j]);
        }
        const double *contrasts = rx_transform_contrasts(scratch, transform, estimates);
        for (size_t j = 0; j < width; j++)
            if (!isnan(rows[j].odds_ratio)) {
                changed |= contrasts[j] != rows[j].estimate;
                rows[j].odds_ratio = exp(contrasts[j]);
            }
        rx_release(contrasts);
    }
    rx_arena_free(scratch);
    if (changed)
        inference->note = rx_format(
            arena,
            "%s Odds ratios are against %s, so they need not be the exponentials of the estimates.",
            inference->note ? inference->note : "",
            reference_class == RX_NONE
                ? "each column's reference level, which shows 1"
                : "the reference class and each column's reference level, which show 1");
}
