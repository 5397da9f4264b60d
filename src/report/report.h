/* Results -> the files of a report. */
#ifndef RX_REPORT_REPORT_H
#define RX_REPORT_REPORT_H

#include "run/results.h"

/* Fills `folder`, which exists and is empty, and will be moved to `destination`. Findings about
 * the figures, and the time that the writing took, are added to the results. The runs of a
 * sweep share `gnuplot_hangs`, so that they wait for such a gnuplot once. */
rx_status rx_report_write(rx_arena *arena, rx_results *results, const char *folder,
                          const char *destination, bool *gnuplot_hangs, rx_error *error);
/* Adds what stands above runs/1, runs/2, ..., which are there already. */
rx_status rx_report_write_sweep(rx_arena *arena, rx_sweep_results *sweep, const char *folder,
                                const char *destination, bool gnuplot_hangs, rx_error *error);

/* The comparison table and the verdict as plain text, safe for a terminal. */
const char *rx_report_summary(rx_arena *arena, const rx_results *results);
const char *rx_report_sweep_summary(rx_arena *arena, const rx_sweep_results *sweep);

#endif
