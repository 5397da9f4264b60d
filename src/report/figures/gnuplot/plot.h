/* A figure while it is being built: its gnuplot commands, its data, and the room that its text
 * needs. Lengths are pixels of the SVG. Users' text must pass through rx_gnuplot_string(). */
#ifndef RX_REPORT_FIGURES_GNUPLOT_PLOT_H
#define RX_REPORT_FIGURES_GNUPLOT_PLOT_H

#include "metrics/evaluation.h"
#include "report/figures/gnuplot/labels.h"
#include "report/figures/gnuplot/medium.h"
#include "report/figures/gnuplot/style.h"

enum { RX_FONT_SIZE = 13, RX_LONGEST_NAME = 100, RX_LONGEST_LABEL = 48 };

typedef struct {
    rx_style style;
    const char *label;
} rx_key_entry;

typedef struct {
    rx_arena *arena;
    const rx_experiment *experiment;
    const rx_medium *medium;
    const char *name;
    const char *title;
    const char *how_to_read; /* for the page */
    rx_text note;            /* small print under the title */

    /* Panels fill rows of `columns`. Set their size before their axes. A medium of a fixed size
     * stretches them, though not below the least size, and keeps square ones square. The script
     * knows a panel's final size as `Wide` and `Tall`. */
    size_t columns, panels;
    double panel_width, panel_height;
    double least_width, least_height;
    double fitted_width, fitted_height; /* what the layout of a draft gave them, or 0 */
    double left, right, bottom;         /* the room around the panels for their labels */
    double column_gap, row_gap;
    double headroom; /* above the first row, for the titles of panels */

    /* The script knows entry i as `linestyle i` and `Name[i]`, counting from 1. */
    rx_key_entry *entries;
    size_t entry_count;
    bool hide_key;

    rx_text arrays, commands, data;
    size_t blocks;
    /* For x and y: the latest commands that set the axis up, and the one that undoes its scale. */
    const char *axis_commands[2], *axis_resets[2];
} rx_plot;

rx_plot *rx_plot_new(rx_arena *arena, const char *name, const rx_experiment *experiment);
/* The length that a panel will have along the axis 'x' or 'y'. */
double rx_panel_length(const rx_plot *plot, char axis);
/* Adds a sentence to the note. */
void rx_plot_note(rx_plot *plot, const char *format, ...) RX_PRINTF(2, 3);
void rx_plot_entry(rx_plot *plot, rx_style style, const char *label);
/* Defines a gnuplot array of texts. Returns the width of the widest. */
double rx_plot_array(rx_plot *plot, const char *name, const char *const *texts, size_t count);
void rx_plot_command(rx_plot *plot, const char *format, ...) RX_PRINTF(2, 3);
/* Draws a panel. The clauses of its plot command come one to a line. */
void rx_plot_panel(rx_plot *plot, const char *format, ...) RX_PRINTF(2, 3);

/* Starts a block of the data file, which the script calls `data`, and returns its `index`.
 * Every block needs a row. */
size_t rx_plot_block(rx_plot *plot);
void rx_plot_row(rx_plot *plot, const double *numbers, size_t count);
/* A block of x, y, low and high. */
size_t rx_plot_band(rx_plot *plot, rx_band band);

/* Returns the whole script. `formats` holds the rx_figure_format bits that it draws by default. */
const char *rx_plot_script(const rx_plot *plot, unsigned formats);
/* "svg", "png", "pdf" */
const char *rx_figure_extension(unsigned format);

#endif
