/* The figure `thresholds`: precision, recall, F1 and accuracy at every threshold. */
#include "report/figures/parts/captions.h"

#include "report/figures/parts/operating_points.h"
#include "report/figures/parts/threshold_axes.h"

#include <stddef.h>

static const struct {
    const char *label;
    size_t offset;
} columns[] = {{"Precision", offsetof(rx_threshold_row, precision)},
               {"Recall", offsetof(rx_threshold_row, recall)},
               {"F1", offsetof(rx_threshold_row, f1)},
               {"Accuracy", offsetof(rx_threshold_row, accuracy)}};

static void draw_metric(rx_plot *plot, const rx_results *results, size_t column,
                        const rx_threshold_axis *axis) {
    rx_band *curves = rx_threshold_curves(plot, results, axis, columns[column].offset);
    rx_plot_axis(plot, 'x', axis->label, axis->extent, 0);
    rx_plot_axis(plot, 'y', rx_caption_text(plot, columns[column].label), RX_UNIT_EXTENT, 0);
    rx_plot_threshold_curves(plot, results, curves);
}

bool rx_draw_thresholds(rx_plot *plot, const rx_results *results) {
    rx_key_thresholds(plot, results);
    plot->title = "What each threshold would give";
    plot->how_to_read = rx_caption_text(
        plot, "A stricter threshold flags fewer rows, which trades recall for precision; a peak "
              "picked from these held-out curves flatters the model, so let it tune its own.");
    rx_note_validation(plot, results);
    plot->columns = 2;
    plot->panel_width = 250;
    plot->panel_height = 180;
    rx_threshold_axis *axes;
    size_t axis_count = rx_threshold_axes(plot, results, &axes);
    if (axis_count > (plot->medium->aspect > 0 ? 1 : 2))
        plot->columns = RX_COUNT(columns);
    for (size_t axis = 0; axis < axis_count; axis++)
        for (size_t column = 0; column < RX_COUNT(columns); column++)
            draw_metric(plot, results, column, &axes[axis]);
    return axis_count > 0;
}
