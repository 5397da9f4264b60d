/* The figure `importance`: the leading columns of importance.csv, with a panel for each metric. */
#include "report/figures/parts/captions.h"

#include "base/dictionary.h"
#include "base/parallel.h"

#include <string.h>

enum { MOST_COLUMNS = 20, FEWEST_COLUMNS = 3, MOST_LINES = 60 };

/* A model's rows of the table, which come with the most important column first. */
typedef struct {
    size_t first, count;
    const rx_metric *metric;
} model_rows;

typedef struct {
    const rx_result_table *table;
    model_rows *models;     /* by entry of the key */
    rx_dictionary *columns; /* those shown, from the top down */
    bool left_out;
} importance_plot;

static const char *text_at(const importance_plot *self, size_t row, const char *column) {
    return rx_result_cell_at(self->table, row, column)->text;
}

static double number_at(const importance_plot *self, size_t row, const char *column) {
    return rx_result_cell_at(self->table, row, column)->number;
}

static void find_models(rx_plot *plot, importance_plot *self, const rx_results *results) {
    for (size_t model = 0, row = 0; model < results->model_count; model++) {
        size_t first = row;
        while (row < self->table->rows &&
               strcmp(text_at(self, row, "model"), results->models[model].spec->name) == 0)
            row++;
        if (row == first)
            continue;
        self->models[plot->entry_count] =
            (model_rows){first, row - first, rx_metric_find(text_at(self, first, "metric"))};
        rx_key_model(plot, results, model, "");
    }
}

/* Takes every model's first column, then every model's second, and so on while there is room. */
static void choose_columns(importance_plot *self, size_t entries) {
    size_t most = rx_max(rx_min(MOST_LINES / entries, MOST_COLUMNS), FEWEST_COLUMNS);
    for (size_t rank = 0; rank <= most; rank++)
        for (size_t entry = 0; entry < entries; entry++) {
            if (rank >= self->models[entry].count)
                continue;
            const char *name = text_at(self, self->models[entry].first + rank, "column");
            if (rx_dictionary_count(self->columns) < most)
                rx_dictionary_add(self->columns, name, strlen(name));
            else
                self->left_out |= rx_dictionary_find(self->columns, name, strlen(name)) == RX_NONE;
        }
}

/* Places the points of the models that have this metric, and returns how many those are. */
static size_t place_points(rx_plot *plot, const importance_plot *self, const rx_metric *metric,
                           rx_band *curves) {
    size_t count = 0, line = 0;
    for (size_t entry = 0; entry < plot->entry_count; entry++)
        count += self->models[entry].metric == metric;
    for (size_t entry = 0; entry < plot->entry_count; entry++) {
        model_rows own = self->models[entry];
        if (own.metric != metric)
            continue;
        for (size_t row = own.first; row < own.first + own.count; row++) {
            const char *name = text_at(self, row, "column");
            size_t place = rx_dictionary_find(self->columns, name, strlen(name));
            if (place != RX_NONE)
                rx_curve_add(plot->arena, &curves[entry],
                             (rx_band_point){
                                 rx_place_in_row(place, line, count), number_at(self, row, "value"),
                                 number_at(self, row, "low"), number_at(self, row, "high")});
        }
        line++;
    }
    return count;
}

static void draw_panel(rx_plot *plot, const rx_metric *metric, const rx_band *curves) {
    rx_extent extent = rx_extent_of(curves, plot->entry_count, 'y');
    rx_extent_add(&extent, 0);
    const char *label = rx_format(plot->arena, "%s in %s", metric->of_rows ? "Rise" : "Fall",
                                  rx_caption_text(plot, metric->label));
    rx_plot_axis(plot, 'x', label, extent, RX_AXIS_LINEAR);
    rx_plot_command(plot, "set arrow from 0, graph 0 to 0, graph 1 nohead lc \"#808080\" dt (5,5)");
    rx_plot_curves(plot, curves, RX_AS_ROWS, NULL);
}

bool rx_draw_importance(rx_plot *plot, const rx_results *results) {
    rx_arena *arena = plot->arena;
    importance_plot self = {rx_find_result_table(results, "importance"),
                            RX_NEW(arena, model_rows, results->model_count),
                            .columns = rx_dictionary_new(arena)};
    if (!self.table)
        return false;
    find_models(plot, &self, results);
    size_t entries = plot->entry_count;
    if (entries == 0)
        return false;
    choose_columns(&self, entries);
    /* Models with and without probabilities make two metrics at most. */
    const rx_metric *metric = self.models->metric, *other = NULL;
    for (size_t entry = 0; entry < entries; entry++)
        other = self.models[entry].metric != metric ? self.models[entry].metric : other;
    rx_band *curves = RX_NEW(arena, rx_band, 2 * entries);
    size_t lines = rx_max(place_points(plot, &self, metric, curves),
                          place_points(plot, &self, other, curves + entries));

    size_t rows = rx_dictionary_count(self.columns);
    plot->title = "Importance of the columns";
    plot->how_to_read = "The further right a column lies, the worse the model predicts when that "
                        "column is shuffled; an interval that crosses the dashed line shows no "
                        "clear harm.";
    rx_note_validation(plot, results);
    if (self.left_out)
        rx_plot_note(plot, "Only the %zu most important columns are shown.", rows);
    rx_note_intervals(plot, "Bars", curves, 2 * entries);
    const char **labels = RX_NEW(arena, const char *, rows);
    for (size_t row = 0; row < rows; row++)
        labels[row] = rx_shorten(arena, rx_dictionary_word(self.columns, row), RX_LONGEST_LABEL);
    plot->columns = 2;
    plot->panel_width = other ? 240 : 360;
    rx_plot_rows(plot, labels, rows, rx_row_height(lines));
    draw_panel(plot, metric, curves);
    if (other)
        draw_panel(plot, other, curves + entries);
    return true;
}
