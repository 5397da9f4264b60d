/* The names of the figures, by which `report.show` chooses those for the page. */
#ifndef RX_CONFIG_FIGURE_NAMES_H
#define RX_CONFIG_FIGURE_NAMES_H

#include "config/keys.h"

/* Fills an rx_figure_list. */
extern const rx_key_type rx_figure_list_type;

/* "roc", "confusion", ...; NULL past the last. The report's catalogue draws each of them. */
const char *rx_figure_word(size_t index);

#endif
