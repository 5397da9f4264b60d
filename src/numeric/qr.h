/* Householder QR of a tall matrix whose rows arrive in blocks. Only R is kept. */
#ifndef RX_NUMERIC_QR_H
#define RX_NUMERIC_QR_H

#include <stddef.h>

/* Updates the upper triangular `r` so that R'R grows by A'A, where A is the `count` given rows.
 * All matrices are row-major with `order` columns. The rows are overwritten, and `work` needs room
 * for order^2 numbers. */
void rx_qr_add_rows(size_t order, double *r, size_t count, double *rows, double *work);

#endif
