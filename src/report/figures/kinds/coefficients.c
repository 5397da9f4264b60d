/* The figure `coefficients`: a forest plot of the strongest adjusted odds ratios where the analysis
 * `odds_ratios` has made any, and otherwise of the strongest terms. */
#include "report/figures/parts/captions.h"

#include "base/dictionary.h"
#include "base/parallel.h"
#include "features/transform/by_column.h"
#include "model/contrast.h"

#include <gsl/gsl_sort.h>

enum { MOST_TERMS = 20, FEWEST_TERMS = 3, MOST_LINES = 72 };

/* Beyond this an odds ratio is drawn at the edge; a separated fit's are astronomical. */
static const double largest_odds = 1e6;

typedef struct {
    rx_inference *shown;   /* by entry of the key: the rows that may be drawn */
    rx_dictionary *chosen; /* the terms to show */
    rx_dictionary *rows;   /* the same terms, in the order of coefficients.csv */
    bool left_out, diverging, hides_basis, hides_models, has_curve;
    rx_text label;
} forest_plot;

static bool is_drawn(const rx_coefficient *coefficient) {
    return !isnan(coefficient->term_scale) && isfinite(coefficient->estimate);
}

/* Leaves the term's label in self->label. */
static void label_term(forest_plot *self, const rx_coefficient *coefficient) {
    rx_text_clear(&self->label);
    rx_text_put(&self->label, coefficient->class_name);
    rx_text_put(&self->label, *coefficient->class_name ? ": " : "");
    rx_text_put(&self->label, coefficient->term);
}

static size_t find_strongest(rx_arena *arena, const rx_inference *inference, size_t most,
                             size_t *strongest, bool *left_out) {
    double *strengths = RX_NEW(arena, double, inference->coefficient_count);
    size_t count = 0;
    for (size_t i = 0; i < inference->coefficient_count; i++) {
        const rx_coefficient *each = &inference->coefficients[i];
        strengths[i] = is_drawn(each) ? rx_coefficient_strength(each) : -1;
        count += is_drawn(each);
    }
    *left_out |= count > most;
    count = rx_min(count, most);
    gsl_sort_largest_index(strongest, count, strengths, 1, inference->coefficient_count);
    rx_release(strengths);
    return count;
}

/* Takes every model's strongest term, then every model's second, and so on while there is room. */
static void choose_terms(rx_plot *plot, forest_plot *self) {
    size_t entries = plot->entry_count;
    size_t most = rx_max(rx_min(MOST_LINES / entries, MOST_TERMS), FEWEST_TERMS);
    size_t *ranks = RX_NEW(plot->arena, size_t, entries * most);
    size_t *counts = RX_NEW(plot->arena, size_t, entries);
    for (size_t entry = 0; entry < entries; entry++)
        counts[entry] = find_strongest(plot->arena, &self->shown[entry], most, ranks + entry * most,
                                       &self->left_out);
    for (size_t rank = 0; rank < most; rank++)
        for (size_t entry = 0; entry < entries; entry++) {
            if (rank >= counts[entry])
                continue;
            const rx_inference *inference = &self->shown[entry];
            label_term(self, &inference->coefficients[ranks[entry * most + rank]]);
            if (rx_dictionary_count(self->chosen) < most)
                rx_dictionary_add(self->chosen, self->label.chars, self->label.length);
            else if (rx_dictionary_find(self->chosen, self->label.chars, self->label.length) ==
                     RX_NONE)
                self->left_out = true;
        }
}

static bool has_odds(const rx_inference *inference) {
    for (size_t i = 0; i < inference->coefficient_count; i++)
        if (!isnan(inference->coefficients[i].odds_ratio))
            return true;
    return false;
}

static double clamp_odds(double odds) {
    return isnan(odds) ? odds : fmax(fmin(odds, largest_odds), 1 / largest_odds);
}

/* Places the points of the models with odds ratios if `odds`, else of the other models. Returns the
 * number of those models. */
static size_t place_points(rx_plot *plot, forest_plot *self, bool odds, rx_band *curves) {
    size_t count = 0, line = 0;
    for (size_t entry = 0; entry < plot->entry_count; entry++)
        count += has_odds(&self->shown[entry]) == odds;
    for (size_t entry = 0; entry < plot->entry_count; entry++) {
        const rx_inference *inference = &self->shown[entry];
        if (has_odds(inference) != odds)
            continue;
        for (size_t i = 0; i < inference->coefficient_count; i++) {
            const rx_coefficient *each = &inference->coefficients[i];
            label_term(self, each);
            if (!is_drawn(each) ||
                rx_dictionary_find(self->chosen, self->label.chars, self->label.length) == RX_NONE)
                continue;
            size_t row = rx_dictionary_add(self->rows, self->label.chars, self->label.length);
            rx_band_point point = {rx_place_in_row(row, line, count), each->estimate, each->low,
                                   each->high};
            if (odds)
                point = (rx_band_point){point.x, clamp_odds(each->odds_ratio),
                                        clamp_odds(each->odds_low), clamp_odds(each->odds_high)};
            self->diverging |= isnan(point.y) != 0;
            rx_curve_add(plot->arena, &curves[entry], point);
        }
        line++;
    }
    return count;
}

static void draw_panel(rx_plot *plot, const rx_band *curves, bool odds) {
    rx_extent extent = rx_extent_of(curves, plot->entry_count, 'y');
    if (odds && (extent.high == largest_odds || extent.low == 1 / largest_odds))
        rx_plot_note(plot, "Odds ratios beyond a million to one are drawn and printed as that.");
    rx_extent_add(&extent, odds);
    rx_plot_axis(plot, 'x', odds ? "Odds ratio (log scale)" : "Coefficient", extent,
                 odds ? RX_AXIS_LOG : RX_AXIS_LINEAR);
    rx_plot_command(plot,
                    "set arrow from %d, graph 0 to %d, graph 1 nohead lc \"#808080\" dt (5,5)",
                    odds, odds);
    rx_plot_curves(plot, curves, RX_AS_ROWS, NULL);
}

/* A model's coefficients without those of basis terms, which mean nothing one by one. Each class
 * has a run of all terms, unless the input is sparse, and that has no basis. */
static rx_inference readable_terms(rx_arena *arena, forest_plot *self,
                                   const rx_model_result *model) {
    const rx_transform *transform = rx_predictor_transform(model->predictor);
    rx_inference all = model->inference, kept = {0};
    if (!transform || rx_model_can(model->spec->type, RX_FITS_CURVE))
        return all;
    kept.coefficients = RX_NEW(arena, rx_coefficient, all.coefficient_count);
    for (size_t i = 0; i < all.coefficient_count; i++)
        if (rx_is_basis_term(transform, i % rx_transform_width(transform)))
            self->hides_basis = true;
        else
            kept.coefficients[kept.coefficient_count++] = all.coefficients[i];
    return kept;
}

static bool has_drawn_row(const rx_inference *rows) {
    for (size_t i = 0; i < rows->coefficient_count; i++)
        if (is_drawn(&rows->coefficients[i]))
            return true;
    return false;
}

/* Adds the models that have rows to the key. Returns whether those are adjusted odds ratios, which
 * compare other things than terms do and so are not drawn beside them. */
static bool choose_models(rx_plot *plot, forest_plot *self, const rx_results *results) {
    bool adjusted = rx_find_result_table(results, "odds_ratios") != NULL;
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_inference *odds = rx_figure_data(results, "odds_ratios", model);
        if (results->models[model].inference.coefficient_count <= 1)
            continue;
        if (adjusted && !odds) {
            self->hides_models = true;
            continue;
        }
        rx_inference rows =
            odds ? *odds : readable_terms(plot->arena, self, &results->models[model]);
        if (!has_drawn_row(&rows))
            continue;
        self->shown[plot->entry_count] = rows;
        self->has_curve |= rx_model_can(results->models[model].spec->type, RX_FITS_CURVE);
        rx_key_model(plot, results, model, "");
    }
    return adjusted;
}

bool rx_draw_coefficients(rx_plot *plot, const rx_results *results) {
    rx_arena *arena = plot->arena;
    forest_plot self = {.shown = RX_NEW(arena, rx_inference, results->model_count),
                        .chosen = rx_dictionary_new(arena),
                        .rows = rx_dictionary_new(arena),
                        .label = rx_text_new(arena)};
    bool adjusted = choose_models(plot, &self, results);
    size_t entries = plot->entry_count;
    if (entries == 0)
        return false;
    choose_terms(plot, &self);
    rx_band *curves = RX_NEW(arena, rx_band, 2 * entries);
    size_t with_odds = place_points(plot, &self, true, curves);
    size_t without = place_points(plot, &self, false, curves + entries);
    size_t rows = rx_dictionary_count(self.rows);
    if (rows == 0)
        return false;

    plot->title = adjusted    ? "Adjusted odds ratios"
                  : !without  ? "Odds ratios"
                  : with_odds ? "Odds ratios and coefficients"
                              : "Coefficients";
    plot->how_to_read =
        "A term to the right of the dashed line raises the prediction and one to the "
        "left lowers it; an interval that crosses the line leaves the direction open.";
    rx_plot_note(plot, "Fitted on %s%s.", rx_final_rows_in_words(results),
                 adjusted ? "" : ", for one unit of each term");
    if (self.hides_basis)
        rx_plot_note(plot, "The terms of curved columns are left out; the analysis `effects` draws "
                           "their curves.");
    if (self.hides_models)
        rx_plot_note(plot, "The other models' terms are in coefficients.csv.");
    if (self.has_curve)
        rx_plot_note(plot, "L, k and x0 are no such terms, but a curve's ceiling, steepness and "
                           "midpoint.");
    if (self.diverging)
        rx_plot_note(plot, "An estimate that diverges has no point.");
    if (self.left_out)
        rx_plot_note(plot, "Only the %zu strongest terms are shown.", rows);
    rx_note_intervals(plot, "Bars", curves, 2 * entries);
    const char **labels = RX_NEW(arena, const char *, rows);
    for (size_t row = 0; row < rows; row++)
        labels[row] = rx_shorten(arena, rx_dictionary_word(self.rows, row), RX_LONGEST_LABEL);
    plot->columns = 2;
    plot->panel_width = with_odds && without ? 240 : 360;
    rx_plot_rows(plot, labels, rows, rx_row_height(rx_max(with_odds, without)));
    if (with_odds)
        draw_panel(plot, curves, true);
    if (without)
        draw_panel(plot, curves + entries, false);
    return true;
}
