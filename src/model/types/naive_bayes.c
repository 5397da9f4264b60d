/* The type `naive_bayes`, which takes the columns to be independent within each class. model/bayes/
 * has its sums and likelihoods. */
#include "model/bayes/bayes.h"
#include "model/types/classifier.h"
#include "numeric/parallel_sum.h"

#include <math.h>

enum { BLOCK = 1024 };

static const double smoothing_grid[] = {30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01};

static const rx_hyperparameter smoothing = {
    .name = "smoothing",
    .summary = "What is added to each class's count of each level and word",
    .label = "Smoothing",
    .fallback = "1",
    .most = INFINITY,
    .open = true,
    .larger_is_simpler = true,
    .auto_values = {smoothing_grid, RX_COUNT(smoothing_grid), true}};

static rx_status check(rx_arena *scratch, const rx_problem *problem, rx_error *error) {
    (void)scratch;
    if (!problem->plan->input_count)
        return RX_INVALID_AT(error, problem->place,
                             "the type naive_bayes needs at least one feature");
    for (size_t c = 0; c < problem->plan->input_count; c++)
        if (problem->plan->columns[c]->kind == RX_COLUMN_SPARSE)
            return RX_INVALID_AT(error, problem->place,
                                 "the type naive_bayes cannot tell whether sparse input holds "
                                 "counts or measurements; give it the texts under `data.text`, or "
                                 "use a linear type");
    return RX_OK;
}

static rx_status fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error) {
    (void)scratch;
    rx_bayes model;
    RX_TRY(rx_bayes_learn(arena, problem, &model, error));
    for (size_t i = 0; i < count; i++) {
        model.smoothing = candidates[i].values[0];
        fits[i] = (rx_fit){rx_copy(arena, &model, 1, sizeof model), candidates[i],
                           problem->rows.count, .converged = true, .objective = NAN};
    }
    return RX_OK;
}

/* The class whose variance is next to nothing beside another's spread around it, or RX_NONE. */
static size_t class_without_spread(const rx_bayes *model, const rx_bayes_column *column) {
    for (size_t k = 0; column->means && k < model->classes; k++)
        for (size_t other = 0; other < model->classes; other++) {
            double gap = column->means[other] - column->means[k];
            if (column->variances[k] < 1e-8 * (column->variances[other] + gap * gap))
                return k;
        }
    return RX_NONE;
}

static void diagnose(const rx_fit *fit, const char *fold, rx_findings *findings) {
    const rx_bayes *model = fit->state;
    for (size_t c = 0; c < model->inputs.input_count; c++) {
        size_t k = class_without_spread(model, &model->columns[c]);
        const char *name = model->inputs.inputs[c].name;
        if (k != RX_NONE)
            rx_findings_add(findings, RX_FINDING_CONSTANT_COLUMN, rx_naive_bayes_type.name, name,
                            "\"%s\" all but keeps one value in the training rows of the class "
                            "'%s'%s%s, so naive Bayes rules that class out at any other; list the "
                            "column under `data.categorical`, or leave it out of the `features`",
                            name, model->inputs.dataset->outcome.labels[k], fold ? " in " : "",
                            fold ? fold : "");
    }
}

/* ---- Predicting ---- */

typedef struct {
    rx_bayes_scorer scorer;
    rx_rows rows;
    double *log_weights;
} scoring;

static void score_block(void *context, size_t block, size_t worker) {
    (void)worker;
    const scoring *job = context;
    const rx_bayes *model = job->scorer.model;
    size_t first = block * BLOCK, stride = job->rows.count;
    rx_rows rows = rx_rows_slice(job->rows, first, rx_min(BLOCK, stride - first));
    for (size_t k = 0; k < model->classes; k++)
        for (size_t i = 0; i < rows.count; i++)
            job->log_weights[k * stride + first + i] = job->scorer.log_priors[k];
    for (size_t c = 0; c < model->inputs.input_count; c++)
        rx_bayes_add_column(&job->scorer, c, rows, job->log_weights + first, stride);
}

static rx_status predict(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, rx_findings *findings, rx_scores *scores, rx_error *error) {
    const rx_bayes *model = predictor->state;
    rx_arena *scratch = rx_arena_new(arena);
    size_t size = model->classes * rows.count;
    scoring job = {.rows = rows, .log_weights = RX_NEW(scratch, double, size)};
    RX_TRY(rx_bayes_scorer_make(scratch, model, dataset, rows, &job.scorer, error));
    rx_find_unseen_levels(&job.scorer.binding, rows, findings);
    rx_parallel_for_if_large((double)(size * model->inputs.input_count),
                             rx_blocks(rows.count, BLOCK), score_block, &job);
    rx_scores_from_log_weights(arena, &predictor->outcome, job.log_weights, scores);
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_wanted_columns columns(rx_arena *arena, const void *state) {
    return rx_transform_columns(arena, &((const rx_bayes *)state)->inputs);
}

/* ---- Explaining ---- */

/* The training rows' mean log-likelihoods, at [column * classes + class]. */
static rx_status learn_means(rx_arena *arena, const rx_predictor *predictor,
                             const rx_dataset *dataset, rx_rows rows, rx_training_means *means,
                             rx_error *error) {
    const rx_bayes *model = predictor->state;
    size_t classes = model->classes, count = model->inputs.input_count;
    rx_arena *scratch = rx_arena_new(arena);
    rx_bayes_scorer scorer;
    RX_TRY(rx_bayes_scorer_make(scratch, model, dataset, rows, &scorer, error));
    double *values = RX_NEW(arena, double, (count * classes)), total = 0;
    double *logs = RX_NEW(scratch, double, (classes * BLOCK));
    for (size_t i = 0; i < rows.count; i++)
        total += rx_row_weight(&dataset->truth, rx_row_at(rows, i));
    for (size_t first = 0; first < rows.count; first += BLOCK) {
        rx_rows block = rx_rows_slice(rows, first, rx_min(BLOCK, rows.count - first));
        for (size_t c = 0; c < count; c++) {
            rx_bayes_add_column(&scorer, c, block, logs, BLOCK);
            for (size_t k = 0; k < classes; k++) {
                double sum = 0, *own = logs + k * BLOCK;
                for (size_t i = 0; i < block.count; i++) {
                    sum += rx_row_weight(&dataset->truth, rx_row_at(block, i)) * own[i];
                    own[i] = 0;
                }
                values[c * classes + k] += sum / total;
            }
        }
    }
    *means = (rx_training_means){values, count * classes};
    rx_arena_free(scratch);
    return RX_OK;
}

typedef struct {
    rx_bayes_scorer scorer;
    rx_rows rows;
    rx_margin_explainer margins;
} explaining;

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    (void)arena;
    return ((const explaining *)context)->scorer.model->inputs.inputs[column].name;
}

static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const explaining *job = context;
    rx_training_means means = job->margins.predictor->means;
    double *shares = RX_NEW(arena, double, means.count);
    for (size_t at = 0; at < means.count; at++)
        shares[at] = -means.values[at];
    for (size_t c = 0; c < job->margins.columns; c++)
        rx_bayes_add_column(&job->scorer, c, rx_rows_slice(job->rows, position, 1),
                            shares + c * job->margins.outputs, 1);
    return rx_explain_margins(arena, &job->margins, shares, position);
}

static rx_status explain(rx_arena *arena, const rx_predictor *predictor, const rx_dataset *dataset,
                         rx_rows rows, const rx_scores *scores, rx_explainer *explainer,
                         rx_error *error) {
    const rx_bayes *model = predictor->state;
    size_t classes = model->classes, count = model->inputs.input_count;
    if (predictor->means.count != count * classes)
        return rx_means_do_not_fit(error);
    explaining *job = RX_NEW(arena, explaining, 1);
    RX_TRY(rx_bayes_scorer_make(arena, model, dataset, rows, &job->scorer, error));
    double *mean_margins = rx_copy(arena, job->scorer.log_priors, classes, sizeof *mean_margins);
    for (size_t at = 0; at < count * classes; at++)
        mean_margins[at % classes] += predictor->means.values[at];
    job->rows = rows;
    job->margins = (rx_margin_explainer){predictor, scores, mean_margins, count, classes};
    *explainer = (rx_explainer){count, job, column_name, explain_row};
    return RX_OK;
}

/* ---- Saving ---- */

static void save(const void *state, rx_text *out) {
    rx_bayes_save(state, out);
}

static rx_status load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                      rx_error *error) {
    rx_bayes *model = RX_NEW(arena, rx_bayes, 1);
    predictor->state = model;
    return rx_bayes_load(arena, root, predictor->outcome.classes, model, error);
}

const rx_model_type rx_naive_bayes_type = {
    .name = "naive_bayes",
    .summary = "naive Bayes for numbers, levels and words",
    .description = {"a naive Bayes classifier, with a normal distribution in each class for a "
                    "number, and additively smoothed counts for a category or the words of a text",
                    NULL},
    .abilities =
        RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_GIVES_PROBABILITIES | RX_TAKES_FEATURES,
    .hyperparameters = {&smoothing},
    .saved_format = 2,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .columns = columns,
    .check = check,
    .diagnose = diagnose,
    .learn_means = learn_means,
    .explain = explain,
};
