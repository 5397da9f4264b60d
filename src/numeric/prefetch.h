/* Prefetching for loops that go through one long array. The processor's own looks too little ahead
 * to keep memory busy, and stops at the end of each page. */
#ifndef RX_NUMERIC_PREFETCH_H
#define RX_NUMERIC_PREFETCH_H

static inline void rx_prefetch_far_ahead(const void *at) {
    enum { BYTES_AHEAD = 16 << 10, OUTER_CACHES = 2 };
    __builtin_prefetch((const char *)at + BYTES_AHEAD, 0, OUTER_CACHES);
}

/* Reads the next value of such an array. */
static inline double rx_read_in_turn(const double *at) {
    rx_prefetch_far_ahead(at);
    return *at;
}

#endif
