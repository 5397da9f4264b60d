/* Draws curves with a marker where each model stands at its own threshold. */
#ifndef RX_REPORT_FIGURES_PARTS_OPERATING_POINTS_H
#define RX_REPORT_FIGURES_PARTS_OPERATING_POINTS_H

#include "report/figures/kinds/kinds.h"

typedef enum { RX_ROC_PLANE, RX_PR_PLANE } rx_curve_plane;

/* In both, the key's entries and `curves` begin with the models, in their order. */

/* The markers are the rates of the confusion matrix. Many classes have none. */
void rx_plot_ranking_curves(rx_plot *plot, const rx_results *results, const rx_band *curves,
                            rx_curve_plane plane);
/* The curves run over the threshold, and the markers lie on them at the final fit's. */
void rx_plot_threshold_curves(rx_plot *plot, const rx_results *results, const rx_band *curves);

#endif
