/* The sentences of the methods text about the rows, the outcome and the predictors. */
#include "report/methods/sentences.h"

#include "base/files.h"
#include "run/imputation.h"

static rx_rows rows_of_file(const rx_dataset *dataset, size_t file) {
    size_t own = dataset->own_rows;
    return (rx_rows){.first = file ? own : 0, .count = file ? dataset->rows - own : own};
}

static void describe_file(const rx_methods_draft *draft, size_t file) {
    rx_arena *arena = draft->arena;
    const rx_dataset *dataset = draft->results->dataset;
    size_t kept = rows_of_file(dataset, file).count, read = dataset->rows_read[file];
    size_t with_target = dataset->rows_with_target[file];
    bool drops = dataset->read.missing == RX_MISSING_DROP;
    rx_phrases reasons = {0};
    if (read > with_target)
        rx_add_phrase(arena, &reasons, "%s with no outcome",
                      rx_counted(arena, read - with_target, "row"));
    if (with_target > kept)
        rx_add_phrase(arena, &reasons, "%s with %s", rx_counted(arena, with_target - kept, "row"),
                      !dataset->truth.weights ? "a missing value"
                      : drops                 ? "a missing value or a weight of 0"
                                              : "a weight of 0");
    const char *role = dataset->source_count < 2 ? "" : file ? "validation " : "development ";
    rx_add_method(draft, "The %sdata were %s from the file '%s'%s", role,
                  rx_counted(arena, kept, "row"), rx_path_name(arena, dataset->sources[file].path),
                  reasons.count
                      ? rx_format(arena, ", after leaving out %s", rx_join_phrases(arena, reasons))
                      : "");
}

void rx_methods_rows(const rx_methods_draft *draft) {
    const rx_dataset *dataset = draft->results->dataset;
    if (!dataset->sources[0].path)
        rx_add_method(draft, "The data were %s",
                      rx_counted(draft->arena, dataset->own_rows, "simulated row"));
    for (size_t file = 0; file < dataset->source_count && dataset->sources[file].path; file++)
        describe_file(draft, file);
    if (dataset->group_count)
        rx_add_method(draft, "The rows formed %s by '%s'",
                      rx_counted(draft->arena, dataset->group_count, "group"),
                      draft->results->experiment->data.group.text);
}

/* The unweighted rows of each class. */
static const double *class_counts(rx_arena *arena, const rx_dataset *dataset, rx_rows rows) {
    rx_truth unweighted = {.rows = rows.count, .labels = dataset->truth.labels + rows.first};
    return rx_class_totals(arena, &unweighted, dataset->outcome.classes);
}

void rx_methods_outcome(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_dataset *dataset = draft->results->dataset;
    const rx_outcome *outcome = &dataset->outcome;
    bool two_files = dataset->source_count > 1;
    rx_phrases counts = {0};
    if (outcome->kind == RX_REGRESSION) {
        rx_add_method(draft, "The outcome was the number '%s'", outcome->name);
    } else if (outcome->kind == RX_MANY_CLASSES) {
        const double *rows = class_counts(arena, dataset, rows_of_file(dataset, 0));
        for (size_t k = 0; k < outcome->classes; k++)
            rx_add_phrase(
                arena, &counts, "'%s' (%s)", outcome->labels[k],
                rx_counted(arena, (size_t)rows[k], two_files ? "development row" : "row"));
        rx_add_method(draft, "The outcome '%s' had %zu classes: %s", outcome->name,
                      outcome->classes, rx_join_phrases(arena, counts));
    } else {
        for (size_t file = 0; file <= (size_t)two_files; file++) {
            rx_rows rows = rows_of_file(dataset, file);
            size_t events = (size_t)class_counts(arena, dataset, rows)[outcome->positive];
            const char *noun = !two_files ? "row" : file ? "validation row" : "development row";
            rx_add_phrase(arena, &counts, "%s (%s)", rx_counted(arena, events, noun),
                          rx_format_percent(arena, (double)events / (double)rows.count));
        }
        rx_add_method(draft, "The outcome was '%s', and the event, '%s', occurred in %s",
                      outcome->name, outcome->labels[outcome->positive],
                      rx_join_phrases(arena, counts));
    }
}

void rx_methods_weights(const rx_methods_draft *draft) {
    const rx_dataset *dataset = draft->results->dataset;
    const char *column = draft->results->experiment->data.weight.text;
    if (!dataset->truth.weights)
        return;
    double total = 0;
    for (size_t row = 0; row < dataset->own_rows; row++)
        total += dataset->truth.weights[row];
    if (dataset->sampling_weights)
        rx_add_method(draft,
                      "These counts are unweighted; fits and metrics used the sampling weights in "
                      "'%s', without strata or a finite-population correction",
                      column);
    else
        rx_add_method(draft,
                      "These counts are unweighted; fits and metrics used the frequency weights in "
                      "'%s', which added up to %s%s",
                      column, rx_format_rows(draft->arena, total),
                      dataset->source_count > 1 ? " in the development data" : "");
}

void rx_methods_predictors(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    rx_column_list read =
        rx_columns_read(arena, results->dataset, results->models, results->model_count);
    rx_phrases numeric = {0}, categorical = {0}, text = {0};
    for (size_t i = 0; i < read.count; i++) {
        const rx_column *column = read.items[i];
        if (column->kind == RX_COLUMN_NUMBER)
            rx_add_phrase(arena, &numeric, "'%s'", column->name);
        else if (column->kind == RX_COLUMN_SPARSE)
            rx_add_phrase(arena, &numeric, "%s",
                          rx_counted(arena, column->sparse.width, "sparse feature"));
        else if (column->kind == RX_COLUMN_TEXT)
            rx_add_phrase(arena, &text, "'%s'", column->name);
        else
            rx_add_phrase(arena, &categorical, "'%s' (%s)", column->name,
                          rx_counted(arena, column->level_count, "level"));
    }
    const rx_phrases kinds[] = {numeric, categorical, text};
    static const char *const names[] = {"numeric", "categorical", "free-text"};
    for (size_t k = 0; k < RX_COUNT(kinds); k++)
        if (kinds[k].count)
            rx_add_method(draft, "The %s %s %s", names[k],
                          kinds[k].count == 1 && kinds[k].items[0][0] == '\'' ? "predictor was"
                                                                              : "predictors were",
                          rx_join_phrases(arena, kinds[k]));
}

/* The columns of numbers and of levels in which some models meet missing values. */
typedef struct {
    rx_phrases counts;
    bool in_numbers, in_levels;
} missing_values;

static missing_values missing_values_of(const rx_methods_draft *draft, size_t first, size_t count) {
    rx_column_list read = rx_columns_read(draft->arena, draft->results->dataset,
                                          draft->results->models + first, count);
    missing_values found = {0};
    for (size_t i = 0; i < read.count; i++) {
        const rx_column *column = read.items[i];
        if (!column->missing_count)
            continue;
        rx_add_phrase(draft->arena, &found.counts, "'%s' (%s)", column->name,
                      rx_counted(draft->arena, column->missing_count, "row"));
        found.in_numbers |= column->kind == RX_COLUMN_NUMBER;
        found.in_levels |= column->kind == RX_COLUMN_LEVELS;
    }
    return found;
}

void rx_methods_missing_values(const rx_methods_draft *draft) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    missing_values all = missing_values_of(draft, 0, results->model_count), imputed = {0};
    if (!all.counts.count) {
        rx_add_method(draft, "No predictor had a missing value in these rows");
        return;
    }
    rx_add_method(draft, "Values were missing in %s%s", rx_join_phrases(arena, all.counts),
                  results->dataset->source_count > 1 ? ", counting both files" : "");
    rx_phrases imputers = {0};
    bool by_all = true, indicated = false;
    for (size_t m = 0; m < results->model_count; m++) {
        missing_values own = missing_values_of(draft, m, 1);
        if (!rx_model_can(results->models[m].spec->type, RX_TAKES_DESIGN)) {
            by_all &= !own.counts.count;
            if (own.counts.count && rx_model_can(results->models[m].spec->type, RX_TAKES_FILE))
                rx_add_method(draft,
                              "The model '%s' treated them by the rules that were saved with it",
                              results->models[m].spec->name);
            if (own.counts.count && rx_keeps_missing_values(results->models[m].spec->type))
                rx_add_method(draft, "The model '%s' took them as missing, without imputation",
                              results->models[m].spec->name);
        } else if (own.counts.count) {
            rx_add_phrase(arena, &imputers, "'%s'", results->models[m].spec->name);
            imputed.in_numbers |= own.in_numbers;
            imputed.in_levels |= own.in_levels;
            indicated |= own.in_numbers && results->models[m].spec->features.indicators;
        }
    }
    const char *who = by_all ? "" : rx_format(arena, "For %s, ", rx_join_phrases(arena, imputers));
    if (imputed.in_numbers)
        rx_add_method(draft, "%sa missing number was replaced by the mean of the training rows%s",
                      who,
                      indicated ? ", and flagged by an indicator variable if its predictor was "
                                  "missing in 1% of them or more"
                                : "");
    if (imputed.in_levels)
        rx_add_method(draft,
                      "%smissing categories formed a level of their own if they made up 1%% of the "
                      "training rows or more, and otherwise counted as the commonest level",
                      who);
}
