/* Start here for table/. The cells of one or two data files, column by column, before they have
 * roles. */
#ifndef RX_DATA_TABLE_TABLE_H
#define RX_DATA_TABLE_TABLE_H

#include "base/dictionary.h"
#include "data/dataset.h"
#include "data/table/fixed_point.h"
#include "data/text/cell_value.h"
#include "data/text/data_file.h"

#include <stdatomic.h>

/* How a column's cells are held. A column starts in the narrowest storage, and is read again if a
 * cell needs a wider one. */
typedef enum {
    RX_STORAGE_NONE,
    RX_STORAGE_BYTES,   /* every cell is spelled 0, 1, ... or 255 */
    RX_STORAGE_FIXED,   /* numbers with few digits; see fixed_point.h */
    RX_STORAGE_NUMBERS, /* plain finite numbers, and NaN for a missing value */
    RX_STORAGE_WORDS,   /* anything, each distinct text once */
    RX_STORAGE_SPARSE   /* numbers that go among the table's entries */
} rx_storage;

/* The bytes of one cell; 0 for a storage without an array. */
static inline size_t rx_cell_size(rx_storage storage) {
    static const size_t sizes[RX_STORAGE_SPARSE + 1] = {[RX_STORAGE_BYTES] = 1,
                                                        [RX_STORAGE_FIXED] = sizeof(int32_t),
                                                        [RX_STORAGE_NUMBERS] = sizeof(double),
                                                        [RX_STORAGE_WORDS] = sizeof(uint32_t)};
    return sizes[storage];
}

typedef struct {
    rx_field field;
    rx_missing_codes missing_codes;
    rx_storage storage;
    bool keeps_spelling;   /* its cells are labels, so numbers will not do */
    bool only_divides;     /* it is read for subgroups alone, and must not sway other columns */
    bool in_second_file;   /* if false, the second file's rows hold nothing */
    uint32_t sparse_index; /* with RX_STORAGE_SPARSE */

    void *block, *array; /* the allocation, and the cells within it, which one of these names: */
    uint8_t *bytes;
    int32_t *fixed;
    unsigned decimals; /* of `fixed` */
    double *numbers;   /* a column of words has them too after rx_cells_to_numbers() */
    const char *unit;  /* of those, if they have one */
    uint32_t *codes;
    rx_dictionary *words; /* in the order of the file */
    rx_arena *words_arena;
    bool *word_is_missing;
    atomic_bool is_zero_padded; /* a number like 0420 was seen */
    bool may_be_lists;          /* its cells like 1,3 are all that shows decimal commas */
    bool needs_format_2;        /* a saved model of format 1 would read some cell otherwise */
    /* The cells as the file spells them, by rx_table_origin(); NULL if `words` has them so. */
    rx_dictionary *original_words;
    uint32_t *original_codes;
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
    rx_data_file *files;
    size_t file_count;
    char decimal; /* 0: no cell has shown it, and a point is taken */

    rx_cells *columns;
    size_t column_count;
    rx_entries entries;

    size_t rows, own_rows;
    size_t own_rows_read;
    uint32_t *origins; /* the rows' positions before some were dropped; NULL: none was */
} rx_table;

static inline bool rx_is_nearly_all(size_t part, size_t whole) {
    return 10 * part >= 9 * whole;
}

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

/* Adds a column that stores nothing yet, with the missing-value codes that hold for every column.
 */
rx_cells *rx_table_add(rx_table *table, rx_field field);

/* Asks for the column to be read, as labels if it `keeps_spelling`. Its missing-value codes must be
 * known. */
void rx_cells_request(rx_cells *cells, bool keeps_spelling);

/* Reads the chunks of every file into the requested columns, and into the entries. */
rx_status rx_table_read(rx_table *table, rx_error *error);

/* Sets the decimal mark if a column read so far needs it. `on_trial`: only the first chunk has been
 * read. */
rx_status rx_table_find_decimal(rx_table *table, bool on_trial, rx_error *error);

/* Gives the column an array of its storage for `rows` rows, in place of any other. */
void rx_cells_allocate(const rx_table *table, rx_cells *cells, size_t rows);
void rx_cells_release(rx_cells *cells);
/* Turns `rows` bytes or fixed-point cells into doubles; `misfits` holds those that are RX_MISFIT.
 */
void rx_cells_widen(const rx_table *table, rx_cells *cells, size_t rows, const double *misfits);
/* Gives a dataset's column the cells' numbers. */
void rx_column_set_numbers(const rx_cells *cells, rx_column *column);
/* Starts an empty dictionary. */
void rx_cells_start_words(const rx_table *table, rx_cells *cells);
/* Turns the numbers that are missing-value codes into NaN, and flags the words that are. */
void rx_cells_apply_missing_codes(const rx_table *table, rx_cells *cells);
/* Makes rx_word_at() and `words` work for any storage. */
void rx_cells_to_words(const rx_table *table, rx_cells *cells);
bool rx_cell_is_missing(const rx_cells *cells, size_t row);

/* Removes the rows whose flag is set, and clears the flags. */
void rx_table_drop(rx_table *table, bool *dropped);

/* Where a row's cell stands in its file; the row's start for NULL. Costs a pass up to it. */
rx_place rx_table_place(const rx_table *table, size_t row, const rx_cells *cells);

/* For a column of fractions: whether a binary file holds the first as a number, and not as text.
 * Costs a pass over one chunk. */
bool rx_is_stored_as_number(const rx_table *table, const rx_cells *cells);

/* A wrong cell that a job has found. Of several, the one in the earliest row is reported. */
typedef struct {
    const char *message; /* NULL: none */
    size_t row;
    const rx_cells *cells;
} rx_cell_error;

static inline rx_cell_error rx_earlier_error(rx_cell_error a, rx_cell_error b) {
    return b.message && (!a.message || b.row < a.row) ? b : a;
}

static inline rx_status rx_table_report(const rx_table *table, rx_cell_error fault,
                                        rx_error *error) {
    if (!fault.message)
        return RX_OK;
    return RX_INVALID_AT(error, rx_table_place(table, fault.row, fault.cells), "%s", fault.message);
}

/* Under `missing: drop`, flags and counts the rows where the column is missing. Otherwise a missing
 * value is an error if `missing` says so or the column `cannot_be_filled`. NULL `cells` stands for
 * the sparse entries. */
rx_cell_error rx_table_handle_missing(const rx_table *table, const rx_cells *cells,
                                      bool cannot_be_filled, bool *dropped, size_t *count);

/* The range of the indices in the rows from `first` to before `end`. */
rx_index_range rx_entries_range(const rx_table *table, size_t first, size_t end);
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
