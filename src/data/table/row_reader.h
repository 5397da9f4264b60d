/* Reads the rows of one chunk into the table. Each format has its function for one row. */
#ifndef RX_DATA_TABLE_ROW_READER_H
#define RX_DATA_TABLE_ROW_READER_H

#include "data/table/table.h"

#include <stdatomic.h>

/* Where the cells of a field go in this pass. */
typedef struct {
    rx_store store;
    uint32_t column, decimals;
    void *array;
} rx_slot;

enum { RX_VALUE_CODES = 1 << 16 };

/* What the threads of a pass share. */
typedef struct {
    rx_arena *scratch;
    rx_table *table;
    bool reads_entries;
    atomic_uint *needs;       /* per column, a bit for each store that some cell needed */
    double *_Atomic *misfits; /* per column, NULL until some cell does not fit its fixed point */
    size_t row_room;
    _Atomic uint64_t *values; /* a hash table of doubles' bits, whose slots are the codes */
    atomic_size_t value_count;
} rx_pass;

typedef struct {
    rx_pass *pass;
    const rx_sheet *sheet;
    const rx_slot *slots;       /* per field */
    const size_t *dense_fields; /* those with a store that is not sparse, up to RX_NONE */
    rx_dictionary **words;      /* this thread's, per column */
    rx_scanner scanner;
    size_t row;
    size_t entry, entry_limit;
    size_t next_index; /* the least that the row's next entry may have */
    const char *fault, *fault_at;
} rx_reader;

/* Each leaves the scanner at the end of the row, or returns false with a fault. */
bool rx_read_csv_row(rx_reader *reader);
bool rx_read_arff_row(rx_reader *reader);
bool rx_read_libsvm_row(rx_reader *reader);

bool rx_reader_fail(rx_reader *reader, const char *at, const char *format, ...) RX_PRINTF(3, 4);
bool rx_store_cell(rx_reader *reader, const rx_slot *slot, rx_cell cell);
/* An entry whose value is still text. */
bool rx_store_entry_cell(rx_reader *reader, size_t index, rx_cell cell);
bool rx_store_entry(rx_reader *reader, size_t index, double value, const char *at);

/* Whether the entries have too many distinct values for codes. */
static inline bool rx_pass_lacks_codes(rx_pass *pass) {
    return atomic_load_explicit(&pass->value_count, memory_order_relaxed) > RX_VALUE_CODES / 2;
}

#endif
