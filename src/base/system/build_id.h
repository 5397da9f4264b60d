/* Tells one build of the program from another, so that stored work is reused only by its maker. */
#ifndef RX_BASE_SYSTEM_BUILD_ID_H
#define RX_BASE_SYSTEM_BUILD_ID_H

#include <stdint.h>

/* A checksum of the running program's file, or 0 where that cannot be read. Shared libraries do not
 * count, since they may differ between the nodes of a cluster. */
uint64_t rx_build_id(void);

#endif
