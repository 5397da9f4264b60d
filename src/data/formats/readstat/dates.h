/* Stata, SPSS and SAS store dates and times as numbers, and only a variable's display format says
 * so. This file reads those formats, and writes such numbers as times. */
#ifndef RX_DATA_FORMATS_READSTAT_DATES_H
#define RX_DATA_FORMATS_READSTAT_DATES_H

#include "data/text/converted.h"

typedef struct rx_time_scale rx_time_scale;

/* How numbers with this display format count time; NULL if they are plain numbers. */
const rx_time_scale *rx_time_scale_of(rx_data_format format, const char *display_format);

void rx_write_scaled_time(rx_converted *out, const rx_time_scale *scale, double value);

#endif
