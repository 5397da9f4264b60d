/* Weighted least squares on a design X: the triangular factor R with R'R = X'WX. */
#ifndef RX_MODEL_GLM_LEAST_SQUARES_H
#define RX_MODEL_GLM_LEAST_SQUARES_H

#include "features/design.h"
#include "numeric/cholesky.h"

/* A term is dependent when the earlier ones leave less than this share of its length. The tenth
 * power in NIST's Filip keeps some 1e-7. */
#define RX_ROUNDING_LEVEL 1e-9

/* The problem of minimizing sum weight * (target - x beta)^2 + l2 * |beta less its intercept|^2. */
typedef struct {
    const rx_design *design;
    const double *weights, *targets; /* either may be NULL */
    const bool *absent;              /* likewise */
    double l2;
    /* For several linear predictors at once, in place of weights and targets: a runs x runs matrix
     * M for each row x, which then stands for the rows of the Kronecker product of M and x. */
    const double *mixes;
    size_t runs;
    /* NULL, or for each term the length of the rounding error that its values may carry. */
    const double *rounding_errors;
} rx_least_squares;

/* Householder QR, one block of rows at a time. */
rx_cholesky rx_qr_factor(rx_arena *arena, const rx_least_squares *squares);
/* The same, but drops each term of which the earlier ones leave at most `tolerance` of its length
 * unexplained, beyond what rounding errors account for. */
rx_cholesky rx_qr_full_rank(rx_arena *arena, const rx_least_squares *squares, double tolerance);
/* Whether the terms are so nearly dependent that a weighted Gram matrix of `runs` predictors may
 * run out of digits, and QR of their rows takes no more than a moment. */
bool rx_prefers_qr(rx_arena *scratch, const rx_design *design, const bool *absent, size_t runs);
/* Uses Cholesky's method if the factor's least_share stays above `wanted`, and QR otherwise. `gram`
 * is X'WX if the caller has it already, or NULL. */
rx_cholesky rx_factor_least_squares(rx_arena *arena, const rx_least_squares *squares,
                                    const double *gram, double wanted);

#endif
