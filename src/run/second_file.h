/* Compares the held-out file of `validation.method: file` with the training file. */
#ifndef RX_RUN_SECOND_FILE_H
#define RX_RUN_SECOND_FILE_H

#include "run/results.h"

/* Adds findings about the columns that some model reads. `profile` is that of the dataset. */
void rx_check_second_file(rx_arena *arena, rx_profile profile, rx_results *results);

#endif
