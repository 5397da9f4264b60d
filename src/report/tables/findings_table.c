/* findings.csv, which is written even when there are no findings. */
#include "base/files.h"
#include "report/tables/csv.h"
#include "report/tables/tables.h"

static void put_finding(rx_text *out, const void *context, size_t item) {
    const rx_finding *finding = &((const rx_findings *)context)->items[item];
    rx_csv_text(out, rx_finding_name(finding->code));
    rx_csv_text(out, finding->model);
    rx_csv_text(out, finding->column);
    rx_csv_text(out, finding->message);
    rx_csv_end_row(out);
}

rx_status rx_findings_write(rx_arena *scratch, const rx_findings *findings, const char *folder,
                            bool bom, rx_error *error) {
    rx_csv *csv = rx_csv_of_report(scratch, rx_path_join(scratch, folder, "findings.csv"),
                                   "code,model,column,message\r\n", bom);
    RX_TRY(rx_csv_begin(csv, error));
    RX_TRY(rx_csv_write(csv, findings->count, 4, put_finding, findings, error));
    return rx_csv_finish(csv, error);
}
