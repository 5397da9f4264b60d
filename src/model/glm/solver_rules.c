/* The table of rules by which `auto` picks a solver, a start and a preconditioner.
 *
 * A gain is the time of a fit without the rule over its time with it: the best of several runs on
 * one thread of a virtual machine, on generated rows x columns with two classes. Repeats differed
 * by up to a half, so a gain below 1.5 is uncertain. It shows what a rule does at one size, and not
 * that its threshold is the best. */
#include "model/glm/solver_rules.h"

const rx_solver_rules rx_auto_rules = {
    /* A fit starts from a pilot fit on one row in 20, or on more if it has many coefficients,
     * provided that all rows are at least 4 times as many as that. Gain: 1.6 at 200,000 x 30
     * and at 1,000,000 x 40. */
    .pilot_divisor = 20,
    .pilot_least_ratio = 4,
    /* The fits of a penalty path share each pass while their states fit in this much memory. Gain:
     * 3.4 for 8 penalties at 200,000 x 30. */
    .shared_pass_bytes = 128e6,
    /* The first preconditioner is the best that costs at most this many passes. Fits without a
     * penalty are worse conditioned, so they may spend more. Gain over starting with the diagonal:
     * 2.0, and 1.8 without a penalty, at 5,000 x 100; none after a pilot fit at 200,000 x 30. */
    .first_passes = 40,
    .first_passes_unpenalised = 200,
    /* Preconditioners stay diagonal where dense ones would need more memory than this. Gain of a
     * dense one: 4.5 at 200,000 x 30. */
    .preconditioner_bytes = 400e6,
    /* With more terms than this, a dense design's Gram matrix comes from a subsample of rows. Gain:
     * 1.1 at 30,000 x 250, and 2.4 at 60,000 x 800. */
    .sampled_gram_width = 200,
    /* With more terms than this, a dense design's diagonal preconditioner is deflated. Gain
     * where six factors drive the columns: 2.9 at 300 x 5,000 and 6.2 at 2,000 x 6,000. Without
     * such factors: 1.0 at 300 x 2,000. */
    .deflation_width = 200,
    /* Fits of up to this many coefficients hand their Hessian on to those that start from them.
     * Gain: 2.1 for 8 penalties at 200,000 x 30. */
    .shared_hessian_order = 1000,
    /* A pass keeps its margins for the next Hessian if the design has this many entries for each.
     * Gain: 1.2 at 1,000,000 x 40, and 1.0 on tables that fit in the cache. */
    .kept_margin_entries = 4,
    /* The tests for collinearity and for separation try a subsample first, if all rows are this
     * many times as many. Gain of each: 1.3 at 200,000 x 100. */
    .collinearity_sample_ratio = 8,
    .separation_sample_ratio = 4,
    /* Up to this many coefficients the lasso forms the Hessian; beyond, it works on the columns.
     * Gain: 10 for 8 penalties at 20,000 x 100. */
    .lasso_hessian_order = 600,
    /* Up to this many terms the SVM's Newton step uses Cholesky's method; beyond, conjugate
     * gradients. Gain: 1.3 at 5,000 x 100. */
    .svm_cholesky_width = 800,
    /* For a dense design, those are preconditioned by Woodbury's identity if at most this many rows
     * have curvature. Gain: 3.5 at 2,000 x 900, 1.9 at 1,200 x 900 and 0.8 at 300 x 2,000. On the
     * 937 rows of the oil-spill data with interactions it is 2.0, and unscaled they do not converge
     * without it. */
    .svm_woodbury_rows = 2000,
    /* With more terms than this and a sparse design, the SVM starts with dual descent. Gain: 28 at
     * 3,000 x 5,000 with one entry in 100, and 25 for `l2: auto` on the 5,574 texts of the SMS Spam
     * Collection. Wide dense designs gain nothing on average: 0.4 to 2.0. */
    .svm_dual_width = 200,
    /* Newton's method takes over after so many passes' worth of rows. Gain: 1.5 to 2.0 on 4,521
     * rows of the bank marketing data, with three of its numbers read as levels. */
    .svm_dual_passes = 150,
    /* Or after so many sweeps, which may visit few rows each. Gain: over 30 for `l2: auto` on the
     * 397 rows of the Auto data, with the cars' names as levels. */
    .svm_dual_sweeps = 1500,
    /* Up to this many terms ridge regression is solved directly; beyond, by L-BFGS. Gain: none for
     * one penalty and 1.3 for 15, at 20,000 x 100 and 5,000 x 450; 3.1 for `l2: auto` with `degree:
     * 8` on the oil-spill data. */
    .direct_ridge_width = 500,
};
