/* Converts a cell's text to its column's storage, and reads delimited rows. */
#include "data/table/row_reader.h"

#include "base/number.h"
#include "data/text/cell_shape.h"
#include "data/text/digits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool rx_row_fail(rx_row_reader *reader, const char *at, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reader->fault = rx_strdup(reader->pass->scratch, message);
    reader->fault_at = at;
    return false;
}

static bool read_number(const rx_table *table, const rx_cells *cells, rx_cell_text cell,
                        double *value) {
    if (rx_parse_number(cell.chars, cell.length, rx_table_decimal(table), value))
        return isfinite(*value);
    *value = NAN;
    if (!cells)
        return rx_is_missing_in(RX_CODES_OF_LABELS, NULL, cell.chars, cell.length);
    return rx_is_missing_in(RX_CODES_OF_NUMBERS, &cells->missing_codes, cell.chars, cell.length) ||
           rx_is_missing_text(&cells->missing_codes, cell.chars, cell.length);
}

static bool read_byte(rx_cell_text cell, uint8_t *byte) {
    char digits[4] = {0};
    if (cell.length > 3)
        return false;
    memcpy(digits, cell.chars, cell.length);
    return rx_scan_byte(digits, byte) == digits + cell.length;
}

static void ask_for_storage(rx_row_reader *reader, size_t column, rx_storage storage) {
    atomic_uint *needs = &reader->pass->needs[column];
    if (!(atomic_load_explicit(needs, memory_order_relaxed) & 1u << storage))
        atomic_fetch_or(needs, 1u << storage);
}

/* A value that does not fit the fixed point is kept aside, so that it does not cost a second pass
 * over the file. */
static void store_fixed(rx_row_reader *reader, const rx_slot *slot, double value) {
    int32_t count = ((int32_t *)slot->array)[reader->row] = rx_to_fixed(value, slot->decimals);
    if (count != RX_MISFIT)
        return;
    rx_read_pass *pass = reader->pass;
    double *_Atomic *misfits = &pass->misfits[slot->column];
    if (!atomic_load(misfits)) {
        double *none = NULL, *own = RX_NEW(pass->scratch, double, pass->row_room);
        if (!atomic_compare_exchange_strong(misfits, &none, own))
            rx_release(own);
    }
    atomic_load(misfits)[reader->row] = value;
}

bool rx_store_cell(rx_row_reader *reader, const rx_slot *slot, rx_cell_text cell) {
    const rx_table *table = reader->pass->table;
    if (slot->storage == RX_STORAGE_NONE)
        return true;
    rx_cells *cells = &table->columns[slot->column];
    double value;
    if (rx_is_zero_padded(cell.chars, cell.length) && !cells->is_zero_padded &&
        !rx_is_missing_text(&cells->missing_codes, cell.chars, cell.length))
        cells->is_zero_padded = true;
    if (slot->storage == RX_STORAGE_SPARSE)
        return rx_store_entry_cell(reader, cells->sparse_index, cell);
    if (slot->storage == RX_STORAGE_WORDS) {
        rx_dictionary **words = &reader->words[slot->column];
        if (!*words)
            *words = rx_dictionary_new(reader->pass->scratch);
        ((uint32_t *)slot->array)[reader->row] =
            (uint32_t)rx_dictionary_add(*words, cell.chars, cell.length);
    } else if (slot->storage != RX_STORAGE_BYTES) {
        if (!read_number(table, cells, cell, &value))
            ask_for_storage(reader, slot->column, RX_STORAGE_WORDS);
        else if (slot->storage == RX_STORAGE_FIXED)
            store_fixed(reader, slot, value);
        else
            ((double *)slot->array)[reader->row] = value;
    } else if (!read_byte(cell, (uint8_t *)slot->array + reader->row)) {
        bool is_number = !cells->keeps_spelling && read_number(table, cells, cell, &value);
        ask_for_storage(reader, slot->column, is_number ? RX_STORAGE_NUMBERS : RX_STORAGE_WORDS);
    }
    return true;
}

/* Which slot a value gets depends on the threads' timing, but no result does. */
static uint16_t value_code(rx_read_pass *pass, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (uint16_t code = (uint16_t)((bits * 0x9e3779b97f4a7c15u) >> 48);; code++) {
        uint64_t held = atomic_load_explicit(&pass->values[code], memory_order_relaxed);
        if (held == bits || rx_pass_lacks_codes(pass))
            return code;
        if (!held && atomic_compare_exchange_strong(&pass->values[code], &held, bits)) {
            atomic_fetch_add(&pass->value_count, 1);
            return code;
        }
        if (held == bits)
            return code;
    }
}

bool rx_store_entry(rx_row_reader *reader, size_t index, double value, const char *at) {
    rx_entries *entries = &reader->pass->table->entries;
    if (index < reader->next_index)
        return rx_row_fail(reader, at,
                           "this index is not above the one before it; sort each row by index, "
                           "and give each index once");
    reader->next_index = index + 1;
    if (value == 0)
        return true;
    if (reader->entry == reader->entry_limit)
        return rx_row_fail(reader, at, RX_FILE_CHANGED);
    entries->indices[reader->entry] = (uint32_t)index;
    if (entries->codes)
        entries->codes[reader->entry++] = value_code(reader->pass, value);
    else
        entries->values[reader->entry++] = value;
    return true;
}

bool rx_store_entry_cell(rx_row_reader *reader, size_t index, rx_cell_text cell) {
    double value;
    if (!cell.length || !read_number(reader->pass->table, NULL, cell, &value))
        return rx_row_fail(reader, cell.start, "the value \"%.*s\" is no finite number; mend it",
                           (int)(cell.length < 60 ? cell.length : 60), cell.chars);
    return rx_store_entry(reader, index, value, cell.start);
}

static bool refuse_ragged_row(rx_row_reader *reader, const char *start) {
    rx_scanner *scanner = &reader->scanner;
    size_t fields = reader->file->field_count, count = 0;
    scanner->at = start;
    for (rx_scan scan = RX_SCAN_MORE; scan == RX_SCAN_MORE; count++) {
        rx_cell_text cell;
        scan = rx_scan_cell(scanner, &cell);
        if (scan > RX_SCAN_LAST)
            return rx_row_fail(reader, cell.start, "%s", rx_scan_problem(scanner, scan));
    }
    return rx_row_fail(
        reader, start, "this row has %zu cell%s, but the table has %zu columns; %s", count,
        count == 1 ? "" : "s", fields,
        count > fields ? "put quotes around cells that hold the separator, or name every column"
                       : "add the missing cells, or remove the line if it is a note or a total");
}

/* Stores the short plain numbers that follow, each with the separator or line end behind it, and
 * returns the first field that needs the scanner. Most of a large file passes through here. */
static size_t read_plain_cells(rx_row_reader *reader, size_t field) {
    const char *at = reader->scanner.at;
    const rx_slot *slots = reader->slots;
    size_t row = reader->row, last = reader->file->field_count - 1;
    char separator = reader->scanner.dialect.separator;
    char decimal = rx_table_decimal(reader->pass->table);
    if (decimal == separator)
        return field;
    for (; field <= last; field++) {
        const char *end = NULL;
        if (slots[field].storage == RX_STORAGE_FIXED)
            end = rx_scan_fixed(at, decimal, slots[field].decimals,
                                (int32_t *)slots[field].array + row);
        else if (slots[field].storage == RX_STORAGE_NUMBERS)
            end = rx_scan_decimal(at, decimal, (double *)slots[field].array + row);
        else if (slots[field].storage == RX_STORAGE_BYTES)
            end = rx_scan_byte(at, (uint8_t *)slots[field].array + row);
        if (!end || !(field < last ? *end == separator : rx_is_line_end(*end)))
            break;
        at = end + (field < last);
    }
    reader->scanner.at = at;
    return field;
}

bool rx_read_delimited_row(rx_row_reader *reader) {
    rx_scanner *scanner = &reader->scanner;
    const char *start = scanner->at;
    size_t fields = reader->file->field_count;
    for (size_t field = 0; (field = read_plain_cells(reader, field)) < fields; field++) {
        rx_cell_text cell;
        rx_scan scan = rx_scan_cell(scanner, &cell);
        bool is_absent = scanner->dialect.separator == ' ' && rx_is_line_end(*cell.start);
        if (is_absent || scan != (field + 1 < fields ? RX_SCAN_MORE : RX_SCAN_LAST))
            return refuse_ragged_row(reader, start);
        if (!rx_store_cell(reader, &reader->slots[field], cell))
            return false;
    }
    return true;
}
