/* The functions of rx_model_type for every linear type, built on its rx_linear_method. */
#include "model/types/linear_model.h"

#include "base/random.h"
#include "features/transform/replace.h"
#include "model/saved/parts.h"

#include <string.h>

/* ---- Fitting ---- */

static rx_penalty penalty_of(const rx_model_type *type, const rx_candidate *candidate) {
    return (rx_penalty){.l2 = rx_candidate_value(type, candidate, "l2"),
                        .l1 = rx_candidate_value(type, candidate, "l1")};
}

static bool is_penalised(rx_penalty penalty) {
    return penalty.l2 > 0 || penalty.l1 > 0;
}

/* Learns the transform into `arena`, and builds the designs in `scratch`. */
static rx_status make_problem(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                              bool penalised, rx_linear_problem *linear, rx_error *error) {
    const rx_dataset *dataset = problem->dataset;
    rx_transform *transform;
    rx_design *design;
    RX_TRY(rx_transform_learn(arena, problem->plan, problem->rows, penalised, &transform, error));
    RX_TRY(rx_design_make(scratch, transform, dataset, problem->rows, &design, error));
    bool resampled = problem->resample != RX_RESAMPLE_NONE;
    *linear =
        (rx_linear_problem){.model = problem->model,
                            .place = problem->place,
                            .outcome = &dataset->outcome,
                            .transform = transform,
                            .dataset = dataset,
                            .rows = problem->rows,
                            .sample = {design, rx_dataset_truth(scratch, dataset, problem->rows)},
                            .reweighted = resampled || problem->balanced || problem->class_weights,
                            .whole_weights = dataset->whole_weights,
                            .sampling_weights = dataset->sampling_weights,
                            .options = problem->options->solver,
                            .trace = problem->trace,
                            .inner = problem->inner};
    linear->observed = linear->sample.truth;
    if (resampled)
        RX_TRY(rx_resample(scratch, problem->resample, dataset->outcome.classes,
                           rx_random_key(problem->random_key, "resample", 0, 0), &linear->sample,
                           error));
    rx_weigh_classes(scratch, problem, &linear->sample.truth);
    if (problem->held_out.count) {
        RX_TRY(rx_design_make(scratch, transform, dataset, problem->held_out, &design, error));
        rx_sample held_out = {design, rx_dataset_truth(scratch, dataset, problem->held_out)};
        linear->held_out = rx_copy(scratch, &held_out, 1, sizeof held_out);
    }
    return RX_OK;
}

/* NULL if the fits' rows had other levels or words, and so another number of terms. */
static const rx_linear_fit *warm_starts(rx_arena *arena, const rx_fit *fits, size_t count,
                                        const rx_transform *transform) {
    rx_linear_fit *starts = RX_NEW(arena, rx_linear_fit, count);
    for (size_t i = 0; i < count; i++)
        starts[i] = ((const rx_linear_model *)fits[i].state)->fit;
    return starts->width == rx_transform_width(transform) ? starts : NULL;
}

/* Copies only what predicting needs, so that the solver's memory can go. */
static rx_linear_fit copy_coefficients(rx_arena *arena, const rx_linear_fit *fit) {
    return (rx_linear_fit){
        .outputs = fit->outputs,
        .width = fit->width,
        .beta = rx_copy(arena, fit->beta, fit->outputs * fit->width, sizeof(double)),
        .parameters = rx_copy(arena, fit->parameters, fit->parameter_count, sizeof(double)),
        .parameter_count = fit->parameter_count};
}

/* Fits the candidates from `first` to before `end` on one design. */
static rx_status fit_path(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                          const rx_candidate *candidates, size_t first, size_t end, rx_fit *fits,
                          rx_error *error) {
    const rx_linear_method *method = problem->type->linear;
    size_t count = end - first;
    rx_arena *work = rx_arena_new(scratch);
    rx_penalty *penalties = RX_NEW(work, rx_penalty, count);
    for (size_t i = 0; i < count; i++)
        penalties[i] = penalty_of(problem->type, &candidates[first + i]);
    rx_linear_problem *linear = RX_NEW(work, rx_linear_problem, 1);
    RX_TRY(make_problem(arena, work, problem, is_penalised(*penalties), linear, error));
    if (problem->warm_starts)
        linear->neighbours =
            warm_starts(work, problem->warm_starts + first, count, linear->transform);
    /* An inner fit keeps the solver's memory, from which the next fit starts. */
    rx_linear_fit *solutions = RX_NEW(work, rx_linear_fit, count);
    RX_TRY(method->fit(problem->inner ? arena : work, linear, penalties, count, solutions, error));
    for (size_t i = 0; i < count; i++) {
        const rx_linear_fit *fit = &solutions[i];
        rx_linear_model model = {method, linear->transform, .fit = *fit};
        if (!problem->inner)
            model = (rx_linear_model){method, linear->transform, copy_coefficients(arena, fit),
                                      linear, fit};
        fits[first + i] = (rx_fit){.state = rx_copy(arena, &model, 1, sizeof model),
                                   .candidate = candidates[first + i],
                                   .rows = linear->sample.truth.rows,
                                   .solver = fit->solver,
                                   .iterations = fit->iterations,
                                   .converged = fit->converged,
                                   .separated = fit->separated,
                                   .objective = fit->objective,
                                   .curve = fit->curve,
                                   .curve_length = fit->curve_length};
    }
    if (problem->inner)
        rx_arena_free(work);
    return RX_OK;
}

/* Only the last candidate can lack a penalty. It then needs a design of its own, in which each
 * column drops its reference level. */
rx_status rx_linear_model_fit(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                              const rx_candidate *candidates, size_t count, rx_fit *fits,
                              rx_error *error) {
    size_t penalised = count - !is_penalised(penalty_of(problem->type, &candidates[count - 1]));
    if (penalised > 0)
        RX_TRY(fit_path(arena, scratch, problem, candidates, 0, penalised, fits, error));
    if (penalised < count)
        RX_TRY(fit_path(arena, scratch, problem, candidates, penalised, count, fits, error));
    return RX_OK;
}

/* No set of a B-spline's own terms is its non-linear part. So the tests of columns come from a fit
 * of the same model in terms that have the straight line apart. */
static rx_status test_with_lines(rx_arena *arena, rx_arena *scratch, const rx_linear_model *model,
                                 double confidence, rx_inference *inference, rx_error *error) {
    rx_linear_problem problem = *model->problem;
    problem.transform = rx_transform_with_lines(scratch, model->transform);
    if (!problem.transform)
        return RX_OK;
    rx_design *design;
    RX_TRY(
        rx_design_make(scratch, problem.transform, problem.dataset, problem.rows, &design, error));
    problem.sample.design = design;
    problem.options = (rx_fit_options){.firth = problem.options.firth};
    problem.trace = false;
    problem.held_out = NULL;
    problem.neighbours = NULL;
    rx_linear_fit fit = {0};
    rx_inference other = {0};
    RX_TRY(model->method->fit(scratch, &problem, &(rx_penalty){0}, 1, &fit, error));
    RX_TRY(model->method->infer(scratch, &problem, &fit, confidence, &other, NULL, error));
    if (other.term_test_count == 0)
        return RX_OK;
    inference->term_test_count = other.term_test_count;
    inference->term_tests =
        rx_copy(arena, other.term_tests, other.term_test_count, sizeof(rx_term_test));
    for (size_t i = 0; i < other.term_test_count; i++)
        inference->term_tests[i].column = rx_strdup(arena, other.term_tests[i].column);
    return RX_OK;
}

rx_status rx_linear_model_infer(rx_arena *arena, const rx_fit *fit, double confidence,
                                rx_inference *inference, rx_findings *findings, rx_error *error) {
    const rx_linear_model *model = fit->state;
    RX_TRY(model->method->infer(arena, model->problem, model->solution, confidence, inference,
                                findings, error));
    rx_arena *scratch = rx_arena_new(arena);
    if (inference->term_test_count > 0)
        RX_TRY(test_with_lines(arena, scratch, model, confidence, inference, error));
    inference->knots = rx_describe_knots(arena, model->transform);
    const bool *vacant = rx_transform_unused_terms(scratch, model->transform);
    size_t kept = 0;
    for (size_t i = 0; i < inference->coefficient_count; i++)
        if (!vacant || !vacant[i % model->fit.width])
            inference->coefficients[kept++] = inference->coefficients[i];
    inference->coefficient_count = kept;
    rx_arena_free(scratch);
    return RX_OK;
}

/* ---- Predicting ---- */

rx_status rx_linear_model_predict(rx_arena *arena, const rx_predictor *predictor,
                                  const rx_dataset *dataset, rx_rows rows, rx_findings *findings,
                                  rx_scores *scores, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    double *margins = RX_NEW(arena, double, model->fit.outputs *rows.count);
    rx_arena *scratch = rx_arena_new(arena);
    RX_TRY(rx_transform_apply(model->transform, dataset, rows, model->fit.beta, model->fit.outputs,
                              margins, findings, scratch, error));
    rx_arena_free(scratch);
    model->method->score(arena, &model->fit, &predictor->outcome, margins, scores);
    return RX_OK;
}

static const rx_linear_model *model_of(const rx_fit *fit) {
    return fit->state;
}

/* All fits that share a transform get their margins from one pass over the rows. */
rx_status rx_linear_model_predict_all(rx_arena *scratch, const rx_problem *problem,
                                      const rx_fit *fits, size_t count, rx_rows rows,
                                      rx_score_receiver receive, void *context, rx_error *error) {
    const rx_outcome *outcome = &problem->dataset->outcome;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const rx_linear_model *model = model_of(&fits[first]);
        while (end < count && model_of(&fits[end])->transform == model->transform)
            end++;
        size_t outputs = model->fit.outputs, size = outputs * model->fit.width;
        double *beta = RX_NEW(scratch, double, (end - first) * size);
        double *margins = RX_NEW(scratch, double, (end - first) * outputs * rows.count);
        for (size_t i = first; i < end; i++)
            memcpy(beta + (i - first) * size, model_of(&fits[i])->fit.beta, size * sizeof *beta);
        RX_TRY(rx_transform_apply(model->transform, problem->dataset, rows, beta,
                                  (end - first) * outputs, margins, NULL, scratch, error));
        for (size_t i = first; i < end; i++, margins += outputs * rows.count) {
            rx_arena *arena = rx_arena_new(scratch);
            rx_scores scores = {.rows = rows.count, .width = rx_score_columns(outcome)};
            model->method->score(arena, &model_of(&fits[i])->fit, outcome, margins, &scores);
            receive(context, i, &scores);
            rx_arena_free(arena);
        }
    }
    return RX_OK;
}

rx_status rx_linear_model_prepare_replacing(rx_arena *arena, const rx_predictor *predictor,
                                            const rx_dataset *dataset, rx_rows rows,
                                            void **prepared, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    rx_replacer *replacer;
    RX_TRY(rx_replacer_make(arena, model->transform, dataset, rows, model->fit.beta,
                            model->fit.outputs, &replacer, error));
    *prepared = replacer;
    return RX_OK;
}

void rx_linear_model_predict_replaced(rx_arena *arena, const rx_predictor *predictor,
                                      void *prepared, const rx_column *column,
                                      const rx_column *cells, rx_scores *scores) {
    const rx_linear_model *model = predictor->state;
    model->method->score(arena, &model->fit, &predictor->outcome,
                         rx_replaced_margins(prepared, column, cells), scores);
}

rx_wanted_columns rx_linear_model_columns(rx_arena *arena, const void *state) {
    return rx_transform_columns(arena, ((const rx_linear_model *)state)->transform);
}

/* ---- Saving and loading ---- */

unsigned rx_linear_model_format(const void *state) {
    return rx_transform_saved_format(((const rx_linear_model *)state)->transform);
}

void rx_linear_model_save(const void *state, rx_text *out) {
    const rx_linear_model *model = state;
    rx_text_put(out, "\nfeatures:\n");
    rx_transform_save(model->transform, out);
    rx_text_put(out, out->chars[out->length - 1] == '\n' ? "coefficients: " : "\ncoefficients: ");
    rx_yaml_put_numbers(out, model->fit.beta, model->fit.outputs * model->fit.width, 2);
    rx_save_parameters(out, model->fit.parameters, model->fit.parameter_count);
}

rx_status rx_linear_model_load(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                               rx_error *error) {
    const rx_yaml *features = rx_yaml_find(root, "features");
    if (!features)
        return rx_saved_invalid(root, "features", error);
    rx_transform *transform;
    RX_TRY(rx_transform_load(arena, features, &transform, error));
    rx_linear_fit fit = {.width = rx_transform_width(transform)};
    size_t count;
    RX_TRY(rx_saved_finite(arena, root, "coefficients", &fit.beta, &count, error));
    fit.outputs = count / fit.width;
    if (count % fit.width || !count)
        return rx_saved_invalid(root, "coefficients", error);
    RX_TRY(
        rx_saved_finite(arena, root, "parameters", &fit.parameters, &fit.parameter_count, error));
    rx_linear_model model = {predictor->type->linear, transform, .fit = fit};
    if (!model.method->well_formed(&fit, &predictor->outcome))
        return rx_saved_invalid(root, fit.parameter_count ? "parameters" : "type", error);
    predictor->state = rx_copy(arena, &model, 1, sizeof model);
    return RX_OK;
}
