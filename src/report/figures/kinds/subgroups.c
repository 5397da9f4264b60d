/* The figure `subgroups`: the leading model's main metrics in each level, one panel a metric. */
#include "report/figures/parts/captions.h"

#include "base/parallel.h"
#include "run/analyses/subgroups/subgroups.h"

enum { MOST_LEVELS = 40, LONGEST_COLUMN = 24, LONGEST_LEVEL = 32 };

/* The levels that the page names, and then the largest. */
static const size_t *choose_levels(rx_arena *arena, const rx_subgroups *subgroups, size_t count) {
    double *priorities = RX_NEW(arena, double, subgroups->count);
    for (size_t i = 0; i < subgroups->count; i++) {
        const rx_subgroup *each = &subgroups->items[i];
        priorities[i] = each->has_gap ? 1 : each->is_weakest ? 0 : -1 / each->rows;
    }
    return rx_largest_positions(arena, priorities, subgroups->count, count);
}

static const char *label_level(rx_arena *arena, const rx_dataset *dataset,
                               const rx_subgroup *subgroup) {
    const rx_subgroup_column *column = &dataset->subgroup_columns[subgroup->column];
    return rx_format(arena, "%s: %s, n = %s", rx_shorten(arena, column->name, LONGEST_COLUMN),
                     rx_shorten(arena, column->levels[subgroup->level], LONGEST_LEVEL),
                     rx_format_rows(arena, subgroup->rows));
}

static void draw_panel(rx_plot *plot, const rx_metric *metric, double overall, rx_band *curve) {
    rx_extent extent = rx_extent_of(curve, 1, 'y');
    rx_extent_add(&extent, overall);
    rx_plot_axis(plot, 'x', rx_caption_metric(plot, metric), extent, RX_AXIS_LINEAR);
    rx_plot_command(plot, "unset arrow 1");
    if (isfinite(overall))
        rx_plot_command(
            plot, "set arrow 1 from %.6g, graph 0 to %.6g, graph 1 nohead lc \"#808080\" dt (5,5)",
            overall, overall);
    rx_plot_curves(plot, curve, RX_AS_ROWS, NULL);
}

bool rx_draw_subgroups(rx_plot *plot, const rx_results *results) {
    rx_arena *arena = plot->arena;
    const rx_subgroups *subgroups = NULL;
    for (size_t model = 0; !subgroups && model < results->model_count; model++)
        subgroups = rx_figure_data(results, "subgroups", model);
    if (!subgroups)
        return false;
    size_t count = rx_min(subgroups->count, MOST_LEVELS);
    const size_t *chosen = choose_levels(arena, subgroups, count);
    const char **labels = RX_NEW(arena, const char *, count);
    rx_band curves[RX_SUBGROUP_METRICS] = {{0}};
    for (size_t row = 0; row < count; row++) {
        const rx_subgroup *each = &subgroups->items[chosen[row]];
        if (row && each->column != subgroups->items[chosen[row - 1]].column)
            rx_plot_command(plot,
                            "set arrow %zu from graph 0, first %zu.5 to graph 1, first %zu.5 "
                            "nohead lc \"#B0B0B0\"  # between two columns",
                            row + 1, row, row);
        for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++) {
            rx_estimate at = each->estimates[m];
            rx_curve_add(arena, &curves[m],
                         (rx_band_point){rx_place_in_row(row, 0, 1), at.value, at.low, at.high});
        }
        labels[row] = label_level(arena, results->dataset, each);
    }
    plot->title = "Results by subgroup";
    plot->how_to_read = "The dashed line is the value in all rows. A level whose interval lies "
                        "wholly on its worse side is served less well than the rest.";
    rx_key_model(plot, results, subgroups->model, "");
    plot->hide_key = true;
    rx_plot_note(plot, "Model: %s.", rx_caption_model(plot, results, subgroups->model));
    rx_note_validation(plot, results);
    rx_note_intervals(plot, "Bars", curves, RX_SUBGROUP_METRICS);
    if (count < subgroups->count)
        rx_plot_note(plot, "Of %zu levels, the weakest and the largest are shown.",
                     subgroups->count);
    plot->columns = RX_SUBGROUP_METRICS;
    plot->panel_width = 170;
    rx_plot_rows(plot, labels, count, rx_row_height(1));
    for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++)
        draw_panel(plot, subgroups->metrics[m], subgroups->overall[m], &curves[m]);
    return true;
}
