/* Writes the CSV tables of a report. */
#ifndef RX_REPORT_TABLES_TABLES_H
#define RX_REPORT_TABLES_TABLES_H

#include "run/results.h"

/* Writes each table that has a row; findings.csv and predictions.csv are not among them. */
rx_status rx_tables_write(rx_arena *scratch, const rx_results *results, const char *folder,
                          rx_error *error);
rx_status rx_analysis_tables_write(rx_arena *scratch, const rx_results *results, const char *folder,
                                   rx_error *error);
rx_status rx_predictions_write(rx_arena *scratch, const rx_results *results, const char *folder,
                               rx_error *error);
rx_status rx_findings_write(rx_arena *scratch, const rx_findings *findings, const char *folder,
                            bool bom, rx_error *error);
rx_status rx_sweep_table_write(rx_arena *scratch, const rx_sweep_results *sweep, const char *folder,
                               rx_error *error);

#endif
