/* Converts a dataset's columns to the kinds and spellings that a saved model expects. */
#include "model/column_view.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "base/spelling.h"
#include "data/table/levels.h"
#include "data/text/cell_shape.h"
#include "data/text/cell_value.h"

#include <math.h>
#include <string.h>

typedef struct {
    rx_arena *arena;
    const rx_read_options *read; /* the model's */
    const rx_dataset *dataset;
    rx_rows rows;
} conversion;

/* The model's missing-value codes for one column. */
typedef struct {
    const char **texts;
    size_t count;
} code_list;

static code_list missing_codes(const conversion *to, const char *column) {
    code_list codes = {0};
    rx_name_map map = to->read->missing_values;
    for (size_t i = 0; i < map.count; i++) {
        const rx_name_entry *entry = &map.items[i];
        bool applies = !entry->key.text || strcmp(rx_fold_case(to->arena, entry->key.text),
                                                  rx_fold_case(to->arena, column)) == 0;
        for (size_t k = 0; applies && k < entry->values.count; k++)
            *RX_PUSH(to->arena, codes.texts, codes.count) = entry->values.items[k].text;
    }
    return codes;
}

/* NaN if the text is no number. */
static double value_of(const char *text, char decimal) {
    double value;
    bool is_number = (decimal && rx_parse_number(text, strlen(text), decimal, &value)) ||
                     rx_parse_number(text, strlen(text), '.', &value);
    return is_number ? value + 0.0 : NAN;
}

static void blank_numbers(const conversion *to, code_list codes, rx_column *column) {
    double *numbers = RX_NEW(to->arena, double, to->dataset->rows);
    double *marks = RX_NEW(to->arena, double, codes.count);
    for (size_t k = 0; k < codes.count; k++)
        marks[k] = value_of(codes.texts[k], to->read->decimal);
    for (size_t i = 0; i < to->rows.count; i++) {
        size_t row = rx_row_at(to->rows, i);
        numbers[row] = rx_number_at(column, row);
        for (size_t k = 0; k < codes.count; k++)
            numbers[row] = numbers[row] == marks[k] ? NAN : numbers[row];
        column->missing_count += isnan(numbers[row]) != 0;
    }
    column->numbers = numbers;
    column->bytes = NULL;
    column->fixed = NULL;
}

static void blank_levels(const conversion *to, code_list codes, rx_column *column) {
    bool *is_code = RX_NEW(to->arena, bool, column->level_count);
    const char **levels = rx_copy(to->arena, column->levels, column->level_count, sizeof *levels);
    for (size_t level = 0; level < column->level_count; level++) {
        is_code[level] = rx_find_label(codes.texts, codes.count, levels[level]) != RX_NONE;
        /* No row keeps this level, and it must not keep the column from being numbers. */
        levels[level] = is_code[level] ? "0" : levels[level];
    }
    int32_t *kept = RX_NEW(to->arena, int32_t, to->dataset->rows);
    for (size_t i = 0; i < to->rows.count; i++) {
        size_t row = rx_row_at(to->rows, i);
        int32_t level = column->codes[row];
        kept[row] = level == RX_MISSING_LEVEL || is_code[level] ? RX_MISSING_LEVEL : level;
        column->missing_count += kept[row] == RX_MISSING_LEVEL;
    }
    column->codes = kept;
    column->levels = levels;
}

static void numbers_to_levels(const conversion *to, rx_column *column) {
    rx_dictionary *seen = rx_dictionary_new(to->arena);
    int32_t *codes = RX_NEW(to->arena, int32_t, to->dataset->rows);
    const char **levels = NULL;
    size_t count = 0;
    for (size_t i = 0; i < to->rows.count; i++) {
        size_t row = rx_row_at(to->rows, i);
        double value = rx_number_at(column, row) + 0.0;
        codes[row] = isnan(value)
                         ? RX_MISSING_LEVEL
                         : (int32_t)rx_dictionary_add(seen, (const char *)&value, sizeof value);
        if (codes[row] != (int32_t)count)
            continue;
        char text[RX_NUMBER_SIZE];
        rx_format_exact(value, text);
        *RX_PUSH(to->arena, levels, count) = rx_strdup(to->arena, text);
    }
    *column = (rx_column){column->name, .missing_count = column->missing_count, .codes = codes,
                          .levels = levels, .level_count = count};
}

static rx_status levels_to_numbers(const conversion *to, rx_column *column, rx_error *error) {
    double *values = RX_NEW(to->arena, double, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        values[level] = value_of(column->levels[level], to->dataset->read.decimal);
        if (isnan(values[level]))
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "it needs numbers in the column \"%s\", which has \"%.60s\"; mend "
                                 "that, or list it under `missing_values`",
                                 column->name, column->levels[level]);
    }
    double *numbers = RX_NEW(to->arena, double, to->dataset->rows);
    for (size_t i = 0; i < to->rows.count; i++) {
        size_t row = rx_row_at(to->rows, i);
        numbers[row] = column->codes[row] == RX_MISSING_LEVEL ? NAN : values[column->codes[row]];
    }
    *column = (rx_column){column->name, .missing_count = column->missing_count, .numbers = numbers};
    return RX_OK;
}

/* The number in `keys` of what the labels share that the model takes for one level. */
static size_t key_of(const conversion *to, rx_dictionary *keys, const char *label, char decimal) {
    bool is_text =
        to->read->exact_labels == RX_YES || (!to->read->as_format_1 && rx_has_leading_zero(label));
    double value = is_text ? NAN : value_of(label, decimal);
    const char *key = !isnan(value)                     ? rx_format(to->arena, "\t%a", value)
                      : to->read->ignore_case == RX_YES ? rx_fold_case(to->arena, label)
                                                        : rx_standard_spelling(to->arena, label);
    return rx_dictionary_add(keys, key, strlen(key));
}

/* Gives each level that means one of the model's that level's spelling, as 1 for 1.0. */
static void spell_as_trained(const conversion *to, const rx_wanted_column *wanted,
                             rx_column *column) {
    rx_dictionary *exact = rx_dictionary_new(to->arena), *keys = rx_dictionary_new(to->arena);
    const char **by_key =
        RX_NEW(to->arena, const char *, wanted->level_count + column->level_count);
    for (size_t i = 0; i < wanted->level_count; i++) {
        rx_dictionary_add(exact, wanted->levels[i], strlen(wanted->levels[i]));
        by_key[key_of(to, keys, wanted->levels[i], to->read->decimal)] = wanted->levels[i];
    }
    const char **levels = rx_copy(to->arena, column->levels, column->level_count, sizeof *levels);
    for (size_t i = 0; i < column->level_count; i++)
        if (rx_dictionary_find(exact, levels[i], strlen(levels[i])) == RX_NONE) {
            const char *trained = by_key[key_of(to, keys, levels[i], to->dataset->read.decimal)];
            levels[i] = trained ? trained : levels[i];
        }
    column->levels = levels;
}

static rx_status convert(const conversion *to, const rx_wanted_column *wanted, rx_column *column,
                         rx_error *error) {
    if (column->kind == RX_COLUMN_UNREAD)
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "it reads the column \"%s\", which is the target here; choose another "
                             "`data.target`",
                             column->name);
    if (wanted->kind == RX_COLUMN_SPARSE || column->kind == RX_COLUMN_SPARSE)
        return RX_OK;
    code_list codes = missing_codes(to, wanted->name);
    bool has_numbers = column->kind == RX_COLUMN_NUMBER;
    if (codes.count)
        (has_numbers ? blank_numbers : blank_levels)(to, codes, column);
    if (wanted->kind == RX_COLUMN_NUMBER && !has_numbers)
        RX_TRY(levels_to_numbers(to, column, error));
    if (wanted->kind != RX_COLUMN_NUMBER && has_numbers)
        numbers_to_levels(to, column);
    if (wanted->kind == RX_COLUMN_LEVELS)
        spell_as_trained(to, wanted, column);
    column->kind = wanted->kind;
    return RX_OK;
}

rx_status rx_column_view(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_dataset **view, rx_error *error) {
    conversion to = {arena, &predictor->read, dataset, rows};
    rx_wanted_columns wanted = rx_predictor_columns(arena, predictor);
    rx_dataset *made = *view = rx_copy(arena, dataset, 1, sizeof *dataset);
    made->columns = rx_copy(arena, dataset->columns, dataset->column_count, sizeof(rx_column));
    made->read.as_format_1 = predictor->read.as_format_1;
    for (size_t i = 0; i < wanted.count; i++) {
        const rx_column *column;
        if (rx_dataset_column(dataset, (rx_name){.text = wanted.items[i].name}, &column, error) !=
            RX_OK)
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "it needs the column \"%s\", which the data lacks; add it",
                                 wanted.items[i].name);
        RX_TRY(convert(&to, &wanted.items[i], &made->columns[column - dataset->columns], error));
    }
    return RX_OK;
}

static const char *unit_of(const rx_read_options *read, const char *column) {
    rx_name_map units = read->training.units;
    for (size_t i = 0; i < units.count; i++)
        if (strcmp(units.items[i].key.text, column) == 0)
            return units.items[i].values.items->text;
    return "";
}

rx_status rx_check_units(rx_arena *scratch, const rx_predictor *predictor,
                         const rx_dataset *dataset, rx_error *error) {
    rx_wanted_columns wanted = rx_predictor_columns(scratch, predictor);
    for (size_t i = 0; predictor->read.training.knows_units && i < wanted.count; i++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, (rx_name){.text = wanted.items[i].name}, &column, error));
        const char *trained = unit_of(&predictor->read, wanted.items[i].name);
        const char *met = unit_of(&dataset->read, column->name);
        if (wanted.items[i].kind == RX_COLUMN_NUMBER && column->missing_count < dataset->rows &&
            !rx_units_agree(trained, met))
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "it was trained on %s%s in the column \"%s\", which has %s%s; "
                                 "write the cells as they were written then",
                                 *trained ? "amounts in " : "bare numbers", trained, column->name,
                                 *met ? "amounts in " : "bare numbers", met);
    }
    return RX_OK;
}
