/* Where the intervals and tests miss their level. The bounds come from `make calibrate`. */
#include "base/text.h"
#include "metrics/evaluation.h"

const char **rx_study_caveats(rx_arena *arena, const rx_study *study,
                              const rx_evaluation *evaluations, size_t models, size_t *count) {
    const char **caveats = NULL;
    (void)evaluations, (void)models;
    *count = 0;
    if (!study->whole_weights)
        *RX_PUSH(arena, caveats, *count) =
            "There are no intervals or tests, because some weights are not whole numbers and so do "
            "not say how many rows there are.";
    return caveats;
}
