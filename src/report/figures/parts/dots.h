/* Scatter plots: rows of the data as dots, with a key entry for each class. */
#ifndef RX_REPORT_FIGURES_PARTS_DOTS_H
#define RX_REPORT_FIGURES_PARTS_DOTS_H

#include "report/figures/kinds/kinds.h"

/* Classes beyond this many share styles, and then the key names none. */
enum { RX_MOST_CLASS_STYLES = 2 * RX_COLOURS };

/* Adds the classes to the key, in their order, and returns how many styles they have. With two
 * classes the positive one has the model's colour and the other is grey. */
size_t rx_key_classes(rx_plot *plot, const rx_results *results, size_t model);

/* Writes the x and y of the dots whose `chosen` is set, or of all for NULL. Returns the block. */
size_t rx_plot_dots(rx_plot *plot, const rx_dots *dots, const bool *chosen);
/* Writes one block for each class style. */
void rx_plot_dots_by_class(rx_plot *plot, const rx_dots *dots, size_t styles);

/* The point size at which that many dots stay apart. */
double rx_dot_size(const rx_dots *dots);
rx_extent rx_extent_of_values(const double *values, size_t count);

#endif
