#include "base/parallel.h"
#include "minimize/descent.h"
#include "model/glm/smooth/solvers.h"
#include "model/glm/smooth/stopping_rule.h"

#include <string.h>

/* The factor by which a step shrinks the error under a Hessian that was just measured. */
static const double FRESH_RATE = 0.02;

/* Margins that differ by less than the first have the same curvature, by over the second another.
 */
static const double NEAR = 0.05, FAR = 0.3;

typedef struct runner {
    rx_progress progress;
    rx_descent descent;
    const double *borrowed;        /* a neighbour's Hessian */
    bool provisional;              /* that came from a few rows only, and serves for one step */
    const struct runner *previous; /* on the path of penalties */
    bool done;
    size_t passes, measured_at;
    const double *measured_where; /* holds until the next pass */
    double drift;                 /* about how far the margins have moved since that measurement */
} runner;

/* As many as keep their arithmetic cheaper than a pass, and their memory small. */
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

static bool hessian_is_due(const runner *r, double cost, double age) {
    const rx_progress *p = &r->progress;
    double digits = log(rx_progress_shortfall(p, &r->descent.here, p->decrements[0]));
    double rate = fmin(rx_progress_rate(p, 1), 0.9);
    return age >= cost / 3 && digits / -log(rate) > cost + digits / -log(FRESH_RATE);
}

/* Weighs the passes that a new preconditioner costs against those that it would save. */
static bool wants_new_curvature(runner *r) {
    rx_curvature *c = &r->progress.curvature;
    const rx_objective *o = c->objective;
    double age = (double)(r->passes - r->measured_at);
    if (age == 0 || rx_curvature_upgrade(c, r->passes) || r->provisional)
        return age > 0;
    /* A pass that serves several fits is cheaper for each. */
    double cost = rx_curvature_cost(c, c->shape) * (o->most_points > 1 ? 2 : 1);
    if (c->shape != RX_CURVATURE_FULL) {
        /* On the way to separation the curvature vanishes, and with it the drift. */
        bool changed = r->drift > FAR || (c->l2 == 0 && age >= 3 * cost);
        /* Dense blocks are dear, and the secants make up for much of their ageing. */
        double patience = c->shape == RX_CURVATURE_BLOCKS ? 1.5 : 1;
        return !rx_family_of(o->loss)->quadratic && changed && age >= patience * cost;
    }
    if (!hessian_is_due(r, cost, age))
        return false;
    /* If the point has hardly moved, the sample of rows was at fault. */
    if (r->drift < 0.1)
        c->rows = rx_min(4 * c->rows, o->problem->sample.truth.rows);
    return true;
}

/* A Hessian that the previous fit on the path has just measured, if that was close by. */
static const double *nearby_hessian(runner *r) {
    const runner *other = r->previous;
    if (!other || other->done || !other->progress.curvature.hessian || other->passes == 0 ||
        other->measured_at != r->passes)
        return NULL;
    const double *hessian = other->progress.curvature.hessian, *there = other->measured_where;
    size_t size = r->descent.size;
    double *gap = r->descent.trial.x, squared = 0;
    for (size_t i = 0; i < size; i++)
        gap[i] = r->descent.here.x[i] - there[i];
    for (size_t i = 0; i < size; i++)
        squared += gap[i] * rx_inner_product(size, hessian + i * size, gap);
    return squared <= NEAR * NEAR * hessian[0] ? hessian : NULL;
}

static void measure(runner *r) {
    const double *nearby = nearby_hessian(r);
    if (nearby)
        rx_curvature_borrow(&r->progress.curvature, nearby);
    else
        rx_progress_measure(&r->progress, &r->descent.here);
    r->measured_where = nearby ? r->previous->measured_where : r->descent.here.x;
    r->provisional = false;
    r->measured_at = r->passes;
    r->drift = 0;
    /* Old secants would only spoil a whole Hessian. */
    if (r->progress.curvature.shape == RX_CURVATURE_FULL)
        r->descent.secants = 0;
}

static rx_outlook aim(runner *r) {
    double decrement = rx_descent_aim(&r->descent, &r->progress.curvature.preconditioner);
    return (rx_outlook){r->descent.direction, decrement};
}

static void finish(runner *r, rx_outlook outlook, rx_verdict verdict) {
    const rx_objective *o = r->progress.curvature.objective;
    /* The first step on all rows goes by a rough fit's Hessian, so that must not be stale. */
    if (o->rough && r->progress.curvature.hessian && r->drift > NEAR)
        measure(r);
    if (verdict == RX_PRECISE) {
        rx_add_multiple(o->size, 1, outlook.step, r->descent.here.x);
        r->progress.fit->objective -= o->total_weight * outlook.decrement / 2;
    }
    rx_progress_finish(&r->progress, &r->descent.here, verdict);
    r->done = true;
}

/* The line search has failed, and a new preconditioner is the last resort. */
static void recover(runner *r) {
    bool hopeless = r->drift == 0 && r->descent.secants == 0 && !r->borrowed;
    r->descent.secants = 0;
    r->borrowed = NULL;
    if (!hopeless)
        measure(r);
    rx_outlook outlook = aim(r);
    if (hopeless || !rx_descent_begin(&r->descent))
        finish(r, outlook, rx_progress_judge(&r->progress, &r->descent.here, outlook, true));
}

/* At a new point: stops, or starts the next line search. */
static void arrive(runner *r) {
    rx_progress *p = &r->progress;
    rx_progress_record(p, &r->descent.here);
    rx_outlook outlook = aim(r);
    rx_progress_note(p, &r->descent.here, outlook.decrement);
    rx_verdict verdict = rx_progress_judge(p, &r->descent.here, outlook, false);
    if (verdict != RX_GO_ON) {
        finish(r, outlook, verdict);
        return;
    }
    if (wants_new_curvature(r)) {
        measure(r);
        p->decrements[0] = aim(r).decrement;
    }
    if (!rx_descent_begin(&r->descent))
        recover(r);
}

static void advance(runner *r) {
    r->passes++;
    rx_trial_result result = rx_descent_judge(&r->descent);
    if (result == RX_STUCK)
        recover(r);
    if (result != RX_MOVED)
        return;
    r->drift += r->descent.step * sqrt(-r->descent.slope) * r->progress.curvature.term_scales[0];
    r->progress.fit->iterations++;
    arrive(r);
}

/* One pass for all that are not done; false if there is none. */
static bool evaluate(rx_arena *scratch, const rx_objective *o, runner *runners, size_t count,
                     bool trials) {
    rx_point **points = RX_NEW(scratch, rx_point *, count);
    double *l2 = RX_NEW(scratch, double, count);
    size_t active = 0;
    for (runner *r = runners; r < runners + count; r++)
        if (!r->done) {
            points[active] = trials ? &r->descent.trial : &r->descent.here;
            l2[active++] = r->progress.fit->penalty.l2;
        }
    if (active)
        rx_objective_evaluate(o, l2, points, active);
    rx_release(points);
    rx_release(l2);
    return active > 0;
}

static void place_at(runner *r, const rx_linear_fit *start) {
    const rx_objective *o = r->progress.curvature.objective;
    for (size_t i = 0; i < o->size; i++)
        r->descent.here.x[i] = o->held[i % o->width] ? 0 : start->beta[i];
    rx_objective_restate(o, RX_NONE, r->descent.here.x);
    r->borrowed = start->penalty.l1 == 0 ? start->memo : NULL;
}

/* The first iteration leaps from zero to the given start, or to the intercepts alone where there is
 * none or it turns out worse. */
static void leap(rx_arena *scratch, const rx_objective *o, const rx_linear_fit *starts,
                 runner *runners, size_t count) {
    double *intercepts = RX_NEW(scratch, double, o->size);
    double plain_value = rx_objective_intercepts(scratch, o, intercepts);
    for (size_t i = 0; i < count; i++) {
        runners[i].progress.fit->iterations = 1;
        if (starts)
            place_at(&runners[i], &starts[i]);
        else
            memcpy(runners[i].descent.here.x, intercepts, o->size * sizeof(double));
    }
    evaluate(scratch, o, runners, count, false);
    for (size_t i = 0; starts && i < count; i++)
        if (!(runners[i].descent.here.value <= 1.01 * plain_value)) {
            memcpy(runners[i].descent.here.x, intercepts, o->size * sizeof(double));
            runners[i].borrowed = NULL;
            evaluate(scratch, o, &runners[i], 1, false);
        }
    rx_release(intercepts);
}

void rx_solve_together(rx_arena *arena, const rx_objective *o, const rx_linear_fit *starts,
                       rx_linear_fit *fits, size_t count) {
    rx_arena *scratch = rx_arena_new(arena);
    runner *runners = RX_NEW(scratch, runner, count);
    size_t secants = secants_for(o->problem->sample.design, o->size),
           storage = rx_descent_storage(o->size, secants);
    for (size_t i = 0; i < count; i++) {
        fits[i].solver = "lbfgs";
        runners[i].previous = i > 0 ? &runners[i - 1] : NULL;
        runners[i].progress = rx_progress_make(arena, scratch, o, &fits[i]);
        runners[i].descent = rx_descent_make(o->size, secants, RX_NEW(scratch, double, storage));
    }
    bool from_zero = o->problem->options.max_iterations > 0;
    if (from_zero || o->problem->trace)
        evaluate(scratch, o, runners, count, false);
    for (size_t i = 0; !from_zero && o->problem->trace && i < count; i++)
        rx_progress_record(&runners[i].progress, &runners[i].descent.here);
    if (!from_zero)
        leap(scratch, o, starts, runners, count);

    for (runner *r = runners; r < runners + count; r++) {
        r->provisional = r->borrowed && o->piloted;
        if (r->borrowed)
            rx_curvature_borrow(&r->progress.curvature, r->borrowed);
        else
            measure(r);
        arrive(r);
    }
    while (evaluate(scratch, o, runners, count, true))
        for (runner *r = runners; r < runners + count; r++)
            if (!r->done)
                advance(r);
    rx_arena_free(scratch);
}
