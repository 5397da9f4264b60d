/* What a format's row function uses to put the cells of one chunk into the table. */
#ifndef RX_DATA_TABLE_ROW_READER_H
#define RX_DATA_TABLE_ROW_READER_H

#include "data/table/table.h"

#include <stdatomic.h>

/* Where the cells of a field go in this pass. */
typedef struct {
    rx_storage storage;
    uint32_t column, decimals;
    void *array;
} rx_slot;

enum { RX_VALUE_CODES = 1 << 16 };

/* What the threads of a pass share. */
typedef struct {
    rx_arena *scratch;
    rx_table *table;
    bool reads_entries;
    atomic_uint *needs;       /* per column, a bit for each storage that some cell needed */
    double *_Atomic *misfits; /* per column, NULL until some cell does not fit its fixed point */
    size_t row_room;
    _Atomic uint64_t *values; /* a hash table of doubles' bits, whose slots are the codes */
    atomic_size_t value_count;
} rx_read_pass;

/* The text of an entry's value, packed into a word, and the code that the value got. */
typedef struct {
    uint64_t spelling;
    uint16_t code;
} rx_known_value;

enum { RX_KNOWN_VALUE_BITS = 8 };

typedef struct {
    rx_read_pass *pass;
    const rx_data_file *file;
    const rx_slot *slots;       /* per field */
    const size_t *dense_fields; /* the fields that are stored and not sparse, up to RX_NONE */
    rx_dictionary **words;      /* this thread's, per column */
    rx_scanner scanner;
    size_t row;
    size_t entry, entry_limit;
    size_t next_index; /* the least that the row's next entry may have */
    const char *fault, *fault_at;
    rx_known_value known[1 << RX_KNOWN_VALUE_BITS]; /* the latest, by the hash of their spelling */
} rx_row_reader;

/* Reads a row with one cell for each field. Like all below, it returns false after a fault. */
bool rx_read_delimited_row(rx_row_reader *reader);

bool rx_row_fail(rx_row_reader *reader, const char *at, const char *format, ...) RX_PRINTF(3, 4);
bool rx_store_cell(rx_row_reader *reader, const rx_slot *slot, rx_cell_text cell);
/* Like rx_store_entry(), for a value that is still text. */
bool rx_store_entry_cell(rx_row_reader *reader, size_t index, rx_cell_text cell);
bool rx_store_entry(rx_row_reader *reader, size_t index, double value, const char *at);

/* Whether the entries have too many distinct values for codes. */
static inline bool rx_pass_lacks_codes(rx_read_pass *pass) {
    return atomic_load_explicit(&pass->value_count, memory_order_relaxed) > RX_VALUE_CODES / 2;
}

#endif
