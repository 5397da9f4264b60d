/* Numbers to text and back, whatever the locale. */
#ifndef RX_BASE_NUMBER_H
#define RX_BASE_NUMBER_H

#include "base/error.h"

enum { RX_NUMBER_SIZE = 32 };

/* Whether all of the text is a decimal number with `point` as its decimal mark. Correctly rounded.
 * Hexadecimal, "nan" and "inf" are no numbers; one that overflows gives an infinity. */
bool rx_parse_number(const char *text, size_t length, char point, double *value);

/* Both write a NUL and return the length. NaN gives "", infinities "inf" and "-inf". */

/* For tables: 12 significant digits, less trailing zeros. */
size_t rx_format_number(double value, char out[RX_NUMBER_SIZE]);
/* Enough digits to read back the same bits. */
size_t rx_format_exact(double value, char out[RX_NUMBER_SIZE]);

/* The decimal with the fewest digits that rounds to this float: 0.1 for 0.100000001. A whole number
 * stays as it is, since it may be a code. */
double rx_shortest_decimal(float value);

#endif
