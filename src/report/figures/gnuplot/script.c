/* Writes a plot's gnuplot script. */
#include "report/figures/gnuplot/layout.h"

#include "base/parallel.h"

#include <math.h>

enum { LARGEST_PNG = 8000 };

const char *rx_figure_extension(unsigned format) {
    return format == RX_FIGURE_SVG ? "svg" : format == RX_FIGURE_PNG ? "png" : "pdf";
}

static void put_texts(rx_text *out, const rx_plot *plot, const rx_canvas *canvas) {
    if (plot->medium->has_heading)
        rx_text_printf(out, "heading = %s\nnote = %s\n",
                       rx_gnuplot_string(plot->arena, plot->title), canvas->note);
    if (plot->entry_count && !plot->hide_key) {
        rx_text_printf(out, "array Name[%zu]\n", plot->entry_count);
        for (size_t i = 0; i < plot->entry_count; i++)
            rx_text_printf(out, "Name[%zu] = %s\n", i + 1,
                           rx_gnuplot_string(plot->arena, plot->entries[i].label));
    }
    rx_text_put(out, plot->arrays.chars);
}

/* The scale factors make fonts, lines and points equally large in SVG, PNG and PDF. Cairo
 * scales dashes with the line width by itself. */
static void put_terminals(rx_text *out, const rx_plot *plot) {
    rx_text_printf(
        out,
        "    if (format eq \"svg\") { set terminal svg size W,H @look dashlength 1.3 }\n"
        "    if (format eq \"png\") { set terminal pngcairo size W*zoom,H*zoom @look \\\n"
        "        fontscale 0.75*zoom linewidth zoom pointscale 1.3*zoom dashlength 3.5 }\n"
        "    if (format eq \"pdf\") { set terminal pdfcairo size W/96*k,H/96*k @look \\\n"
        "        fontscale 0.5625*k linewidth 1.5*k pointscale 1.15*k dashlength 3 }\n"
        "    set output \"%s.\".format\n",
        plot->name);
}

static void put_frame(rx_text *out, const rx_plot *plot, const rx_canvas *canvas) {
    rx_text_put(out,
                "    reset\n"
                "    set border 3 back linecolor \"#444444\"; set tics out nomirror scale 0.5,0\n"
                "    set grid back linetype 1 linecolor \"#E8E8E8\"; set errorbars 0.6\n"
                "    svg = format eq \"svg\"  # its lines of text lie farther apart\n"
                "    set xtics offset 0,0.3*svg; set xlabel offset 0,0.7*svg; set key spacing "
                "1.3-0.3*svg\n");
    for (size_t i = 0; i < plot->entry_count; i++) {
        rx_style style = plot->entries[i].style;
        rx_text_printf(out, "    set style line %zu lc \"%s\" dt %s lw %g pt %d ps 0.75\n", i + 1,
                       style.colour, style.dash, style.width, style.point);
    }
    if (plot->medium->has_heading)
        rx_text_printf(
            out,
            "    set label heading at screen %d/W, 1-22/H font \",%d\"\n"
            "    set label note at screen %d/W, 1-43/H font \",%d\" textcolor \"#555555\"\n",
            RX_PAD, RX_TITLE_SIZE, RX_PAD, RX_NOTE_SIZE);
    if (plot->hide_key || plot->entry_count == 0)
        rx_text_put(out, "    unset key\n");
    else
        rx_text_printf(out,
                       "    set key at screen %.0f/W, 1-%.0f/H left top Left reverse horizontal "
                       "maxcolumns 1 samplen 5 \\\n        width -strlen(Name[%zu]) noautotitle\n",
                       canvas->key_left, canvas->key_top, canvas->widest_entry + 1);
    rx_text_printf(out,
                   "    set multiplot layout %zu,%zu margins %.0f/W, %.0f/W, 1-%.0f/H, 1-%.0f/H "
                   "spacing %.0f/W, %.0f/H\n\n",
                   rx_blocks(plot->panels, plot->columns), rx_min(plot->columns, plot->panels),
                   canvas->panels_left, canvas->panels_right, canvas->panels_bottom,
                   canvas->panels_top, plot->column_gap, plot->row_gap);
}

const char *rx_plot_script(const rx_plot *plot, unsigned formats) {
    rx_canvas canvas = rx_plot_canvas(plot);
    /* Rounded up, since gnuplot rounds the size of a PNG down. */
    double zoom = ceil(1e4 * plot->medium->dpi * canvas.inches / canvas.width - 1e-6) / 1e4;
    rx_text out = rx_text_new(plot->arena);
    rx_text_printf(&out,
                   "# To draw this figure again, in this folder:  gnuplot %s.gp\n"
                   "# In other formats:  gnuplot -e 'formats = \"svg png pdf\"' %s.gp\n"
                   "set encoding utf8\n"
                   "if (!exists(\"formats\")) { formats = \"",
                   plot->name, plot->name);
    for (unsigned format = RX_FIGURE_SVG; format <= RX_FIGURE_PDF; format *= 2)
        if (formats & format)
            rx_text_printf(&out, "%s%s", formats & (format - 1) ? " " : "",
                           rx_figure_extension(format));
    rx_text_printf(&out,
                   "\" }\n"
                   "data = \"%s.dat\"\n"
                   "W = %.1f; H = %.1f; zoom = %.4f  # in pixels; the PNG has zoom times as many\n"
                   "inches = %.4f; k = 96*inches/W  # the width of the PDF\n"
                   "Wide = %.1f; Tall = %.1f  # the size that the margins below leave a panel\n"
                   "look = 'noenhanced font \"sans-serif,%d\" background \"white\" rounded'\n\n",
                   plot->name, canvas.width, canvas.height,
                   fmin(zoom, LARGEST_PNG / fmax(canvas.width, canvas.height)), canvas.inches,
                   canvas.panel_width, canvas.panel_height, RX_FONT_SIZE);
    put_texts(&out, plot, &canvas);
    rx_text_put(&out, "\ndo for [format in formats] {\n");
    put_terminals(&out, plot);
    put_frame(&out, plot, &canvas);
    rx_text_printf(&out, "%s    unset multiplot; unset output\n}\n", plot->commands.chars);
    return out.chars;
}
