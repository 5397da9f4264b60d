/* The figure `learning_curve`: a panel for each metric, over the number of training rows. */
#include "report/figures/parts/captions.h"

#include <string.h>

static rx_band curve_of(rx_arena *arena, const rx_result_table *table, const char *model,
                        const rx_metric *metric, const char *column) {
    rx_band curve = {0};
    for (size_t row = 0; row < table->rows; row++) {
        double value = rx_result_cell_at(table, row, column)->number;
        if (isfinite(value) && strcmp(rx_result_cell_at(table, row, "model")->text, model) == 0 &&
            strcmp(rx_result_cell_at(table, row, "metric")->text, metric->name) == 0)
            rx_curve_add_xy(arena, &curve, rx_result_cell_at(table, row, "rows")->number, value);
    }
    return curve;
}

static void draw_panel(rx_plot *plot, const rx_result_table *table, const char *const *models,
                       const rx_metric *metric) {
    size_t count = plot->entry_count;
    rx_band *curves = RX_NEW(plot->arena, rx_band, 2 * count), *training = curves + count;
    for (size_t entry = 0; entry < count; entry++) {
        curves[entry] = curve_of(plot->arena, table, models[entry], metric, "held_out");
        training[entry] = curve_of(plot->arena, table, models[entry], metric, "train");
    }
    rx_extent rows = rx_extent_of(curves, count, 'x');
    if (!isfinite(rows.low))
        return;
    rx_extent_add(&rows, 0);
    rx_plot_axis(plot, 'x', "Training rows", rows, RX_AXIS_WHOLE);
    /* On few rows a held-out loss can be huge, and a training loss next to nothing. */
    rx_extent values = rx_extent_of(curves, count, 'y'), all = rx_extent_of(curves, 2 * count, 'y');
    bool is_loss = metric->direction == RX_LOWER_IS_BETTER && values.low > 0;
    rx_extent_add(&values, is_loss ? fmax(all.low, values.low / 4) : all.low);
    rx_extent_add(&values, all.high);
    rx_plot_axis(plot, 'y', rx_caption_metric(plot, metric), values,
                 is_loss ? RX_AXIS_LOG_IF_WIDE : RX_AXIS_LINEAR);
    rx_text dotted = rx_text_new(plot->arena);
    for (size_t entry = 0; entry < count; entry++)
        if (training[entry].count)
            rx_text_item(&dotted, "\n",
                         "data index %zu using 1:2 with lines ls %zu lw 1.3 dt (2,4)",
                         rx_plot_band(plot, training[entry]), entry + 1);
    rx_plot_curves(plot, curves, RX_AS_JOINED_POINTS, dotted.length ? dotted.chars : NULL);
}

bool rx_draw_learning_curve(rx_plot *plot, const rx_results *results) {
    const rx_result_table *table = rx_find_result_table(results, "learning_curve");
    if (!table)
        return false;
    const char **models = RX_NEW(plot->arena, const char *, results->model_count);
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_model_spec *spec = results->models[model].spec;
        if (!curve_of(plot->arena, table, spec->name, spec->tune_metric, "rows").count)
            continue;
        models[plot->entry_count] = spec->name;
        rx_key_model(plot, results, model, "");
        /* Markers tell the models apart here, since dots mean the training rows. */
        plot->entries[plot->entry_count - 1].style.dash = rx_dash(0);
    }
    plot->title = "Learning curves";
    plot->how_to_read =
        "A held-out curve that is still improving at its right end would gain from more rows. As "
        "rows are added, it and the dotted training curve close in on each other.";
    rx_note_validation(plot, results);
    rx_plot_note(plot, "Dotted lines are of the training rows.");
    plot->panel_height = 220;
    plot->columns = plot->medium->aspect > 0 ? 3 : 1;
    const rx_metric *metric, *first = results->experiment->report.rank_by;
    draw_panel(plot, table, models, first);
    for (size_t i = 0; (metric = rx_metric_at(i)); i++)
        if (metric != first)
            draw_panel(plot, table, models, metric);
    return plot->panels > 0;
}
