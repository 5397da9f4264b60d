/* Keeps OpenBLAS's unused threads from using up a cap on memory such as `ulimit -v`. */
#ifndef RX_BASE_SYSTEM_BLAS_THREADS_H
#define RX_BASE_SYSTEM_BLAS_THREADS_H

/* The work is done before main() starts. Calling this only makes the linker include that code,
 * which programs that use the library must not get unasked. */
void rx_prevent_blas_threads(void);

#endif
