/* The type `scores`: a marker or another system's answers, read from columns of the data. */
#include "data/checks/profile.h"
#include "model/saved/parts.h"

#include <math.h>

typedef struct {
    const char *const *columns;
    size_t count;
    bool probabilities; /* else they are raw scores */
    bool lower;         /* low values speak for the class */
} given_scores;

static rx_status fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error) {
    (void)scratch, (void)candidates, (void)count, (void)error;
    given_scores model = {
        problem->options->score_columns, rx_score_columns(&problem->dataset->outcome),
        problem->options->given_probabilities, problem->options->direction == RX_LOWER_IS_POSITIVE};
    *fits = (rx_fit){rx_copy(arena, &model, 1, sizeof model), .rows = problem->rows.count,
                     .converged = true, .objective = NAN};
    return RX_OK;
}

static rx_status check_column(const rx_predictor *predictor, const rx_dataset *dataset,
                              const rx_column *column, rx_rows rows, rx_error *error) {
    bool probabilities = ((const given_scores *)predictor->state)->probabilities;
    if (!rows.index) { /* a range of sound rows is cleared at once */
        rx_extremes range = rx_number_range(column, rows);
        if (!range.has_nan && (!probabilities || (range.least >= 0 && range.most <= 1)))
            return RX_OK;
    }
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        double value = rx_number_at(column, row);
        if (isnan(value) || (probabilities && (value < 0 || value > 1)))
            return RX_INVALID_AT(
                error, (rx_place){.file = dataset->sources[row >= dataset->own_rows].path},
                "row %zu has no %s in the column '%s'; the model '%s' needs one",
                rx_row_number(dataset, row), probabilities ? "probability from 0 to 1" : "score",
                column->name, predictor->name);
    }
    return RX_OK;
}

/* Makes the scores rise towards their class. A probability is then that of the other class. */
static void reverse(rx_arena *arena, rx_scores *scores) {
    size_t count = scores->width * scores->rows;
    double *raw = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        raw[i] = 0 - scores->raw[i];
    scores->raw = raw;
    scores->flags_below = true;
    scores->negated = !scores->probability;
    if (!scores->probability)
        return;
    double *probability = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        probability[i] = 1 - scores->probability[i];
    scores->probability = probability;
    scores->log_odds = raw;
}

static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    (void)findings;
    const given_scores *model = predictor->state;
    double *copy = NULL;
    for (size_t c = 0; c < model->count; c++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, (rx_name){.text = model->columns[c]}, &column, error));
        RX_TRY(check_column(predictor, dataset, column, rows, error));
        if (model->count == 1 && !rows.index && !column->fixed && !column->bytes) {
            scores->raw = column->numbers + rows.first;
            break;
        }
        if (!copy)
            scores->raw = copy = RX_NEW(arena, double, model->count *rows.count);
        for (size_t i = 0; i < rows.count; i++)
            copy[c * rows.count + i] = rx_number_at(column, rx_row_at(rows, i));
    }
    scores->stated = model->probabilities;
    if (model->probabilities)
        rx_scores_from_probabilities(arena, scores->raw, scores);
    if (model->lower)
        reverse(arena, scores);
    return RX_OK;
}

static rx_wanted_columns columns(rx_arena *arena, const void *state) {
    const given_scores *model = state;
    rx_wanted_column *wanted = RX_NEW(arena, rx_wanted_column, model->count);
    for (size_t i = 0; i < model->count; i++)
        wanted[i] = (rx_wanted_column){.name = model->columns[i], .kind = RX_COLUMN_NUMBER};
    return (rx_wanted_columns){wanted, model->count, NULL};
}

static rx_status explain(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, const rx_scores *scores, rx_explainer *explainer,
                         rx_error *error) {
    (void)dataset, (void)rows;
    const given_scores *model = predictor->state;
    return rx_explain_by_mean_scores(arena, predictor->means, model->columns, scores, explainer,
                                     error);
}

static void save(const void *state, rx_text *out) {
    const given_scores *model = state;
    rx_text_put(out, "\ncolumns: ");
    rx_yaml_put_texts(out, model->columns, model->count, 2);
    rx_save_parameters(out, &(double){model->probabilities}, 1);
    if (model->lower)
        rx_text_put(out, "\nlower_is_positive: true");
}

static unsigned state_format(const void *state) {
    return ((const given_scores *)state)->lower ? 2 : 1;
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    const char **names;
    double *parameters;
    size_t count, parameter_count;
    RX_TRY(rx_yaml_get_texts(arena, root, "columns", &names, &count, error));
    RX_TRY(rx_saved_finite(arena, root, "parameters", &parameters, &parameter_count, error));
    if (count != rx_score_columns(&predictor->outcome) || parameter_count != 1)
        return rx_saved_invalid(root, parameter_count == 1 ? "columns" : "parameters", error);
    given_scores model = {names, count, parameters[0] != 0, false};
    if (predictor->file_format >= 2 && rx_yaml_find(root, "lower_is_positive"))
        RX_TRY(rx_yaml_get_bool(root, "lower_is_positive", &model.lower, error));
    if (model.lower && model.probabilities && count > 1)
        return rx_saved_invalid(root, "lower_is_positive", error);
    predictor->state = rx_copy(arena, &model, 1, sizeof model);
    return RX_OK;
}

const rx_model_type rx_scores_type = {
    .name = "scores",
    .summary = "another system's scores, read from the data",
    .description = {.text = "an existing score"},
    .abilities = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_TAKES_COLUMNS | RX_PRETRAINED,
    .saved_format = 1,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .state_format = state_format,
    .columns = columns,
    .learn_means = rx_learn_mean_scores,
    .explain = explain,
};
