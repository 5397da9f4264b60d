/* The solver of `minimizer: auto`: L-BFGS on top of a preconditioner that is recomputed whenever
 * that saves more passes than it costs. The fits of a penalty path advance together and share each
 * pass. */
#include "base/parallel.h"
#include "minimize/descent.h"
#include "model/glm/smooth/solvers.h"
#include "model/glm/smooth/stopping_rule.h"

#include <string.h>

/* The factor by which a step shrinks the error under a Hessian that was just measured. */
static const double FRESH_RATE = 0.02;

/* The curvature counts as outdated once the margins have moved by more than this. */
static const double FAR = 0.3;

/* The state of one fit. */
typedef struct fit_state {
    rx_convergence convergence;
    rx_descent descent;
    const double *borrowed;           /* the Hessian of the fit that this one starts from */
    bool provisional;                 /* it came from a pilot fit, and serves for one step only */
    const struct fit_state *previous; /* on the path of penalties */
    bool done;
    size_t passes, measured_at;
    const double *measured_where; /* valid until the next pass */
    double drift;                 /* about how far the margins have moved since that measurement */
} fit_state;

/* The length of L-BFGS's history: as long as keeps its arithmetic cheaper than a pass, and its
 * memory small. */
static size_t secants_for(const rx_design *design, size_t size) {
    double affordable =
        fmin((rx_design_entries(design) + 1e4) / (4 * (double)rx_design_width(design)),
             1.2e6 / (double)size);
    return (size_t)fmin(fmax(affordable, 6), RX_MOST_SECANTS);
}

double rx_solver_bytes(const rx_design *design, size_t size) {
    return (double)(rx_descent_storage(size, secants_for(design, size)) + 6 * size) *
           sizeof(double);
}

/* Whether a new Hessian, which costs `cost` passes, would reach the wanted accuracy sooner than the
 * present rate of convergence does. `age` is in passes too. */
static bool hessian_is_due(const fit_state *r, double cost, double age) {
    const rx_convergence *p = &r->convergence;
    double digits = log(rx_error_ratio(p, &r->descent.here, p->decrements[0]));
    double rate = fmin(rx_convergence_rate(p, 1), 0.9);
    return age >= cost / 3 && digits / -log(rate) > cost + digits / -log(FRESH_RATE);
}

/* Weighs the passes that a new preconditioner costs against those that it would save. */
static bool wants_new_curvature(fit_state *r) {
    rx_curvature *c = &r->convergence.curvature;
    const rx_objective *o = c->objective;
    double age = (double)(r->passes - r->measured_at);
    if (age == 0 || rx_curvature_upgrade(c, r->passes) || r->provisional)
        return age > 0;
    /* A pass that serves several fits is cheaper for each. */
    double cost = rx_curvature_cost(c, c->shape) * (o->most_points > 1 ? 2 : 1);
    if (c->shape != RX_CURVATURE_FULL) {
        /* Near separation the curvature vanishes, so the drift understates the change. */
        bool changed = r->drift > FAR || (c->l2 == 0 && age >= 3 * cost);
        /* Dense blocks are costly, and L-BFGS's history corrects much of their error. */
        double patience = c->shape == RX_CURVATURE_BLOCKS ? 1.5 : 1;
        return !rx_family_of(o->loss)->quadratic && changed && age >= patience * cost;
    }
    if (!hessian_is_due(r, cost, age))
        return false;
    /* If the point has hardly moved, the Hessian was poor because its subsample was too small. */
    if (r->drift < 0.1)
        c->rows = rx_min(4 * c->rows, o->problem->sample.truth.rows);
    return true;
}

/* A Hessian that the previous fit on the path has just measured, unless it is outdated here. */
static const double *nearby_hessian(fit_state *r) {
    const fit_state *other = r->previous;
    if (!other || other->done || !other->convergence.curvature.hessian || other->passes == 0 ||
        other->measured_at != r->passes)
        return NULL;
    const double *hessian = other->convergence.curvature.hessian, *there = other->measured_where;
    size_t size = r->descent.size;
    double *difference = r->descent.trial.x, squared = 0;
    for (size_t i = 0; i < size; i++)
        difference[i] = r->descent.here.x[i] - there[i];
    for (size_t i = 0; i < size; i++)
        squared += difference[i] * rx_inner_product(size, hessian + i * size, difference);
    return squared <= FAR * FAR * hessian[0] ? hessian : NULL;
}

static void measure(fit_state *r) {
    const double *nearby = nearby_hessian(r);
    if (nearby)
        rx_curvature_borrow(&r->convergence.curvature, nearby);
    else
        rx_renew_preconditioner(&r->convergence, &r->descent.here);
    r->measured_where = nearby ? r->previous->measured_where : r->descent.here.x;
    r->provisional = false;
    r->measured_at = r->passes;
    r->drift = 0;
    /* A whole Hessian is more accurate than L-BFGS's history, which is therefore cleared. */
    if (r->convergence.curvature.shape == RX_CURVATURE_FULL)
        r->descent.secants = 0;
}

static rx_proposed_step propose_step(fit_state *r) {
    double decrement = rx_descent_direction(&r->descent, &r->convergence.curvature.preconditioner);
    return (rx_proposed_step){r->descent.direction, decrement};
}

static void finish(fit_state *r, rx_proposed_step proposal, rx_stop_decision decision) {
    const rx_objective *o = r->convergence.curvature.objective;
    /* The first step on all rows uses the pilot fit's Hessian, so that must not be outdated. */
    if (o->is_pilot && r->convergence.curvature.hessian && r->drift > FAR)
        measure(r);
    if (decision == RX_CONVERGED_AFTER_STEP) {
        rx_add_multiple(o->size, 1, proposal.step, r->descent.here.x);
        r->convergence.fit->objective -= o->total_weight * proposal.decrement / 2;
    }
    rx_finish_fit(&r->convergence, &r->descent.here, decision);
    r->done = true;
}

/* After a failed line search, tries again with a new preconditioner, or stops if it is new
 * already. */
static void recover(fit_state *r) {
    bool already_fresh = r->drift == 0 && r->descent.secants == 0 && !r->borrowed;
    r->descent.secants = 0;
    r->borrowed = NULL;
    if (!already_fresh)
        measure(r);
    rx_proposed_step proposal = propose_step(r);
    if (already_fresh || !rx_descent_begin(&r->descent))
        finish(r, proposal, rx_decide_to_stop(&r->convergence, &r->descent.here, proposal, true));
}

/* At a new point: stops, or starts the next line search. */
static void begin_iteration(fit_state *r) {
    rx_convergence *p = &r->convergence;
    rx_record_iteration(p, &r->descent.here);
    rx_proposed_step proposal = propose_step(r);
    rx_convergence_update(p, &r->descent.here, proposal.decrement);
    rx_stop_decision decision = rx_decide_to_stop(p, &r->descent.here, proposal, false);
    if (decision != RX_CONTINUE) {
        finish(r, proposal, decision);
        return;
    }
    if (wants_new_curvature(r)) {
        measure(r);
        p->decrements[0] = propose_step(r).decrement;
    }
    if (!rx_descent_begin(&r->descent))
        recover(r);
}

static void advance(fit_state *r) {
    r->passes++;
    rx_trial_result result = rx_descent_check_trial(&r->descent);
    if (result == RX_STUCK)
        recover(r);
    if (result != RX_MOVED)
        return;
    r->drift += r->descent.step * sqrt(-r->descent.slope) * r->convergence.curvature.term_scales[0];
    r->convergence.fit->iterations++;
    begin_iteration(r);
}

/* One pass for all that are not done; false if there is none. */
static bool evaluate(rx_arena *scratch, const rx_objective *o, fit_state *states, size_t count,
                     bool trials) {
    rx_point **points = RX_NEW(scratch, rx_point *, count);
    double *l2 = RX_NEW(scratch, double, count);
    size_t active = 0;
    for (fit_state *r = states; r < states + count; r++)
        if (!r->done) {
            points[active] = trials ? &r->descent.trial : &r->descent.here;
            l2[active++] = r->convergence.fit->penalty.l2;
        }
    if (active)
        rx_objective_evaluate(o, l2, points, active);
    rx_release(points);
    rx_release(l2);
    return active > 0;
}

static void place_at(fit_state *r, const rx_linear_fit *start) {
    const rx_objective *o = r->convergence.curvature.objective;
    for (size_t i = 0; i < o->size; i++)
        r->descent.here.x[i] = o->held[i % o->width] ? 0 : start->beta[i];
    rx_set_reference_class(o, RX_NONE, r->descent.here.x);
    r->borrowed = start->penalty.l1 == 0 ? start->warm_start : NULL;
}

/* The first iteration moves from zero to the given start, or to the intercepts alone if there is no
 * start or it turns out worse. */
static void warm_start(rx_arena *scratch, const rx_objective *o, const rx_linear_fit *starts,
                       fit_state *states, size_t count) {
    double *intercepts = RX_NEW(scratch, double, o->size);
    double plain_value = rx_objective_intercepts(scratch, o, intercepts);
    for (size_t i = 0; i < count; i++) {
        states[i].convergence.fit->iterations = 1;
        if (starts)
            place_at(&states[i], &starts[i]);
        else
            memcpy(states[i].descent.here.x, intercepts, o->size * sizeof(double));
    }
    evaluate(scratch, o, states, count, false);
    for (size_t i = 0; starts && i < count; i++)
        if (!(states[i].descent.here.value <= 1.01 * plain_value)) {
            memcpy(states[i].descent.here.x, intercepts, o->size * sizeof(double));
            states[i].borrowed = NULL;
            evaluate(scratch, o, &states[i], 1, false);
        }
    rx_release(intercepts);
}

void rx_solve_together(rx_arena *arena, const rx_objective *o, const rx_linear_fit *starts,
                       rx_linear_fit *fits, size_t count) {
    rx_arena *scratch = rx_arena_new(arena);
    fit_state *states = RX_NEW(scratch, fit_state, count);
    size_t secants = secants_for(o->problem->sample.design, o->size),
           storage = rx_descent_storage(o->size, secants);
    for (size_t i = 0; i < count; i++) {
        fits[i].solver = "lbfgs";
        states[i].previous = i > 0 ? &states[i - 1] : NULL;
        states[i].convergence = rx_convergence_make(arena, scratch, o, &fits[i]);
        states[i].descent = rx_descent_make(o->size, secants, RX_NEW(scratch, double, storage));
    }
    bool from_zero = o->problem->options.max_iterations > 0;
    if (from_zero || o->problem->trace)
        evaluate(scratch, o, states, count, false);
    for (size_t i = 0; !from_zero && o->problem->trace && i < count; i++)
        rx_record_iteration(&states[i].convergence, &states[i].descent.here);
    if (!from_zero)
        warm_start(scratch, o, starts, states, count);

    for (fit_state *r = states; r < states + count; r++) {
        r->provisional = r->borrowed && o->from_pilot;
        if (r->borrowed)
            rx_curvature_borrow(&r->convergence.curvature, r->borrowed);
        else
            measure(r);
        begin_iteration(r);
    }
    while (evaluate(scratch, o, states, count, true))
        for (fit_state *r = states; r < states + count; r++)
            if (!r->done)
                advance(r);
    rx_arena_free(scratch);
}
