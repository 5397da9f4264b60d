/* Finds a last row of totals by its numbers, whatever its label. */
#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/table/stray_rows.h"

#include <math.h>
#include <string.h>

/* The rows of one file in a table: the last, and those from `first` on that stand above it. */
typedef struct {
    const rx_table *table;
    size_t first, last;
    const rx_column_sum *earlier;
} file_rows;

/* NaN for a missing value or a word. */
static double number_at(const rx_table *table, const rx_cells *cells, size_t row) {
    rx_amount amount;
    if (!cells->codes)
        return rx_cell_number(cells, row);
    if (cells->word_is_missing[cells->codes[row]] ||
        !rx_read_amount(rx_dictionary_word(cells->words, cells->codes[row]),
                        rx_table_decimal(table), &amount))
        return NAN;
    return amount.value;
}

/* Adds the rows before `end`, but stops and returns false at a magnitude of `limit` or more. */
static bool add_rows(const rx_table *table, const rx_cells *cells, size_t first, size_t end,
                     double limit, rx_column_sum *into) {
    rx_column_sum above = *into;
    for (size_t row = first; row < end; row++) {
        double value = number_at(table, cells, row), size = fabs(value);
        if (size >= limit)
            return false;
        if (isnan(value))
            continue;
        above.sum += value;
        above.largest = size > above.largest ? size : above.largest;
        above.count++;
        above.nonzero += value != 0;
    }
    *into = above;
    return true;
}

enum { SUMMED_COLUMNS = 4 }; /* enough to tell, and no burden on a wide file */

typedef struct {
    const rx_table *table;
    rx_column_sum *sums;
    size_t columns[SUMMED_COLUMNS];
} summing;

static void sum_column(void *context, size_t index, size_t worker) {
    (void)worker;
    const summing *job = context;
    size_t column = job->columns[index];
    add_rows(job->table, &job->table->columns[column], 0, job->table->rows, INFINITY,
             &job->sums[column]);
}

void rx_add_to_sums(const rx_table *table, rx_column_sum *sums) {
    summing job = {table, .sums = sums};
    size_t count = 0;
    for (size_t i = 0; i < table->column_count && count < SUMMED_COLUMNS; i++)
        if (table->columns[i].array && !table->columns[i].keeps_spelling)
            job.columns[count++] = i;
    rx_parallel_for(count, sum_column, &job);
}

static bool is_read(file_rows rows, size_t column) {
    const rx_cells *cells = &rows.table->columns[column];
    return cells->array && (!rows.first || cells->in_second_file);
}

/* The last row's number; NaN if it has none, or the sum above it is unknown. */
static double last_number(file_rows rows, size_t column) {
    if (!is_read(rows, column) || (rows.earlier && !rows.earlier[column].count))
        return NAN;
    return number_at(rows.table, &rows.table->columns[column], rows.last);
}

static bool sum_above(file_rows rows, size_t column, double limit, rx_column_sum *above) {
    *above = rows.earlier ? rows.earlier[column] : (rx_column_sum){0};
    return above->largest < limit &&
           add_rows(rows.table, &rows.table->columns[column], rows.first, rows.last, limit, above);
}

static bool is_exactly(double value, double sum) {
    return fabs(value - sum) <= 1e-9 * fabs(sum);
}

/* A sheet may show its cells or their total rounded. */
static bool is_about(double value, double sum) {
    return fabs(value - sum) <= fmax(0.01 * fabs(sum), fabs(sum) > 5 ? 0.5 : 0);
}

/* Where one number is most of the sum, as in a doubling series, only an exact total is one. */
static bool is_total(double value, rx_column_sum above) {
    return above.nonzero >= 2 && fabs(value) > above.largest &&
           (2 * above.largest < fabs(above.sum) ? is_about : is_exactly)(value, above.sum);
}

/* Whether the last row has a word or a missing value in a column where no row above has it. */
static bool has_own_label(file_rows rows) {
    for (size_t column = 0; column < rows.table->column_count; column++) {
        const rx_cells *cells = &rows.table->columns[column];
        if (!is_read(rows, column) || !isnan(number_at(rows.table, cells, rows.last)))
            continue;
        size_t row = rows.first;
        while (row < rows.last && (cells->codes ? cells->codes[row] != cells->codes[rows.last]
                                                : !rx_cell_is_missing(cells, row)))
            row++;
        if (row == rows.last)
            return true;
    }
    return false;
}

/* An ordinary last row is passed over after a few rows of each column: a larger number turns up. */
static bool has_some_total(file_rows rows) {
    for (size_t column = 0; column < rows.table->column_count; column++) {
        double value = last_number(rows, column);
        rx_column_sum above;
        if (!isnan(value) && sum_above(rows, column, fabs(value), &above) && is_total(value, above))
            return true;
    }
    return false;
}

/* Chance can make one number a sum, or two in a few rows. So one total must be close, of many
 * numbers, and beside a label of the row's own; two need either that label or many numbers. A
 * column's mean counts neither for nor against. */
static bool ends_in_totals(file_rows rows) {
    enum { MANY_NUMBERS = 5 };
    size_t totals = 0, long_totals = 0, exact = 0, others = 0;
    if (!has_some_total(rows))
        return false;
    for (size_t column = 0; column < rows.table->column_count; column++) {
        double value = last_number(rows, column);
        rx_column_sum above;
        if (isnan(value) || !sum_above(rows, column, INFINITY, &above) || !above.count)
            continue;
        if (is_total(value, above)) {
            totals++;
            long_totals += above.nonzero >= MANY_NUMBERS;
            exact += fabs(value - above.sum) <= 0.001 * fabs(above.sum);
        } else {
            others +=
                !is_about(value, above.sum) && !is_about(value, above.sum / (double)above.count);
        }
    }
    if (totals == 1)
        return !others && exact && long_totals && has_own_label(rows);
    if (totals >= others && long_totals && totals + long_totals >= 4)
        return true;
    return 2 * totals >= others && has_own_label(rows);
}

static void add_last_row(rx_data_file *file, size_t rows_before) {
    const rx_chunk *chunk = &file->chunks[file->chunk_count - 1];
    while (!chunk->rows)
        chunk--;
    char *text = NULL;
    if (!rx_data_file_read(file->text.arena, file, chunk->offset, chunk->length, &text))
        return;
    rx_scanner scanner =
        rx_scanner_new(file->text.arena, file->dialect, text, text + chunk->length);
    rx_stray_row row = {.rows_before = rows_before};
    while (rx_scan_to_row(&scanner)) {
        const char *start = scanner.at;
        rx_skip_row(&scanner);
        row.offset = chunk->offset + (size_t)(start - text);
        row.length = (size_t)(scanner.at - start);
    }
    rx_add_stray_row(file, row, "totals");
}

rx_status rx_leave_out_totals(rx_table *table, const rx_column_sum *earlier, rx_error *error) {
    size_t bounds[] = {0, table->own_rows, table->rows};
    bool found = false;
    for (size_t i = 0; i < table->file_count && i + 1 < RX_COUNT(bounds); i++) {
        file_rows rows = {table, bounds[i], bounds[i + 1] - 1, earlier};
        if (bounds[i] < bounds[i + 1] && rx_may_have_strays(&table->files[i]) &&
            ends_in_totals(rows)) {
            add_last_row(&table->files[i], rows.last - rows.first);
            found = true;
        }
    }
    if (!found)
        return RX_OK;
    for (rx_cells *cells = table->columns; cells < table->columns + table->column_count; cells++)
        if (cells->array)
            rx_cells_request(cells, cells->keeps_spelling);
    return rx_table_read(table, error);
}
