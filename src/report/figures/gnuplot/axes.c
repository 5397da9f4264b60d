/* Chooses the range, scale and tics of an axis. */
#include "report/figures/gnuplot/axes.h"

#include <string.h>

void rx_extent_add(rx_extent *extent, double value) {
    if (!(fabs(value) < 1e300)) /* leaves room for padding */
        return;
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
    if (value > 1e-300)
        extent->least_positive = fmin(extent->least_positive, value);
}

rx_extent rx_extent_of(const rx_band *curves, size_t count, char axis) {
    rx_extent extent = RX_NO_EXTENT;
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < curves[c].count; i++) {
            rx_band_point point = curves[c].points[i];
            rx_extent_add(&extent, axis == 'x' ? point.x : point.y);
            if (axis == 'y') {
                rx_extent_add(&extent, point.low);
                rx_extent_add(&extent, point.high);
            }
        }
    return extent;
}

typedef struct {
    double low, high;
    double shift;     /* a log axis shows log(value + shift) */
    const char *tics; /* as `set xtics` takes them */
    int digits;       /* significant digits needed to tell neighbouring tics apart */
    double label_width;
} scale;

static double tic_width(rx_arena *arena, double value, int digits) {
    return RX_FONT_SIZE * rx_text_ems(rx_format(arena, "%.*g", digits, value));
}

/* The least of 1, 2 or 5 times a power of ten that reaches `least`. */
static double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* The room that a tic needs along its axis. */
static double tic_room(char axis, double label_width) {
    return axis == 'x' ? label_width + 16 : 24;
}

static scale linear_scale(rx_arena *arena, char axis, double length, scale range, unsigned flags) {
    double span = range.high - range.low, largest = fmax(fabs(range.low), fabs(range.high));
    double step = round_step(span / 8);
    if (flags & RX_AXIS_WHOLE)
        step = fmax(step, 1);
    for (;;) {
        range.digits = (int)fmax(floor(log10(largest)) - floor(log10(step)) + 1,
                                 span < 1e-3 * largest ? 11 : 7);
        double first = ceil(range.low / step), last = floor(range.high / step);
        rx_text tics = rx_text_new(arena);
        range.label_width = 0;
        for (int i = 0; i <= (int)(last - first); i++) {
            double value = (first + i) * step;
            range.label_width = fmax(range.label_width, tic_width(arena, value, range.digits));
            rx_text_item(&tics, ", ", "%.12g", value);
        }
        /* On a log axis gnuplot would take a step for a factor. */
        range.tics = flags & RX_AXIS_LOG ? rx_format(arena, "(%s)", tics.chars)
                                         : rx_format(arena, "%g", step);
        if (length * step / span >= tic_room(axis, range.label_width))
            return range;
        step = round_step(1.5 * step);
    }
}

/* Up to three tics in each decade where they fit, else one in every few. */
static scale log_scale(rx_arena *arena, char axis, double length, scale range) {
    double decades = log10(range.high + range.shift) - log10(range.low + range.shift);
    int first = (int)floor(log10(range.shift > 0 ? range.shift : range.low));
    int last = (int)floor(log10(range.high));
    range.digits = 6;
    range.label_width = fmax(tic_width(arena, pow(10, fmax(first, fmin(last, -4))), 6),
                             tic_width(arena, pow(10, last), 6));
    double per_decade = length / decades, room = tic_room(axis, range.label_width);
    static const double ladders[][3] = {{1}, {1, 3}, {1, 2, 5}};
    double closeness = range.shift > 0 ? 0.6 : 1; /* the shift draws the first tics together */
    size_t multiples = 1 + (size_t)(closeness * per_decade * log10(3) >= room) +
                       (size_t)(closeness * per_decade * log10(2) >= room);
    int every = (int)ceil(room / per_decade);

    rx_text tics = rx_text_new(arena);
    rx_text_put(&tics, range.shift > 0 ? "0" : "");
    for (int power = first; power <= last; power++)
        for (size_t i = 0; i < multiples && power % every == 0; i++) {
            double value = ladders[multiples - 1][i] * pow(10, power);
            bool clear_of_zero =
                range.shift == 0 || per_decade * log10(1 + value / range.shift) >= 0.6 * room;
            if (value >= range.low && value <= range.high && clear_of_zero)
                rx_text_item(&tics, ", ", "%g", value);
        }
    range.tics = rx_format(arena, "(%s)", tics.chars);
    return range;
}

static scale linear_range(rx_extent extent, unsigned flags) {
    if (extent.low > extent.high)
        extent = RX_UNIT_EXTENT;
    double largest = fmax(fabs(extent.low), fabs(extent.high));
    double pad = flags & RX_AXIS_TIGHT ? 0 : 0.025 * (extent.high - extent.low);
    if (extent.high - extent.low <= 1e-9 * largest || largest < 1e-290)
        pad = largest < 1e-290 ? 1 : 0.1 * largest;
    return (scale){.low = extent.low - pad, .high = extent.high + pad};
}

static scale log_range(rx_extent extent) {
    double shift = extent.low == 0 ? extent.least_positive : 0;
    double low = extent.least_positive, high = extent.high + shift;
    double pad = high > (1 + 1e-6) * low ? pow(10, 0.03 * (log10(high) - log10(low))) : 2;
    pad = fmin(pad, 1e3);
    return (scale){.low = low / pad - shift, .high = high * pad - shift, .shift = shift};
}

/* A label that is too long first loses the remark in brackets at its end. */
static const char *fit_label(rx_arena *arena, const char *label, double room) {
    const char *remark = strstr(label, " (");
    if (remark && label[strlen(label) - 1] == ')' && RX_FONT_SIZE * rx_text_ems(label) > room)
        label = rx_format(arena, "%.*s", (int)(remark - label), label);
    return rx_shorten_to_width(arena, label, room / RX_FONT_SIZE);
}

void rx_plot_axis(rx_plot *plot, char axis, const char *label, rx_extent extent, unsigned flags) {
    rx_arena *arena = plot->arena;
    bool wide = extent.low >= 0 && extent.high >= 30 * extent.least_positive;
    bool logarithmic = ((flags & RX_AXIS_LOG) && isfinite(extent.least_positive)) ||
                       ((flags & RX_AXIS_LOG_IF_WIDE) && wide);
    double length = rx_panel_length(plot, axis);
    scale range = logarithmic ? log_range(extent) : linear_range(extent, flags);
    if (logarithmic && (range.shift > 0 || range.high > 6 * range.low))
        range = log_scale(arena, axis, length, range);
    else
        range = linear_scale(arena, axis, length, range, flags);
    if (axis == 'y') {
        plot->left = fmax(plot->left, 1.2 * range.label_width + 52);
        plot->column_gap = fmax(plot->column_gap, plot->left + 12);
    } else {
        plot->right = fmax(plot->right, range.label_width / 2 + 4);
    }

    bool reversed = flags & RX_AXIS_REVERSED;
    rx_text out = rx_text_new(arena);
    const char **latest = &plot->axis_commands[axis == 'y'];
    if (range.shift > 0)
        rx_text_printf(&out, "set nonlinear %c via log10(%c+%.12g) inverse 10**%c-%.12g\n", axis,
                       axis, range.shift, axis, range.shift);
    else if (logarithmic)
        rx_text_printf(&out, "set logscale %c\n", axis);
    rx_text_printf(&out,
                   "set %clabel %s\nset %crange [%.12g:%.12g]; set %ctics %s format \"%%.%dg\"",
                   axis, rx_gnuplot_string(arena, fit_label(arena, label, length + 40)), axis,
                   reversed ? range.high : range.low, reversed ? range.low : range.high, axis,
                   range.tics, range.digits);
    if (*latest && strcmp(*latest, out.chars) == 0)
        return;
    const char **reset = &plot->axis_resets[axis == 'y'];
    if (*reset)
        rx_plot_command(plot, "%s %c", *reset, axis);
    *reset = range.shift > 0 ? "unset nonlinear" : logarithmic ? "unset logscale" : NULL;
    rx_plot_command(plot, "%s", out.chars);
    *latest = out.chars;
}

void rx_plot_rows(rx_plot *plot, const char *const *labels, size_t count, double height) {
    plot->left = fmax(rx_plot_array(plot, "Row", labels, count) + 28, 40);
    plot->panel_height = height * (double)count;
    plot->least_height = plot->panel_height;
    /* These are labels, since gnuplot would read a tic's text as a format and truncate it. */
    rx_plot_command(plot,
                    "set yrange [%zu.5:0.5]; unset ytics; set border 1\n"
                    "set for [i=1:%zu] label Row[i] at graph 0, first i right offset -1,0",
                    count, count);
    if (height > 36 && plot->entry_count > 0 && !plot->hide_key)
        rx_plot_command(plot, "set ytics 0.5,1 format \"\" scale 0  # for lines between the rows");
}
