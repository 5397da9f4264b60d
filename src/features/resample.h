/* Resampling of training rows, which makes their classes equally large. */
#ifndef RX_FEATURES_RESAMPLE_H
#define RX_FEATURES_RESAMPLE_H

#include "features/design.h"

/* Training rows with their outcomes. */
typedef struct {
    const rx_design *design;
    rx_truth truth;
} rx_sample;

typedef enum {
    RX_RESAMPLE_NONE,
    RX_RESAMPLE_OVER,
    RX_RESAMPLE_UNDER,
    RX_RESAMPLE_SMOTE
} rx_resampling;

/* Replaces the sample by one whose classes are equally large; absent classes stay absent. */
rx_status rx_resample(rx_arena *arena, rx_resampling method, size_t classes, uint64_t random_key,
                      rx_sample *sample, rx_error *error);

#endif
