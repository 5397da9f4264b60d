/* Writes the data and the key of scatter plots. */
#include "report/figures/parts/dots.h"

#include "base/number.h"
#include "base/parallel.h"
#include "report/figures/parts/captions.h"

#include <string.h>

size_t rx_key_classes(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_outcome *outcome = &results->dataset->outcome;
    size_t styles = rx_min(outcome->classes, RX_MOST_CLASS_STYLES);
    for (size_t index = 0; index < styles; index++) {
        rx_style style = rx_palette_style(index);
        if (outcome->kind == RX_TWO_CLASSES) {
            bool positive = index == outcome->positive;
            style.colour = positive ? rx_model_colour(results, model) : RX_NEGATIVE_COLOUR;
            style.point = positive ? 9 : 7;
        }
        const char *label = rx_caption_class(plot, results, index);
        double number;
        bool bare = rx_parse_number(label, strlen(label), '.', &number);
        rx_plot_entry(plot, style, bare ? rx_format(plot->arena, "class %s", label) : label);
    }
    if (styles < outcome->classes) {
        plot->hide_key = true;
        rx_plot_note(plot, "The %zu classes share their colours.", outcome->classes);
    }
    return styles;
}

size_t rx_plot_dots(rx_plot *plot, const rx_dots *dots, const bool *chosen) {
    size_t block = rx_plot_block(plot), count = 0;
    for (size_t i = 0; i < dots->count; i++)
        if (!chosen || chosen[i]) {
            rx_plot_row(plot, (double[]){dots->x[i], dots->y[i]}, 2);
            count++;
        }
    if (count == 0)
        rx_plot_row(plot, (double[]){NAN, NAN}, 2);
    return block;
}

void rx_plot_dots_by_class(rx_plot *plot, const rx_dots *dots, size_t styles) {
    bool *chosen = RX_NEW(plot->arena, bool, dots->count);
    for (size_t style = 0; style < styles; style++) {
        for (size_t i = 0; i < dots->count; i++)
            chosen[i] = dots->labels[i] % styles == style;
        rx_plot_dots(plot, dots, chosen);
    }
}

double rx_dot_size(const rx_dots *dots) {
    return dots->count > 600 ? 0.4 : dots->count > 100 ? 0.55 : 0.75;
}

rx_extent rx_extent_of_values(const double *values, size_t count) {
    rx_extent extent = RX_NO_EXTENT;
    for (size_t i = 0; i < count; i++)
        rx_extent_add(&extent, values[i]);
    return extent;
}
