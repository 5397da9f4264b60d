/* What the makers of pictures share. */
#ifndef RX_RUN_ANALYSES_SAMPLING_H
#define RX_RUN_ANALYSES_SAMPLING_H

#include "run/analyses/figure_data.h"

typedef struct {
    rx_arena *arena; /* for the picture */
    rx_arena *scratch;
    const rx_results *results;
    const rx_model_result *model;
    /* The model's columns, if it has one or two and they are numbers. */
    const rx_column *const *features;
    size_t feature_count;
} rx_subject;

/* About `most` rows of data.path, spread evenly. With `by_class`, rare classes get more than their
 * share, so that they can be seen. */
rx_rows rx_picture_sample(rx_arena *arena, const rx_dataset *dataset, size_t most, bool by_class);

/* A sample of the rows without a gap in the features: x is the first feature, and y the second or
 * else the target. */
rx_dots rx_picture_dots(const rx_subject *subject, rx_rows *rows);
/* The target as a number: with two classes, 1 for the positive one. */
double rx_picture_target(const rx_dataset *dataset, size_t row);
/* False if the values do not differ. */
bool rx_picture_range(const double *values, size_t count, double range[2]);

/* The final fit's answers where the features have these values. */
rx_status rx_picture_score(const rx_subject *subject, rx_arena *arena, const double *const *values,
                           size_t count, rx_scores *scores, rx_error *error);

/* Each sets its member, where it applies. */
rx_status rx_picture_fit(const rx_subject *subject, rx_pictures *pictures, rx_error *error);
rx_status rx_picture_boundary(const rx_subject *subject, rx_pictures *pictures, rx_error *error);
rx_status rx_picture_residuals(const rx_subject *subject, rx_pictures *pictures, rx_error *error);
void rx_picture_margins(const rx_subject *subject, rx_pictures *pictures);

#endif
