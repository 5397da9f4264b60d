/* Lays a plot out on a canvas that holds all its text, and writes the script. */
#include "report/figures/gnuplot/plot.h"

#include "base/parallel.h"
#include "config/experiment.h"

#include <math.h>
#include <string.h>

enum {
    PAD = 14,
    TITLE_SIZE = 15,
    NOTE_SIZE = 11,
    NOTE_LINE = 17,
    KEY_LINE = 20,
    KEY_SAMPLE = 60,
    LARGEST_PNG = 8000
};

/* Compression is most of what a PNG costs, so it gets no more pixels than a screen needs. */
static const double png_zoom = 1.5;

typedef struct {
    double width, height;
    double panels_top, panels_right, panels_bottom; /* from the top left corner */
    double key_left, key_top;
    size_t widest_entry; /* gnuplot is told to ignore its width, for which there is room */
    const char *note;    /* a gnuplot expression, broken into lines */
} canvas;

const char *rx_figure_extension(unsigned format) {
    return format == RX_FIGURE_SVG ? "svg" : format == RX_FIGURE_PNG ? "png" : "pdf";
}

/* Breaks the note at spaces into a gnuplot string expression. */
static const char *wrap_note(const rx_plot *plot, double *width, size_t *lines) {
    rx_text out = rx_text_new(plot->arena), line = rx_text_new(plot->arena);
    char *rest = rx_strdup(plot->arena, plot->note.chars);
    *lines = *rest != '\0';
    for (char *word = rest; word; word = rest) {
        rest = strchr(word, ' ');
        if (rest)
            *rest++ = '\0';
        double needed = NOTE_SIZE * rx_text_ems(word);
        *width = fmax(*width, needed);
        if (line.length && NOTE_SIZE * (rx_text_ems(line.chars) + 0.4) + needed > *width) {
            rx_text_printf(&out, "%s.\"\\n\". \\\n       ",
                           rx_gnuplot_string(plot->arena, line.chars));
            rx_text_clear(&line);
            ++*lines;
        }
        rx_text_printf(&line, "%s%s", line.length ? " " : "", word);
    }
    rx_text_put(&out, rx_gnuplot_string(plot->arena, line.chars));
    return out.chars;
}

static canvas lay_out(const rx_plot *plot) {
    size_t entries = plot->hide_key ? 0 : plot->entry_count;
    double key_width = 0, key_height = KEY_LINE * (double)entries;
    size_t widest = 0;
    for (size_t i = 0; i < entries; i++) {
        double width = KEY_SAMPLE + RX_FONT_SIZE * rx_text_ems(plot->entries[i].label);
        widest = width > key_width ? i : widest;
        key_width = fmax(key_width, width);
    }

    double columns = (double)rx_min(plot->columns, plot->panels);
    double rows = (double)rx_blocks(plot->panels, plot->columns);
    double panels_width = columns * plot->panel_width + (columns - 1) * plot->column_gap;
    double panels_height = rows * plot->panel_height + (rows - 1) * plot->row_gap;
    /* A key of a few long lines stands below the panels, any other beside them. */
    bool beside = entries > 7 || panels_width + key_width < 660;
    if (beside) { /* beside a long key the panels grow with it */
        double growth = fmin(fmax(key_height / panels_height, 1), 1.6);
        panels_height *= growth;
        panels_width *= growth;
    }

    canvas page = {.panels_right = plot->left + panels_width, .widest_entry = widest};
    page.key_left = beside ? page.panels_right + plot->right - 8 : fmin(plot->left, 76) - 8;
    page.width = fmax(page.panels_right + plot->right, page.key_left + key_width + PAD);
    double text_width = fmax(page.width - 2 * PAD, TITLE_SIZE * rx_text_ems(plot->title));
    size_t note_lines;
    page.note = wrap_note(plot, &text_width, &note_lines);
    page.width = ceil(text_width + 2 * PAD);

    page.panels_top = 50 + NOTE_LINE * (double)note_lines + plot->headroom;
    page.panels_bottom = page.panels_top + panels_height;
    page.key_top = beside ? page.panels_top : page.panels_bottom + plot->bottom + 4;
    page.height = ceil(fmax(page.panels_bottom + plot->bottom, page.key_top + key_height + 8));
    return page;
}

static void put_texts(rx_text *out, const rx_plot *plot, const canvas *page) {
    rx_text_printf(out, "heading = %s\nnote = %s\n", rx_gnuplot_string(plot->arena, plot->title),
                   page->note);
    if (plot->entry_count && !plot->hide_key) {
        rx_text_printf(out, "array Name[%zu]\n", plot->entry_count);
        for (size_t i = 0; i < plot->entry_count; i++)
            rx_text_printf(out, "Name[%zu] = %s\n", i + 1,
                           rx_gnuplot_string(plot->arena, plot->entries[i].label));
    }
    rx_text_put(out, plot->arrays.chars);
}

/* The scale factors make fonts, lines and points equally large in SVG, PNG and PDF. */
static void put_terminals(rx_text *out, const rx_plot *plot) {
    rx_text_printf(
        out,
        "    if (format eq \"svg\") { set terminal svg size W,H @look }\n"
        "    if (format eq \"png\") { set terminal pngcairo size W*zoom,H*zoom @look \\\n"
        "        fontscale 0.75*zoom linewidth zoom pointscale 1.3*zoom dashlength zoom }\n"
        "    if (format eq \"pdf\") { set terminal pdfcairo size W/96,H/96 @look \\\n"
        "        fontscale 0.5625 linewidth 1.5 pointscale 1.15 }\n"
        "    set output \"%s.\".format\n",
        plot->name);
}

static void put_frame(rx_text *out, const rx_plot *plot, const canvas *page) {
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
    rx_text_printf(out,
                   "    set label heading at screen %d/W, 1-22/H font \",%d\"\n"
                   "    set label note at screen %d/W, 1-43/H font \",%d\" textcolor \"#555555\"\n",
                   PAD, TITLE_SIZE, PAD, NOTE_SIZE);
    if (plot->hide_key || plot->entry_count == 0)
        rx_text_put(out, "    unset key\n");
    else
        rx_text_printf(
            out,
            "    set key at screen %.0f/W, 1-%.0f/H left top Left reverse horizontal "
            "maxcolumns 1 samplen 3.5 \\\n        width -strlen(Name[%zu]) noautotitle\n",
            page->key_left, page->key_top, page->widest_entry + 1);
    rx_text_printf(out,
                   "    set multiplot layout %zu,%zu margins %.0f/W, %.0f/W, 1-%.0f/H, 1-%.0f/H "
                   "spacing %.0f/W, %.0f/H\n\n",
                   rx_blocks(plot->panels, plot->columns), rx_min(plot->columns, plot->panels),
                   plot->left, page->panels_right, page->panels_bottom, page->panels_top,
                   plot->column_gap, plot->row_gap);
}

const char *rx_plot_script(const rx_plot *plot, unsigned formats) {
    canvas page = lay_out(plot);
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
                   "W = %.1f; H = %.1f; zoom = %.2f  # in pixels; the PNG has zoom times as many\n"
                   "look = 'noenhanced font \"sans-serif,%d\" background \"white\" rounded'\n\n",
                   plot->name, page.width, page.height,
                   fmin(png_zoom, LARGEST_PNG / fmax(page.width, page.height)), RX_FONT_SIZE);
    put_texts(&out, plot, &page);
    rx_text_put(&out, "\ndo for [format in formats] {\n");
    put_terminals(&out, plot);
    put_frame(&out, plot, &page);
    rx_text_printf(&out, "%s    unset multiplot; unset output\n}\n", plot->commands.chars);
    return out.chars;
}
