/* Turns results into the files of a report and a summary for the terminal. tables/ writes the CSV
 * files, figures/ the figures and html/ the page; publish/ swaps the new folder for the old one. */
#ifndef RX_REPORT_REPORT_H
#define RX_REPORT_REPORT_H

#include "run/results.h"

/* Fills `folder`, which is empty and will be moved to `destination`. Sets `findings` to those of
 * the results, and any about figures that could not be drawn. The runs of a sweep share
 * `gnuplot_hangs`, so that they wait for a hanging gnuplot only once. */
rx_status rx_report_write(rx_arena *arena, const rx_results *results, const char *folder,
                          const char *destination, bool *gnuplot_hangs, rx_findings *findings,
                          rx_error *error);
/* Likewise writes a sweep's own files, once runs/1, runs/2, ... are in `folder`. */
rx_status rx_report_write_sweep(rx_arena *arena, const rx_sweep_results *sweep, const char *folder,
                                const char *destination, bool gnuplot_hangs, rx_findings *findings,
                                rx_error *error);

/* The comparison table and the verdict as plain text, safe for a terminal. */
const char *rx_report_summary(rx_arena *arena, const rx_results *results);
const char *rx_report_sweep_summary(rx_arena *arena, const rx_sweep_results *sweep);

#endif
