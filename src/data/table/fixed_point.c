/* Conversion of doubles to fixed point. */
#include "data/table/fixed_point.h"

#include <math.h>

int32_t rx_to_fixed(double value, unsigned decimals) {
    double divisor = rx_fixed_divisor(decimals), count = rint(value * divisor);
    return fabs(count) <= INT32_MAX && count / divisor == value ? (int32_t)count : RX_MISFIT;
}

bool rx_find_decimals(const double *values, size_t count, unsigned *decimals) {
    for (unsigned tried = 0; tried <= RX_MOST_DECIMALS; tried++) {
        size_t fitting = 0;
        while (fitting < count && rx_to_fixed(values[fitting], tried) != RX_MISFIT)
            fitting++;
        if (fitting == count) {
            *decimals = tried;
            return true;
        }
    }
    return false;
}
