/* Monitors one fit from iteration to iteration: records its loss curve and decides when it
 * stops. */
#ifndef RX_MODEL_GLM_SMOOTH_STOPPING_RULE_H
#define RX_MODEL_GLM_SMOOTH_STOPPING_RULE_H

#include "model/glm/smooth/preconditioning.h"

enum { RX_RATE_WINDOW = 8 };

typedef enum {
    RX_CONTINUE,
    RX_CONVERGED_AFTER_STEP, /* converged after the next step, which needs no pass to check it */
    RX_CONVERGED,            /* at the present point */
    RX_NOT_CONVERGED
} rx_stop_decision;

/* The step that a solver would take next, and its decrement: -gradient . step. */
typedef struct {
    const double *step;
    double decrement;
} rx_proposed_step;

typedef struct {
    rx_arena *arena; /* the fit's */
    rx_linear_fit *fit;
    rx_curvature curvature;
    size_t most_iterations;
    bool
        skips_last_step; /* the solver will not take the step that RX_CONVERGED_AFTER_STEP allows */

    double first_value, lowest_value, lowest_decrement;
    double decrements[RX_RATE_WINDOW + 1]; /* newest first */
    size_t checks;
    size_t idle; /* checks since the value or the decrement last reached a new low */
    size_t flat; /* checks in a row at which the step promised a negligible fall */
} rx_convergence;

/* For a fit that has its shape and penalty. */
rx_convergence rx_convergence_make(rx_arena *arena, rx_arena *scratch,
                                   const rx_objective *objective, rx_linear_fit *fit);

/* Sets the fit's objective, and extends its curve if one is wanted. */
void rx_record_iteration(rx_convergence *convergence, const rx_point *point);

/* Adds a point to the history. Call it once for each point, before rx_decide_to_stop(). */
void rx_convergence_update(rx_convergence *convergence, const rx_point *point, double decrement);

/* Computes a new preconditioner, with damping that vanishes as the fit converges. */
void rx_renew_preconditioner(rx_convergence *convergence, const rx_point *point);

/* The mean factor by which the error has shrunk in each of the last `span` checks; 1 while that is
 * unknown. */
double rx_convergence_rate(const rx_convergence *convergence, size_t span);

/* The estimated error after the next step, divided by the error allowed. */
double rx_error_ratio(const rx_convergence *convergence, const rx_point *point, double decrement);

/* `stuck` says that the solver can find no lower point. */
rx_stop_decision rx_decide_to_stop(const rx_convergence *convergence, const rx_point *point,
                                   rx_proposed_step proposal, bool stuck);

/* Gives the fit its coefficients, and the preconditioner's Hessian, if any, for later warm
 * starts. */
void rx_finish_fit(rx_convergence *convergence, const rx_point *point, rx_stop_decision decision);

#endif
