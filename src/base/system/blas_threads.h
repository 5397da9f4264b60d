/* Keeps OpenBLAS's unused threads from taking cores, or using up a cap such as `ulimit -v`. */
#ifndef RX_BASE_SYSTEM_BLAS_THREADS_H
#define RX_BASE_SYSTEM_BLAS_THREADS_H

/* Call it first in main(). That also links in code that runs before main(). Programs that use the
 * library must get neither unasked, since they may want those threads. */
void rx_prevent_blas_threads(void);

#endif
