#include "run/tasks/fit_findings.h"

#include <math.h>

enum { MOST_COLUMNS = 8, MOST_TERMS = 6 };

/* The terms of one column that are in some state. */
typedef struct {
    const char *column;
    size_t source, count;
    rx_text terms;
} culprit;

static bool term_is(const rx_linear_fit *fit, size_t term, rx_term_state state) {
    for (size_t output = 0; fit->states && output < fit->outputs; output++)
        if (fit->states[output * fit->width + term] == state)
            return true;
    return false;
}

/* With `by_column` false, or too many columns to name one by one, there is a single culprit. */
static culprit *find_culprits(rx_arena *arena, const rx_transform *transform,
                              const rx_linear_fit *fit, rx_term_state state, bool by_column,
                              size_t *count) {
    culprit *culprits = NULL;
    *count = 0;
    for (size_t term = 1; term < fit->width; term++) {
        if (!term_is(fit, term, state))
            continue;
        size_t source = by_column ? rx_transform_term(transform, term).source : 0, at = 0;
        while (at < *count && culprits[at].source != source)
            at++;
        if (at == MOST_COLUMNS)
            return find_culprits(arena, transform, fit, state, false, count);
        if (at == *count)
            *RX_PUSH(arena, culprits, *count) =
                (culprit){.column = by_column ? rx_transform_source_name(transform, source) : NULL,
                          .source = source,
                          .terms = rx_text_new(arena)};
        if (culprits[at].count++ < MOST_TERMS)
            rx_text_printf(&culprits[at].terms, "%s'%s'", culprits[at].count > 1 ? ", " : "",
                           rx_transform_term_name(arena, transform, term));
    }
    for (size_t i = 0; i < *count; i++)
        if (culprits[i].count > MOST_TERMS)
            rx_text_printf(&culprits[i].terms, " and %zu more", culprits[i].count - MOST_TERMS);
    return culprits;
}

static const char *how_to_converge(const rx_linear_problem *problem, const rx_linear_fit *fit) {
    size_t limit = problem->options.max_iterations;
    if (limit && fit->iterations >= limit)
        return "raise 'max_iterations'";
    if (problem->options.minimizer)
        return "raise 'max_iterations', or leave 'minimizer' at auto";
    if (fit->parameter_count) /* a curve's, which takes no penalty */
        return "check that the target levels off within the data, or fit a 'linear' model";
    return "use fewer terms or a lower 'degree', strengthen the penalty, or raise 'max_iterations'";
}

void rx_note_fit(rx_findings *findings, const rx_linear_problem *problem, const rx_linear_fit *fit,
                 const rx_tuning *tuning, const rx_fold *fold) {
    rx_arena *scratch = rx_arena_new(findings->arena);
    const char *where = fold ? rx_format(scratch, " in fold %s", fold->label) : "";
    size_t count;
    culprit *culprits =
        find_culprits(scratch, problem->transform, fit, RX_TERM_DIVERGING, true, &count);
    for (size_t i = 0; i < count; i++)
        rx_findings_add(findings, RX_FINDING_SEPARATION, problem->model, culprits[i].column,
                        "the classes are separated%s, so that %s %s no finite estimate; set "
                        "'l2: auto'%s",
                        where, culprits[i].terms.chars, culprits[i].count > 1 ? "have" : "has",
                        problem->outcome->classes == 2 ? ", or 'firth: true' for a logistic model"
                                                       : "");
    if (fit->separated && !count)
        rx_findings_add(findings, RX_FINDING_SEPARATION, problem->model, NULL,
                        "the training rows%s lack a class, so that the intercept has no finite "
                        "estimate and the log loss of that class's rows is arbitrary; get more "
                        "rows of that class, or split the rows another way",
                        where);

    culprits = find_culprits(scratch, problem->transform, fit, RX_TERM_DROPPED, true, &count);
    for (size_t i = 0; !fold && i < count; i++)
        rx_findings_add(findings, RX_FINDING_COLLINEAR, problem->model, culprits[i].column,
                        "%s %s from earlier terms and got no coefficient; leave out the column "
                        "that you need less, or set 'l2' to let them share the weight",
                        culprits[i].terms.chars, culprits[i].count > 1 ? "follow" : "follows");

    if (!fit->converged && !fit->separated)
        rx_findings_add(findings, RX_FINDING_NOT_CONVERGED, problem->model, NULL,
                        "%s stopped short of the optimum%s after %zu iteration%s; %s", fit->solver,
                        where, fit->iterations, fit->iterations == 1 ? "" : "s",
                        how_to_converge(problem, fit));
    else if (!tuning->converged && !fold)
        rx_findings_add(findings, RX_FINDING_NOT_CONVERGED, problem->model, NULL,
                        "a fit of the inner cross-validation stopped short of the optimum; raise "
                        "'max_iterations', or leave out the weakest penalties");
    rx_arena_free(scratch);
}

/* The tuning metric's relative change from the chosen penalty to `other`. */
static double change_to(const rx_tuning *tuning, rx_penalty other) {
    double here = NAN, there = NAN;
    for (size_t i = 0; i < tuning->point_count; i++) {
        rx_tuning_point point = tuning->points[i];
        if (point.penalty.l2 == tuning->penalty.l2 && point.penalty.l1 == tuning->penalty.l1)
            here = point.value;
        if (point.penalty.l2 == other.l2 && point.penalty.l1 == other.l1)
            there = point.value;
    }
    return fabs(there / here - 1);
}

void rx_note_grid_edge(rx_findings *findings, const rx_model_spec *spec, const rx_tuning *tuning) {
    const double flat = 1e-3; /* an automatic grid that ends on a plateau has gone far enough */
    bool compared = false;
    for (size_t i = 0; i < tuning->point_count; i++)
        compared |= isfinite(tuning->points[i].value);
    if (tuning->point_count && !compared)
        rx_findings_add(findings, RX_FINDING_TUNED_AT_GRID_EDGE, spec->name, NULL,
                        "no penalty has a finite %s in the inner folds, so the strongest was taken "
                        "untried; lower 'tune.folds', or choose another 'tune.metric'",
                        spec->tune_metric->label);
    for (int lasso = 0; compared && lasso < 2; lasso++) {
        const rx_grid *grid = lasso ? &spec->l1 : &spec->l2;
        rx_penalty inward = tuning->penalty;
        double *value = lasso ? &inward.l1 : &inward.l2, chosen = *value;
        if (grid->count < 2 || chosen == 0)
            continue;
        bool strongest = chosen == grid->values[0];
        if (!strongest && chosen != grid->values[grid->count - 1])
            continue;
        *value = grid->values[strongest ? 1 : grid->count - 2];
        if (!grid->automatic || change_to(tuning, inward) > flat)
            rx_findings_add(findings, RX_FINDING_TUNED_AT_GRID_EDGE, spec->name, NULL,
                            "tuning chose %s = %g, the %s value tried, so a better one may lie "
                            "beyond; give a list that goes on to %g",
                            lasso ? "l1" : "l2", chosen, strongest ? "largest" : "smallest",
                            strongest ? chosen * 100 : chosen / 100);
    }
}
