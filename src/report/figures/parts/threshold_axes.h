/* What the figures over the threshold share. Each scale that thresholds lie on gets a panel. */
#ifndef RX_REPORT_FIGURES_PARTS_THRESHOLD_AXES_H
#define RX_REPORT_FIGURES_PARTS_THRESHOLD_AXES_H

#include "report/figures/kinds/kinds.h"

typedef struct {
    const char *label;
    rx_extent extent;
    bool *has_model; /* by model: its thresholds lie on this scale */
} rx_threshold_axis;

/* Adds the user's models to the key, each with its final threshold. */
void rx_key_thresholds(rx_plot *plot, const rx_results *results);

/* One axis for probabilities, one for fitted scores and one for each marker's column, in the order
 * of the models. Returns how many there are, and notes it if some had no room. */
size_t rx_threshold_axes(rx_plot *plot, const rx_results *results, rx_threshold_axis **axes);

/* A curve for each entry of the key: the field of rx_threshold_row at `offset` for the models on
 * this axis, and an empty one for the others. */
rx_band *rx_threshold_curves(const rx_plot *plot, const rx_results *results,
                             const rx_threshold_axis *axis, size_t offset);

#endif
