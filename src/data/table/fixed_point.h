/* Fixed point: a number of few digits as a 32-bit count of tenths, hundredths or the like. It takes
 * half the memory and half the traffic of a double, and division gives the very same double,
 * but for the sign of a zero. */
#ifndef RX_DATA_TABLE_FIXED_POINT_H
#define RX_DATA_TABLE_FIXED_POINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RX_MOST_DECIMALS = 9, RX_MISFIT = INT32_MIN };

static inline uint32_t rx_power_of_ten(size_t exponent) {
    static const uint32_t powers[RX_MOST_DECIMALS + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    return powers[exponent];
}

static inline double rx_fixed_divisor(unsigned decimals) {
    return rx_power_of_ten(decimals);
}

/* Returns RX_MISFIT for a missing value, or where no count gives the value back exactly. */
int32_t rx_to_fixed(double value, unsigned decimals);

/* The fewest decimals with which all values fit; false if there are none. */
bool rx_find_decimals(const double *values, size_t count, unsigned *decimals);

#endif
