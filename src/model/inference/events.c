/* Counts the events per parameter, and warns below the customary ten (Peduzzi and others 1996). */
#include "model/inference/events.h"

#include "base/format.h"
#include "model/inference/coefficients.h"
#include "model/inference/sandwich.h"

#include <math.h>

enum { ENOUGH_EVENTS = 10 };

/* Of one class, without the intercept. */
static double count_parameters(rx_arena *scratch, const rx_linear_problem *problem,
                               const rx_linear_fit *fit) {
    const bool *unused = rx_transform_unused_terms(scratch, problem->transform);
    double count = 0;
    for (size_t j = 1; j < fit->width; j++) {
        bool fitted = !fit->states;
        for (size_t k = 0; !fitted && k < fit->outputs; k++)
            fitted = fit->states[k * fit->width + j] != RX_TERM_DROPPED;
        count += fitted && !(unused && unused[j]);
    }
    return count;
}

void rx_count_events(rx_arena *arena, const rx_linear_problem *problem, const rx_linear_fit *fit,
                     rx_inference *inference, rx_findings *findings) {
    const rx_outcome *outcome = problem->outcome;
    rx_arena *scratch = rx_arena_new(arena);
    /* Only a weight that counts copies of its row adds events. */
    rx_truth truth = problem->reweighted ? problem->observed : problem->sample.truth;
    if (!problem->whole_weights)
        truth.weights = NULL;
    const double *totals = rx_class_totals(scratch, &truth, outcome->classes);
    size_t rarest = 0;
    for (size_t k = 1; k < outcome->classes; k++)
        if (totals[k] > 0 && (totals[k] < totals[rarest] || totals[rarest] == 0))
            rarest = k;
    double events = totals[rarest], parameters = count_parameters(scratch, problem, fit);
    double ratio = parameters > 0 ? events / parameters : NAN;
    rx_add_diagnostic(arena, inference, "events_per_parameter", ratio, NAN);
    if (ratio < ENOUGH_EVENTS && !rx_is_penalised(fit) && !problem->options.firth)
        rx_findings_add(
            findings, RX_FINDING_FEW_EVENTS, problem->model, NULL,
            "the rarest class, '%s', has %s row%s for %s coefficient%s, which is under %d for "
            "each, so the estimates tend to be too large and the probabilities too extreme; set "
            "'l2: auto'%s, or name fewer 'features' without looking at their p-values",
            outcome->labels[rarest], rx_format_count(scratch, events), events == 1 ? "" : "s",
            rx_format_count(scratch, parameters), parameters == 1 ? "" : "s", ENOUGH_EVENTS,
            outcome->kind == RX_TWO_CLASSES && !rx_needs_sandwich(problem)
                ? " or, in a logistic model, 'firth: true'"
                : "");
    rx_arena_free(scratch);
}
