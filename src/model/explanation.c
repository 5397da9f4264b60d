/* Explains the scores that are each a function of one column, or of none. */
#include "model/explanation.h"

#include "base/parallel.h"
#include "features/design/sparse.h"
#include "model/predictor.h"

#include <math.h>

/* Rows are scored a piece at a time, so that their scores need not all be in memory. */
enum { PIECE = 1 << 15 };

typedef struct {
    double sum, weight;
} score_total;

typedef struct {
    rx_arena *scratch;
    const rx_predictor *predictor;
    const rx_dataset *dataset;
    rx_rows rows;
    score_total *totals; /* [piece][column] */
    rx_status *statuses; /* of the pieces */
} score_averaging;

/* A given probability of 0 or 1 has infinite log-odds, which the mean leaves out. */
static rx_status total_piece(const score_averaging *job, size_t piece, rx_error *error) {
    size_t first = piece * PIECE;
    rx_rows rows = rx_rows_slice(job->rows, first, rx_min(PIECE, job->rows.count - first));
    const rx_predictor *predictor = job->predictor;
    rx_arena *arena = rx_arena_new(job->scratch);
    rx_scores scores = {.rows = rows.count, .width = rx_score_columns(&predictor->outcome)};
    RX_TRY(predictor->type->predict(arena, predictor, job->dataset, rows, NULL, &scores, error));
    for (size_t column = 0; column < scores.width; column++) {
        score_total total = {0};
        for (size_t i = 0; i < rows.count; i++) {
            double score = scores.raw[rx_scores_at(&scores, column, i)];
            double weight = rx_row_weight(&job->dataset->truth, rx_row_at(rows, i));
            if (isfinite(score))
                total = (score_total){total.sum + weight * score, total.weight + weight};
        }
        job->totals[piece * scores.width + column] = total;
    }
    rx_arena_free(arena);
    return RX_OK;
}

static void try_piece(void *context, size_t piece, size_t worker) {
    (void)worker;
    const score_averaging *job = context;
    job->statuses[piece] = total_piece(job, piece, &(rx_error){0});
}

rx_status rx_learn_mean_scores(rx_arena *arena, const rx_predictor *predictor,
                               const rx_dataset *dataset, rx_rows rows, rx_training_means *means,
                               rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t width = rx_score_columns(&predictor->outcome), pieces = rx_blocks(rows.count, PIECE);
    score_averaging job = {scratch,
                           predictor,
                           dataset,
                           rows,
                           RX_NEW(scratch, score_total, pieces * width),
                           RX_NEW(scratch, rx_status, pieces)};
    rx_parallel_for(pieces, try_piece, &job);
    for (size_t piece = 0; piece < pieces; piece++)
        if (job.statuses[piece] != RX_OK) /* the first piece that failed runs again to say why */
            RX_TRY(total_piece(&job, piece, error));
    double *values = RX_NEW(arena, double, width);
    for (size_t column = 0; column < width; column++) {
        score_total all = {0};
        for (size_t piece = 0; piece < pieces; piece++) {
            all.sum += job.totals[piece * width + column].sum;
            all.weight += job.totals[piece * width + column].weight;
        }
        values[column] = all.weight > 0 ? all.sum / all.weight : 0;
    }
    *means = (rx_training_means){values, width};
    rx_arena_free(scratch);
    return RX_OK;
}

typedef struct {
    const double *means;
    const char *const *columns;
    const rx_scores *scores;
} mean_scores;

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    (void)arena;
    return ((const mean_scores *)context)->columns[column];
}

static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const mean_scores *model = context;
    const rx_scores *scores = model->scores;
    size_t column = scores->width > 1 ? scores->predicted[rx_scores_at(scores, 0, position)] : 0;
    double *contributions = RX_NEW(arena, double, scores->width);
    contributions[column] =
        scores->raw[rx_scores_at(scores, column, position)] - model->means[column];
    return (rx_row_explanation){model->means[column], contributions};
}

rx_status rx_explain_by_mean_scores(rx_arena *arena, rx_training_means means,
                                    const char *const *columns, const rx_scores *scores,
                                    rx_explainer *explainer, rx_error *error) {
    if (means.count != scores->width)
        return rx_means_do_not_fit(error);
    mean_scores model = {means.values, columns, scores};
    *explainer = (rx_explainer){columns ? scores->width : 0,
                                rx_copy(arena, &model, 1, sizeof model), column_name, explain_row};
    return RX_OK;
}
