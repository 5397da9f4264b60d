/* Reads dates and times by a format in the same way with every C library. */
#ifndef RX_BASE_SYSTEM_CALENDAR_H
#define RX_BASE_SYSTEM_CALENDAR_H

#include <time.h>

/* strptime(), with %F, %Z and %z on every system. %z reads Z, +hh, +hhmm or +hh:mm into tm_gmtoff
 * and changes no other field. %Z passes over a zone's name. A day of the year, or a week with
 * a weekday, gives the month and the day. */
const char *rx_strptime(const char *text, const char *format, struct tm *parts);

#endif
