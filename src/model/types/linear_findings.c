/* The findings about a linear fit: `separation`, `collinear` and `not_converged`. */
#include "model/glm/degeneracy/extremes.h"
#include "model/types/linear_model.h"

enum { MOST_COLUMNS = 8, MOST_TERMS = 6 };

/* The terms of one column that are in some state. */
typedef struct {
    const char *column;
    size_t source, count;
    bool extreme; /* some of them have extreme values */
    rx_text terms;
} term_group;

static bool term_is(const rx_linear_fit *fit, size_t term, rx_term_state state) {
    for (size_t output = 0; fit->states && output < fit->outputs; output++)
        if (fit->states[output * fit->width + term] == state)
            return true;
    return false;
}

/* With `by_column` false, or too many columns to name one by one, all terms form one group. */
static term_group *group_terms(rx_arena *arena, const rx_transform *transform,
                               const rx_linear_fit *fit, rx_term_state state, bool by_column,
                               size_t *count) {
    term_group *groups = NULL;
    *count = 0;
    for (size_t term = 1; term < fit->width; term++) {
        if (!term_is(fit, term, state))
            continue;
        size_t source = by_column ? rx_transform_term(transform, term).source : 0, at = 0;
        while (at < *count && groups[at].source != source)
            at++;
        if (at == MOST_COLUMNS)
            return group_terms(arena, transform, fit, state, false, count);
        if (at == *count)
            *RX_PUSH(arena, groups, *count) = (term_group){
                .column = by_column ? rx_transform_source_name(transform, source) : NULL,
                .source = source,
                .terms = rx_text_new(arena)};
        groups[at].extreme |= rx_transform_term(transform, term).stretch > RX_EXTREME_STRETCH;
        if (groups[at].count++ < MOST_TERMS)
            rx_text_printf(&groups[at].terms, "%s'%s'", groups[at].count > 1 ? ", " : "",
                           rx_transform_term_name(arena, transform, term));
    }
    for (size_t i = 0; i < *count; i++)
        if (groups[i].count > MOST_TERMS)
            rx_text_printf(&groups[i].terms, " and %zu more", groups[i].count - MOST_TERMS);
    return groups;
}

static const char *how_to_converge(rx_arena *arena, const rx_linear_problem *problem,
                                   const rx_linear_fit *fit, const char *extreme_column) {
    size_t limit = problem->options.max_iterations;
    if (limit && fit->iterations >= limit)
        return "raise 'max_iterations'";
    if (extreme_column)
        return rx_format(arena,
                         "'%s' has values that dwarf its others: correct them, list them in "
                         "'data.missing_values' if they are codes, or take the column's logarithm",
                         extreme_column);
    if (rx_has_extreme_weights(&problem->sample.truth))
        return "a few rows' weights dwarf the others: check the column that 'data.weight' names, "
               "and 'class_weight'";
    if (problem->options.minimizer)
        return "raise 'max_iterations', or leave 'minimizer' at auto";
    if (fit->parameter_count) /* a curve's, which takes no penalty */
        return "check that the target levels off within the data, or fit a 'linear' model";
    return "use fewer terms or a lower 'degree', strengthen the penalty, or raise 'max_iterations'";
}

void rx_linear_model_diagnose(const rx_fit *fitted, const char *fold, rx_findings *findings) {
    const rx_linear_model *model = fitted->state;
    const rx_linear_problem *problem = model->problem;
    const rx_linear_fit *fit = model->solution;
    rx_arena *scratch = rx_arena_new(findings->arena);
    const char *where = fold ? rx_format(scratch, " in fold %s", fold) : "";
    size_t count;
    term_group *groups =
        group_terms(scratch, problem->transform, fit, RX_TERM_DIVERGING, true, &count);
    for (size_t i = 0; i < count; i++)
        rx_findings_add(findings, RX_FINDING_SEPARATION, problem->model, groups[i].column,
                        "the classes are separated%s, so that %s %s no finite estimate; set "
                        "'l2: auto'%s",
                        where, groups[i].terms.chars, groups[i].count > 1 ? "have" : "has",
                        problem->outcome->kind == RX_TWO_CLASSES
                            ? ", or 'firth: true' for a logistic model"
                            : "");
    if (fit->separated && !count)
        rx_findings_add(findings, RX_FINDING_SEPARATION, problem->model, NULL,
                        "the training rows%s lack a class, so that the intercept has no finite "
                        "estimate and the log loss of that class's rows is arbitrary; get more "
                        "rows of that class, or split the rows another way",
                        where);

    groups = group_terms(scratch, problem->transform, fit, RX_TERM_DROPPED, true, &count);
    for (size_t i = 0; !fold && i < count; i++)
        rx_findings_add(
            findings, RX_FINDING_COLLINEAR, problem->model, groups[i].column,
            "%s %s from earlier terms and got no coefficient; %sleave out the column "
            "that you need less, or set 'l2' to let them share the weight",
            groups[i].terms.chars, groups[i].count > 1 ? "follow" : "follows",
            groups[i].extreme
                ? "a few extreme values can cause this, so check those first; otherwise "
                : "");

    size_t extreme = rx_most_extreme_term(problem->transform);
    const char *column =
        extreme == RX_NONE
            ? NULL
            : rx_transform_source_name(problem->transform,
                                       rx_transform_term(problem->transform, extreme).source);
    if (!fit->converged && !fit->separated)
        rx_findings_add(findings, RX_FINDING_NOT_CONVERGED, problem->model, column,
                        "%s stopped short of the optimum%s after %zu iteration%s; %s", fit->solver,
                        where, fit->iterations, fit->iterations == 1 ? "" : "s",
                        how_to_converge(scratch, problem, fit, column));
    rx_arena_free(scratch);
}
