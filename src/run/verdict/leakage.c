/* Looks for target leakage: a column that tells the classes apart all by itself was often
 * recorded after the outcome. */
#include "base/parallel.h"
#include "run/split/folds.h"
#include "run/verdict/result_findings.h"

#include <math.h>

static const double SUSPICIOUS = 0.99;
/* A small sample clears nearly every column, which saves sorting all of its rows. */
static const double SUSPICIOUS_IN_SAMPLE = 0.95;
enum { SAMPLE_PER_CLASS = 500, ROWS_PER_LEVEL = 5, LEVELS_PER_RARE_ROW = 10, FEWEST_FILLED = 10 };

typedef struct {
    rx_rows rows;
    rx_truth truth;
} labelled_rows;

/* Each row's score is the class's share in its level. */
static void score_levels(rx_arena *scratch, const rx_column *column, const labelled_rows *data,
                         size_t class_index, double *scores) {
    double *rows = RX_NEW(scratch, double, column->level_count + 1);
    double *hits = RX_NEW(scratch, double, column->level_count + 1);
    for (size_t i = 0; i < data->rows.count; i++) {
        int32_t slot = column->codes[rx_row_at(data->rows, i)] - RX_MISSING_LEVEL;
        rows[slot]++;
        hits[slot] += data->truth.labels[i] == class_index;
    }
    for (size_t i = 0; i < data->rows.count; i++) {
        int32_t slot = column->codes[rx_row_at(data->rows, i)] - RX_MISSING_LEVEL;
        scores[i] = hits[slot] / rows[slot];
    }
}

/* With many classes, a class may lie in the middle of a column's range. `by_nearness` then scores
 * each row by how near it is to that class's mean. */
static void score_numbers(const rx_column *column, const labelled_rows *data, size_t class_index,
                          bool by_nearness, double *scores) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < data->rows.count; i++) {
        scores[i] = rx_number_at(column, rx_row_at(data->rows, i));
        if (data->truth.labels[i] == class_index && !isnan(scores[i])) {
            sum += scores[i];
            count++;
        }
    }
    for (size_t i = 0; by_nearness && i < data->rows.count; i++)
        scores[i] = -fabs(scores[i] - sum / count);
}

/* Where most values are missing, the few others may separate the classes by chance. */
static bool mostly_missing(const labelled_rows *data, size_t class_index, const double *scores) {
    size_t filled[2] = {0}, rows[2] = {0};
    for (size_t i = 0; i < data->rows.count; i++) {
        bool ours = data->truth.labels[i] == class_index;
        rows[ours]++;
        filled[ours] += isnan(scores[i]) ? 0 : 1;
    }
    return (filled[0] < FEWEST_FILLED && 2 * filled[0] < rows[0]) ||
           (filled[1] < FEWEST_FILLED && 2 * filled[1] < rows[1]);
}

/* The column's AUC, averaged over the classes; 0 as soon as it cannot exceed `limit`. */
static double auc_alone(rx_arena *arena, const rx_column *column, const rx_outcome *outcome,
                        const labelled_rows *data, double limit) {
    size_t runs = rx_score_columns(outcome);
    double shortfall = 0;
    for (size_t class_index = 0; class_index < runs; class_index++) {
        rx_arena *scratch = rx_arena_new(arena);
        double *scores = RX_NEW(scratch, double, data->rows.count);
        if (column->kind == RX_COLUMN_LEVELS)
            score_levels(scratch, column, data, class_index, scores);
        else
            score_numbers(column, data, class_index, runs > 1, scores);
        double auc = mostly_missing(data, class_index, scores)
                         ? NAN
                         : rx_auc(scratch, &data->truth, class_index, scores);
        rx_arena_free(scratch);
        shortfall += (runs > 1 ? 1 - auc : fmin(auc, 1 - auc)) / (double)runs;
        if (!(1 - shortfall > limit))
            return 0;
    }
    return 1 - shortfall;
}

static labelled_rows sample_evenly(rx_arena *arena, const rx_dataset *dataset) {
    size_t *rows = RX_NEW(arena, size_t, dataset->outcome.classes);
    size_t *credit = RX_NEW(arena, size_t, dataset->outcome.classes), count = 0;
    uint32_t *index = NULL;
    for (size_t row = 0; row < dataset->own_rows; row++)
        rows[dataset->truth.labels[row]]++;
    for (size_t row = 0; row < dataset->own_rows; row++) {
        rx_label label = dataset->truth.labels[row];
        credit[label] += rx_min(rows[label], SAMPLE_PER_CLASS);
        if (credit[label] >= rows[label]) {
            credit[label] -= rows[label];
            *RX_PUSH(arena, index, count) = (uint32_t)row;
        }
    }
    rx_rows sample = {.index = index, .count = count};
    return (labelled_rows){sample, rx_dataset_truth(arena, dataset, sample)};
}

static const rx_column **columns_in_use(rx_arena *arena, const rx_results *results, size_t *count) {
    const rx_dataset *dataset = results->dataset;
    bool *used = RX_NEW(arena, bool, dataset->column_count);
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_feature_plan *plan = results->models[model].spec->plan;
        size_t planned = 0;
        const rx_column *const *columns = plan ? rx_feature_plan_columns(plan, &planned) : NULL;
        for (size_t i = 0; i < planned; i++)
            used[columns[i] - dataset->columns] = true;
    }
    const rx_column **columns = RX_NEW(arena, const rx_column *, dataset->column_count);
    /* Levels of a row or two each would fit any target, and so would far more levels than a class
     * has rows. */
    double most_levels = (double)dataset->own_rows / ROWS_PER_LEVEL;
    if (dataset->outcome.kind == RX_TWO_CLASSES && dataset->whole_weights)
        most_levels = fmin(most_levels, LEVELS_PER_RARE_ROW *
                                            fmin(results->class_rows[0], results->class_rows[1]));
    *count = 0;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        bool few_levels =
            column->kind == RX_COLUMN_LEVELS && (double)column->level_count <= most_levels;
        if (used[i] && (column->kind == RX_COLUMN_NUMBER || few_levels))
            columns[(*count)++] = column;
    }
    return columns;
}

typedef struct {
    rx_arena *arena;
    const rx_outcome *outcome;
    const rx_column **columns;
    labelled_rows sample, all;
    double *aucs;
} leak_search;

static void examine(void *context, size_t index, size_t worker) {
    (void)worker;
    const leak_search *state = context;
    const rx_column *column = state->columns[index];
    if (auc_alone(state->arena, column, state->outcome, &state->sample, SUSPICIOUS_IN_SAMPLE) > 0)
        state->aucs[index] =
            auc_alone(state->arena, column, state->outcome, &state->all, SUSPICIOUS);
}

void rx_find_leaks(rx_arena *arena, rx_results *results) {
    const rx_dataset *dataset = results->dataset;
    rx_arena *scratch = rx_arena_new(arena);
    size_t count;
    leak_search state = {scratch, &dataset->outcome,
                         .columns = columns_in_use(scratch, results, &count)};
    if (count) {
        state.sample = sample_evenly(scratch, dataset);
        state.all.rows = rx_own_rows(dataset);
        state.all.truth = rx_dataset_truth(scratch, dataset, state.all.rows);
        state.aucs = RX_NEW(scratch, double, count);
        rx_parallel_for(count, examine, &state);
    }
    for (size_t i = 0; i < count; i++)
        if (state.aucs[i] > 0)
            rx_findings_add(
                &results->findings, RX_FINDING_LEAKAGE_SUSPECTED, NULL, state.columns[i]->name,
                "'%s' alone predicts the target with an AUC of %.3f; if it is only known "
                "once the outcome is, add it to 'data.ignore'",
                state.columns[i]->name, state.aucs[i]);
    rx_arena_free(scratch);
}
