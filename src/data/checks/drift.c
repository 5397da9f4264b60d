/* Counts new rows by the bins of a training profile, and computes the statistics that the checks in
 * checks.c judge. */
#include "data/checks/drift.h"

#include "base/dictionary.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/checks/checks.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* After the first rows, the bins of numbers take one row from each stretch, to stand for it. */
enum { ROWS_ALL_BINNED = 20000, STRETCH = 32 };

typedef struct {
    rx_dictionary *known_levels; /* the common ones first, so that a level's number gives its bin */
    rx_missing_count count;
    rx_weighted_count binned, beyond;
    size_t unseen;
    double bins[RX_MOST_BINS];
    double lowest, highest;
    const char *first_unseen;
} column_counts;

struct rx_drift {
    rx_arena *arena;
    rx_profile training;
    column_counts *columns;
    size_t rows;
};

static rx_dictionary *index_levels(rx_arena *arena, const rx_column_profile *profile) {
    rx_dictionary *known = rx_dictionary_new(arena);
    for (size_t i = 0; i + 1 < profile->bin_count; i++)
        rx_dictionary_add(known, profile->common_levels[i], strlen(profile->common_levels[i]));
    for (size_t i = 0; i < profile->column.level_count; i++)
        rx_dictionary_add(known, profile->column.levels[i], strlen(profile->column.levels[i]));
    return known;
}

rx_drift *rx_drift_new(rx_arena *arena, rx_profile training) {
    rx_drift drift = {arena, training, RX_NEW(arena, column_counts, training.count), 0};
    for (size_t i = 0; i < training.count; i++) {
        drift.columns[i] = (column_counts){.lowest = INFINITY, .highest = -INFINITY};
        if (training.items[i].column.kind == RX_COLUMN_LEVELS)
            drift.columns[i].known_levels = index_levels(arena, &training.items[i]);
    }
    return rx_copy(arena, &drift, 1, sizeof drift);
}

typedef struct {
    size_t row;
    double weight;
    bool is_copies;
} sampled_row;

typedef struct {
    rx_drift *drift;
    rx_arena *scratch;
    const rx_dataset *dataset;
    size_t file;
    rx_rows rows;
    sampled_row *sample;
    size_t sample_count;
} new_rows;

/* A row's place among all the new rows decides whether it is taken, not its place in the batch. */
static void choose_sample(new_rows *batch) {
    const rx_dataset *dataset = batch->dataset;
    size_t first = batch->drift->rows, end = first + batch->rows.count;
    for (size_t start = first; start < end;) {
        size_t length = start < ROWS_ALL_BINNED ? 1 : STRETCH, stretch = start / length;
        size_t taken = stretch * length;
        if (length > 1)
            taken += rx_random_key(0, "drift", stretch, 0) % length;
        start = (stretch + 1) * length;
        if (taken < first || taken >= end)
            continue;
        size_t row = batch->rows.first + taken - first;
        *RX_PUSH(batch->scratch, batch->sample, batch->sample_count) =
            (sampled_row){row, rx_row_weight(&dataset->truth, row) * (double)length,
                          dataset->whole_weights && length == 1};
    }
}

/* Whether a value lies beyond the training range by over that many of its widths. A value on the
 * limit does not, however the limit is rounded. */
static bool is_beyond(const rx_column_profile *profile, double value, double widths) {
    double margin = (widths + 1e-9) * (profile->high - profile->low);
    return value < profile->low - margin || value > profile->high + margin;
}

static void add_numbers(const new_rows *batch, const rx_column *column,
                        const rx_column_profile *profile, column_counts *counts) {
    for (size_t i = 0; i < batch->sample_count; i++) {
        sampled_row taken = batch->sample[i];
        double value = rx_number_at(column, taken.row);
        if (isnan(value))
            continue;
        counts->bins[rx_bin_of_number(profile, value)] += taken.weight;
        rx_count_row(&counts->binned, taken.weight, taken.is_copies);
    }
    rx_extremes range = rx_number_range(column, batch->rows);
    double low = range.least, high = range.most;
    counts->lowest = fmin(counts->lowest, low);
    counts->highest = fmax(counts->highest, high);
    if (low > high || (!is_beyond(profile, low, 0.5) && !is_beyond(profile, high, 0.5)))
        return;
    for (size_t i = 0; i < batch->rows.count; i++) {
        size_t row = batch->rows.first + i;
        if (is_beyond(profile, rx_number_at(column, row), 0.5))
            rx_count_row(&counts->beyond, rx_row_weight(&batch->dataset->truth, row), true);
    }
}

static void add_levels(const new_rows *batch, const rx_column *column,
                       const rx_column_profile *profile, column_counts *counts) {
    size_t *numbers = RX_NEW(batch->scratch, size_t, column->level_count);
    for (size_t k = 0; k < column->level_count; k++)
        numbers[k] =
            rx_dictionary_find(counts->known_levels, column->levels[k], strlen(column->levels[k]));
    for (size_t i = 0; i < batch->rows.count; i++) {
        size_t row = batch->rows.first + i;
        int32_t code = column->codes[row];
        if (code == RX_MISSING_LEVEL)
            continue;
        double weight = rx_row_weight(&batch->dataset->truth, row);
        counts->bins[rx_min(numbers[code], profile->bin_count - 1)] += weight;
        rx_count_row(&counts->binned, weight, batch->dataset->whole_weights);
        if (numbers[code] == RX_NONE && counts->unseen++ == 0)
            counts->first_unseen = rx_strdup(batch->drift->arena, column->levels[code]);
    }
}

static void add_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const new_rows *batch = context;
    const rx_column_profile *profile = &batch->drift->training.items[index];
    const rx_column *column;
    rx_error unused; /* scoring the rows reports a column that is absent or of another kind */
    if (rx_dataset_column(batch->dataset, (rx_name){.text = profile->column.name}, &column,
                          &unused) != RX_OK ||
        column->kind != profile->column.kind)
        return;
    column_counts counts = batch->drift->columns[index]; /* a copy shares no cache line */
    rx_count_missing(batch->dataset, batch->file, column, &counts.count);
    if (profile->bin_count && column->kind == RX_COLUMN_NUMBER)
        add_numbers(batch, column, profile, &counts);
    if (profile->bin_count && column->kind == RX_COLUMN_LEVELS)
        add_levels(batch, column, profile, &counts);
    batch->drift->columns[index] = counts;
}

void rx_drift_add(rx_drift *drift, const rx_dataset *dataset, size_t file) {
    if (!drift->training.count)
        return;
    new_rows batch = {drift, rx_arena_new(drift->arena), dataset, file,
                      .rows = rx_rows_of_file(dataset, file)};
    choose_sample(&batch);
    rx_parallel_for(drift->training.count, add_column, &batch);
    drift->rows += batch.rows.count;
    rx_arena_free(batch.scratch);
}

/* Fisher's exact test that the second share is the higher. More rows than a million would only make
 * it slower. */
static double p_of_higher_share(double old_share, double old_rows, double share, double rows) {
    old_rows = ceil(fmin(old_rows, 1e6));
    rows = ceil(fmin(rows, 1e6));
    unsigned found = (unsigned)round(share * rows);
    unsigned missing = found + (unsigned)round(old_share * old_rows);
    if (!found || share <= old_share)
        return 1;
    return gsl_cdf_hypergeometric_Q(found - 1, missing, (unsigned)(old_rows + rows) - missing,
                                    (unsigned)rows);
}

static double deviance_term(double observed, double expected) {
    return observed > 0 ? 2 * observed * log(observed / expected) : 0;
}

/* The population stability index, and the likelihood-ratio test that both sets of rows have one
 * distribution, which allows for chance in the training rows as in the new ones. */
static void compare_bins(const rx_column_profile *profile, const column_counts *counts,
                         rx_column_drift *drift) {
    double scale = rx_effective_scale(counts->binned), rows = counts->binned.weight * scale;
    double old_rows = 0, bins = 0, deviance = 0, greatest_gain = 0;
    for (size_t i = 0; i < profile->bin_count; i++) {
        old_rows += profile->counts[i];
        bins += profile->counts[i] + counts->bins[i] > 0;
    }
    if (bins < 2 || rows <= 0 || old_rows <= 0)
        return;
    for (size_t i = 0; i < profile->bin_count; i++) {
        double old = profile->counts[i], met = counts->bins[i] * scale;
        if (old + met <= 0)
            continue;
        double p = (old + 0.5) / (old_rows + bins / 2), q = (met + 0.5) / (rows + bins / 2);
        double pooled = (old + met) / (old_rows + rows), gain = met / rows - old / old_rows;
        drift->stability_index += (q - p) * log(q / p);
        deviance += deviance_term(old, pooled * old_rows) + deviance_term(met, pooled * rows);
        if (gain > greatest_gain) {
            greatest_gain = gain;
            drift->grown_bin = i;
            drift->grown_from = old / old_rows;
            drift->grown_to = met / rows;
        }
    }
    drift->shift_p = gsl_cdf_chisq_Q(deviance, bins - 1);
}

static rx_column_drift summarise(const rx_column_profile *profile, const column_counts *counts) {
    rx_weighted_count all = counts->count.all;
    double rows = all.weight * rx_effective_scale(all);
    rx_column_drift drift = {.training = profile,
                             .rows = all.rows,
                             .observations = fmax(rows, (double)all.rows),
                             .missing = counts->count.missing.rows,
                             .missing_share = counts->count.missing.weight / all.weight,
                             .beyond = counts->beyond.rows,
                             .beyond_share = counts->beyond.weight / all.weight,
                             .lowest = counts->lowest,
                             .highest = counts->highest,
                             .unseen = counts->unseen,
                             .first_unseen = counts->first_unseen,
                             .shift_p = 1};
    drift.has_far_value =
        drift.beyond && profile->high > profile->low &&
        (is_beyond(profile, drift.lowest, 5) || is_beyond(profile, drift.highest, 5));
    drift.missing_p =
        p_of_higher_share(profile->missing_share, profile->rows, drift.missing_share, rows);
    compare_bins(profile, counts, &drift);
    return drift;
}

void rx_drift_check(const rx_drift *drift, rx_findings *findings) {
    for (size_t i = 0; i < drift->training.count; i++) {
        const rx_column_profile *profile = &drift->training.items[i];
        if (!drift->columns[i].count.all.rows)
            continue;
        rx_column_drift summary = summarise(profile, &drift->columns[i]);
        rx_check_data(findings, RX_CHECK_DRIFT,
                      (rx_evidence){.name = profile->column.name, .drift = &summary});
    }
}
