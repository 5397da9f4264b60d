/* A named minimizer runs in rounds, each in coordinates whitened where the round starts. */
#include "base/parallel.h"
#include "minimize/search.h"
#include "model/glm/smooth/solvers.h"
#include "model/glm/smooth/stopping_rule.h"

enum { FIRST_ROUND = 5, LONGEST_ROUND = 40 };

typedef struct {
    rx_arena *scratch;
    const rx_minimizer *minimizer;
    rx_progress progress;
    rx_point point;
    double *step;
    size_t passes, stride;
} named_run;

static void evaluate(void *context, rx_point *point) {
    named_run *run = context;
    run->passes++;
    rx_objective_evaluate(run->progress.curvature.objective, &run->progress.fit->penalty.l2, &point,
                          1);
}

/* The step by the preconditioner alone, lengthened where that does not know all the directions in
 * which the objective is flat. */
static rx_outlook look_ahead(named_run *run) {
    const rx_curvature *c = &run->progress.curvature;
    size_t size = c->objective->size;
    rx_whiten(&c->preconditioner, run->point.gradient, run->step);
    double decrement = rx_inner_product(size, run->step, run->step);
    cblas_dscal((int)size, c->shape == RX_CURVATURE_FULL ? -1 : -10, run->step, 1);
    rx_unwhiten(&c->preconditioner, run->step, run->step);
    return (rx_outlook){run->step, decrement};
}

/* Ends early once the fit seems done. Returns whether it got anywhere. */
static bool run_round(named_run *run, size_t strides) {
    rx_progress *p = &run->progress;
    rx_arena *arena = rx_arena_new(run->scratch);
    rx_function function = {p->curvature.objective->size, evaluate, run};
    rx_search *search =
        rx_search_start(arena, run->minimizer, function, &p->curvature.preconditioner, &run->point);
    size_t steps = 0;
    while (steps < strides * run->stride && p->fit->iterations < p->most_iterations &&
           rx_search_step(search)) {
        p->fit->iterations++;
        rx_progress_record(p, &run->point);
        if (++steps % run->stride != 0)
            continue;
        rx_outlook outlook = look_ahead(run);
        rx_progress_note(p, &run->point, outlook.decrement);
        if (rx_progress_judge(p, &run->point, outlook, false) != RX_GO_ON)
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
        .progress = rx_progress_make(arena, scratch, o, fit),
        .point = {RX_NEW(scratch, double, o->size), RX_NEW(scratch, double, o->size), 0},
        .step = RX_NEW(scratch, double, o->size),
        .stride = rx_search_stride(options->minimizer, o->size)};
    rx_progress *p = &run.progress;
    p->stops_short = true;
    if (!options->max_iterations)
        p->most_iterations *= rx_min(run.stride, 10);
    fit->solver = rx_minimizer_name(run.minimizer);
    evaluate(&run, &run.point);
    rx_progress_record(p, &run.point);

    rx_verdict verdict = RX_GO_ON;
    bool stuck = false;
    for (size_t strides = FIRST_ROUND; verdict == RX_GO_ON; strides += strides / 2) {
        rx_curvature_upgrade(&p->curvature, run.passes);
        rx_progress_measure(p, &run.point);
        rx_outlook outlook = look_ahead(&run);
        if (p->noted == 0)
            rx_progress_note(p, &run.point, outlook.decrement);
        verdict = rx_progress_judge(p, &run.point, outlook, stuck);
        /* Where the preconditioner is weak, what the minimizer has learned is worth more. */
        bool strong = p->curvature.shape == RX_CURVATURE_FULL || fit->penalty.l2 == 0;
        strides = rx_min(strides, strong ? LONGEST_ROUND : 10 * LONGEST_ROUND);
        if (verdict == RX_GO_ON)
            stuck = !run_round(&run, rx_search_is_memoryless(run.minimizer) ? 1 : strides);
    }
    rx_progress_finish(p, &run.point, verdict);
    rx_arena_free(scratch);
}
