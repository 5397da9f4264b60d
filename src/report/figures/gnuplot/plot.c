/* Collects a figure's gnuplot commands and the contents of its data file. */
#include "report/figures/gnuplot/plot.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

rx_plot *rx_plot_new(rx_arena *arena, const char *name, const rx_experiment *experiment) {
    rx_plot *plot = RX_NEW(arena, rx_plot, 1);
    *plot = (rx_plot){.arena = arena,
                      .experiment = experiment,
                      .medium = rx_medium_of(experiment->report.style),
                      .name = name,
                      .note = rx_text_new(arena),
                      .columns = 1,
                      .panel_width = 460,
                      .panel_height = 330,
                      .least_width = 170,
                      .least_height = 115,
                      .left = 76,
                      .right = 24,
                      .bottom = 60,
                      .column_gap = 88,
                      .row_gap = 68,
                      .arrays = rx_text_new(arena),
                      .commands = rx_text_new(arena),
                      .data = rx_text_new(arena)};
    return plot;
}

double rx_panel_length(const rx_plot *plot, char axis) {
    if (plot->fitted_width > 0)
        return axis == 'x' ? plot->fitted_width : plot->fitted_height;
    return axis == 'x' ? plot->panel_width : plot->panel_height;
}

void rx_plot_note(rx_plot *plot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_text_put(&plot->note, plot->note.length ? " " : "");
    rx_text_vprintf(&plot->note, format, arguments);
    va_end(arguments);
}

void rx_plot_entry(rx_plot *plot, rx_style style, const char *label) {
    *RX_PUSH(plot->arena, plot->entries, plot->entry_count) = (rx_key_entry){style, label};
}

double rx_plot_array(rx_plot *plot, const char *name, const char *const *texts, size_t count) {
    double widest = 0;
    rx_text_printf(&plot->arrays, "array %s[%zu]\n", name, count);
    for (size_t i = 0; i < count; i++) {
        rx_text_printf(&plot->arrays, "%s[%zu] = %s\n", name, i + 1,
                       rx_gnuplot_string(plot->arena, texts[i]));
        widest = fmax(widest, RX_FONT_SIZE * rx_text_ems(texts[i]));
    }
    return widest;
}

static void put_lines(rx_text *out, const char *lines, const char *between) {
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        rx_text_append(out, lines, (size_t)(end - lines));
        rx_text_put(out, between);
    }
    rx_text_printf(out, "%s\n", lines);
}

void rx_plot_command(rx_plot *plot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *lines = rx_vformat(plot->arena, format, arguments);
    va_end(arguments);
    rx_text_put(&plot->commands, "    ");
    put_lines(&plot->commands, lines, "\n    ");
}

void rx_plot_panel(rx_plot *plot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *clauses = rx_vformat(plot->arena, format, arguments);
    va_end(arguments);
    rx_text_put(&plot->commands, "    plot ");
    put_lines(&plot->commands, clauses, ", \\\n         ");
    rx_plot_command(plot, "unset key; unset label; unset arrow");
    plot->panels++;
}

size_t rx_plot_block(rx_plot *plot) {
    rx_text_put(&plot->data, plot->blocks ? "\n\n" : "");
    return plot->blocks++;
}

void rx_plot_row(rx_plot *plot, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char digits[RX_NUMBER_SIZE] = "NaN";
        if (isfinite(numbers[i]))
            rx_format_number(numbers[i], digits);
        rx_text_put(&plot->data, digits);
        rx_text_put(&plot->data, i + 1 < count ? " " : "\n");
    }
}

size_t rx_plot_band(rx_plot *plot, rx_band band) {
    size_t block = rx_plot_block(plot);
    if (band.count == 0)
        rx_plot_row(plot, (double[]){NAN, NAN, NAN, NAN}, 4);
    for (size_t i = 0; i < band.count; i++) {
        rx_band_point point = band.points[i];
        rx_plot_row(plot, (double[]){point.x, point.y, point.low, point.high}, 4);
    }
    return block;
}
