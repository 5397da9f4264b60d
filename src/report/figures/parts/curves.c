/* Draws a panel of curves or points, with their intervals. */
#include "report/figures/parts/curves.h"

#include "base/parallel.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_sys.h>

enum { POINTS_IN_A_PANEL = 6000, VALUE_COLUMN = 76 };

void rx_curve_add(rx_arena *arena, rx_band *curve, rx_band_point point) {
    rx_band_point *points = (rx_band_point *)curve->points;
    *RX_PUSH(arena, points, curve->count) = point;
    curve->points = points;
}

void rx_curve_add_xy(rx_arena *arena, rx_band *curve, double x, double y) {
    rx_curve_add(arena, curve, (rx_band_point){x, y, NAN, NAN});
}

bool rx_curves_have_bounds(const rx_band *curves, size_t count) {
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < curves[c].count; i++)
            if (curves[c].points[i].low < curves[c].points[i].high)
                return true;
    return false;
}

double rx_place_in_row(size_t row, size_t entry, size_t count) {
    return (double)row + 0.5 + ((double)entry + 1) / ((double)count + 1);
}

double rx_row_height(size_t count) {
    return 13 * ((double)count + 1);
}

size_t *rx_largest_positions(rx_arena *arena, const double *sizes, size_t count, size_t most) {
    size_t *positions = RX_NEW(arena, size_t, count), kept = 0;
    bool *chosen = RX_NEW(arena, bool, count);
    gsl_sort_largest_index(positions, most, sizes, 1, count);
    for (size_t i = 0; i < most; i++)
        chosen[positions[i]] = true;
    for (size_t i = 0; i < count; i++)
        if (chosen[i])
            positions[kept++] = i;
    return positions;
}

/* Writes at most `most` points, including both ends. */
static void put_curve(rx_plot *plot, rx_band curve, size_t most) {
    rx_band kept = {0};
    size_t count = rx_min(curve.count, most);
    for (size_t i = 0; i < count; i++)
        rx_curve_add(plot->arena, &kept,
                     curve.points[count > 1 ? i * (curve.count - 1) / (count - 1) : 0]);
    rx_plot_band(plot, kept);
}

static bool coincide(rx_band a, rx_band b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (gsl_fcmp(a.points[i].x, b.points[i].x, 1e-4) ||
            gsl_fcmp(a.points[i].y, b.points[i].y, 1e-4))
            return false;
    return a.count == b.count && a.count > 0;
}

static bool any_hidden(const rx_band *curves, size_t count) {
    for (size_t a = 0; a < count && count <= RX_MOST_BANDS; a++)
        for (size_t b = 0; b < a; b++)
            if (coincide(curves[a], curves[b]))
                return true;
    return false;
}

/* Writes a block with a row for each entry, and returns the clause that draws its markers. */
static const char *put_marks(rx_plot *plot, const rx_band_point *marks) {
    size_t block = rx_plot_block(plot);
    for (size_t i = 0; i < plot->entry_count; i++)
        rx_plot_row(plot, (double[]){marks[i].x, marks[i].y, (double)i + 1}, 3);
    return rx_format(
        plot->arena,
        "for [i=1:%zu] data index %zu using 1:($3 == i ? $2 : NaN) with points ls i ps 1.15",
        plot->entry_count, block);
}

static void draw_curves(rx_plot *plot, const rx_band *curves, rx_curve_style look,
                        const char *beneath, const rx_band_point *marks) {
    size_t count = plot->entry_count;
    const char *each = rx_format(plot->arena, "for [i=1:%zu] data index i%+ld using", count,
                                 (long)plot->blocks - 1);
    for (size_t c = 0; c < count; c++)
        put_curve(plot, curves[c], rx_max(POINTS_IN_A_PANEL / count, 60));
    bool bounds = rx_curves_have_bounds(curves, count);
    if (plot->panels == 0 && any_hidden(curves, count))
        rx_plot_note(plot, "Some curves coincide.");

    rx_text out = rx_text_new(plot->arena);
    if (beneath)
        rx_text_printf(&out, "%s\n", beneath);
    if (look == RX_AS_LINES) {
        if (bounds && count <= RX_MOST_BANDS)
            rx_text_printf(
                &out, "%s 1:3:4 with filledcurves ls i fillstyle transparent solid 0.08 noborder\n",
                each);
        rx_text_printf(&out, "%s 1:2 with lines ls i", each);
        if (marks)
            rx_text_printf(&out, "\n%s", put_marks(plot, marks));
    } else if (look == RX_AS_ROWS) {
        plot->right = fmax(plot->right, VALUE_COLUMN);
        plot->column_gap = VALUE_COLUMN + 12;
        rx_plot_command(plot, "set x2range [0:1]\nshown(v) = sprintf(v == 0 || (abs(v) > 0.01 && "
                              "abs(v) < 10) ? \"%%.3f\" : abs(v) < 10 ? \"%%.2g\" : \"%%.4g\", v)");
        if (bounds)
            rx_text_printf(
                &out, "%s 2:(valid(3) ? $1 : NaN):3:4 with xerrorbars ls i lw 1.3 dt solid pt -1\n",
                each);
        /* gnuplot 5.4 crashes if no label has a valid position, so invalid ones go to row 0. */
        rx_text_printf(
            &out,
            "%s 2:1 with points ls i\n%s (1):(valid(1) ? $1 : 0):(valid(2) ? shown($2) : \"\") "
            "axes x2y1 with labels left offset 0.7,0 font \",11\"",
            each, each);
    } else {
        if (bounds && count <= RX_MOST_BANDS)
            rx_text_printf(
                &out, "%s 1:(valid(3) ? $2 : NaN):3:4 with yerrorbars ls i lw 1 dt solid pt -1\n",
                each);
        rx_text_printf(&out, "%s 1:2 with %s ls i", each,
                       look == RX_AS_POINTS ? "points" : "linespoints");
    }
    if (plot->panels == 0 && !plot->hide_key)
        rx_text_printf(&out, "\nfor [i=1:%zu] keyentry with %s ls i title Name[i]", count,
                       marks || look == RX_AS_JOINED_POINTS ? "linespoints"
                       : look == RX_AS_LINES                ? "lines"
                                                            : "points");
    if (plot->panels == 0)
        rx_plot_command(plot, "# One block for each line style: %s, low, high.",
                        look == RX_AS_ROWS ? "row, value" : "x, y");
    rx_plot_panel(plot, "%s", out.chars);
}

void rx_plot_curves(rx_plot *plot, const rx_band *curves, rx_curve_style look,
                    const char *beneath) {
    draw_curves(plot, curves, look, beneath, NULL);
}

void rx_plot_marked_lines(rx_plot *plot, const rx_band *curves, const rx_band_point *marks) {
    draw_curves(plot, curves, RX_AS_LINES, NULL, marks);
}
