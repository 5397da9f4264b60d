/* Sorts the models by the scale of their thresholds, for figures that give each scale a panel. */
#ifndef RX_REPORT_FIGURES_PARTS_THRESHOLD_AXES_H
#define RX_REPORT_FIGURES_PARTS_THRESHOLD_AXES_H

#include "report/figures/kinds/kinds.h"

typedef struct {
    const char *label;
    rx_extent extent;
    bool *holds; /* by model */
} rx_threshold_axis;

/* One axis for probabilities, one for fitted scores and one for each marker's column, in the order
 * of the models. Returns how many there are, and notes it if some had no room. */
size_t rx_threshold_axes(rx_plot *plot, const rx_results *results, rx_threshold_axis **axes);

#endif
