/* The minimizers that an experiment can name. */
#ifndef RX_MINIMIZE_MINIMIZERS_H
#define RX_MINIMIZE_MINIMIZERS_H

#include <stddef.h>

typedef struct rx_minimizer rx_minimizer;

/* NULL past the last. */
const rx_minimizer *rx_minimizer_at(size_t index);
const char *rx_minimizer_name(const rx_minimizer *minimizer);

#endif
