/* Writes the tables that the analyses have made, whatever their columns are. */
#include "base/files.h"
#include "report/tables/csv.h"
#include "report/tables/tables.h"

static void put_row(rx_text *out, const void *context, size_t row) {
    const rx_result_table *table = context;
    for (size_t column = 0; column < table->width; column++) {
        rx_result_cell cell = table->cells[row * table->width + column];
        if (cell.text)
            rx_csv_text(out, cell.text);
        else
            rx_csv_number(out, cell.number);
    }
    rx_csv_end_row(out);
}

static rx_status write_table(rx_arena *scratch, const rx_result_table *table, const char *folder,
                             bool bom, rx_error *error) {
    rx_text header = rx_text_new(scratch);
    for (size_t column = 0; column < table->width; column++)
        rx_csv_text(&header, table->columns[column]);
    rx_csv_end_row(&header);
    const char *path = rx_path_join(scratch, folder, rx_format(scratch, "%s.csv", table->name));
    rx_csv *csv = rx_csv_of_report(scratch, path, header.chars, bom);
    RX_TRY(rx_csv_write(csv, table->rows, table->width, put_row, table, error));
    return rx_csv_finish(csv, error);
}

rx_status rx_analysis_tables_write(rx_arena *scratch, const rx_results *results, const char *folder,
                                   rx_error *error) {
    for (size_t i = 0; i < results->analysis_count; i++)
        for (size_t t = 0; t < results->analyses[i].table_count; t++)
            RX_TRY(write_table(scratch, &results->analyses[i].tables[t], folder,
                               results->experiment->report.bom, error));
    return RX_OK;
}
