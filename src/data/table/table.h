/* The cells of one or two sheets, column by column, before they have a meaning. */
#ifndef RX_DATA_TABLE_TABLE_H
#define RX_DATA_TABLE_TABLE_H

#include "base/dictionary.h"
#include "data/dataset.h"
#include "data/table/fixed_point.h"
#include "data/text/cell_value.h"
#include "data/text/data_file.h"

/* A column starts in the narrowest store, and is read again if a cell needs a wider one. */
typedef enum {
    RX_STORE_NOTHING,
    RX_STORE_BYTES,   /* every cell is spelled 0, 1, ... or 255 */
    RX_STORE_FIXED,   /* numbers with few digits; see fixed.h */
    RX_STORE_NUMBERS, /* plain finite numbers, and NaN for a gap */
    RX_STORE_WORDS,   /* anything, each distinct text once */
    RX_STORE_SPARSE   /* numbers that go among the table's entries */
} rx_store;

/* 0 for a store without an array. */
static inline size_t rx_cell_size(rx_store store) {
    static const size_t sizes[RX_STORE_SPARSE + 1] = {[RX_STORE_BYTES] = 1,
                                                      [RX_STORE_FIXED] = sizeof(int32_t),
                                                      [RX_STORE_NUMBERS] = sizeof(double),
                                                      [RX_STORE_WORDS] = sizeof(uint32_t)};
    return sizes[store];
}

typedef struct {
    rx_field field;
    rx_marks marks;
    rx_store store;
    bool keeps_spelling;   /* its cells are labels, so numbers will not do */
    bool in_second_sheet;  /* else those rows hold nothing */
    uint32_t sparse_index; /* with RX_STORE_SPARSE */

    void *block; /* holds the store's array */
    uint8_t *bytes;
    int32_t *fixed;
    unsigned decimals; /* of `fixed` */
    double *numbers;   /* a column of words has them too after rx_cells_to_numbers() */
    const char *unit;  /* of those, if they have one */
    uint32_t *codes;
    rx_dictionary *words; /* in the order of the file */
    rx_arena *words_arena;
    bool *word_is_gap;
} rx_cells;

#define RX_SPARSE_NAME "(sparse features)"

/* The index:value pairs of sparse rows, without zeros. */
typedef struct {
    bool wanted;
    size_t *starts;
    uint32_t *indices;
    uint16_t *codes; /* NULL: a value for each entry */
    double *values;
} rx_entries;

typedef struct {
    rx_arena *arena; /* owns the cells */
    const rx_read_options *options;
    rx_sheet *sheets;
    size_t sheet_count;
    char decimal; /* 0: no cell has shown it, and a point is taken */

    rx_cells *columns;
    size_t column_count;
    rx_entries entries;

    size_t rows, own_rows;
    size_t own_rows_read;
    uint32_t *origins; /* the rows' positions before some were dropped; NULL: none was */
} rx_table;

static inline char rx_table_decimal(const rx_table *table) {
    return (char)(table->decimal ? table->decimal : '.');
}

static inline size_t rx_table_origin(const rx_table *table, size_t row) {
    return table->origins ? table->origins[row] : row;
}

static inline size_t rx_word_at(const rx_cells *cells, size_t row) {
    return cells->bytes ? cells->bytes[row] : cells->codes[row];
}

static inline double rx_cell_number(const rx_cells *cells, size_t row) {
    if (cells->fixed)
        return cells->fixed[row] / rx_fixed_divisor(cells->decimals);
    return cells->bytes ? cells->bytes[row] : cells->numbers[row];
}

static inline double rx_entry_value(const rx_entries *entries, size_t entry) {
    return entries->values[entries->codes ? entries->codes[entry] : entry];
}

static inline void rx_move_entry(rx_entries *entries, size_t from, size_t to) {
    entries->indices[to] = entries->indices[from];
    if (entries->codes)
        entries->codes[to] = entries->codes[from];
    else
        entries->values[to] = entries->values[from];
}

/* Adds a column that stores nothing yet, with the marks that hold for every column. */
rx_cells *rx_table_add(rx_table *table, rx_field field);

/* Has the column read, as labels if it `keeps_spelling`. Its marks must be known. */
void rx_cells_request(rx_cells *cells, bool keeps_spelling);

/* Reads every surveyed sheet into the columns that have a store, and into the entries. */
rx_status rx_table_read(rx_table *table, rx_error *error);

/* Sets the decimal mark if a column read so far needs it. `on_trial`: only the first chunk has been
 * read. */
rx_status rx_table_find_decimal(rx_table *table, bool on_trial, rx_error *error);

/* Gives the column its store's array for `rows` rows, in place of any other. */
void rx_cells_allocate(const rx_table *table, rx_cells *cells, size_t rows);
void rx_cells_release(rx_cells *cells);
/* Turns `rows` bytes or fixed-point cells into doubles; `misfits` holds those that are RX_MISFIT.
 */
void rx_cells_widen(const rx_table *table, rx_cells *cells, size_t rows, const double *misfits);
/* Gives a dataset's column the cells' numbers. */
void rx_column_set_numbers(const rx_cells *cells, rx_column *column);
/* Starts an empty dictionary. */
void rx_cells_start_words(const rx_table *table, rx_cells *cells);
/* Turns marked numbers into gaps, and tells which words are gaps. */
void rx_cells_mark_gaps(const rx_table *table, rx_cells *cells);
/* Makes rx_word_at() and `words` work for any store. */
void rx_cells_spell(const rx_table *table, rx_cells *cells);
bool rx_cell_is_gap(const rx_cells *cells, size_t row);

/* Removes the rows whose flag is set, and clears the flags. */
void rx_table_drop(rx_table *table, bool *dropped);

/* Where a row's cell stands in its file; the row's start for NULL. Costs a pass up to it. */
rx_place rx_table_place(const rx_table *table, size_t row, const rx_cells *cells);

/* A wrong cell that a job has found. Of several, the one in the earliest row is reported. */
typedef struct {
    const char *message; /* NULL: none */
    size_t row;
    const rx_cells *cells;
} rx_fault;

static inline rx_fault rx_earlier_fault(rx_fault a, rx_fault b) {
    return b.message && (!a.message || b.row < a.row) ? b : a;
}

static inline rx_status rx_table_report(const rx_table *table, rx_fault fault, rx_error *error) {
    if (!fault.message)
        return RX_OK;
    return RX_INVALID_AT(error, rx_table_place(table, fault.row, fault.cells), "%s", fault.message);
}

/* Flags the rows where the column has a gap under `missing: drop`, and counts them. Else a gap is
 * a fault if `missing` says so or the column `cannot_be_filled`. NULL stands for the entries. */
rx_fault rx_table_handle_gaps(const rx_table *table, const rx_cells *cells, bool cannot_be_filled,
                              bool *dropped, size_t *count);

/* Of the entries of the rows from `first` to before `end`. */
rx_index_span rx_entries_span(const rx_table *table, size_t first, size_t end);
/* Moves the entries of the given rising indices to columns from `first_column` on, and drops those
 * from `width` on. */
rx_status rx_entries_spread(rx_table *table, const uint32_t *indices, size_t count,
                            size_t first_column, size_t width, rx_error *error);
/* The entries as one column of a dataset. */
rx_column rx_entries_column(const rx_table *table, const char *name, size_t width,
                            const char *const *names);
/* The libsvm index that a name spells, or RX_NONE. */
size_t rx_index_named(const char *name);

/* Fills a table that has no columns yet. */
rx_status rx_table_synthesize(rx_table *table, const rx_synthetic_options *options, uint64_t seed,
                              rx_error *error);

#endif
