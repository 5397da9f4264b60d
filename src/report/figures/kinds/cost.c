/* The figure `cost`: the mean cost at every threshold, beside the rules that need no model. */
#include "report/figures/parts/captions.h"

#include "report/figures/parts/operating_points.h"
#include "report/figures/parts/threshold_axes.h"

static double cost_of_rule(const rx_results *results, size_t rule) {
    return rx_measure_of(&results->trivial[rule].evaluation, "cost")->value;
}

static void draw_panel(rx_plot *plot, const rx_results *results, const rx_threshold_axis *axis,
                       rx_extent costs) {
    rx_band *curves = rx_threshold_curves(plot, results, axis, offsetof(rx_threshold_row, cost));
    for (size_t rule = 0; rule < RX_TRIVIAL_RULES; rule++) {
        rx_band *line = &curves[rx_baseline_of(results) + rule];
        rx_curve_add_xy(plot->arena, line, axis->extent.low, cost_of_rule(results, rule));
        rx_curve_add_xy(plot->arena, line, axis->extent.high, cost_of_rule(results, rule));
    }
    rx_plot_axis(plot, 'x', axis->label, axis->extent, 0);
    rx_plot_axis(plot, 'y', "Cost per row", costs, 0);
    rx_plot_threshold_curves(plot, results, curves);
}

bool rx_draw_cost(rx_plot *plot, const rx_results *results) {
    if (!results->dataset->outcome.has_costs)
        return false;
    rx_extent costs = RX_NO_EXTENT;
    for (size_t index = 0; index < rx_baseline_of(results); index++) {
        const rx_model_result *model = &results->models[index];
        for (size_t i = 0; i < model->evaluation.threshold_count; i++)
            rx_extent_add(&costs, model->evaluation.thresholds[i].cost);
    }
    rx_key_thresholds(plot, results);
    rx_note_validation(plot, results);
    rx_threshold_axis *axes;
    size_t axis_count = rx_threshold_axes(plot, results, &axes);
    if (!axis_count)
        return false;
    for (size_t rule = 0; rule < RX_TRIVIAL_RULES; rule++)
        rx_extent_add(&costs, cost_of_rule(results, rule));
    rx_key_trivial_rules(plot);

    plot->title = "What each threshold would cost";
    plot->how_to_read =
        "A model saves something only where its curve lies below both grey lines. The lowest point "
        "of a held-out curve flatters the model, so let it learn its own with 'threshold: cost'.";
    if (axis_count > 1) {
        plot->columns = 2;
        plot->panel_width = 250;
        plot->panel_height = 220;
    }
    for (size_t axis = 0; axis < axis_count; axis++)
        draw_panel(plot, results, &axes[axis], costs);
    return true;
}
