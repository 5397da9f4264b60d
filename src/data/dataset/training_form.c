#include "data/dataset/training_form.h"

#include <math.h>
#include <string.h>

enum { HEADER_NAMES = 3 };

void rx_note_what_was_seen(rx_loader *loader) {
    const rx_table *table = &loader->table;
    rx_arena *arena = loader->arena;
    rx_read_options *read = &loader->dataset->read;
    rx_training_form *seen = &read->seen;
    bool is_csv = read->format == RX_FORMAT_CSV, has_header = is_csv && read->header != RX_NO;
    bool goes_by_position = is_csv && !has_header && !read->columns.count;
    seen->knows_units = true;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        rx_name name = {.text = cells->field.name}, unit = {.text = cells->unit};
        if (goes_by_position)
            *RX_PUSH(arena, read->columns.items, read->columns.count) = name;
        if (has_header && i != loader->target && !cells->field.unnamed &&
            seen->header.count < HEADER_NAMES)
            *RX_PUSH(arena, seen->header.items, seen->header.count) = name;
        if (unit.text)
            *RX_PUSH(arena, seen->units.items, seen->units.count) =
                (rx_name_entry){name, {rx_copy(arena, &unit, 1, sizeof unit), 1}};
    }
}

void rx_report_new_indices(rx_findings *findings, rx_index_span trained, rx_index_span met) {
    if (trained.end && met.end && (met.first < trained.first || met.end > trained.end))
        rx_findings_add(
            findings, RX_FINDING_UNSEEN_LEVEL, NULL, RX_SPARSE_NAME,
            "the training rows have values at the indices %zu to %zu, so one such as %zu is "
            "passed over; check that both files count from the same number",
            trained.first, trained.end - 1, met.first < trained.first ? met.first : met.end - 1);
}

rx_fault rx_check_unit(const rx_table *table, const rx_cells *cells, const char *trained) {
    const char *met = cells->unit ? cells->unit : "";
    for (size_t row = 0; !rx_units_agree(trained, met) && row < table->rows; row++)
        if (fabs(rx_cell_number(cells, row)) > 0)
            return (rx_fault){rx_format(table->arena,
                                        "column \"%s\" has %s%s, but the model was trained on "
                                        "%s%s; write its cells as they were written then",
                                        cells->field.name, *met ? "amounts in " : "bare numbers",
                                        met, *trained ? "amounts in " : "bare numbers", trained),
                              row, cells};
    return (rx_fault){0};
}
