/* The table of figures, and the loop that writes and renders those that apply. */
#include "report/figures/figures.h"

#include "base/files.h"
#include "report/figures/gnuplot/fonts.h"
#include "report/figures/gnuplot/layout.h"
#include "report/figures/gnuplot/render.h"
#include "report/figures/kinds/kinds.h"

#include <locale.h>
#include <string.h>

static const struct {
    const char *name;
    bool (*of_all)(rx_plot *plot, const rx_results *results);
    bool (*of_one)(rx_plot *plot, const rx_results *results, size_t model);
    bool (*of_sweep)(rx_plot *plot, const rx_sweep_results *sweep);
} kinds[] = {
    {"accuracy_vs_f1", .of_all = rx_draw_accuracy_vs_f1},
    {"roc", .of_all = rx_draw_roc},
    {"pr", .of_all = rx_draw_pr},
    {"gains", .of_all = rx_draw_gains},
    {"loss", .of_all = rx_draw_loss},
    {"thresholds", .of_all = rx_draw_thresholds},
    {"cost", .of_all = rx_draw_cost},
    {"calibration", .of_all = rx_draw_calibration},
    {"decision_curve", .of_all = rx_draw_decision_curve},
    {"subgroups", .of_all = rx_draw_subgroups},
    {"importance", .of_all = rx_draw_importance},
    {"coefficients", .of_all = rx_draw_coefficients},
    {"learning_curve", .of_all = rx_draw_learning_curve},
    {"tuning", .of_all = rx_draw_tuning},
    {"effects", .of_one = rx_draw_effects},
    {"scores", .of_one = rx_draw_scores},
    {"confusion", .of_one = rx_draw_confusion},
    {"fit", .of_one = rx_draw_fit},
    {"boundary", .of_one = rx_draw_boundary},
    {"margins", .of_one = rx_draw_margins},
    {"residuals", .of_one = rx_draw_residuals},
    {"qq", .of_one = rx_draw_qq},
    {"sweep", .of_sweep = rx_draw_sweep},
};

const char *rx_figure_kind_at(size_t index) {
    return index < RX_COUNT(kinds) ? kinds[index].name : NULL;
}

/* The figures of one report, as they are written. */
typedef struct {
    rx_arena *arena, *scratch;
    const char *folder;
    const rx_experiment *experiment;
    const rx_results *results;     /* NULL for a sweep */
    const rx_sweep_results *sweep; /* NULL for a run */
    rx_figures *figures;
    unsigned *wanted; /* by figure: the formats that can be drawn */
    rx_fonts fonts;
    uint32_t missing_glyph; /* the first character that no font has */
    rx_findings *findings;
} figure_writer;

static void restore_locale(void *before) {
    freelocale(uselocale(before));
}

static unsigned drawable_formats(figure_writer *self, const char *script) {
    unsigned formats = self->experiment->report.figures;
    if (!(formats & (RX_FIGURE_PNG | RX_FIGURE_PDF)))
        return formats;
    uint32_t missing_glyph = rx_fonts_first_missing(&self->fonts, script, RX_GNUPLOT_TIMEOUT);
    self->missing_glyph = self->missing_glyph ? self->missing_glyph : missing_glyph;
    return missing_glyph ? formats & RX_FIGURE_SVG : formats;
}

/* Small print that the picture lacks goes into its caption. */
static const char *caption_of(rx_arena *arena, const rx_plot *plot) {
    if (plot->medium->has_heading || plot->note.length == 0)
        return rx_strdup(arena, plot->how_to_read);
    return rx_format(arena, "%s %s", plot->note.chars, plot->how_to_read);
}

static rx_status add_figure(figure_writer *self, const rx_plot *plot, size_t model,
                            rx_error *error) {
    unsigned formats = self->experiment->report.figures;
    const char *script = rx_plot_script(plot, formats ? formats : RX_FIGURE_SVG);
    const char *stem = rx_path_join(plot->arena, self->folder, plot->name);
    RX_TRY(rx_write_file(rx_format(plot->arena, "%s.gp", stem), script, strlen(script), error));
    RX_TRY(rx_write_file(rx_format(plot->arena, "%s.dat", stem), plot->data.chars,
                         plot->data.length, error));
    size_t count = self->figures->count;
    *RX_PUSH(self->scratch, self->wanted, count) = drawable_formats(self, script);
    *RX_PUSH(self->arena, self->figures->items, self->figures->count) =
        (rx_figure){.name = rx_strdup(self->arena, plot->name),
                    .title = rx_strdup(self->arena, plot->title),
                    .how_to_read = caption_of(self->arena, plot),
                    .model = model};
    return RX_OK;
}

static void render_all(figure_writer *self) {
    const char *failure =
        rx_render(self->arena, self->folder, self->figures, self->wanted, RX_GNUPLOT_TIMEOUT);
    rx_text message = rx_text_new(self->scratch);
    rx_text_put(&message, failure ? failure : "");
    if (self->missing_glyph) {
        char character[5] = "";
        rx_utf8_encode(self->missing_glyph, character);
        rx_text_printf(&message,
                       "%sno font has \"%s\" (U+%04X), so figures with such text are not drawn as "
                       "PNG or PDF; install one (%s on Debian and Ubuntu) and run again",
                       failure ? ". Also, " : "", character, (unsigned)self->missing_glyph,
                       rx_font_package(self->missing_glyph));
    }
    if (message.length)
        rx_findings_add(self->findings, RX_FINDING_FIGURES_NOT_RENDERED, NULL, NULL, "%s",
                        message.chars);
}

/* `model` is RX_NONE unless the kind has a figure for each model. */
static bool fill(rx_plot *plot, const figure_writer *self, size_t kind, size_t model) {
    if (kinds[kind].of_sweep)
        return kinds[kind].of_sweep(plot, self->sweep);
    return model == RX_NONE ? kinds[kind].of_all(plot, self->results)
                            : kinds[kind].of_one(plot, self->results, model);
}

static rx_status draw(figure_writer *self, size_t kind, size_t model, rx_error *error) {
    rx_arena *arena = rx_arena_new(self->scratch);
    const char *name = kinds[kind].name;
    if (model != RX_NONE)
        name = rx_format(arena, "%s-%zu", name, model + 1);
    rx_plot *plot = rx_plot_new(arena, name, self->experiment);
    bool applies = fill(plot, self, kind, model);
    /* Tics and labels depend on the size of the panels, which on a given canvas depends on all the
     * rest. So the first plot is only a draft there. */
    if (applies && plot->medium->widths[0].pixels > 0) {
        rx_canvas draft = rx_plot_canvas(plot);
        plot = rx_plot_new(arena, name, self->experiment);
        plot->fitted_width = draft.panel_width;
        plot->fitted_height = draft.panel_height;
        fill(plot, self, kind, model);
    }
    if (applies)
        RX_TRY(add_figure(self, plot, model, error));
    rx_arena_free(arena);
    return RX_OK;
}

rx_status rx_figures_write(rx_arena *arena, const rx_results *results,
                           const rx_sweep_results *sweep, const char *folder, rx_figures *figures,
                           rx_findings *findings, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    figure_writer self = {.arena = arena,
                          .scratch = scratch,
                          .folder = rx_path_join(scratch, folder, "figures"),
                          .experiment = sweep ? sweep->experiment : results->experiment,
                          .results = results,
                          .sweep = sweep,
                          .figures = figures,
                          .fonts.arena = scratch,
                          .findings = findings};
    /* Scripts need decimal points, whatever locale a program that links the library has set. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    rx_own(scratch, plain ? uselocale(plain) : NULL, restore_locale);
    RX_TRY(rx_make_folder(scratch, self.folder, error));
    for (size_t kind = 0; kind < RX_COUNT(kinds); kind++) {
        if (sweep ? kinds[kind].of_sweep != NULL : kinds[kind].of_all != NULL)
            RX_TRY(draw(&self, kind, RX_NONE, error));
        for (size_t model = 0; !sweep && kinds[kind].of_one && model < rx_baseline_of(results);
             model++)
            RX_TRY(draw(&self, kind, model, error));
    }
    render_all(&self);
    rx_arena_free(scratch);
    return RX_OK;
}
