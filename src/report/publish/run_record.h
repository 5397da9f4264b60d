/* run.yaml: how a report was made, and which of the files in its folder runexp wrote. */
#ifndef RX_REPORT_PUBLISH_RUN_RECORD_H
#define RX_REPORT_PUBLISH_RUN_RECORD_H

#include "base/dictionary.h"
#include "run/results.h"

#define RX_RECORD_FILE "run.yaml"

/* Lists every file that is in `folder` by now, so it comes last. `results` is NULL for a sweep,
 * whose runs have records of their own; `gnuplot_version` is NULL if gnuplot did not run. */
rx_status rx_record_write(rx_arena *scratch, const rx_results *results, const char *gnuplot_version,
                          const char *folder, rx_error *error);

/* Adds the files that the record at `path` lists, and their folders with a closing slash.
 * RX_INVALID if it is no record of runexp's. */
rx_status rx_record_read(rx_arena *scratch, const char *path, rx_dictionary *written,
                         rx_error *error);

#endif
