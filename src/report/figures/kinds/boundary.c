/* The figure `boundary-N`: the predicted class over the plane of two numeric features. */
#include "report/figures/parts/captions.h"
#include "report/figures/parts/dots.h"

#include <string.h>

/* The negative class has the lighter shade, so that the two differ in grey too. */
static unsigned shade_of(const char *colour) {
    return rx_tint(colour, strcmp(colour, RX_NEGATIVE_COLOUR) == 0 ? 0.06 : 0.2);
}

/* Writes a block with both ends of each segment, and its colour if `labels` is given. */
static size_t put_segments(rx_plot *plot, rx_segments segments, const rx_label *labels,
                           size_t styles) {
    size_t block = rx_plot_block(plot);
    if (segments.count == 0)
        rx_plot_row(plot, (double[]){NAN, NAN, NAN, NAN}, 4);
    for (size_t i = 0; i < segments.count; i++) {
        rx_segment each = segments.items[i];
        double colour = labels ? shade_of(plot->entries[labels[i] % styles].style.colour) : 0;
        rx_plot_row(plot, (double[]){each.x[0], each.y[0], each.x[1], each.y[1], colour},
                    labels ? 5 : 4);
    }
    return block;
}

static void add_lines(rx_plot *plot, rx_text *clauses, rx_segments lines, double width,
                      const char *label) {
    rx_plot_entry(plot, (rx_style){"#222222", rx_dash(0), RX_NO_POINT, width}, label);
    if (lines.count > 0)
        rx_text_printf(clauses,
                       "\ndata index %zu using 1:2:($3-$1):($4-$2) with vectors nohead ls %zu",
                       put_segments(plot, lines, NULL, 0), plot->entry_count);
}

bool rx_draw_boundary(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_decision_boundary *plane = rx_figure_data(results, "boundary", model);
    if (!plane)
        return false;
    rx_title_model(plot, results, model, "Decision boundary");
    plot->how_to_read =
        plane->supports
            ? "The shade is the predicted class; only the ringed rows, which lie on or "
              "on the wrong side of their thin margin line, decide where the boundary goes."
            : "The shade is the predicted class and a dot's colour its actual one, so a "
              "dot on another class's shade is a mistake.";
    rx_note_final_fit(plot, results, &plane->dots);
    rx_plot_note(plot, "Shade: the predicted class.");
    size_t styles = rx_key_classes(plot, results, model);
    double size = rx_dot_size(&plane->dots);

    rx_text clauses = rx_text_new(plot->arena);
    rx_text_printf(
        &clauses,
        "data index %zu using 1:2:1:3:2:4:5 with boxxyerror fillstyle solid lc rgb variable",
        put_segments(plot, plane->regions, plane->region_labels, styles));
    /* The positive class is drawn last, on top. */
    bool positive_first = results->dataset->outcome.positive == 0;
    rx_plot_dots_by_class(plot, &plane->dots, styles);
    rx_text_printf(&clauses, "\nfor [i=%s] data index i using 1:2 with points ls i ps %g",
                   positive_first ? "2:1:-1" : rx_format(plot->arena, "1:%zu", styles), size);
    add_lines(plot, &clauses, plane->boundary, styles > 7 ? 1 : 2, "boundary");
    if (plane->supports)
        add_lines(plot, &clauses, plane->margins, 0.8, "margins (score ±1)");
    if (!plot->hide_key)
        rx_text_printf(&clauses,
                       "\nfor [i=1:%zu] keyentry with points ls i title Name[i]"
                       "\nfor [i=%zu:%zu] keyentry with lines ls i title Name[i]",
                       styles, styles + 1, plot->entry_count);
    if (plane->supports) {
        rx_plot_entry(plot, (rx_style){"#222222", rx_dash(0), 6, 0.7}, "support vectors");
        rx_text_printf(&clauses,
                       "\ndata index %zu using 1:2 with points ls %zu ps %g title Name[%zu]",
                       rx_plot_dots(plot, &plane->dots, plane->supports), plot->entry_count,
                       size + 0.55, plot->entry_count);
    }

    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', plane->features[0], rx_extent_of_values(plane->frame.x, 2),
                 RX_AXIS_TIGHT);
    rx_plot_axis(plot, 'y', plane->features[1], rx_extent_of_values(plane->frame.y, 2),
                 RX_AXIS_TIGHT);
    rx_plot_command(plot, "# Blocks: the shade's strips (two corners, colour), each class's rows "
                          "(x, y), lines (two ends).\nunset grid; set border 3 front");
    rx_plot_panel(plot, "%s", clauses.chars);
    return true;
}
