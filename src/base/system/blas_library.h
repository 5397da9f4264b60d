/* What the BLAS that was loaded says of itself. It may differ from the one of the build. */
#ifndef RX_BASE_SYSTEM_BLAS_LIBRARY_H
#define RX_BASE_SYSTEM_BLAS_LIBRARY_H

#include <stddef.h>

/* Its name, version and options, with the kernel that it chose for this processor. */
const char *rx_blas_description(void);

/* How many threads may call it at once. */
size_t rx_blas_most_callers(void);

#endif
