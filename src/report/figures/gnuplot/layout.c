/* Finds a canvas that holds all of a plot's text. On a screen the canvas follows the panels; on
 * paper and slides the canvas is given, and the panels shrink or grow to fill it. */
#include "report/figures/gnuplot/layout.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum { NOTE_LINE = 17, KEY_LINE = 20, KEY_SAMPLE = 72, PIXELS_PER_INCH = 96, WIDENING = 32 };

/* The measures of a plot that no canvas changes. */
typedef struct {
    const rx_plot *plot;
    double columns, rows;
    double key_width, key_height;
    size_t entries, widest_entry;
    double text_width; /* of the title, or of the note's longest word */
} contents;

static contents measure(const rx_plot *plot) {
    contents self = {plot, (double)rx_min(plot->columns, plot->panels),
                     (double)rx_blocks(plot->panels, plot->columns),
                     .entries = plot->hide_key ? 0 : plot->entry_count};
    self.key_height = KEY_LINE * (double)self.entries;
    for (size_t i = 0; i < self.entries; i++) {
        double width = KEY_SAMPLE + RX_FONT_SIZE * rx_text_ems(plot->entries[i].label);
        self.widest_entry = width > self.key_width ? i : self.widest_entry;
        self.key_width = fmax(self.key_width, width);
    }
    if (!plot->medium->has_heading)
        return self;
    self.text_width = RX_TITLE_SIZE * rx_text_ems(plot->title);
    char *rest = NULL;
    for (char *word = strtok_r(rx_strdup(plot->arena, plot->note.chars), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest))
        self.text_width = fmax(self.text_width, RX_NOTE_SIZE * rx_text_ems(word));
    return self;
}

/* Breaks the note at spaces, and returns how many lines it has. */
static size_t wrap_note(const rx_plot *plot, rx_canvas *canvas) {
    rx_text out = rx_text_new(plot->arena), line = rx_text_new(plot->arena);
    char *rest = rx_strdup(plot->arena, plot->note.chars);
    size_t lines = *rest != '\0';
    for (char *word = rest; word; word = rest) {
        rest = strchr(word, ' ');
        if (rest)
            *rest++ = '\0';
        double needed = RX_NOTE_SIZE * (rx_text_ems(line.chars) + 0.4 + rx_text_ems(word));
        if (line.length && needed > canvas->width - 2 * RX_PAD) {
            rx_text_printf(&out, "%s.\"\\n\". \\\n       ",
                           rx_gnuplot_string(plot->arena, line.chars));
            rx_text_clear(&line);
            lines++;
        }
        rx_text_item(&line, " ", "%s", word);
    }
    rx_text_put(&out, rx_gnuplot_string(plot->arena, line.chars));
    canvas->note = out.chars;
    return lines;
}

/* An empty canvas of that width, with the heading at its top. */
static rx_canvas start_canvas(const contents *self, double width) {
    const rx_plot *plot = self->plot;
    rx_canvas canvas = {.width = ceil(width), .widest_entry = self->widest_entry};
    double heading =
        plot->medium->has_heading ? 50 + NOTE_LINE * (double)wrap_note(plot, &canvas) : RX_PAD;
    canvas.panels_top = heading + plot->headroom;
    return canvas;
}

/* The width of the panels with their labels, and with the key if that stands beside them. */
static double body_width(const contents *self, double panel_width, bool beside) {
    const rx_plot *plot = self->plot;
    return plot->left + self->columns * panel_width + (self->columns - 1) * plot->column_gap +
           plot->right + (beside && self->entries ? self->key_width + RX_PAD - 8 : 0);
}

/* The least width of a canvas for the heading, and for the key if that stands below the panels. */
static double text_width(const contents *self, bool beside) {
    return fmax(self->text_width, beside ? 0 : self->key_width) + 2 * RX_PAD;
}

/* Places panels of the canvas's panel size and the key, and sets the height that they need. */
static void place(const contents *self, rx_canvas *canvas, double indent, bool beside) {
    const rx_plot *plot = self->plot;
    canvas->panels_left = indent + plot->left;
    canvas->panels_right = indent + body_width(self, canvas->panel_width, false) - plot->right;
    canvas->panels_bottom =
        canvas->panels_top + self->rows * canvas->panel_height + (self->rows - 1) * plot->row_gap;
    canvas->key_left = beside ? canvas->panels_right + plot->right - 8
                              : fmin(indent + 68, canvas->width - RX_PAD - self->key_width);
    canvas->key_top = beside ? canvas->panels_top : canvas->panels_bottom + plot->bottom + 4;
    canvas->height = ceil(fmax(canvas->panels_bottom + plot->bottom,
                               self->entries ? canvas->key_top + self->key_height + 8 : 0));
}

static rx_canvas follow_panels(const contents *self) {
    const rx_plot *plot = self->plot;
    /* A key of a few long lines stands below the panels, any other beside them. */
    bool beside = (self->entries > 7 && self->key_width < 480) ||
                  body_width(self, plot->panel_width, true) < 780;
    double height = self->rows * (plot->panel_height + plot->row_gap) - plot->row_gap;
    /* Beside a long key the panels grow with it. */
    double growth = beside ? fmin(fmax(self->key_height / height, 1), 1.6) : 1;
    rx_canvas canvas = start_canvas(
        self, fmax(body_width(self, growth * plot->panel_width, beside), text_width(self, beside)));
    canvas.panel_width = growth * plot->panel_width;
    canvas.panel_height = growth * plot->panel_height;
    canvas.inches = canvas.width / PIXELS_PER_INCH;
    place(self, &canvas, 0, beside);
    return canvas;
}

/* Fills a canvas of that width. Returns false if the panels would be too small or text be cut. */
static bool fill_canvas(const contents *self, double width, bool beside, rx_canvas *canvas) {
    const rx_plot *plot = self->plot;
    double aspect = plot->medium->aspect;
    double least_width = fmin(plot->panel_width, plot->least_width);
    double least_height = fmin(plot->panel_height, plot->least_height);
    *canvas = start_canvas(self, width);
    place(self, canvas, 0, beside); /* with panels of no size, which shows the room left for them */
    double across =
        fmin((width - body_width(self, 0, beside)) / self->columns, 1.5 * plot->panel_width);
    double down = fmax(plot->panel_height * fmin(across / plot->panel_width, 1), least_height);
    if (aspect > 0) {
        double used = beside ? canvas->panels_bottom + plot->bottom : canvas->height;
        down = fmin((width / aspect - used - 1) / self->rows, 2.5 * plot->panel_height);
    }
    if (plot->panel_width == plot->panel_height) {
        across = down = fmin(across, down);
        least_width = fmax(least_width, 0.62 * plot->panel_width);
    }
    canvas->panel_width = across;
    canvas->panel_height = down;
    place(self, canvas, (width - body_width(self, across, beside)) / 2, beside);
    bool too_high = aspect > 0 && canvas->height > width / aspect;
    canvas->height = aspect > 0 ? width / aspect : canvas->height;
    return across >= least_width && down >= least_height && !too_high &&
           text_width(self, beside) <= width;
}

/* Puts the key where it leaves the larger panels, and beside them if that makes no difference. */
static bool fits(const contents *self, double width, rx_canvas *canvas) {
    rx_canvas below;
    bool fits_beside = fill_canvas(self, width, true, canvas);
    bool fits_below = fill_canvas(self, width, false, &below);
    double loss = fmin(canvas->panel_width, self->plot->panel_width) * canvas->panel_height /
                  (fmin(below.panel_width, self->plot->panel_width) * below.panel_height);
    if (fits_below && (!fits_beside || loss < 0.8))
        *canvas = below;
    return fits_beside || fits_below;
}

rx_canvas rx_plot_canvas(const rx_plot *plot) {
    contents self = measure(plot);
    const rx_medium *medium = plot->medium;
    if (medium->widths[0].pixels == 0)
        return follow_panels(&self);
    rx_canvas canvas;
    size_t choice = 0;
    double width = medium->widths[0].pixels;
    while (!fits(&self, width, &canvas)) {
        bool has_wider =
            choice + 1 < RX_COUNT(medium->widths) && medium->widths[choice + 1].pixels > 0;
        width = has_wider ? medium->widths[++choice].pixels : width + WIDENING;
    }
    canvas.inches = medium->widths[choice].inches;
    return canvas;
}
