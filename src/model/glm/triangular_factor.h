/* The upper triangle R with R'R = X'WX, from a Gram matrix or by QR, and what can be read from it.
 * A dropped term counts as absent. Its row is that of the identity matrix, and its column says how
 * the earlier terms make it up. */
#ifndef RX_MODEL_GLM_TRIANGULAR_FACTOR_H
#define RX_MODEL_GLM_TRIANGULAR_FACTOR_H

#include "features/design.h"

/* A term is dependent when the earlier ones leave less than this share of its length. The tenth
 * power in NIST's Filip keeps some 1e-7. */
#define RX_ROUNDING_LEVEL 1e-9

typedef struct {
    size_t order;
    double *r; /* row after row */
    bool *dropped;
    double *projection; /* with targets y: Q'y, so that R beta = projection */
    /* The least share of a term's sum of squares that the earlier terms leave unexplained; 0 if a
     * term had to be dropped. Cholesky's method loses as many digits as this has leading zeros. */
    double least_share;
} rx_triangle;

/* Cholesky's method, in place. Drops the terms flagged in `absent` (NULL: none), those that are all
 * zero, and those whose unexplained share is at most `tolerance`. */
rx_triangle rx_triangle_of_gram(rx_arena *arena, double *gram, size_t order, const bool *absent,
                                double tolerance);

/* The problem of minimizing sum weight * (target - x beta)^2 + l2 * |beta less its intercept|^2. */
typedef struct {
    const rx_design *design;
    const double *weights, *targets; /* either may be NULL */
    const bool *absent;              /* likewise */
    double l2;
    /* For several predictors at once, in place of weights and targets: a runs x runs matrix M for
     * each row x, which then stands for the rows of the Kronecker product of M and x. */
    const double *mixes;
    size_t runs;
    /* NULL, or for each term the length of the rounding error that its values may carry. */
    const double *blurs;
} rx_squares;

/* Householder QR, one block of rows at a time. */
rx_triangle rx_triangle_of_rows(rx_arena *arena, const rx_squares *squares);
/* The same, less each term of which the earlier ones leave at most `tolerance` of its length,
 * beyond what its blur and theirs explain. */
rx_triangle rx_triangle_of_full_rank(rx_arena *arena, const rx_squares *squares, double tolerance);
/* Whether the terms are so nearly dependent that a weighted Gram matrix of `runs` predictors may
 * run out of digits, and QR of their rows takes no more than a moment. */
bool rx_triangle_prefers_rows(rx_arena *scratch, const rx_design *design, const bool *absent,
                              size_t runs);
/* From the Gram matrix (NULL: not yet made) if least_share stays above `wanted`, else by QR. */
rx_triangle rx_triangle_of_squares(rx_arena *arena, const rx_squares *squares, const double *gram,
                                   double wanted);

/* Leaves the triangle as if the term had never been there. Returns by how much that raises the
 * residual sum of squares. */
double rx_triangle_drop(rx_triangle *triangle, size_t term);

/* In place: R'^-1 v, R^-1 v, and one after the other, which is (X'WX)^-1 v. */
void rx_triangle_whiten(const rx_triangle *triangle, double *vector);
void rx_triangle_unwhiten(const rx_triangle *triangle, double *vector);
void rx_triangle_solve(const rx_triangle *triangle, double *vector);

/* The term less its best fit by the earlier ones, as coefficients: 1 for itself, 0 after it. */
void rx_triangle_remainder(const rx_triangle *triangle, size_t term, double *coefficients);

/* The diagonal of (X'WX)^-1. */
double *rx_triangle_variances(rx_arena *arena, const rx_triangle *triangle);

#endif
