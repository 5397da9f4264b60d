/* The comparison table and the verdict for a terminal. */
#include "base/parallel.h"
#include "config/words.h"
#include "report/report.h"
#include "report/run_summary.h"
#include "report/sweep_summary.h"
#include "report/threshold_text.h"

#include <string.h>

enum { LINE_WIDTH = 100, CELL_WIDTH = 32, COLUMN_SPACING = 2, MOST_RUNS = 40 };

/* Cells row by row, the headings first. The first `words` columns are set flush left. */
typedef struct {
    rx_arena *arena;
    const char **cells;
    size_t count, columns, words;
} text_table;

static void add_cell(text_table *table, const char *text) {
    char *cell = rx_printable(table->arena, text);
    if (rx_display_width(cell) > CELL_WIDTH) {
        /* Names often differ only at their ends, so the middle goes. */
        size_t length = strlen(cell), head = CELL_WIDTH / 2 - 2, tail = length - head;
        while (((unsigned char)cell[head] & 0xC0) == 0x80)
            head--;
        while (((unsigned char)cell[tail] & 0xC0) == 0x80)
            tail++;
        cell = rx_format(table->arena, "%.*s...%s", (int)head, cell, cell + tail);
    }
    *RX_PUSH(table->arena, table->cells, table->count) = cell;
}

static void end_line(rx_text *out) {
    while (out->length > 0 && out->chars[out->length - 1] == ' ')
        out->length--;
    rx_text_put(out, "\n");
}

/* Columns past the first `needed` are left off once the line is full. */
static void put_table(rx_text *out, const text_table *table, size_t needed) {
    size_t *widths = RX_NEW(table->arena, size_t, table->columns);
    for (size_t i = 0; i < table->count; i++)
        widths[i % table->columns] =
            rx_max(widths[i % table->columns], rx_display_width(table->cells[i]));
    size_t shown = 0;
    for (size_t used = 0; shown < table->columns; used += widths[shown++] + COLUMN_SPACING)
        if (shown >= needed && used + widths[shown] > LINE_WIDTH)
            break;
    for (size_t row = 0; row < table->count; row += table->columns) {
        for (size_t c = 0; c < shown; c++) {
            const char *cell = table->cells[row + c];
            int slack = (int)(widths[c] - rx_display_width(cell));
            int before = c < table->words ? 0 : slack;
            rx_text_printf(out, "%*s%s%*s", before, "", cell, slack - before + COLUMN_SPACING, "");
        }
        end_line(out);
    }
}

static void put_wrapped(rx_text *out, const char *text) {
    size_t used = 0;
    char *rest = NULL;
    for (const char *word = strtok_r(rx_printable(out->arena, text), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        size_t width = rx_display_width(word);
        if (used > 0 && used + width > LINE_WIDTH) {
            end_line(out);
            used = 0;
        }
        rx_text_printf(out, "%s ", word);
        used += width + 1;
    }
    end_line(out);
}

static const char *interval_of(rx_arena *arena, const rx_model_result *model,
                               const rx_metric *metric) {
    const rx_measure *measure = rx_measure_of(&model->evaluation, metric->name);
    return model->in_sample ? "training rows"
                            : rx_format_interval(arena, metric, measure->low, measure->high);
}

static void put_comparison(rx_text *out, const rx_results *results) {
    rx_arena *arena = out->arena;
    const rx_metric *metrics[RX_MOST_SHOWN_METRICS];
    size_t count = rx_shown_metrics(results, metrics);
    bool intervals = false, in_sample = false;
    for (size_t m = 0; m < results->model_count; m++) {
        in_sample |= results->models[m].in_sample;
        intervals |= !results->models[m].in_sample &&
                     *interval_of(arena, &results->models[m], metrics[0]) != '\0';
    }
    text_table table = {.arena = arena, .columns = count + 2, .words = 1};
    add_cell(&table, "model");
    add_cell(&table, rx_worded(arena, results->experiment, metrics[0]->label));
    add_cell(&table,
             intervals
                 ? rx_format(arena, "%s interval",
                             rx_format_confidence(arena, results->experiment->report.confidence))
             : in_sample ? "scored on"
                         : "");
    for (size_t i = 1; i < count; i++)
        add_cell(&table, rx_worded(arena, results->experiment, metrics[i]->label));
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        add_cell(&table, model->spec->name);
        for (size_t i = 0; i < count; i++) {
            double value = rx_measure_of(&model->evaluation, metrics[i]->name)->value;
            add_cell(&table, rx_format_metric(arena, metrics[i], value));
            if (i == 0)
                add_cell(&table, interval_of(arena, model, metrics[0]));
        }
    }
    put_table(out, &table, 3);
}

const char *rx_report_summary(rx_arena *arena, const rx_results *results) {
    rx_text out = rx_text_new(arena);
    put_wrapped(&out, results->experiment->title);
    put_wrapped(&out, rx_describe_task(arena, results));
    put_wrapped(&out, rx_format(arena, "Validation: %s.", results->validation));
    end_line(&out);
    put_comparison(&out, results);
    for (size_t m = 0; m < results->model_count; m++) {
        const char *rule = rx_describe_marker_rule(arena, results, m);
        if (rule)
            put_wrapped(&out, rx_format(arena, "'%s' %s.", results->models[m].spec->name, rule));
    }
    end_line(&out);
    put_wrapped(&out, results->verdict.headline);
    for (size_t i = 0; i < results->verdict.sentence_count; i++)
        put_wrapped(&out, results->verdict.sentences[i]);
    return out.chars;
}

/* One line for each run, with the first run's models side by side. */
static void put_runs(rx_text *out, const rx_sweep_results *sweep) {
    rx_arena *arena = out->arena;
    const rx_experiment *experiment = sweep->experiment;
    const rx_sweep_run *first = &sweep->runs[0];
    size_t keys = experiment->sweep_key_count;
    text_table table = {
        .arena = arena, .columns = 1 + keys + first->model_count, .words = 1 + keys};
    add_cell(&table, "run");
    for (size_t k = 0; k < keys; k++)
        add_cell(&table, experiment->sweep_keys[k]);
    for (size_t m = 0; m < first->model_count; m++)
        add_cell(&table, first->models[m]);
    for (size_t r = 0; r < rx_min(experiment->sweep_runs, MOST_RUNS); r++) {
        add_cell(&table, rx_format(arena, "%zu", r + 1));
        for (size_t k = 0; k < keys; k++)
            add_cell(&table, sweep->runs[r].values[k]);
        for (size_t m = 0; m < first->model_count; m++) {
            const rx_measure *at =
                rx_sweep_measure_of(&sweep->runs[r], first->models[m], first->rank_by);
            add_cell(&table, rx_format_metric(arena, first->rank_by, at->value));
        }
    }
    put_table(out, &table, keys + 2);
    if (experiment->sweep_runs > MOST_RUNS)
        rx_text_printf(out, "... and %zu more in sweep.csv\n", experiment->sweep_runs - MOST_RUNS);
}

const char *rx_report_sweep_summary(rx_arena *arena, const rx_sweep_results *sweep) {
    rx_text out = rx_text_new(arena);
    put_wrapped(&out, sweep->experiment->title);
    put_wrapped(&out, rx_describe_sweep_task(arena, sweep));
    rx_text_printf(&out, "\n%s by run and model:\n",
                   rx_metric_heading(arena, sweep->experiment, sweep->runs[0].rank_by));
    put_runs(&out, sweep);
    end_line(&out);
    put_wrapped(&out, rx_describe_sweep(arena, sweep));
    return out.chars;
}
