/* Computes the counts, means and quartiles of a column in all groups at once, from one sort. */
#include "run/analyses/table_one/table_one.h"

#include "numeric/radix_sort.h"

/* Gives the groups that a row is in, and returns how many they are. */
static size_t groups_of_row(const rx_dataset *dataset, size_t row, size_t groups[2]) {
    bool is_own = row < dataset->own_rows;
    groups[0] = is_own ? RX_GROUP_OF_ALL : rx_group_of_second_file(dataset);
    if (!is_own || dataset->outcome.kind == RX_REGRESSION)
        return 1;
    groups[1] = RX_GROUP_OF_FIRST_CLASS + (size_t)dataset->truth.labels[row];
    return 2;
}

static void add_to(rx_row_total *total, rx_row_total row) {
    total->rows += row.rows;
    total->weight += row.weight;
}

/* `values` is NULL for a column of levels. */
static void count_rows(const rx_dataset *dataset, const double *values,
                       rx_described_column *described) {
    for (size_t row = 0; row < dataset->rows; row++) {
        double weight = rx_row_weight(&dataset->truth, row);
        rx_row_total one = {rx_weights_are_copies(dataset) ? weight : 1, weight};
        int32_t level = values ? 0 : described->column->codes[row];
        bool is_missing = values ? isnan(values[row]) : level == RX_MISSING_LEVEL;
        if (values && !is_missing && values[row] != 0 && values[row] != 1)
            described->is_indicator = false;
        size_t groups[2];
        for (size_t i = groups_of_row(dataset, row, groups); i-- > 0;) {
            rx_group_statistics *group = &described->groups[groups[i]];
            if (is_missing) {
                group->missing += one.rows;
                continue;
            }
            add_to(&group->filled, one);
            if (!values || values[row] == 1)
                add_to(&group->levels[level], one);
        }
    }
}

/* A group's values so far, in rising order, with the weights scaled to add up to its rows. */
typedef struct {
    double weight, mean, squares;
    double neighbours[RX_QUARTILES][2]; /* the values at the whole ranks around each quartile */
} running_sums;

/* From 1, by R's type 7. */
static double quartile_rank(const rx_group_statistics *group, size_t quartile) {
    return 1 + (group->filled.rows - 1) * (double)(quartile + 1) / (RX_QUARTILES + 1);
}

static void add_value(running_sums *sums, const rx_group_statistics *group, double value,
                      double weight) {
    const double rounding = 1e-7; /* scaled weights may add up to a hair under a whole rank */
    weight *= group->filled.rows / group->filled.weight;
    for (size_t q = 0; q < RX_QUARTILES; q++)
        for (size_t side = 0; side < 2; side++)
            if (sums->weight < floor(quartile_rank(group, q)) + (double)side - rounding)
                sums->neighbours[q][side] = value;
    sums->weight += weight;
    double deviation = value - sums->mean;
    sums->mean += deviation * (weight / sums->weight);
    sums->squares += weight * deviation * (value - sums->mean);
}

static void summarise_numbers(rx_arena *scratch, const rx_dataset *dataset, const double *values,
                              rx_group_statistics *all) {
    size_t group_count = rx_described_group_count(dataset);
    running_sums *sums = RX_NEW(scratch, running_sums, group_count);
    rx_sorted_row *falling = RX_NEW(scratch, rx_sorted_row, dataset->rows);
    rx_sort_input input = {.values = values, .step = 1, .rows = dataset->rows};
    for (size_t at = rx_radix_sort(scratch, input, falling); at-- > 0;) {
        size_t row = falling[at].row, groups[2];
        for (size_t i = groups_of_row(dataset, row, groups); i-- > 0;)
            add_value(&sums[groups[i]], &all[groups[i]], values[row],
                      rx_row_weight(&dataset->truth, row));
    }
    for (size_t g = 0; g < group_count; g++) {
        if (all[g].filled.rows == 0)
            continue;
        all[g].mean = sums[g].mean;
        all[g].sd = sqrt(rx_divide(sums[g].squares, all[g].filled.rows - 1));
        for (size_t q = 0; q < RX_QUARTILES; q++) {
            const double *around = sums[g].neighbours[q];
            double rank = quartile_rank(&all[g], q);
            all[g].quartiles[q] = around[0] + (rank - floor(rank)) * (around[1] - around[0]);
        }
    }
}

rx_described_column rx_describe_column(rx_arena *arena, const rx_dataset *dataset,
                                       const rx_column *column) {
    bool is_numeric = column->kind == RX_COLUMN_NUMBER;
    size_t group_count = rx_described_group_count(dataset);
    rx_described_column described = {column, is_numeric,
                                     RX_NEW(arena, rx_group_statistics, group_count)};
    for (size_t g = 0; g < group_count; g++)
        described.groups[g] = (rx_group_statistics){
            .mean = NAN,
            .sd = NAN,
            .quartiles = {NAN, NAN, NAN},
            .levels = RX_NEW(arena, rx_row_total, is_numeric ? 1 : column->level_count)};
    rx_arena *scratch = rx_arena_new(arena);
    double *values = is_numeric ? RX_NEW(scratch, double, dataset->rows) : NULL;
    for (size_t row = 0; values && row < dataset->rows; row++)
        values[row] = rx_number_at(column, row);
    count_rows(dataset, values, &described);
    if (values)
        summarise_numbers(scratch, dataset, values, described.groups);
    rx_arena_free(scratch);
    return described;
}

double rx_standardised_difference(const rx_outcome *outcome, const rx_described_column *described,
                                  size_t level) {
    if (outcome->kind != RX_TWO_CLASSES)
        return NAN;
    double means[2], variances = 0;
    for (size_t k = 0; k < 2; k++) {
        const rx_group_statistics *group = &described->groups[RX_GROUP_OF_FIRST_CLASS + k];
        bool is_numeric = described->column->kind == RX_COLUMN_NUMBER;
        means[k] = is_numeric ? group->mean : rx_level_share(group, level);
        variances += is_numeric ? group->sd * group->sd : means[k] * (1 - means[k]);
    }
    return rx_divide(means[outcome->positive] - means[1 - outcome->positive], sqrt(variances / 2));
}
