/* A clock for measuring how long something takes. */
#ifndef RX_BASE_SYSTEM_CLOCK_H
#define RX_BASE_SYSTEM_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment. The value never falls, and a signal handler may ask for it. */
static inline double rx_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
