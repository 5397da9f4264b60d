/* Follows one fit from iteration to iteration: draws its loss curve and says when to stop. */
#ifndef RX_MODEL_GLM_SMOOTH_STOPPING_RULE_H
#define RX_MODEL_GLM_SMOOTH_STOPPING_RULE_H

#include "model/glm/smooth/preconditioning.h"

enum { RX_RATE_WINDOW = 8 };

typedef enum {
    RX_GO_ON,
    RX_PRECISE,   /* once the next step is taken, which needs no pass to check it */
    RX_CONVERGED, /* as it stands */
    RX_GIVEN_UP
} rx_verdict;

/* The step that a solver would take next, and its decrement: -gradient . step. */
typedef struct {
    const double *step;
    double decrement;
} rx_outlook;

typedef struct {
    rx_arena *arena; /* the fit's */
    rx_linear_fit *fit;
    rx_curvature curvature;
    size_t most_iterations;
    bool stops_short; /* the solver will not take the step that RX_PRECISE allows */

    double first_value, lowest_value, lowest_decrement;
    double decrements[RX_RATE_WINDOW + 1]; /* newest first */
    size_t noted;
    size_t idle; /* notes since the value or the decrement last reached a new low */
    size_t flat; /* notes in a row whose step promised no fall worth having */
} rx_progress;

/* For a fit that has its shape and penalty. */
rx_progress rx_progress_make(rx_arena *arena, rx_arena *scratch, const rx_objective *objective,
                             rx_linear_fit *fit);

/* Sets the fit's objective, and extends its curve if one is wanted. */
void rx_progress_record(rx_progress *progress, const rx_point *point);

/* To be called once for each point that is to be judged. */
void rx_progress_note(rx_progress *progress, const rx_point *point, double decrement);

/* Measures the curvature, with a caution that vanishes as the fit closes in. */
void rx_progress_measure(rx_progress *progress, const rx_point *point);

/* The factor by which the error has lately shrunk from one note to the next, or with `span` 1 the
 * last such factor; 1 while that is unknown. */
double rx_progress_rate(const rx_progress *progress, size_t span);

/* The error that will be left after the next step, over what is allowed, roughly. */
double rx_progress_shortfall(const rx_progress *progress, const rx_point *point, double decrement);

/* `stuck` says that the solver can find no lower point. */
rx_verdict rx_progress_judge(const rx_progress *progress, const rx_point *point, rx_outlook outlook,
                             bool stuck);

/* Gives the fit its coefficients, and as its `memo` the curvature's `hessian`, if any. */
void rx_progress_finish(rx_progress *progress, const rx_point *point, rx_verdict verdict);

#endif
