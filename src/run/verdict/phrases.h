/* Numbers and names as the verdict and the findings word them. */
#ifndef RX_RUN_VERDICT_PHRASES_H
#define RX_RUN_VERDICT_PHRASES_H

#include "base/text.h"

/* "0.213", "12.48", "1,204" */
const char *rx_rounded(rx_arena *arena, double value);
/* "0.213 against 0.124", with as many digits as tell the two apart. */
const char *rx_versus(rx_arena *arena, double a, double b);
/* "1.5%", with as many digits as keep it from reading 0% or 100%. */
const char *rx_percent(rx_arena *arena, double share);
/* "a, b and c"; of many items, the first few and how many others there are. */
const char *rx_listed(rx_arena *arena, const char *const *items, size_t count);

#endif
