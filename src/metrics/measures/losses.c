#include "metrics/measures/losses.h"

#include "base/parallel.h"
#include "numeric/elementwise.h"

#include <string.h>

static void residual_losses(rx_row_loss loss, const rx_fold_scores *answers, size_t first,
                            size_t count, double *losses) {
    const double *actual = answers->folds->truth.values + first;
    for (size_t i = 0; i < count; i++) {
        double error =
            actual[i] - answers->scores->raw[rx_scores_at(answers->scores, 0, first + i)];
        double distance = actual[i] - loss.centre;
        losses[i] = loss.statistic == RX_MAE ? fabs(error) : error * error;
        if (loss.statistic == RX_R2)
            losses[i] -= loss.unexplained * distance * distance;
    }
}

static void one_class_losses(rx_statistic statistic, const rx_fold_scores *answers, size_t run,
                             size_t first, size_t count, double *losses) {
    static const double wrong_way[] = {1, -1}, target[] = {0, 1};
    const rx_scores *scores = answers->scores;
    const double *array = statistic == RX_BRIER      ? scores->probability
                          : statistic == RX_LOG_LOSS ? scores->log_odds
                                                     : scores->raw;
    rx_series series = rx_series_of(answers->outcome, &answers->folds->truth, scores, array, run);
    const rx_label *labels = series.truth->labels + first;
    const double *values = series.values + first * series.step;
    if (statistic == RX_BRIER) {
        for (size_t i = 0; i < count; i++) {
            double error = values[i * series.step] - target[labels[i] == series.positive];
            losses[i] = error * error;
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        losses[i] = values[i * series.step] * wrong_way[labels[i] == series.positive];
    if (statistic == RX_LOG_LOSS)
        rx_vector_softplus(count, losses, losses);
    else
        for (size_t i = 0; i < count; i++)
            losses[i] = 1 + (losses[i] < -1 ? -1 : losses[i]);
}

static void many_class_losses(rx_statistic statistic, const rx_fold_scores *answers, size_t first,
                              size_t count, double *losses) {
    const rx_scores *scores = answers->scores;
    if (statistic == RX_LOG_LOSS) {
        const rx_label *labels = answers->folds->truth.labels;
        for (size_t i = 0; i < count; i++)
            losses[i] = -scores->log_odds[rx_scores_at(scores, labels[first + i], first + i)];
        rx_vector_softplus(count, losses, losses);
        return;
    }
    size_t classes = answers->outcome->classes;
    double own[RX_ROW_BLOCK], share = statistic == RX_BRIER ? 1 : 1 / (double)classes;
    memset(losses, 0, count * sizeof *losses);
    for (size_t run = 0; run < classes; run++) {
        one_class_losses(statistic, answers, run, first, count, own);
        for (size_t i = 0; i < count; i++)
            losses[i] += share * own[i];
    }
}

void rx_row_losses(rx_row_loss loss, const rx_fold_scores *answers, size_t first, size_t count,
                   double *losses) {
    size_t classes = answers->outcome->classes;
    if (classes == 0)
        residual_losses(loss, answers, first, count, losses);
    else if (classes == 2)
        one_class_losses(loss.statistic, answers, 0, first, count, losses);
    else if (loss.class_index != RX_NONE)
        one_class_losses(loss.statistic, answers, loss.class_index, first, count, losses);
    else
        many_class_losses(loss.statistic, answers, first, count, losses);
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

rx_moments rx_loss_moments(rx_arena *scratch, rx_row_loss loss, const rx_fold_scores *answers) {
    rx_moments moments = {0};
    for (size_t fold = 0; fold < answers->fold_count; fold++) {
        fold_loss job = {loss, rx_some_folds(answers, fold, 1)};
        rx_sum_blocks(scratch, job.fold.folds->truth.rows, add_losses, &job, &moments,
                      sizeof moments);
    }
    return moments;
}

static void add_group_losses(const void *context, size_t first, size_t count, void *sums) {
    const fold_loss *job = context;
    const rx_truth *truth = &job->fold.folds->truth;
    double losses[RX_ROW_BLOCK];
    rx_row_losses(job->loss, &job->fold, first, count, losses);
    for (size_t i = 0; i < count; i++) {
        rx_mean *group = (rx_mean *)sums + truth->groups[first + i];
        group->sum += rx_weight_at(truth, first + i) * losses[i];
        group->weight += rx_weight_at(truth, first + i);
    }
}

double *rx_group_pulls(rx_arena *arena, rx_row_loss loss, const rx_fold_scores *answers,
                       size_t group_count, size_t *count) {
    rx_mean *groups = RX_NEW(arena, rx_mean, group_count), all = {0};
    for (size_t fold = 0; fold < answers->fold_count; fold++) {
        fold_loss job = {loss, rx_some_folds(answers, fold, 1)};
        rx_sum_blocks(arena, job.fold.folds->truth.rows, add_group_losses, &job, groups,
                      group_count * sizeof *groups);
    }
    *count = 0;
    for (size_t group = 0; group < group_count; group++)
        if (groups[group].weight > 0) {
            all.sum += groups[group].sum;
            all.weight += groups[group].weight;
            groups[(*count)++] = groups[group];
        }
    double *pulls = RX_NEW(arena, double, *count), mean = rx_mean_value(all);
    for (size_t i = 0; i < *count; i++)
        pulls[i] = (groups[i].sum - mean * groups[i].weight) * (double)*count / all.weight;
    rx_release(groups);
    return pulls;
}

/* Distances are from the first value, so that equal values have a variance of exactly 0. */
rx_target_spread rx_target_spread_of(const rx_fold_scores *answers) {
    double origin = NAN;
    rx_mean distance = {0}, square = {0};
    for (size_t fold = 0; fold < answers->fold_count; fold++) {
        const rx_truth *truth = &answers->folds[fold].truth;
        for (size_t row = 0; row < truth->rows; row++) {
            origin = isnan(origin) ? truth->values[row] : origin;
            double own = truth->values[row] - origin;
            rx_mean_add(&distance, own, rx_weight_at(truth, row));
            rx_mean_add(&square, own * own, rx_weight_at(truth, row));
        }
    }
    double shift = rx_mean_value(distance);
    return (rx_target_spread){origin + shift, rx_mean_value(square) - shift * shift};
}

double rx_loss_metric(rx_statistic statistic, const rx_fold_scores *answers, rx_moments losses) {
    double mean = rx_divide(losses.sum, losses.weight);
    if (statistic == RX_R2)
        return 1 - rx_divide(mean, rx_target_spread_of(answers).variance);
    return statistic == RX_RMSE ? sqrt(mean) : mean;
}
