/* Looks for target leakage: a column that predicts the target all by itself was often
 * recorded after the outcome. */
#include "base/parallel.h"
#include "config/words.h"
#include "run/leaks/leaks.h"
#include "run/split/folds.h"

#include <math.h>

static const double SUSPICIOUS = 0.99, SUSPICIOUS_R2 = 0.995;
/* A small sample clears nearly every column, which saves sorting all of its rows. */
static const double SUSPICIOUS_IN_SAMPLE = 0.95, SUSPICIOUS_R2_IN_SAMPLE = 0.5;
enum { REGRESSION_SAMPLE = 2000 };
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

/* The share of the target's variance that a straight line in the column explains, or the means of
 * its levels. Rows without a number are passed over. Sums are of differences from a first row,
 * which keeps their digits. */
static double r2_alone(rx_arena *arena, const rx_column *column, const labelled_rows *data) {
    typedef struct {
        double weight, x, y, xx, xy, yy;
    } moments;
    bool by_level = column->kind == RX_COLUMN_LEVELS;
    moments all = {0}, *levels = RX_NEW(arena, moments, column->level_count + 1);
    double first_x = 0, first_y = 0;
    size_t filled = 0;
    for (size_t i = 0; i < data->rows.count; i++) {
        size_t row = rx_row_at(data->rows, i);
        double x = by_level ? 0 : rx_number_at(column, row), y = data->truth.values[i];
        if (isnan(x))
            continue;
        if (filled++ == 0) {
            first_x = x;
            first_y = y;
        }
        x -= first_x;
        y -= first_y;
        double w = rx_row_weight(&data->truth, i);
        all = (moments){all.weight + w,     all.x + w * x,      all.y + w * y,
                        all.xx + w * x * x, all.xy + w * x * y, all.yy + w * y * y};
        if (by_level) {
            levels[column->codes[row] - RX_MISSING_LEVEL].weight += w;
            levels[column->codes[row] - RX_MISSING_LEVEL].y += w * y;
        }
    }
    if (filled < FEWEST_FILLED)
        return 0;
    double mean = all.y / all.weight, covariance = all.xy - all.x * mean, explained = 0;
    if (!by_level)
        explained = covariance / (all.xx - all.x * all.x / all.weight) * covariance;
    for (size_t k = 0; by_level && k <= column->level_count; k++)
        if (levels[k].weight > 0)
            explained += levels[k].weight * pow(levels[k].y / levels[k].weight - mean, 2);
    return explained / (all.yy - all.y * mean);
}

static labelled_rows sample_by_step(rx_arena *arena, const rx_dataset *dataset) {
    size_t count = rx_min(dataset->own_rows, REGRESSION_SAMPLE);
    uint32_t *index = RX_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        index[i] = (uint32_t)(i * dataset->own_rows / count);
    rx_rows sample = {.index = index, .count = count};
    return (labelled_rows){sample, rx_dataset_truth(arena, dataset, sample)};
}

/* With two classes. A row counts once unless its weight counts copies of it. */
static double rows_of_rarer_class(const rx_leak_search *search) {
    const rx_dataset *dataset = search->dataset;
    if (dataset->whole_weights)
        return fmin(search->results->class_rows[0], search->results->class_rows[1]);
    size_t ones = 0;
    for (size_t row = 0; row < dataset->own_rows; row++)
        ones += dataset->truth.labels[row];
    return (double)rx_min(ones, dataset->own_rows - ones);
}

/* Levels of a row or two each would fit any target, and so would far more levels than a class has
 * rows. */
static bool can_be_judged(const rx_leak_search *search, const rx_column *column) {
    const rx_dataset *dataset = search->dataset;
    if (column->kind != RX_COLUMN_LEVELS)
        return column->kind == RX_COLUMN_NUMBER;
    double most_levels = (double)dataset->own_rows / ROWS_PER_LEVEL;
    if (dataset->outcome.kind == RX_TWO_CLASSES)
        most_levels = fmin(most_levels, LEVELS_PER_RARE_ROW * rows_of_rarer_class(search));
    return (double)column->level_count <= most_levels;
}

typedef struct {
    const rx_leak_search *search;
    labelled_rows sample, all;
    double *strengths; /* by feature: its AUC or R² if that is suspicious, else 0 */
} column_search;

static void examine(void *context, size_t index, size_t worker) {
    (void)worker;
    const column_search *state = context;
    const rx_column *column = state->search->features[index];
    const rx_outcome *outcome = &state->search->dataset->outcome;
    rx_arena *arena = state->search->scratch;
    if (!can_be_judged(state->search, column))
        return;
    if (outcome->kind != RX_REGRESSION) {
        if (auc_alone(arena, column, outcome, &state->sample, SUSPICIOUS_IN_SAMPLE) > 0)
            state->strengths[index] = auc_alone(arena, column, outcome, &state->all, SUSPICIOUS);
    } else if (r2_alone(arena, column, &state->sample) > SUSPICIOUS_R2_IN_SAMPLE) {
        double r2 = r2_alone(arena, column, &state->all);
        state->strengths[index] = r2 > SUSPICIOUS_R2 ? r2 : 0;
    }
}

void rx_find_target_leaks(const rx_leak_search *search) {
    const rx_dataset *dataset = search->dataset;
    rx_arena *scratch = search->scratch;
    bool regression = dataset->outcome.kind == RX_REGRESSION;
    /* A regression on one column is a curve, such as an instrument's, that is meant to be close. */
    if (search->feature_count < (regression ? 2 : 1))
        return;
    rx_rows own = rx_own_rows(dataset);
    column_search state = {search,
                           (regression ? sample_by_step : sample_evenly)(scratch, dataset),
                           {own, rx_dataset_truth(scratch, dataset, own)},
                           RX_NEW(scratch, double, search->feature_count)};
    rx_parallel_for(search->feature_count, examine, &state);
    for (size_t i = 0; i < search->feature_count; i++)
        if (state.strengths[i] > 0)
            rx_findings_add(search->findings, RX_FINDING_LEAKAGE_SUSPECTED, NULL,
                            search->features[i]->name,
                            "'%s' alone predicts the target with %s of %.3f; if it is only "
                            "known once the outcome is, add it to 'data.ignore'",
                            search->features[i]->name,
                            rx_worded(search->scratch, search->results->experiment,
                                      regression ? "an R²" : "an AUC"),
                            state.strengths[i]);
}
