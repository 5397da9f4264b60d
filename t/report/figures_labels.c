/* In every style, with ten models and long names, no text of an SVG leaves the canvas or covers
 * other text. Boxes have the widths of DejaVu Sans, as rx_text_ems() estimates them. */
#include "tap.h"

#include "base/files.h"
#include "report/figures/figures.h"
#include "report/figures/gnuplot/labels.h"
#include "run/support.h"

#include <gsl/gsl_math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    double angle, x[4], y[4];
} text_box;

static double number_after(const char *text, const char *key) {
    const char *at = strstr(text, key);
    return at ? strtod(at + strlen(key), NULL) : 0;
}

/* `group` is the tag in which gnuplot gives a text its place and font. */
static text_box box_of(const char *group, const char *text) {
    double x = number_after(group, "translate("), y = number_after(group, ",");
    double size = number_after(group, "font-size=\""), width = 0.92 * size * rx_text_ems(text);
    double start = strstr(group, "\"end\"") ? -width : strstr(group, "\"middle\"") ? -width / 2 : 0;
    text_box box = {text, .angle = number_after(group, "rotate(") * M_PI / 180};
    for (size_t i = 0; i < 4; i++) {
        double along = start + (i & 1 ? width : 0), down = size * (i & 2 ? 0.15 : -0.73);
        box.x[i] = x + along * cos(box.angle) - down * sin(box.angle);
        box.y[i] = y + along * sin(box.angle) + down * cos(box.angle);
    }
    return box;
}

static text_box *read_boxes(rx_arena *arena, const char *svg, size_t *count) {
    text_box *boxes = NULL;
    for (const char *at = svg; (at = strstr(at, "<g transform=\"translate(")); at++) {
        const char *start = strstr(at, "<text>") + strlen("<text>");
        rx_text text = rx_text_new(arena);
        for (const char *in = start; *in != '<'; in = *in == '&' ? strchr(in, ';') + 1 : in + 1)
            rx_text_append(&text, in, 1);
        if (text.length)
            *RX_PUSH(arena, boxes, *count) =
                box_of(rx_format(arena, "%.*s", (int)(start - at), at), text.chars);
    }
    return boxes;
}

/* Two rectangles are apart if their shadows on the direction of one of their sides are. */
static bool overlap(const text_box *a, const text_box *b) {
    const double angles[] = {a->angle, a->angle + M_PI_2, b->angle, b->angle + M_PI_2};
    for (size_t k = 0; k < RX_COUNT(angles); k++) {
        size_t ahead = 0;
        for (size_t i = 0; i < 16; i++)
            ahead += (a->x[i / 4] - b->x[i % 4]) * cos(angles[k]) >
                     (b->y[i % 4] - a->y[i / 4]) * sin(angles[k]);
        if (ahead == 0 || ahead == 16)
            return false;
    }
    return true;
}

static const char *first_fault(rx_arena *arena, const char *svg) {
    size_t count = 0;
    const text_box *boxes = read_boxes(arena, svg, &count);
    double width = number_after(svg, " width=\""), height = number_after(svg, " height=\"");
    for (const text_box *box = boxes; box < boxes + count; box++) {
        for (size_t i = 0; i < 4; i++)
            if (box->x[i] < 0 || box->x[i] > width || box->y[i] < 0 || box->y[i] > height)
                return rx_format(arena, "'%s' is cut", box->text);
        for (const text_box *other = boxes; other < box; other++)
            if (overlap(box, other))
                return rx_format(arena, "'%s' covers '%s'", box->text, other->text);
    }
    return count > 3 ? "" : "it has no text";
}

static void test_style(rx_arena *arena, rx_results results, rx_figure_style style) {
    rx_experiment experiment = *results.experiment;
    experiment.report.style = style;
    results.experiment = &experiment;
    rx_figures figures = {0};
    rx_error error;
    must(rx_figures_write(arena, &results, NULL, scratch_path("."), &figures, &results.findings,
                          &error),
         &error);
    if (!figures.gnuplot_version) {
        skip("gnuplot is not installed");
        return;
    }
    size_t titled = 0, misshapen = 0;
    for (const rx_figure *each = figures.items; each < figures.items + figures.count; each++) {
        rx_text svg;
        must(rx_read_file(arena, scratch_path(rx_format(arena, "figures/%s.svg", each->name)),
                          1 << 22, &svg, &error),
             &error);
        is_text(first_fault(arena, svg.chars), "", "%s is legible in style %d", each->name, style);
        titled += strstr(svg.chars, rx_format(arena, ">%s</text>", each->title)) != NULL;
        double width = number_after(svg.chars, " width=\"");
        misshapen += fabs(width * 9 / 16 - number_after(svg.chars, " height=\"")) > 1;
    }
    ok(titled == (style == RX_FOR_PAPER ? 0 : figures.count), "only paper has no titles");
    if (style == RX_FOR_SLIDES)
        ok(misshapen == 0, "every slide is 16:9");
}

void run_tests(rx_arena *arena) {
    rx_text yaml = rx_text_new(arena);
    rx_text_put(&yaml, "data: {synthetic: {shape: blobs, rows: 300, features: 2}}\n"
                       "validation: {folds: 2}\n"
                       "report: {costs: {fp: 1, fn: 4}, analyses: [importance, learning_curve]}\n"
                       "models:\n");
    static const char *const kinds[] = {"logistic, l2: [1, 10]", "svm", "linear, features: x1",
                                        "logistic, features: x2"};
    for (size_t i = 0; i < 10; i++)
        rx_text_printf(&yaml,
                       "  - {name: Model with WIDE capitals and a name that somebody took much "
                       "trouble over %zu, type: %s}\n",
                       i, kinds[i < RX_COUNT(kinds) ? i : 3]);
    rx_plan plan = plan_of(arena, yaml.chars);
    rx_results results =
        results_of(arena, &plan, (rx_schedule){.work_folder = scratch_path("work")});
    test_style(arena, results, RX_FOR_SCREEN);
    test_style(arena, results, RX_FOR_PAPER);
    test_style(arena, results, RX_FOR_SLIDES);
}
