/* The public functions of runexp.h. Each runs the program's own code under rx_guarded(). */
#include "api/perform.h"
#include "base/parallel.h"
#include "metrics/metric.h"
#include "model/saved.h"

#include <math.h>
#include <pthread.h>

struct rx_model {
    rx_arena *arena;
    rx_predictor *predictor;
    rx_wanted_columns columns;
};

const char *rx_version(void) {
    return PACKAGE_VERSION;
}

static rx_status start_status;
static rx_error start_error;

static void use_all_threads(void) {
    rx_set_threads(0);
    start_status = rx_fit_threads_to_cap(&start_error);
}

static rx_status call(rx_body body, void *context, rx_arena **kept, rx_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, use_all_threads);
    rx_error unwanted;
    error = error ? error : &unwanted;
    if (start_status != RX_OK)
        *error = start_error;
    RX_TRY(start_status);
    return rx_guarded(body, context, kept, error);
}

static rx_status run(rx_arena *arena, void *request, rx_error *error) {
    rx_reply reply;
    return rx_perform(arena, request, &reply, error);
}

rx_status rx_run(const char *experiment_path, const char *folder, rx_error *error) {
    return call(run, &(rx_request){.path = experiment_path, .output = folder}, NULL, error);
}

typedef struct {
    const char *path;
    rx_model **model;
} load_call;

static rx_status load(rx_arena *arena, void *context, rx_error *error) {
    const load_call *asked = context;
    rx_model *model = RX_NEW(arena, rx_model, 1);
    RX_TRY(rx_predictor_load(arena, asked->path, &model->predictor, error));
    model->arena = arena;
    model->columns = rx_predictor_columns(arena, model->predictor);
    *asked->model = model;
    return RX_OK;
}

rx_status rx_model_load(const char *path, rx_model **model, rx_error *error) {
    rx_arena *kept;
    *model = NULL;
    return call(load, &(load_call){path, model}, &kept, error);
}

void rx_model_free(rx_model *model) {
    if (model)
        rx_arena_free(model->arena);
}

size_t rx_model_class_count(const rx_model *model) {
    return model->predictor->outcome.classes;
}

const char *rx_model_class(const rx_model *model, size_t index) {
    return index < rx_model_class_count(model) ? model->predictor->outcome.labels[index] : NULL;
}

typedef struct {
    const rx_model *model;
    size_t count;
    const char *const *columns, *const *cells;
    size_t *predicted;
    double *score, *probabilities;
} predict_call;

static rx_status predict(rx_arena *arena, void *context, rx_error *error) {
    const predict_call *asked = context;
    const rx_predictor *predictor = asked->model->predictor;
    rx_batch batch;
    rx_scores scores;
    RX_TRY(rx_batch_of_cells(arena, &predictor->read, asked->model->columns, asked->count,
                             asked->columns, asked->cells, &batch, error));
    if (!batch.dataset->rows)
        return RX_INVALID_AT(
            error, RX_NOWHERE,
            "the row has a missing value, and a model fitted with 'missing: drop' has no "
            "answer for it");
    RX_TRY(
        rx_predict(arena, predictor, batch.dataset, (rx_rows){.count = 1}, NULL, &scores, error));
    if (!rx_scores_answer(&scores, 0))
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "the row's score is not a number, so the model has no answer for it; "
                             "look for values far beyond those that it was trained on");
    if (asked->predicted)
        *asked->predicted = scores.predicted ? scores.predicted[0] : 0;
    if (asked->score)
        *asked->score = rx_scores_shown(&scores, 0);
    for (size_t c = 0; asked->probabilities && c < predictor->outcome.classes; c++)
        asked->probabilities[c] = rx_scores_probability(&scores, &predictor->outcome, c, 0);
    return RX_OK;
}

rx_status rx_model_predict(const rx_model *model, size_t count, const char *const *columns,
                           const char *const *cells, size_t *predicted, double *score,
                           double *probabilities, rx_error *error) {
    predict_call asked = {model, count, columns, cells, predicted, score, probabilities};
    return call(predict, &asked, NULL, error);
}

typedef struct {
    const char *name;
    size_t rows;
    const int *truth;
    const double *scores;
    double threshold, *value;
} metric_call;

static rx_status measure(rx_arena *arena, void *context, rx_error *error) {
    const metric_call *asked = context;
    const rx_outcome outcome = {"truth", RX_TWO_CLASSES, 2, (const char *[]){"0", "1"},
                                .positive = 1};
    const rx_metric *metric = rx_metric_find(asked->name);
    if (!metric || !rx_metric_applies(metric, &outcome))
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "'%s' is no metric of two classes; use a column name of summary.csv",
                             asked->name);
    if (!asked->rows || asked->rows > UINT32_MAX)
        return RX_INVALID_AT(error, RX_NOWHERE, "a metric needs from 1 to 2^32 - 1 rows");
    rx_label *labels = RX_NEW(arena, rx_label, asked->rows);
    bool probabilities = true;
    for (size_t i = 0; i < asked->rows; i++) {
        if (isnan(asked->scores[i]))
            return RX_INVALID_AT(error, RX_NOWHERE, "scores[%zu] is NaN; leave that row out", i);
        labels[i] = asked->truth[i] != 0;
        probabilities &= asked->scores[i] >= 0 && asked->scores[i] <= 1;
    }
    rx_scores scores = {.rows = asked->rows, .width = 1, .raw = asked->scores};
    if (probabilities)
        rx_scores_from_probabilities(arena, asked->scores, &scores);
    rx_scores_decide(arena, &outcome, asked->threshold, &scores);
    const double default_beta = 2;
    *asked->value =
        rx_metric_value(arena, metric, &outcome, &(rx_truth){.rows = asked->rows, .labels = labels},
                        &scores, default_beta);
    return RX_OK;
}

rx_status rx_compute_metric(const char *name, size_t rows, const int *truth, const double *scores,
                            double threshold, double *value, rx_error *error) {
    return call(measure, &(metric_call){name, rows, truth, scores, threshold, value}, NULL, error);
}
