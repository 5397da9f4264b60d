/* A factored approximation H = L L' of a Hessian. In the whitened coordinates L' x a function's
 * Hessian is near the identity, where every minimizer is at its best. */
#ifndef RX_MINIMIZE_PRECONDITIONER_H
#define RX_MINIMIZE_PRECONDITIONER_H

#include "base/arena.h"

/* One diagonal block of H. A coordinate whose diagonal entry is 0 never moves. */
typedef struct {
    size_t size;
    double *scales;  /* 1 / sqrt(diagonal) */
    double *lower;   /* the Cholesky factor of the block scaled to a unit diagonal, or NULL */
    double *centres; /* without `lower`: each coordinate's coupling to the first */

    /* Deflation: orthonormal directions whose curvature is still large after whitening, and the
     * share of a whitened vector that is removed along each. */
    size_t deflated;
    double *eigenvectors, *reductions;
} rx_hessian_block;

/* Overwrites and keeps the symmetric `matrix`. One that is singular to rounding gets a ridge. */
rx_hessian_block rx_hessian_block_dense(rx_arena *arena, size_t size, double *matrix);

/* From the block's first row and diagonal alone, which it overwrites and keeps: the coordinates
 * are taken to be coupled through the first only. */
rx_hessian_block rx_hessian_block_centred(size_t size, double *first_row, double *diagonal);

/* H is block-diagonal, with blocks of one size. */
typedef struct {
    size_t blocks;
    rx_hessian_block *factors;
    bool zero_sum; /* steps leave each coordinate's sum over the blocks as it is */
} rx_preconditioner;

/* whitened = L^-1 gradient. In both functions the output may be the input. */
void rx_whiten(const rx_preconditioner *preconditioner, const double *gradient, double *whitened);
/* step = L'^-1 whitened */
void rx_unwhiten(const rx_preconditioner *preconditioner, const double *whitened, double *step);

#endif
