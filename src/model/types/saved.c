/* The type `saved`: a model that another run saved, scored as it is on this experiment's rows. */
#include "model/types/saved.h"

#include "data/table/column_index.h"
#include "data/table/levels.h"
#include "model/column_view.h"
#include "model/saved/parts.h"

#include <math.h>

typedef struct {
    const rx_predictor *inner;
    const size_t *inner_class; /* for each class of the outer outcome */
    bool swapped;              /* there are two classes, and the positive one differs */
} saved_model;

static const char *outcome_in_words(rx_arena *arena, const rx_outcome *outcome) {
    if (outcome->kind == RX_REGRESSION)
        return "numbers";
    return rx_format(arena, "the classes %s",
                     rx_list_some(outcome->labels, outcome->classes).chars);
}

static rx_status match_classes(rx_arena *arena, const rx_predictor *inner,
                               const rx_outcome *outcome, const void **state, rx_error *error) {
    const rx_outcome *own = &inner->outcome;
    size_t *inner_class = RX_NEW(arena, size_t, outcome->classes);
    bool *taken = RX_NEW(arena, bool, own->classes), same = own->classes == outcome->classes;
    for (size_t c = 0; same && c < outcome->classes; c++) {
        inner_class[c] = rx_find_label(own->labels, own->classes, outcome->labels[c]);
        same = inner_class[c] != RX_NONE && !taken[inner_class[c]];
        if (same)
            taken[inner_class[c]] = true;
    }
    if (!same)
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "it predicts %s, but \"%s\" is read as %s; give `data.target` and "
                             "`data.positive` as in the experiment that saved it",
                             outcome_in_words(arena, own), outcome->name,
                             outcome_in_words(arena, outcome));
    saved_model model = {inner, inner_class,
                         own->kind == RX_TWO_CLASSES &&
                             inner_class[outcome->positive] != own->positive};
    *state = rx_copy(arena, &model, 1, sizeof model);
    return RX_OK;
}

static rx_status fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error) {
    (void)scratch, (void)candidates, (void)count;
    *fits = (rx_fit){.rows = problem->rows.count, .converged = true, .objective = NAN};
    return match_classes(arena, problem->options->saved, &problem->dataset->outcome, &fits->state,
                         error);
}

/* One array of the inner scores, for the outer classes and with a value for every row. Where the
 * positive class is swapped, a value becomes `top` less itself. */
static const double *for_outer_classes(rx_arena *arena, const saved_model *model,
                                       const rx_scores *inner, const double *values, double top) {
    if (!values || (inner->width == 1 && !inner->constant && !model->swapped))
        return values;
    double *outer = RX_NEW(arena, double, inner->width * inner->rows);
    for (size_t column = 0; column < inner->width; column++) {
        size_t source = inner->width > 1 ? model->inner_class[column] : 0;
        for (size_t row = 0; row < inner->rows; row++) {
            double value = values[rx_scores_at(inner, source, row)];
            outer[column * inner->rows + row] = model->swapped ? top - value : value;
        }
    }
    return outer;
}

static rx_status score_inner(rx_arena *arena, const rx_predictor *inner, const rx_dataset *dataset,
                             rx_rows rows, rx_findings *findings, rx_scores *scores,
                             rx_error *error) {
    rx_dataset *view;
    RX_TRY(rx_column_view(arena, inner, dataset, rows, &view, error));
    return rx_predict(arena, inner, view, rows, findings, scores, error);
}

/* `raw` stays uncalibrated, so a calibration that is learned here replaces the model's own. */
static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    const saved_model *model = predictor->state;
    rx_scores inner;
    RX_TRY(score_inner(arena, model->inner, dataset, rows, findings, &inner, error));
    scores->stated = inner.stated;
    scores->negated = inner.negated && !model->swapped;
    scores->flags_below = inner.flags_below && !model->swapped;
    scores->raw = for_outer_classes(arena, model, &inner, inner.raw, 0);
    scores->probability = for_outer_classes(arena, model, &inner, inner.probability, 1);
    scores->log_odds = inner.log_odds == inner.raw
                           ? scores->raw
                           : for_outer_classes(arena, model, &inner, inner.log_odds, 0);
    return RX_OK;
}

/* The inner model's threshold, as it reads for the outer scores. `scores` are the inner ones. */
static double carried_threshold(const saved_model *model, const rx_scores *scores,
                                bool recalibrated) {
    if (recalibrated && !scores->probability)
        return 0.5;
    if (!recalibrated && !model->swapped)
        return model->inner->threshold;
    double threshold = rx_mirror_threshold(scores, model->inner->threshold);
    if (!model->swapped)
        return threshold;
    threshold = (scores->probability ? 1 : 0) - threshold;
    /* A row at the threshold was negative, so it must be positive once the classes are swapped. A
     * margin is hardly ever exactly 0, and its threshold stays readable. */
    bool is_margin = threshold == 0 && rx_model_can(model->inner->type, RX_HAS_MARGIN);
    return is_margin ? 0 : nextafter(threshold, -INFINITY);
}

rx_status rx_saved_model_resolve(rx_arena *arena, const rx_dataset *dataset, bool recalibrated,
                                 rx_model_options *options, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    const void *state;
    rx_scores scores;
    RX_TRY(match_classes(scratch, options->saved, &dataset->outcome, &state, error));
    /* One row shows whether the columns fit, and what kind of scores there are. */
    RX_TRY(
        score_inner(scratch, options->saved, dataset, (rx_rows){.count = 1}, NULL, &scores, error));
    RX_TRY(rx_check_units(scratch, options->saved, dataset, error));
    options->given_probabilities = scores.probability != NULL;
    options->own_threshold = carried_threshold(state, &scores, recalibrated);
    rx_arena_free(scratch);
    return RX_OK;
}

static const char *swapped_column_name(rx_arena *arena, const void *context, size_t column) {
    const rx_explainer *inner = context;
    return inner->column_name(arena, inner->context, column);
}

static rx_row_explanation explain_swapped_row(rx_arena *arena, const void *context,
                                              size_t position) {
    const rx_explainer *inner = context;
    rx_row_explanation row = inner->explain_row(arena, inner->context, position);
    double *contributions = RX_NEW(arena, double, inner->column_count);
    for (size_t i = 0; i < inner->column_count; i++)
        contributions[i] = 0 - row.contributions[i];
    return (rx_row_explanation){0 - row.base, contributions};
}

static rx_status explain(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, const rx_scores *scores, rx_explainer *explainer,
                         rx_error *error) {
    const saved_model *model = predictor->state;
    const rx_predictor *inner = model->inner;
    if (!inner->type->explain || (inner->type->learn_means && !inner->means.values))
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "the model '%s' was saved without what --explain needs; run its "
                             "experiment again",
                             inner->name);
    rx_dataset *view;
    rx_scores *own = RX_NEW(arena, rx_scores, 1);
    RX_TRY(rx_column_view(arena, inner, dataset, rows, &view, error));
    RX_TRY(rx_predict(arena, inner, view, rows, NULL, own, error));
    if (own->width > 1 && !own->constant) { /* a new calibration may predict another class */
        rx_label *predicted = RX_NEW(arena, rx_label, rows.count);
        for (size_t row = 0; row < rows.count; row++)
            predicted[row] = (rx_label)model->inner_class[scores->predicted[row]];
        own->predicted = predicted;
    }
    RX_TRY(inner->type->explain(arena, inner, view, rows, own, explainer, error));
    if (model->swapped)
        *explainer =
            (rx_explainer){explainer->column_count, rx_copy(arena, explainer, 1, sizeof *explainer),
                           swapped_column_name, explain_swapped_row};
    return RX_OK;
}

static rx_wanted_columns columns(rx_arena *arena, const void *state) {
    return rx_predictor_columns(arena, ((const saved_model *)state)->inner);
}

static double scoring_cost(const void *state) {
    return rx_scoring_cost(((const saved_model *)state)->inner);
}

static void save(const void *state, rx_text *out) {
    rx_text_put(out, "\nmodel:");
    rx_save_nested(out, ((const saved_model *)state)->inner, 2);
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    const rx_yaml *node;
    rx_predictor *inner;
    RX_TRY(rx_yaml_get(root, "model", RX_YAML_MAP, &node, error));
    RX_TRY(rx_load_nested(arena, node, &inner, error));
    if (match_classes(arena, inner, &predictor->outcome, &predictor->state, error) != RX_OK)
        return rx_saved_invalid(root, "classes", error);
    return RX_OK;
}

const rx_model_type rx_saved_type = {
    .name = "saved",
    .summary = "a model that an earlier run saved",
    .description = {.text = "a model from an earlier run, whose fit was kept as it was saved"},
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_FOR_REGRESSION | RX_TAKES_FILE |
                 RX_PRETRAINED,
    .saved_format = 2,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .columns = columns,
    .scoring_cost = scoring_cost,
    .explain = explain,
};
