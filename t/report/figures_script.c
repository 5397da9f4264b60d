/* Awkward text and awkward ranges, through the real gnuplot. */
#include "tap.h"

#include "base/files.h"
#include "base/random.h"
#include "report/figures/gnuplot/render.h"
#include "report/figures/parts/curves.h"

#include <string.h>

static const char *const awkward[] = {
    "'90s",  "\"quoted\"", "`echo hi`", "back\\slash\\", "\\n",     "\\140",    "100% %s %n",
    "@look", "a_b^2",      "{open",     "close}",        "a;b # c", "$data $1", "<b>&amp;</b>",
    "&#65;", "]]>",        "기본 모형", "two  spaces",   "<file",   "|pipe",    "\\\"`\\"};

static void write_plot(rx_arena *arena, const rx_plot *plot, rx_figures *figures) {
    rx_error error;
    const char *script = rx_plot_script(plot, RX_FIGURE_SVG);
    must(rx_write_file(scratch_path(rx_format(arena, "%s.gp", plot->name)), script, strlen(script),
                       &error),
         &error);
    scratch_file(rx_format(arena, "%s.dat", plot->name), plot->data.chars);
    RX_PUSH(arena, figures->items, figures->count)->name = plot->name;
}

static const char *render(rx_arena *arena, rx_figures *figures) {
    unsigned *wanted = RX_NEW(arena, unsigned, figures->count);
    for (size_t i = 0; i < figures->count; i++)
        wanted[i] = RX_FIGURE_SVG;
    return rx_render(arena, scratch_path("."), figures, wanted, RX_GNUPLOT_TIMEOUT);
}

/* Resolves the entities that gnuplot writes, and drops zero-width spaces. */
static const char *as_shown(rx_arena *arena, const char *file) {
    rx_text svg, shown = rx_text_new(arena);
    rx_error error;
    must(rx_read_file(arena, scratch_path(file), 1 << 20, &svg, &error), &error);
    static const char *const pairs[][2] = {{"&lt;", "<"}, {"&amp;", "&"}, {"\xE2\x80\x8B", ""}};
    for (const char *at = svg.chars; *at;) {
        size_t i = 0;
        while (i < RX_COUNT(pairs) && strncmp(at, pairs[i][0], strlen(pairs[i][0])) != 0)
            i++;
        if (i < RX_COUNT(pairs))
            rx_text_put(&shown, pairs[i][1]);
        else
            rx_text_append(&shown, at, 1);
        at += i < RX_COUNT(pairs) ? strlen(pairs[i][0]) : 1;
    }
    return shown.chars;
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static bool test_text_stays_text(rx_arena *arena) {
    rx_figures figures = {0};
    for (size_t i = 0; i < RX_COUNT(awkward); i++) {
        rx_plot *plot = rx_plot_new(arena, rx_format(arena, "text-%zu", i), &(rx_experiment){0});
        rx_band curve = {0};
        rx_curve_add_xy(arena, &curve, 1, 0.5);
        plot->title = awkward[i];
        rx_plot_note(plot, "%s", awkward[i]);
        rx_plot_entry(plot, rx_palette_style(i), awkward[i]);
        rx_plot_rows(plot, &awkward[i], 1, 30);
        rx_plot_axis(plot, 'x', awkward[i], RX_UNIT_EXTENT, 0);
        rx_plot_curves(plot, &curve, RX_AS_ROWS, NULL);
        write_plot(arena, plot, &figures);
    }
    const char *failure = render(arena, &figures);
    if (failure && strstr(failure, "gnuplot was not found"))
        return false;
    is_text(failure ? failure : "", "", "figures with awkward text are drawn");
    for (size_t i = 0; !failure && i < RX_COUNT(awkward); i++) {
        const char *shown = as_shown(arena, rx_format(arena, "text-%zu.svg", i));
        ok(occurrences(shown, rx_format(arena, ">%s</text>", awkward[i])) == 5,
           "text %zu shows as typed in the title, note, key, row and axis", i);
    }
    return true;
}

static void test_any_range_draws(rx_arena *arena) {
    static const double ends[] = {0, 1,     -1,        1e-300, 1e-12,  0.5,   1 + 1e-13, 1.00001,
                                  3, 1.6e9, 1.6e9 + 7, 1e150,  -1e150, 1e308, INFINITY,  NAN};
    gsl_rng *random = rx_random_new(arena, 1);
    rx_figures figures = {0};
    for (size_t i = 0; i < 150; i++) {
        rx_plot *plot = rx_plot_new(arena, rx_format(arena, "range-%zu", i),
                                    &(rx_experiment){.report.style = (rx_figure_style)(i % 3)});
        rx_band curve = {0};
        for (size_t point = 0; point < 2 + i % 2; point++) {
            double x = ends[gsl_rng_uniform_int(random, RX_COUNT(ends))];
            rx_curve_add_xy(arena, &curve, x, ends[gsl_rng_uniform_int(random, RX_COUNT(ends))]);
        }
        plot->title = "Ranges";
        rx_plot_entry(plot, rx_palette_style(i), "curve");
        for (size_t panel = 0; panel < 2; panel++) {
            for (const char *axis = "xy"; *axis; axis++)
                rx_plot_axis(plot, *axis, "axis", rx_extent_of(&curve, 1, *axis),
                             (unsigned)gsl_rng_uniform_int(random, 32));
            rx_plot_curves(plot, &curve, panel ? RX_AS_LINES : RX_AS_JOINED_POINTS, NULL);
        }
        write_plot(arena, plot, &figures);
    }
    const char *failure = render(arena, &figures);
    is_text(failure ? failure : "", "", "any range of values gives axes that gnuplot accepts");
}

static void test_styles_differ(void) {
    size_t alike = 0;
    for (size_t a = 0; a <= 50; a++)
        for (size_t b = 0; b < a; b++) {
            rx_style first = rx_model_style(a, 51), second = rx_model_style(b, 51);
            alike +=
                strcmp(first.colour, second.colour) == 0 && strcmp(first.dash, second.dash) == 0;
        }
    ok(alike == 0, "50 models and the baseline differ in colour or dash");
}

static void test_manual(rx_arena *arena) {
    rx_text manual;
    rx_error error;
    must(rx_read_file(arena, source_path("docs/figures.md"), 1 << 20, &manual, &error), &error);
    const char *name;
    for (size_t i = 0; (name = rx_figure_kind_at(i)); i++)
        has_text(manual.chars, rx_format(arena, "\n| `%s", name), "the manual lists %s", name);
}

void run_tests(rx_arena *arena) {
    is_text(rx_gnuplot_string(arena, "a\n`b`\xFF"), "\"a \\140b\\140?\"",
            "no line break, backtick or broken byte reaches gnuplot");
    is_text(rx_shorten(arena, "가나다라마바", 6), "가나다라마바", "a text that fits stays whole");
    is_text(rx_shorten(arena, "가나다라마바사", 6), "가나다…바사", "a longer one keeps its ends");
    test_styles_differ();
    test_manual(arena);
    if (test_text_stays_text(arena))
        test_any_range_draws(arena);
    else
        skip("gnuplot is not installed");
}
