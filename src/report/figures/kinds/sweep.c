/* The figure `sweep`. A numeric key becomes the x axis, with a line for each model and setting of
 * the other keys. Without such a key each run is a row, and very many runs are just numbered. */
#include "report/figures/parts/captions.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "report/sweep_summary.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 30, MOST_PANELS = 4, MOST_SETTINGS = 8 };

typedef struct {
    const rx_sweep_results *sweep;
    size_t runs, baseline;
    rx_dictionary *models; /* names, with the baseline last */
    size_t key;            /* the swept key on the x axis, or RX_NONE */
    /* The distinct settings of the other keys; just "" if `key` is RX_NONE. */
    rx_dictionary *settings;
    bool as_rows;
} sweep_layout;

static size_t intern(rx_dictionary *dictionary, const char *text) {
    return rx_dictionary_add(dictionary, text, strlen(text));
}

static double value_of(const rx_sweep_run *run, size_t key) {
    double value;
    return rx_parse_number(run->values[key], strlen(run->values[key]), '.', &value) ? value : NAN;
}

/* A run's values of all keys but one: "ridge.l2 = 30, folds = 5". */
static const char *describe(rx_arena *arena, const sweep_layout *self, size_t run, size_t omitted) {
    const rx_experiment *experiment = self->sweep->experiment;
    rx_text text = rx_text_new(arena);
    for (size_t key = 0; key < experiment->sweep_key_count; key++) {
        const char *name = experiment->sweep_keys[key];
        if (key != omitted)
            rx_text_item(&text, ", ", "%s = %s", strchr(name, '.') ? strchr(name, '.') + 1 : name,
                         self->sweep->runs[run].values[key]);
    }
    return text.chars;
}

/* The key with the most values among those whose values are all numbers. */
static size_t choose_key(rx_arena *arena, const sweep_layout *self) {
    size_t best = RX_NONE, most = 1;
    for (size_t key = 0; key < self->sweep->experiment->sweep_key_count; key++) {
        rx_dictionary *values = rx_dictionary_new(arena);
        bool numeric = true;
        for (size_t run = 0; run < self->runs; run++) {
            numeric &= isfinite(value_of(&self->sweep->runs[run], key)) != 0;
            intern(values, self->sweep->runs[run].values[key]);
        }
        if (numeric && rx_dictionary_count(values) > most) {
            most = rx_dictionary_count(values);
            best = key;
        }
    }
    return self->runs / most <= MOST_SETTINGS ? best : RX_NONE;
}

static const char *setting_of(rx_arena *arena, const sweep_layout *self, size_t run) {
    return self->key == RX_NONE ? "" : describe(arena, self, run, self->key);
}

static sweep_layout lay_out(rx_arena *arena, const rx_sweep_results *sweep) {
    sweep_layout self = {.sweep = sweep,
                         .runs = sweep->experiment->sweep_runs,
                         .models = rx_dictionary_new(arena),
                         .settings = rx_dictionary_new(arena)};
    self.key = choose_key(arena, &self);
    self.as_rows = self.key == RX_NONE && self.runs <= MOST_ROWS;
    for (size_t run = 0; run < self.runs; run++) {
        for (size_t model = 0; model < rx_sweep_baseline_of(&sweep->runs[run]); model++)
            intern(self.models, sweep->runs[run].models[model]);
        intern(self.settings, setting_of(arena, &self, run));
    }
    self.baseline = intern(self.models, sweep->runs[0].models[rx_sweep_baseline_of(sweep->runs)]);
    return self;
}

static void add_entries(rx_plot *plot, const sweep_layout *self) {
    size_t models = rx_dictionary_count(self->models);
    size_t settings = rx_dictionary_count(self->settings);
    for (size_t model = 0; model < models; model++)
        for (size_t setting = 0; setting < settings; setting++) {
            rx_style style = rx_model_style(model, self->baseline);
            const char *label = rx_dictionary_word(self->models, model);
            if (settings > 1) {
                style.dash = rx_dash(setting);
                label = rx_format(plot->arena, "%s, %s", label,
                                  rx_dictionary_word(self->settings, setting));
            }
            rx_plot_entry(plot, style, rx_shorten(plot->arena, label, RX_LONGEST_NAME));
        }
}

static int by_x(const void *a, const void *b) {
    double first = ((const rx_band_point *)a)->x, second = ((const rx_band_point *)b)->x;
    return (first > second) - (first < second);
}

static rx_band *gather(rx_plot *plot, const sweep_layout *self, const rx_metric *metric) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, plot->entry_count);
    size_t settings = rx_dictionary_count(self->settings);
    for (size_t index = 0; index < self->runs; index++) {
        const rx_sweep_run *run = &self->sweep->runs[index];
        size_t setting = intern(self->settings, setting_of(plot->arena, self, index));
        for (size_t model = 0; model < run->model_count; model++) {
            size_t place = intern(self->models, run->models[model]);
            double x = self->key != RX_NONE ? value_of(run, self->key)
                       : self->as_rows      ? rx_place_in_row(index, place, plot->entry_count)
                                            : (double)index + 1;
            const rx_measure *at = rx_sweep_measure(run, model, metric);
            if (at && isfinite(at->value))
                rx_curve_add(plot->arena, &curves[place * settings + setting],
                             (rx_band_point){x, at->value, at->low, at->high});
        }
    }
    for (size_t entry = 0; entry < plot->entry_count; entry++)
        if (curves[entry].count > 1)
            qsort((void *)curves[entry].points, curves[entry].count, sizeof(rx_band_point), by_x);
    return curves;
}

static void draw_panel(rx_plot *plot, const sweep_layout *self, const rx_metric *metric,
                       const rx_band *curves) {
    rx_extent values = rx_extent_of(curves, plot->entry_count, 'y');
    const char *label = rx_caption_metric(plot, metric);
    if (self->as_rows) {
        rx_plot_axis(plot, 'x', label, values, 0);
        rx_plot_curves(plot, curves, RX_AS_ROWS, NULL);
        return;
    }
    rx_extent along = rx_extent_of(curves, plot->entry_count, 'x');
    if (self->key == RX_NONE) {
        rx_plot_axis(plot, 'x', "Run", along, RX_AXIS_WHOLE);
    } else { /* the axis runs the way that the values are listed */
        const rx_sweep_run *runs = self->sweep->runs;
        bool falling = value_of(runs, self->key) > value_of(&runs[self->runs - 1], self->key);
        rx_plot_axis(plot, 'x', self->sweep->experiment->sweep_keys[self->key], along,
                     RX_AXIS_LOG_IF_WIDE | (falling ? RX_AXIS_REVERSED : 0));
    }
    rx_plot_axis(plot, 'y', label, values, 0);
    rx_plot_curves(plot, curves, self->key == RX_NONE ? RX_AS_POINTS : RX_AS_JOINED_POINTS, NULL);
}

bool rx_draw_sweep(rx_plot *plot, const rx_sweep_results *sweep) {
    sweep_layout self = lay_out(plot->arena, sweep);
    add_entries(plot, &self);
    plot->title = "Metrics across the sweep";
    plot->how_to_read =
        "Each panel follows one metric across the runs; where the panels disagree, the "
        "choice of metric decides which setting looks best.";
    plot->columns = 2;
    plot->panel_width = 260;
    plot->panel_height = 210;
    if (self.as_rows) {
        const char **labels = RX_NEW(plot->arena, const char *, self.runs);
        for (size_t run = 0; run < self.runs; run++)
            labels[run] = rx_shorten(plot->arena, describe(plot->arena, &self, run, RX_NONE), 70);
        plot->panel_width = 200;
        rx_plot_rows(plot, labels, self.runs, rx_row_height(plot->entry_count));
    }

    const char *const names[] = {
        "accuracy", "f1", sweep->runs[0].rank_by->name, "roc_auc", "log_loss", "rmse", "r2"};
    rx_dictionary *tried = rx_dictionary_new(plot->arena);
    for (size_t i = 0; i < RX_COUNT(names) && plot->panels < (self.as_rows ? 2 : MOST_PANELS);
         i++) {
        size_t before = rx_dictionary_count(tried);
        if (intern(tried, names[i]) < before)
            continue;
        const rx_metric *metric = rx_metric_find(names[i]);
        const rx_band *curves = gather(plot, &self, metric);
        if (!isfinite(rx_extent_of(curves, plot->entry_count, 'y').low))
            continue;
        if (!plot->note.length && (self.as_rows || plot->entry_count <= RX_MOST_BANDS))
            rx_note_intervals(plot, "Bars", curves, plot->entry_count);
        draw_panel(plot, &self, metric, curves);
    }
    return plot->panels > 0;
}
