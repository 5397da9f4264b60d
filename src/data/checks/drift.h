/* Compares new rows with a model's profile of its training rows. The rows come in any number of
 * batches, and neither the memory nor the result depends on how they are divided. */
#ifndef RX_DATA_CHECKS_DRIFT_H
#define RX_DATA_CHECKS_DRIFT_H

#include "data/checks/profile.h"

typedef struct rx_drift rx_drift;

rx_drift *rx_drift_new(rx_arena *arena, rx_profile training);
/* Adds the rows of the dataset's first file (0), which are all of a batch, or of its second (1). */
void rx_drift_add(rx_drift *drift, const rx_dataset *dataset, size_t file);
/* Runs the data checks on all rows that were added. */
void rx_drift_check(const rx_drift *drift, rx_findings *findings);

#endif
