/* Describes a plan for --check: the data, the columns' roles, the validation and the models. */
#include "api/plan_text.h"

#include "base/parallel.h"
#include "config/words.h"
#include "run/tasks/training_set.h"

enum { WIDEST_NAME = 32, MOST_CLASSES = 12 };

static void put_line(rx_text *out, const char *heading, const char *text) {
    rx_text_printf(out, "%-12s%s\n", heading, rx_printable(out->arena, text));
}

static const char *padded(rx_arena *arena, const char *text, size_t width) {
    size_t used = rx_display_width(text);
    return rx_format(arena, "%s%*s", text, (int)(rx_max(width, used) - used + 2), "");
}

static const char *describe_source(rx_arena *arena, const rx_dataset *dataset) {
    const rx_read_options *read = &dataset->read;
    rx_text text = rx_text_new(arena);
    rx_text_printf(&text, "%s rows from %s", rx_format_count(arena, (double)dataset->own_rows),
                   dataset->source_count ? dataset->sources->path : "a synthetic shape");
    if (dataset->source_count && read->format == RX_FORMAT_CSV)
        rx_text_printf(&text, ", with the separator %s and decimal %s",
                       rx_separator_name(arena, read->separator),
                       read->decimal == ',' ? "commas" : "points");
    return text.chars;
}

static const char *describe_target(rx_arena *arena, const rx_dataset *dataset) {
    const rx_outcome *outcome = &dataset->outcome;
    rx_truth truth = rx_dataset_truth(arena, dataset, rx_own_rows(dataset));
    if (dataset->sampling_weights)
        truth.weights = NULL;
    const double *rows = rx_class_rows(arena, &truth, outcome->classes);
    rx_text text = rx_text_new(arena);
    rx_text_printf(&text, "%s: %s", outcome->name,
                   outcome->kind == RX_REGRESSION ? "a number" : "");
    for (size_t c = 0; c < rx_min(outcome->classes, MOST_CLASSES); c++)
        rx_text_printf(&text, "%s'%s' (%s rows%s)", c ? ", " : "", outcome->labels[c],
                       rx_format_count(arena, rows[c]), c == outcome->positive ? ", positive" : "");
    if (outcome->classes > MOST_CLASSES)
        rx_text_printf(&text, " and %zu more classes", outcome->classes - MOST_CLASSES);
    return text.chars;
}

static const char *describe_model(rx_arena *arena, const rx_experiment *experiment,
                                  const rx_model_spec *spec) {
    rx_text text = rx_text_new(arena);
    rx_text_printf(&text, "%s: %s", spec->name, spec->type->name);
    for (size_t m = 0; m < spec->of.count; m++)
        rx_text_printf(&text, "%s%s", m ? ", " : " of ", spec->of.items[m].text);
    if (spec->plan) {
        size_t columns;
        rx_feature_plan_columns(spec->plan, &columns);
        rx_text_printf(&text, " on %zu column%s", columns, columns == 1 ? "" : "s");
    }
    if (rx_spec_is_tuned(spec))
        rx_text_printf(&text, ", %zu %s tried by %s on %zu inner folds",
                       rx_spec_candidate_count(spec), spec->type->linear ? "penalties" : "settings",
                       rx_worded(arena, experiment, spec->tune_metric->label), spec->tune_folds);
    return text.chars;
}

static void put_columns(rx_text *out, const rx_dataset *dataset) {
    size_t name_width = 0, role_width = 0;
    for (size_t i = 0; i < dataset->column_count; i++) {
        name_width = rx_max(name_width, rx_display_width(dataset->columns[i].name));
        role_width = rx_max(role_width, rx_display_width(dataset->columns[i].role));
    }
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        put_line(out, i ? "" : "Columns",
                 rx_format(out->arena, "%s%s%s",
                           padded(out->arena, column->name, rx_min(name_width, WIDEST_NAME)),
                           padded(out->arena, column->role, role_width), column->reason));
    }
}

const char *rx_describe_plan(rx_arena *arena, const rx_plan *plan, const char *folder) {
    const rx_experiment *experiment = plan->experiment;
    const rx_dataset *dataset = plan->dataset;
    rx_text out = rx_text_new(arena);
    put_line(&out, "Experiment", experiment->title);
    put_line(&out, "Data", describe_source(arena, dataset));
    put_line(&out, "Target", describe_target(arena, dataset));
    put_columns(&out, dataset);
    put_line(&out, "Validation", rx_describe_validation(arena, experiment, dataset, plan->folds));
    for (size_t i = 0; i < rx_baseline_index(experiment); i++)
        put_line(&out, i ? "" : "Models",
                 describe_model(arena, experiment, &experiment->models[i]));
    put_line(&out, "Ranked by", rx_worded(arena, experiment, experiment->report.rank_by->label));
    put_line(&out, "Tasks", rx_format(arena, "%zu", rx_list_tasks(arena, plan).stored));
    put_line(&out, "Report", folder);
    return out.chars;
}
