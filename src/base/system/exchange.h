/* Swaps two folders in one step, which POSIX has no call for. */
#ifndef RX_BASE_SYSTEM_EXCHANGE_H
#define RX_BASE_SYSTEM_EXCHANGE_H

#include <stdbool.h>

/* False, with errno set, on failure: ENOTSUP if the system or the file system cannot do it. */
bool rx_exchange_paths(const char *a, const char *b);

#endif
