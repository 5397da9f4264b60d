/* The table of rules by which `auto` picks a solver, a start and a preconditioner. */
#include "model/glm/solver_rules.h"

const rx_solver_rules rx_auto_rules = {
    /* A fit starts from a pilot fit on one row in 20, or on more if it has many coefficients,
     * provided that all rows are at least 4 times as many as that. */
    .pilot_divisor = 20,
    .pilot_least_ratio = 4,
    /* The fits of a penalty path share each pass while their states fit in this much memory. */
    .shared_pass_bytes = 128e6,
    /* The first preconditioner is the best that costs at most this many passes. Fits without a
     * penalty are worse conditioned, so they may spend more. */
    .first_passes = 40,
    .first_passes_unpenalised = 200,
    /* Preconditioners stay diagonal where dense ones would need more memory than this. */
    .preconditioner_bytes = 400e6,
    /* With more terms than this, a dense design's Gram matrix comes from a subsample of rows. */
    .sampled_gram_width = 200,
    /* With more terms than this, a dense design's diagonal preconditioner is deflated. */
    .deflation_width = 200,
    /* Fits of up to this many coefficients hand their Hessian on to those that start from them. */
    .shared_hessian_order = 1000,
    /* A pass keeps its margins for the next Hessian if the design has this many entries for each.
     */
    .kept_margin_entries = 4,
    /* The tests for collinearity and for separation try a subsample first, if all rows are this
     * many times as many. */
    .collinearity_sample_ratio = 8,
    .separation_sample_ratio = 4,
    /* Up to this many coefficients the lasso forms the Hessian; beyond, it works on the columns. */
    .lasso_hessian_order = 600,
    /* Up to this many terms the SVM's Newton step uses Cholesky's method; beyond, conjugate
     * gradients. */
    .svm_cholesky_width = 800,
    /* Those are preconditioned by Woodbury's identity if at most this many rows have curvature. */
    .svm_woodbury_rows = 2000,
};
