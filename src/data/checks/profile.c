/* Profiles the training rows. Ranges, levels and missing values come from all rows, and the deciles
 * of a long column from a sample. */
#include "data/checks/profile.h"

#include "base/parallel.h"
#include "base/random.h"
#include "numeric/radix_sort.h"

#include <math.h>

enum { SAMPLED_VALUES = 5000 };

rx_rows rx_rows_of_file(const rx_dataset *dataset, size_t file) {
    return file ? (rx_rows){.first = dataset->own_rows, .count = dataset->rows - dataset->own_rows}
                : (rx_rows){.count = dataset->own_rows};
}

static bool is_missing(const rx_column *column, size_t row) {
    if (column->kind == RX_COLUMN_NUMBER)
        return column->numbers && isnan(column->numbers[row]);
    return column->codes && column->codes[row] == RX_MISSING_LEVEL;
}

static void count_unweighted(rx_weighted_count *count, size_t rows) {
    count->rows += rows;
    count->weight += (double)rows;
    count->variance += (double)rows;
}

void rx_count_missing(const rx_dataset *dataset, size_t file, const rx_column *column,
                      rx_missing_count *count) {
    const rx_before_drop *before = &dataset->before_drop[file];
    const double *weights = dataset->truth.weights;
    rx_rows rows = rx_rows_of_file(dataset, file);
    if (before->missing) { /* a row that is left out may have no weight */
        count_unweighted(&count->all, before->rows);
        count_unweighted(&count->missing, before->missing[column - dataset->columns]);
    } else if (weights) {
        for (size_t row = rows.first; row < rows.first + rows.count; row++) {
            rx_count_row(&count->all, weights[row], dataset->whole_weights);
            if (is_missing(column, row))
                rx_count_row(&count->missing, weights[row], dataset->whole_weights);
        }
    } else {
        size_t missing = 0;
        for (size_t i = 0; column->missing_count && i < rows.count; i++)
            missing += is_missing(column, rows.first + i);
        count_unweighted(&count->all, rows.count);
        count_unweighted(&count->missing, missing);
    }
}

rx_extremes rx_number_range(const rx_column *column, rx_rows rows) {
    if (!column->fixed && !column->bytes)
        return rx_extremes_of(rows.count, column->numbers + rows.first);
    int32_t least = INT32_MAX, most = INT32_MIN;
    uint8_t least_byte = UINT8_MAX, most_byte = 0;
    for (size_t row = rows.first; column->fixed && row < rows.first + rows.count; row++) {
        least = column->fixed[row] < least ? column->fixed[row] : least;
        most = column->fixed[row] > most ? column->fixed[row] : most;
    }
    for (size_t row = rows.first; column->bytes && row < rows.first + rows.count; row++) {
        least_byte = column->bytes[row] < least_byte ? column->bytes[row] : least_byte;
        most_byte = column->bytes[row] > most_byte ? column->bytes[row] : most_byte;
    }
    if (!rows.count)
        return (rx_extremes){INFINITY, -INFINITY, false};
    return column->fixed ? (rx_extremes){least / column->divisor, most / column->divisor, false}
                         : (rx_extremes){least_byte, most_byte, false};
}

/* One row from each of `count` equal stretches. Its place within the stretch is random, since a
 * fixed step could fall in with a cycle of the rows, such as the days of the week. */
static rx_rows sample_rows(rx_arena *arena, size_t rows, size_t count) {
    if (count >= rows)
        return (rx_rows){.count = rows};
    uint32_t *index = RX_NEW(arena, uint32_t, count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = i * rows / count, end = (i + 1) * rows / count;
        index[i] = (uint32_t)(first + rx_random_key(0, "profile", i, 0) % (end - first));
    }
    return (rx_rows){.index = index, .count = count};
}

/* Ends a bin at each value that takes the cumulative weight to a further tenth, so tied deciles
 * share one. The highest value gets a bin to itself if it is a decile: otherwise a column that is
 * nearly always 1 would have a single bin. `sorted` runs from the highest value down. */
static void cut_at_deciles(const rx_sorted_row *sorted, size_t count, const double *weights,
                           double total, rx_column_profile *profile) {
    double below = 0, in_bin = 0;
    size_t tenths = 0, bin = 0;
    for (size_t i = count; i-- > 0;) {
        below += weights[sorted[i].row];
        in_bin += weights[sorted[i].row];
        if (i == 0 || sorted[i - 1].key == sorted[i].key)
            continue;
        size_t reached = rx_min((size_t)(RX_DECILES * below / total + 1e-9), RX_DECILES - 1);
        bool is_below_tied_top = sorted[i - 1].key == sorted[0].key && tenths < RX_DECILES - 1;
        if (reached == tenths && !is_below_tied_top)
            continue;
        tenths = reached;
        profile->cuts[bin] = rx_sorted_value(sorted[i]);
        profile->counts[bin++] = in_bin;
        in_bin = 0;
    }
    profile->counts[bin] = in_bin;
    profile->bin_count = bin + 1;
}

static rx_weighted_count bin_numbers(rx_arena *arena, const rx_dataset *dataset,
                                     const rx_column *column, rx_rows sample,
                                     rx_column_profile *profile) {
    double *values = RX_NEW(arena, double, sample.count);
    double *weights = RX_NEW(arena, double, sample.count);
    rx_weighted_count filled = {0};
    for (size_t i = 0; i < sample.count; i++) {
        size_t row = rx_row_at(sample, i);
        values[i] = rx_number_at(column, row);
        weights[i] = rx_row_weight(&dataset->truth, row);
        if (!isnan(values[i]))
            rx_count_row(&filled, weights[i], dataset->whole_weights && !sample.index);
    }
    rx_sorted_row *sorted = RX_NEW(arena, rx_sorted_row, sample.count);
    size_t count =
        rx_radix_sort(arena, (rx_sort_input){values, .step = 1, .rows = sample.count}, sorted);
    if (count)
        cut_at_deciles(sorted, count, weights, filled.weight, profile);
    return filled;
}

static rx_weighted_count bin_levels(rx_arena *arena, const rx_dataset *dataset,
                                    const rx_column *column, rx_column_profile *profile) {
    double *totals = RX_NEW(arena, double, column->level_count), rare = 0;
    rx_weighted_count filled = {0};
    for (size_t row = 0; row < dataset->own_rows; row++)
        if (column->codes[row] != RX_MISSING_LEVEL) {
            double weight = rx_row_weight(&dataset->truth, row);
            totals[column->codes[row]] += weight;
            rx_count_row(&filled, weight, dataset->whole_weights);
        }
    if (!filled.rows)
        return filled;
    size_t bin = 0;
    for (size_t level = 0; level < column->level_count; level++)
        if (RX_MOST_COMMON_LEVELS * totals[level] >= filled.weight) {
            profile->common_levels[bin] = column->levels[level];
            profile->counts[bin++] = totals[level];
        } else {
            rare += totals[level];
        }
    profile->counts[bin] = rare;
    profile->bin_count = bin + 1;
    return filled;
}

typedef struct {
    rx_arena *arena;
    const rx_dataset *dataset;
    rx_rows sample; /* for the columns without missing values */
    rx_column_profile *items;
} profiling;

static void profile_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const profiling *job = context;
    const rx_dataset *dataset = job->dataset;
    const rx_column *column = &dataset->columns[index];
    rx_column_profile *profile = &job->items[index];
    if (!column->codes && !column->numbers && !column->bytes && !column->fixed)
        return;
    rx_missing_count count = {0};
    rx_count_missing(dataset, 0, column, &count);
    profile->column = (rx_wanted_column){.name = column->name, .kind = column->kind};
    profile->rows = count.all.weight * rx_effective_scale(count.all);
    profile->missing_share = count.missing.weight / count.all.weight;

    rx_arena *scratch = rx_arena_new(job->arena);
    rx_weighted_count filled = {0};
    size_t rows = dataset->own_rows, filled_rows = count.all.rows - count.missing.rows;
    if (column->kind == RX_COLUMN_LEVELS && column->codes)
        filled = bin_levels(scratch, dataset, column, profile);
    if (column->kind == RX_COLUMN_NUMBER && filled_rows) {
        rx_rows sample = job->sample;
        if (filled_rows < rows)
            sample = sample_rows(scratch, rows, SAMPLED_VALUES * rows / filled_rows);
        filled = bin_numbers(scratch, dataset, column, sample, profile);
        rx_extremes range = rx_number_range(column, rx_rows_of_file(dataset, 0));
        profile->low = range.least;
        profile->high = range.most;
    }
    for (size_t bin = 0; bin < profile->bin_count; bin++)
        profile->counts[bin] *= rx_effective_scale(filled);
    rx_arena_free(scratch);
}

rx_profile rx_profile_dataset(rx_arena *arena, const rx_dataset *dataset) {
    profiling job = {arena, dataset, sample_rows(arena, dataset->own_rows, SAMPLED_VALUES),
                     RX_NEW(arena, rx_column_profile, dataset->column_count)};
    rx_parallel_long_jobs(dataset->column_count, profile_column, &job);
    return (rx_profile){job.items, dataset->column_count};
}

rx_profile rx_profile_select(rx_arena *arena, rx_profile whole, const rx_dataset *dataset,
                             rx_wanted_columns wanted) {
    rx_profile part = {RX_NEW(arena, rx_column_profile, wanted.count), 0};
    for (size_t i = 0; whole.count && i < wanted.count; i++) {
        const rx_column *column;
        rx_error unused;
        if (rx_dataset_column(dataset, (rx_name){.text = wanted.items[i].name}, &column, &unused) !=
            RX_OK)
            continue;
        const rx_column_profile *found = &whole.items[column - dataset->columns];
        if (found->column.kind != wanted.items[i].kind)
            continue;
        part.items[part.count] = *found;
        part.items[part.count++].column = wanted.items[i];
    }
    return part;
}
