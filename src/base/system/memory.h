/* How much memory this process can still get, and in what pages. */
#ifndef RX_BASE_SYSTEM_MEMORY_H
#define RX_BASE_SYSTEM_MEMORY_H

#include "base/error.h"

/* The least that the machine, the cgroup and the resource limits leave, in bytes. */
double rx_memory_at_hand(void);

/* What `ulimit -v` and `ulimit -d` leave, or infinity. They count pages that are never touched. */
double rx_address_space_left(void);

/* RX_INVALID, naming `what` and both sizes, if `bytes` is more than that. Cheap for small sizes.
 * It is RX_FAILED under RUNEXP_ON_LOGIN_NODE, where it is no fault of the experiment. */
rx_status rx_require_memory(double bytes, const char *what, rx_error *error);

enum { RX_HUGE_PAGE = 2 << 20 };

/* Asks for huge pages for a large block, whose page faults would cost as much as parsing a file.
 * Only whole, aligned ones are given. */
void rx_prefer_huge_pages(char *block, size_t bytes);

#endif
