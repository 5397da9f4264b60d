/* Runs a minimizer that the experiment names. It works in rounds, each in coordinates that are
 * whitened by the Hessian at the round's start. */
#include "base/parallel.h"
#include "minimize/search.h"
#include "model/glm/smooth/solvers.h"
#include "model/glm/smooth/stopping_rule.h"

enum { FIRST_ROUND = 5, LONGEST_ROUND = 40 };

typedef struct {
    rx_arena *scratch;
    const rx_minimizer *minimizer;
    rx_convergence convergence;
    rx_point point;
    double *step;
    size_t passes, stride;
} named_run;

static void evaluate(void *context, rx_point *point) {
    named_run *run = context;
    run->passes++;
    rx_objective_evaluate(run->convergence.curvature.objective, &run->convergence.fit->penalty.l2,
                          &point, 1);
}

/* The step that the preconditioner alone would take, for the stopping rule. An approximate
 * preconditioner underestimates it along flat directions, so it is then taken ten times as long. */
static rx_proposed_step propose_step(named_run *run) {
    const rx_curvature *c = &run->convergence.curvature;
    size_t size = c->objective->size;
    rx_whiten(&c->preconditioner, run->point.gradient, run->step);
    double decrement = rx_inner_product(size, run->step, run->step);
    cblas_dscal((int)size, c->shape == RX_CURVATURE_FULL ? -1 : -10, run->step, 1);
    rx_unwhiten(&c->preconditioner, run->step, run->step);
    return (rx_proposed_step){run->step, decrement};
}

/* Ends early once the stopping rule is met. Returns whether it took any step. */
static bool run_round(named_run *run, size_t strides) {
    rx_convergence *p = &run->convergence;
    rx_arena *arena = rx_arena_new(run->scratch);
    rx_function function = {p->curvature.objective->size, evaluate, run};
    rx_search *search =
        rx_search_start(arena, run->minimizer, function, &p->curvature.preconditioner, &run->point);
    size_t steps = 0;
    while (steps < strides * run->stride && p->fit->iterations < p->most_iterations &&
           rx_search_step(search)) {
        p->fit->iterations++;
        rx_record_iteration(p, &run->point);
        if (++steps % run->stride != 0)
            continue;
        rx_proposed_step proposal = propose_step(run);
        rx_convergence_update(p, &run->point, proposal.decrement);
        if (rx_decide_to_stop(p, &run->point, proposal, false) != RX_CONTINUE)
            break;
    }
    rx_arena_free(arena);
    return steps > 0;
}

void rx_solve_by_name(rx_arena *arena, const rx_objective *o, rx_linear_fit *fit) {
    rx_arena *scratch = rx_arena_new(arena);
    const rx_fit_options *options = &o->problem->options;
    named_run run = {
        .scratch = scratch,
        .minimizer = options->minimizer,
        .convergence = rx_convergence_make(arena, scratch, o, fit),
        .point = {RX_NEW(scratch, double, o->size), RX_NEW(scratch, double, o->size), 0},
        .step = RX_NEW(scratch, double, o->size),
        .stride = rx_search_stride(options->minimizer, o->size)};
    rx_convergence *p = &run.convergence;
    p->skips_last_step = true;
    if (!options->max_iterations)
        p->most_iterations *= rx_min(run.stride, 10);
    fit->solver = rx_minimizer_name(run.minimizer);
    evaluate(&run, &run.point);
    rx_record_iteration(p, &run.point);

    rx_stop_decision decision = RX_CONTINUE;
    bool stuck = false;
    for (size_t strides = FIRST_ROUND; decision == RX_CONTINUE; strides += strides / 2) {
        rx_curvature_upgrade(&p->curvature, run.passes);
        rx_renew_preconditioner(p, &run.point);
        rx_proposed_step proposal = propose_step(&run);
        if (p->checks == 0)
            rx_convergence_update(p, &run.point, proposal.decrement);
        decision = rx_decide_to_stop(p, &run.point, proposal, stuck);
        /* A restart discards what the minimizer has learned, so rounds are longer where the
         * preconditioner is only approximate. */
        bool strong = p->curvature.shape == RX_CURVATURE_FULL || fit->penalty.l2 == 0;
        strides = rx_min(strides, strong ? LONGEST_ROUND : 10 * LONGEST_ROUND);
        if (decision == RX_CONTINUE)
            stuck = !run_round(&run, rx_search_is_memoryless(run.minimizer) ? 1 : strides);
    }
    rx_finish_fit(p, &run.point, decision);
    rx_arena_free(scratch);
}
