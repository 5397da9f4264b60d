/* What a model's data showed of its form, and whether new rows keep to that. */
#ifndef RX_DATA_DATASET_TRAINING_FORM_H
#define RX_DATA_DATASET_TRAINING_FORM_H

#include "data/dataset/loader.h"

/* Fills in the dataset's `read`, once the kinds of the columns are decided. */
void rx_note_what_was_seen(rx_loader *loader);

void rx_report_new_indices(rx_findings *findings, rx_index_span trained, rx_index_span met);

/* For a column of numbers whose training cells had the unit `trained`, or "" for none. */
rx_fault rx_check_unit(const rx_table *table, const rx_cells *cells, const char *trained);

#endif
