/* Parses numbers of up to 19 digits exactly, where the compiler has 128-bit integers. */
#include "data/text/digits.h"

#include <math.h>

#ifdef __SIZEOF_INT128__
enum { MOST_DIGITS = 19, MOST_DECIMALS = 27 }; /* 10^19 and 5^27 fit 64 bits */

/* Computes numerator / 10^decimals as numerator / 5^decimals / 2^decimals. The quotient has over 60
 * bits, and its last bit is set if there is a remainder, so that the conversion to double rounds as
 * the exact value would. */
static double divide_exactly(uint64_t numerator, int decimals) {
    uint64_t divisor = 1;
    for (int i = 0; i < decimals; i++)
        divisor *= 5;
    int shift = __builtin_clzll(numerator) + 62 - __builtin_clzll(divisor);
    __extension__ unsigned __int128 wide = (unsigned __int128)numerator << shift;
    uint64_t quotient = (uint64_t)(wide / divisor);
    quotient |= (uint64_t)wide != quotient * divisor;
    return ldexp((double)(int64_t)quotient, -shift - decimals);
}

/* Appends a run of digits, and counts those from the first that is not 0. */
static const char *append_digits(const char *at, uint64_t *number, size_t *significant) {
    while (!*significant && *at == '0')
        at++;
    for (size_t count = 8; count == 8; at += count)
        *significant += count = rx_scan_some_digits(at, number);
    return at;
}

const char *rx_scan_long_decimal(const char *at, char mark, double *value) {
    bool negative = *at == '-';
    uint64_t numerator = 0, exponent = 0;
    size_t significant = 0;
    ptrdiff_t decimals = 0;
    at = append_digits(at + negative, &numerator, &significant);
    if (*at == mark) {
        const char *first = at + 1;
        at = append_digits(first, &numerator, &significant);
        decimals = at - first;
    }
    if ((*at == 'e' || *at == 'E') && (at[1] == '-' || at[1] == '+') && rx_is_digit(at[2])) {
        size_t digits = rx_scan_some_digits(at + 2, &exponent);
        decimals += at[1] == '-' ? (ptrdiff_t)exponent : -(ptrdiff_t)exponent;
        at += 2 + digits;
    }
    if (!numerator || significant > MOST_DIGITS || decimals < 0 || decimals > MOST_DECIMALS)
        return NULL;
    double size = decimals ? divide_exactly(numerator, (int)decimals) : (double)numerator;
    *value = negative ? -size : size;
    return at;
}
#else
const char *rx_scan_long_decimal(const char *at, char mark, double *value) {
    (void)at, (void)mark, (void)value;
    return NULL;
}
#endif
