#include "data/support.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

rx_names names_of(rx_arena *arena, const char *words) {
    rx_names names = {0};
    for (const char *at = words; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        RX_PUSH(arena, names.items, names.count)->text = rx_strndup(arena, at, length);
        at += length;
    }
    return names;
}

rx_name_map map_of(rx_arena *arena, const char *key, const char *words) {
    rx_name_entry entry = {{.text = key}, names_of(arena, words)};
    return (rx_name_map){rx_copy(arena, &entry, 1, sizeof entry), 1};
}

static void put_number(rx_text *out, double value) {
    char digits[RX_NUMBER_SIZE];
    rx_format_exact(value, digits);
    rx_text_put(out, isnan(value) ? "_" : digits);
}

static void put_entries(rx_text *out, const rx_sparse *sparse, size_t row) {
    rx_text_put(out, "{");
    for (size_t entry = sparse->starts[row]; entry < sparse->starts[row + 1]; entry++) {
        rx_text_put(out, entry > sparse->starts[row] ? " " : "");
        if (sparse->names)
            rx_text_printf(out, "%s:", sparse->names[sparse->indices[entry]]);
        else
            rx_text_printf(out, "%u:", sparse->indices[entry]);
        put_number(out, sparse->values[sparse->codes ? sparse->codes[entry] : entry]);
    }
    rx_text_put(out, "}");
}

void put_cell(rx_text *out, const rx_column *column, size_t row) {
    if (column->kind == RX_COLUMN_NUMBER)
        put_number(out, rx_number_at(column, row));
    else if (column->kind == RX_COLUMN_SPARSE)
        put_entries(out, &column->sparse, row);
    else
        rx_text_put(
            out, column->codes[row] == RX_MISSING_LEVEL ? "_" : column->levels[column->codes[row]]);
}

const char *summarize(rx_arena *arena, const rx_dataset *dataset) {
    rx_text out = rx_text_new(arena);
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        if (column->kind == RX_COLUMN_UNREAD)
            continue;
        rx_text_printf(&out, "%s=", column->name);
        for (size_t row = 0; row < dataset->rows; row++) {
            put_cell(&out, column, row);
            rx_text_put(&out, row + 1 < dataset->rows ? "," : " ");
        }
    }
    rx_text_printf(&out, "%s=", dataset->outcome.name);
    for (size_t row = 0; row < dataset->rows; row++) {
        rx_text_put(&out, row ? "," : "");
        if (dataset->outcome.kind != RX_REGRESSION)
            rx_text_put(&out, dataset->outcome.labels[dataset->truth.labels[row]]);
        else
            put_number(&out, dataset->truth.values[row]);
    }
    return out.chars;
}

loaded load_options(rx_arena *arena, const rx_data_options *options) {
    rx_findings findings = {.arena = arena};
    rx_dataset *dataset;
    rx_error error;
    if (rx_dataset_load(arena, options, &findings, &dataset, &error) != RX_OK)
        return (loaded){NULL, rx_strdup(arena, error.message), "(an error)"};
    rx_text codes = rx_text_new(arena);
    for (size_t i = 0; i < findings.count; i++)
        rx_text_printf(&codes, "%s%s:%s", i ? " " : "", rx_finding_name(findings.items[i].code),
                       findings.items[i].column);
    return (loaded){dataset, summarize(arena, dataset), codes.chars};
}

loaded load_text(rx_arena *arena, const char *file_name, const char *contents,
                 rx_data_options options) {
    options.path.text = scratch_file(file_name, contents);
    if (!options.target.text && strstr(file_name, ".csv"))
        options.target.text = "y";
    return load_options(arena, &options);
}

const char *join_words(rx_arena *arena, const char *const *words, size_t count) {
    rx_text out = rx_text_new(arena);
    for (size_t i = 0; i < count; i++)
        rx_text_printf(&out, "%s%s", i ? " " : "", words[i]);
    return out.chars;
}

const char *repeat_rows(rx_arena *arena, const char *row, int count) {
    rx_text out = rx_text_new(arena);
    for (int number = 1; number <= count; number++)
        for (const char *at = row; *at; at++)
            if (at[0] == '%' && at[1] == 'd') {
                rx_text_printf(&out, "%d", number);
                at++;
            } else if (at[0] == '%' && at[1] == 'b') {
                rx_text_printf(&out, "%d", number % 2);
                at++;
            } else {
                rx_text_append(&out, at, 1);
            }
    return out.chars;
}
