/* The loss of each row under each metric, and sums of losses over rows and groups. */
#include "metrics/measures/measures.h"
#include "numeric/elementwise.h"

#include <string.h>

static inline double score_at(const rx_row_block *rows, const double *array, size_t i) {
    return array[rx_scores_at(rows->scores, rows->column, rows->first + i)];
}

/* Writes the rows' values in one of the arrays of their scores. */
static void copy_scores(rx_row_block rows, const double *array, double *values) {
    const double *first = array + rx_scores_at(rows.scores, rows.column, rows.first);
    for (size_t i = 0, step = !rows.scores->constant; i < rows.count; i++)
        values[i] = rx_read_in_turn(first + i * step);
}

/* 1 for a positive row, and 0 for any other. Arithmetic on this has no branch to mispredict. */
static inline double target_at(const rx_row_block *rows, size_t i) {
    return rows->truth->labels[rows->first + i] == (rx_label)rows->positive;
}

void rx_log_losses(rx_row_block rows, double *losses) {
    copy_scores(rows, rows.scores->log_odds, losses);
    for (size_t i = 0; i < rows.count; i++)
        losses[i] *= 1 - 2 * target_at(&rows, i);
    rx_vector_softplus(rows.count, losses, losses);
}

void rx_multinomial_log_losses(rx_row_block rows, double *losses) {
    for (size_t i = 0; i < rows.count; i++) {
        rows.column = rows.truth->labels[rows.first + i];
        losses[i] = -score_at(&rows, rows.scores->log_odds, i);
    }
    rx_vector_softplus(rows.count, losses, losses);
}

void rx_brier_losses(rx_row_block rows, double *losses) {
    copy_scores(rows, rows.scores->probability, losses);
    for (size_t i = 0; i < rows.count; i++) {
        double error = losses[i] - target_at(&rows, i);
        losses[i] = error * error;
    }
}

void rx_hinge_losses(rx_row_block rows, double *losses) {
    copy_scores(rows, rows.scores->raw, losses);
    for (size_t i = 0; i < rows.count; i++) {
        double against = losses[i] * (1 - 2 * target_at(&rows, i));
        losses[i] = 1 + (against < -1 ? -1 : against);
    }
}

void rx_absolute_errors(rx_row_block rows, double *losses) {
    for (size_t i = 0; i < rows.count; i++)
        losses[i] = fabs(rows.truth->values[rows.first + i] - score_at(&rows, rows.scores->raw, i));
}

void rx_squared_errors(rx_row_block rows, double *losses) {
    rx_absolute_errors(rows, losses);
    for (size_t i = 0; i < rows.count; i++)
        losses[i] *= losses[i];
}

static void overall_losses(const rx_metric *metric, rx_row_block rows, size_t classes,
                           double *losses) {
    double own[RX_ROW_BLOCK], share = metric->summed_overall ? 1 : 1 / (double)classes;
    memset(losses, 0, rows.count * sizeof *losses);
    for (size_t k = 0; k < classes; k++) {
        rows.column = rows.positive = k;
        metric->of_rows(rows, own);
        for (size_t i = 0; i < rows.count; i++)
            losses[i] += share * own[i];
    }
}

/* The loss of a constant model depends on the class alone, so it is found once for each. */
static void constant_losses(rx_row_loss loss, const rx_fold_scores *scored, size_t first,
                            size_t count, double *losses) {
    size_t classes = scored->outcome->classes;
    rx_label labels[RX_MAX_CLASSES];
    double of_class[RX_MAX_CLASSES];
    for (size_t k = 0; k < classes; k++)
        labels[k] = (rx_label)k;
    rx_fold_scores each_class = *scored;
    each_class.folds = &(rx_held_out){.truth = {.rows = classes, .labels = labels}};
    rx_row_losses(loss, &each_class, 0, classes, of_class);
    for (size_t i = 0; i < count; i++)
        losses[i] = of_class[scored->folds->truth.labels[first + i]];
}

void rx_row_losses(rx_row_loss loss, const rx_fold_scores *scored, size_t first, size_t count,
                   double *losses) {
    const rx_outcome *outcome = scored->outcome;
    if (scored->scores->constant && loss.metric->family == RX_FROM_CLASS_LOSS &&
        !loss.metric->needs_costs && count > outcome->classes) {
        constant_losses(loss, scored, first, count, losses);
        return;
    }
    size_t column = outcome->kind == RX_MANY_CLASSES ? loss.class_index : 0;
    size_t positive = rx_class_of_column(outcome, column);
    rx_row_block rows = {&scored->folds->truth, scored->scores, first, count, column, positive};
    if (column != RX_NONE)
        loss.metric->of_rows(rows, losses);
    else if (loss.metric->of_rows_overall)
        loss.metric->of_rows_overall(rows, losses);
    else
        overall_losses(loss.metric, rows, outcome->classes, losses);
    for (size_t i = 0; loss.unexplained != 0 && i < count; i++) {
        double distance = rows.truth->values[first + i] - loss.centre;
        losses[i] -= loss.unexplained * distance * distance;
    }
}

typedef struct {
    rx_row_loss loss;
    rx_fold_scores fold;
} fold_loss;

static void add_losses(const void *context, size_t first, size_t count, void *sums) {
    const fold_loss *job = context;
    double losses[RX_ROW_BLOCK];
    rx_row_losses(job->loss, &job->fold, first, count, losses);
    rx_moments_add(sums, count, losses, rx_weights_from(&job->fold.folds->truth, first));
}

static void sum_folds(rx_arena *scratch, rx_row_loss loss, const rx_fold_scores *scored,
                      rx_block_adder add, void *sums, size_t size) {
    for (size_t fold = 0; fold < scored->fold_count; fold++)
        rx_sum_blocks(scratch, scored->folds[fold].truth.rows, add,
                      &(fold_loss){loss, rx_some_folds(scored, fold, 1)}, sums, size);
}

rx_moments rx_loss_moments(rx_arena *scratch, rx_row_loss loss, const rx_fold_scores *scored) {
    rx_moments moments = {0};
    sum_folds(scratch, loss, scored, add_losses, &moments, sizeof moments);
    return moments;
}

static void add_group_losses(const void *context, size_t first, size_t count, void *sums) {
    const fold_loss *job = context;
    const rx_truth *truth = &job->fold.folds->truth;
    double losses[RX_ROW_BLOCK];
    rx_row_losses(job->loss, &job->fold, first, count, losses);
    for (size_t i = 0; i < count; i++) {
        rx_mean *group = (rx_mean *)sums + truth->groups[first + i];
        group->sum += rx_row_weight(truth, first + i) * losses[i];
        group->weight += rx_row_weight(truth, first + i);
    }
}

double *rx_group_influences(rx_arena *arena, rx_row_loss loss, const rx_fold_scores *scored,
                            size_t group_count, size_t *count) {
    rx_mean *groups = RX_NEW(arena, rx_mean, group_count), all = {0};
    sum_folds(arena, loss, scored, add_group_losses, groups, group_count * sizeof *groups);
    *count = 0;
    for (size_t group = 0; group < group_count; group++)
        if (groups[group].weight > 0) {
            all.sum += groups[group].sum;
            all.weight += groups[group].weight;
            groups[(*count)++] = groups[group];
        }
    double *influences = RX_NEW(arena, double, *count), mean = rx_mean_value(all);
    for (size_t i = 0; i < *count; i++)
        influences[i] = (groups[i].sum - mean * groups[i].weight) * (double)*count / all.weight;
    rx_release(groups);
    return influences;
}

/* Distances are from the first value, so that equal values have a variance of exactly 0. */
rx_target_moments rx_target_moments_of(const rx_fold_scores *scored) {
    double origin = NAN;
    rx_mean distance = {0}, square = {0};
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        const rx_truth *truth = &scored->folds[fold].truth;
        for (size_t row = 0; row < truth->rows; row++) {
            origin = isnan(origin) ? truth->values[row] : origin;
            double own = truth->values[row] - origin;
            rx_mean_add(&distance, own, rx_row_weight(truth, row));
            rx_mean_add(&square, own * own, rx_row_weight(truth, row));
        }
    }
    double shift = rx_mean_value(distance);
    return (rx_target_moments){origin + shift, rx_mean_value(square) - shift * shift};
}

double rx_loss_metric(const rx_metric *metric, const rx_fold_scores *scored, rx_moments losses) {
    double mean = rx_divide(losses.sum, losses.weight);
    if (metric->scale == RX_SHARE_EXPLAINED)
        return 1 - rx_divide(mean, rx_target_moments_of(scored).variance);
    return metric->scale == RX_ROOT_MEAN_LOSS ? sqrt(mean) : mean;
}
