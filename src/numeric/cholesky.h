/* The Cholesky factor of a Gram matrix A'A: the upper triangular R with R'R = A'A, which is also
 * the R of A's QR factorisation. Columns that depend on earlier ones are dropped, and every
 * function treats them as absent. A dropped column's row of R is that of the identity matrix, and
 * its column of R says how the earlier columns combine to give it. */
#ifndef RX_NUMERIC_CHOLESKY_H
#define RX_NUMERIC_CHOLESKY_H

#include "base/arena.h"

typedef struct {
    size_t order;
    double *r; /* row-major */
    bool *dropped;
    double *projection; /* NULL, or Q'y for a right-hand side y: R x = Q'y solves least squares */
    /* The least share of a column's sum of squares that the earlier columns leave unexplained, or 0
     * if one had to be dropped. Cholesky's method loses as many digits as this has leading zeros.
     */
    double least_share;
} rx_cholesky;

/* Factors the upper triangle of `gram` in place. Drops the columns flagged in `absent` (which may
 * be NULL), those that are all zero, and those whose unexplained share is at most `tolerance`. */
rx_cholesky rx_cholesky_of_gram(rx_arena *arena, double *gram, size_t order, const bool *absent,
                                double tolerance);

/* Updates the factor as if the column had never been there. Returns by how much that raises the
 * residual sum of squares, if the factor has a projection. */
double rx_cholesky_drop(rx_cholesky *factor, size_t column);

/* These replace a vector v by R'^-1 v, by R^-1 v, and by (A'A)^-1 v. */
void rx_cholesky_whiten(const rx_cholesky *factor, double *vector);
void rx_cholesky_unwhiten(const rx_cholesky *factor, double *vector);
void rx_cholesky_solve(const rx_cholesky *factor, double *vector);
/* Whitens `count` vectors that lie one after another. */
void rx_cholesky_whiten_rows(const rx_cholesky *factor, double *rows, size_t count);

/* Writes the x for which A x is the column less its least-squares fit by the earlier columns. */
void rx_cholesky_remainder(const rx_cholesky *factor, size_t column, double *coefficients);

#endif
