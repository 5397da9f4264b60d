/* One function for each figure, listed in ../catalogue.c. Each fills a plot, or returns false if
 * the figure does not apply to these results. */
#ifndef RX_REPORT_FIGURES_KINDS_KINDS_H
#define RX_REPORT_FIGURES_KINDS_KINDS_H

#include "report/figures/figures.h"
#include "report/figures/parts/curves.h"
#include "run/analyses/figure_data.h"

/* Figures of all models. */
bool rx_draw_accuracy_vs_f1(rx_plot *plot, const rx_results *results);
bool rx_draw_roc(rx_plot *plot, const rx_results *results);
bool rx_draw_pr(rx_plot *plot, const rx_results *results);
bool rx_draw_gains(rx_plot *plot, const rx_results *results);
bool rx_draw_loss(rx_plot *plot, const rx_results *results);
bool rx_draw_thresholds(rx_plot *plot, const rx_results *results);
bool rx_draw_cost(rx_plot *plot, const rx_results *results);
bool rx_draw_calibration(rx_plot *plot, const rx_results *results);
bool rx_draw_decision_curve(rx_plot *plot, const rx_results *results);
bool rx_draw_subgroups(rx_plot *plot, const rx_results *results);
bool rx_draw_importance(rx_plot *plot, const rx_results *results);
bool rx_draw_coefficients(rx_plot *plot, const rx_results *results);
bool rx_draw_learning_curve(rx_plot *plot, const rx_results *results);
bool rx_draw_tuning(rx_plot *plot, const rx_results *results);

/* Figures of one model, which is never the baseline. */
bool rx_draw_effects(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_scores(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_confusion(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_fit(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_boundary(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_margins(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_residuals(rx_plot *plot, const rx_results *results, size_t model);
bool rx_draw_qq(rx_plot *plot, const rx_results *results, size_t model);

bool rx_draw_sweep(rx_plot *plot, const rx_sweep_results *sweep);

#endif
