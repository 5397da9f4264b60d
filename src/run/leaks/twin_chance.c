/* Compares rows by their cells, and estimates how likely a row is to recur by chance.
 *
 * The chance is a product over the row's cells. Were the columns independent, each factor would be
 * the share of other rows that have the same cell. To leave room for correlation, it is the highest
 * such share among the rows that also agree in any one earlier cell, so a column that follows from
 * another counts for nothing. Each entry of a sparse row is a cell, and its zeros are passed over.
 */
#include "base/parallel.h"
#include "run/leaks/leaks.h"

#include <math.h>
#include <string.h>

enum { WORDS = RX_MOST_OTHER_ROWS / 64, REMEMBERED_CELLS = 64, MANY_CELLS = 10 };

static uint64_t mix(uint64_t hash, uint64_t cell) {
    hash = (hash ^ cell ^ cell >> 32) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ hash >> 29;
}

/* All missing values are alike, and so are 0 and -0. */
static uint64_t bits_of(double value) {
    uint64_t bits = UINT64_MAX;
    value += 0.0;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t entry_bits(const rx_sparse *matrix, size_t entry) {
    return bits_of(matrix->values[matrix->codes ? matrix->codes[entry] : entry]);
}

static uint64_t hash_entries(const rx_sparse *matrix, size_t row) {
    uint64_t hash = 0;
    for (size_t entry = matrix->starts[row]; entry < matrix->starts[row + 1]; entry++)
        hash = mix(mix(hash, matrix->indices[entry]), entry_bits(matrix, entry));
    return hash;
}

static inline uint64_t feature_bits(const rx_column *column, size_t row) {
    if (column->kind == RX_COLUMN_SPARSE)
        return hash_entries(&column->sparse, row);
    if (column->kind != RX_COLUMN_NUMBER)
        return (uint32_t)column->codes[row];
    if (column->fixed)
        return (uint32_t)column->fixed[row];
    return column->bytes ? column->bytes[row] : bits_of(column->numbers[row]);
}

static uint64_t cell_bits(const rx_leak_search *search, size_t column, size_t row) {
    if (column < search->feature_count)
        return feature_bits(search->features[column], row);
    const rx_truth *truth = &search->dataset->truth;
    return truth->labels ? truth->labels[row] : bits_of(truth->values[row]);
}

void rx_hash_cells(const rx_leak_search *search, size_t column, const uint32_t *rows, size_t count,
                   uint64_t *hashes) {
    for (size_t i = 0; i < count; i++)
        hashes[i] = mix(hashes[i], cell_bits(search, column, rows[i]));
}

/* A set of the other rows. */
typedef struct {
    uint64_t words[WORDS];
    double count;
} row_set;

static void add_row(row_set *set, size_t position) {
    set->words[position / 64] |= UINT64_C(1) << position % 64;
    set->count++;
}

typedef struct {
    rx_rows others;
    double chance, negligible;
    size_t cells;
    row_set agreeing[REMEMBERED_CELLS];               /* in each of the latest cells */
    uint64_t differ_once[WORDS], differ_twice[WORDS]; /* in at least so many cells */
    size_t near_twins;                                /* differ in one cell at most */
} twin_estimate;

static void add_cell(twin_estimate *estimate, const row_set *agreeing) {
    double overall = (agreeing->count + 0.5) / ((double)estimate->others.count + 1);
    double highest = overall;
    for (size_t k = 0; k < rx_min(estimate->cells, REMEMBERED_CELLS); k++) {
        const row_set *earlier = &estimate->agreeing[k];
        int both = 0;
        for (size_t w = 0; w < WORDS; w++)
            both += __builtin_popcountll(agreeing->words[w] & earlier->words[w]);
        highest = fmax(highest, (both + overall) / (earlier->count + 1));
    }
    estimate->chance *= highest;
    estimate->agreeing[estimate->cells++ % REMEMBERED_CELLS] = *agreeing;
    estimate->near_twins = 0;
    for (size_t w = 0; w < WORDS; w++) {
        estimate->differ_twice[w] |= estimate->differ_once[w] & ~agreeing->words[w];
        estimate->differ_once[w] |= ~agreeing->words[w];
        estimate->near_twins += (size_t)__builtin_popcountll(~estimate->differ_twice[w]);
    }
}

static bool is_settled(const twin_estimate *estimate) {
    return estimate->chance < estimate->negligible && !estimate->near_twins;
}

static bool has_entry(const rx_sparse *matrix, size_t row, size_t wanted) {
    size_t low = matrix->starts[row], end = matrix->starts[row + 1];
    for (size_t high = end; low < high;) {
        size_t middle = (low + high) / 2;
        if (matrix->indices[middle] < matrix->indices[wanted])
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && matrix->indices[low] == matrix->indices[wanted] &&
           entry_bits(matrix, low) == entry_bits(matrix, wanted);
}

static void add_entries(twin_estimate *estimate, const rx_sparse *matrix, size_t row) {
    for (size_t entry = matrix->starts[row];
         entry < matrix->starts[row + 1] && !is_settled(estimate); entry++) {
        row_set agreeing = {0};
        for (size_t i = 0; i < estimate->others.count; i++)
            if (has_entry(matrix, estimate->others.index[i], entry))
                add_row(&agreeing, i);
        add_cell(estimate, &agreeing);
    }
}

/* The other rows cannot show how rare a text is that none of them has. Each word, taken as six
 * bytes, is given a generous chance of one in four. */
static double chance_of_text(const rx_column *column, size_t row) {
    int32_t code = column->codes[row];
    return code == RX_MISSING_LEVEL ? 1 : pow(0.25, (double)strlen(column->levels[code]) / 6);
}

double rx_chance_of_twin(const rx_leak_search *search, size_t row, rx_rows others,
                         double negligible) {
    twin_estimate estimate = {others, .chance = 1, .negligible = negligible};
    for (size_t index = 0; index <= search->feature_count && !is_settled(&estimate); index++) {
        const rx_column *column = index < search->feature_count ? search->features[index] : NULL;
        if (index < search->feature_count && column->kind == RX_COLUMN_SPARSE) {
            add_entries(&estimate, &column->sparse, row);
            continue;
        }
        uint64_t own = cell_bits(search, index, row);
        row_set agreeing = {0};
        for (size_t i = 0; i < others.count; i++)
            if (cell_bits(search, index, others.index[i]) == own)
                add_row(&agreeing, i);
        add_cell(&estimate, &agreeing);
        if (column && column->kind == RX_COLUMN_TEXT && agreeing.count == 0)
            estimate.chance *= chance_of_text(column, row);
    }
    /* Pairs of columns miss what many columns have in common. But where another row agrees in all
     * but one of many cells, rows crowd so closely that twins are to be expected. */
    return estimate.cells >= MANY_CELLS && estimate.near_twins ? 1 : estimate.chance;
}
