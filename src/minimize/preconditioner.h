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
} rx_factor;

/* Overwrites and keeps the symmetric `matrix`. One that is singular to rounding gets a ridge. */
rx_factor rx_factor_dense(rx_arena *arena, size_t size, double *matrix);

/* From the block's first row and diagonal alone, which it overwrites and keeps: the coordinates
 * are taken to be coupled through the first only. */
rx_factor rx_factor_centred(size_t size, double *first_row, double *diagonal);

/* A vector is `runs` runs of a factor's size. `mixing` (blocks x runs) combines them into the
 * blocks, and what it leaves out never moves; without it the runs are the blocks. */
typedef struct {
    size_t blocks, runs;
    rx_factor *factors;
    const double *mixing;
} rx_preconditioner;

/* At most the size of a vector. */
size_t rx_whitened_size(const rx_preconditioner *preconditioner);

/* whitened = L^-1 gradient */
void rx_whiten(const rx_preconditioner *preconditioner, const double *gradient, double *whitened);
/* step = L'^-1 whitened; overwrites `whitened`. */
void rx_unwhiten(const rx_preconditioner *preconditioner, double *whitened, double *step);

#endif
