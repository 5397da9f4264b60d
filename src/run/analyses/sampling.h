/* What the analyses behind the figures share: a sample of the rows small enough to draw, and the
 * final fit's scores on a grid of feature values. */
#ifndef RX_RUN_ANALYSES_SAMPLING_H
#define RX_RUN_ANALYSES_SAMPLING_H

#include "run/analyses/analysis.h"
#include "run/analyses/figure_data.h"

/* The columns that a figure puts on its axes. */
typedef struct {
    const rx_column *columns[2];
    size_t count;
} rx_axis_features;

/* A model's columns if it has one or two and they are numbers; otherwise none. */
rx_axis_features rx_axis_features_of(const rx_experiment *experiment, const rx_model_spec *spec);

/* About `most` rows of data.path, spread evenly. With `by_class`, rare classes get more than their
 * share, so that they can be seen. */
rx_rows rx_sample_rows(rx_arena *arena, const rx_dataset *dataset, size_t most, bool by_class);

/* A sample of the rows that have all the features: x is the first feature, and y the second or
 * else the target. */
rx_dots rx_sample_dots(const rx_gathering *gathering, rx_axis_features features, rx_rows *rows);
/* With two classes, 1 for the positive one and 0 for the other. */
double rx_target_as_number(const rx_dataset *dataset, size_t row);
/* Finds the least and the greatest value. False if they do not differ. */
bool rx_value_range(const double *values, size_t count, double range[2]);

/* The final fit's scores at `count` points. `values` has an array for each axis feature. */
rx_status rx_score_grid(rx_arena *arena, const rx_results *results, const rx_model_result *model,
                        const double *const *values, size_t count, rx_scores *scores,
                        rx_error *error);

#endif
