/* The sizes at which `auto` changes from one solver, start or preconditioner to another. They
 * depend on the problem's shape alone, so no result depends on the machine or on timing.
 * solver_rules.c explains each and gives its measured gain. */
#ifndef RX_MODEL_GLM_SOLVER_RULES_H
#define RX_MODEL_GLM_SOLVER_RULES_H

#include <stddef.h>

typedef struct {
    size_t pilot_divisor, pilot_least_ratio;
    double shared_pass_bytes;
    size_t first_passes, first_passes_unpenalised;
    double preconditioner_bytes;
    size_t sampled_gram_width, deflation_width, shared_hessian_order;
    double kept_margin_entries;
    size_t collinearity_sample_ratio, separation_sample_ratio;
    size_t lasso_hessian_order, svm_cholesky_width, svm_woodbury_rows;
    size_t svm_dual_width, svm_dual_passes, svm_dual_sweeps, direct_ridge_width;
} rx_solver_rules;

extern const rx_solver_rules rx_auto_rules;

#endif
