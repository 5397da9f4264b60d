/* Makes sure that all the plans of one request see the same data under each file's name. */
#ifndef RX_API_INPUT_WATCH_H
#define RX_API_INPUT_WATCH_H

#include "run/run.h"

typedef struct rx_input_watch rx_input_watch;

rx_input_watch *rx_input_watch_new(rx_arena *arena);

/* rx_plan_make(), which also refuses a data file that changes while it is read, or that has changed
 * since an earlier call. */
rx_status rx_plan_watched(rx_arena *arena, rx_input_watch *watch, rx_experiment *experiment,
                          rx_plan *plan, rx_error *error);

#endif
