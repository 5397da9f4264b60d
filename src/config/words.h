/* The metrics' names in the vocabulary that `report.words` asks for. */
#ifndef RX_CONFIG_WORDS_H
#define RX_CONFIG_WORDS_H

#include "config/experiment.h"

/* `text` as the experiment's readers would say it. As with gettext(), pass a label, a sentence or a
 * format of the program's own, before any user's text is put into it: a column named recall must
 * keep its name. */
const char *rx_worded(rx_arena *arena, const rx_experiment *experiment, const char *text)
    __attribute__((format_arg(3)));

/* The metric's label as a heading: "Sensitivity". */
const char *rx_metric_heading(rx_arena *arena, const rx_experiment *experiment,
                              const rx_metric *metric);

#endif
