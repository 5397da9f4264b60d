/* Scores a fold with each column shuffled. The worsening is a mean over pairs of a row and its
 * donor, so a unit's influence has a part as either. The variance is the dyadic one of Aronow,
 * Samii and Assenova (2015): the units' squared influences, less the pairs that those count twice.
 */
#include "run/analyses/shuffled_loss.h"

#include "base/parallel.h"
#include "metrics/measures/measures.h"
#include "model/what_if.h"
#include "run/analyses/shuffles.h"

#include <math.h>
#include <string.h>

/* Stands for the infinite log loss of a probability of 0. It is that of 1e-15. */
static const double CERTAIN_AND_WRONG = 34.538776394910684;

typedef struct {
    rx_arena *arena;
    const rx_shuffle_task *task;
    const rx_metric *metric;
    rx_what_if *what_if;
    rx_truth truth;
    bool copies; /* a row is as many units as its weight */
    double weight;
    rx_shuffles shuffles;
    uint32_t *donor_rows; /* the shuffles' donors as rows of the dataset */
    double rounder;       /* see rank_losses() */

    double *losses, mean_loss; /* with nothing shuffled */
    double *shuffled_losses;

    rx_fold_groups groups;
    size_t unit_count;
    /* For each unit: the weight of the pairs that it is in, their sum of changes in loss, and the
     * sum of its own rows' distances from `mean_loss`. */
    double *pair_weights, *changes, *excess_losses;
} fold_shuffler;

const rx_metric *rx_shuffle_metric(const rx_outcome *outcome, const rx_scores *scores) {
    return rx_metric_find(outcome->kind == RX_REGRESSION ? "rmse"
                          : scores->probability          ? "log_loss"
                                                         : "roc_auc");
}

static double on_scale(const rx_metric *metric, double mean_loss) {
    return metric->scale == RX_ROOT_MEAN_LOSS ? sqrt(fmax(mean_loss, 0)) : mean_loss;
}

static double slope_of_scale(const rx_metric *metric, double mean_loss) {
    if (metric->scale != RX_ROOT_MEAN_LOSS)
        return 1;
    return mean_loss > 0 ? 0.5 / sqrt(mean_loss) : 0;
}

/* Losses whose mean is 1 - AUC, and which vary as the rows' influences on it. Scores are first
 * rounded to about eleven digits: the rounding errors of equal scores depend on the cells that were
 * replaced, and must not break their tie. */
static void rank_losses(const fold_shuffler *self, rx_scores scores, double *losses) {
    rx_arena *scratch = rx_arena_new(self->arena);
    size_t count = scores.width * rx_scores_stored(&scores);
    double *rounded = RX_NEW(scratch, double, count);
    for (size_t i = 0; i < count; i++)
        rounded[i] = scores.raw[i] + self->rounder;
    scores.raw = rounded;
    rx_ranking ranking =
        rx_rank(&(rx_ranking_task){scratch, &self->task->dataset->outcome, &self->truth, &scores,
                                   .statistics = 1U << RX_ROC_AUC, .influence = true,
                                   .sampling_weights = self->task->dataset->sampling_weights});
    for (size_t i = 0; i < self->truth.rows; i++)
        losses[i] =
            1 - ranking.overall[RX_ROC_AUC].value - self->weight * ranking.influence[RX_ROC_AUC][i];
    rx_arena_free(scratch);
}

static void row_losses(const fold_shuffler *self, const rx_scores *scores, double *losses) {
    if (!self->metric->of_rows) {
        rank_losses(self, *scores, losses);
        return;
    }
    rx_fold_scores scored = {&self->task->dataset->outcome, &(rx_held_out){.truth = self->truth},
                             scores, 1};
    for (size_t first = 0; first < self->truth.rows; first += RX_ROW_BLOCK) {
        size_t count = rx_min(RX_ROW_BLOCK, self->truth.rows - first);
        rx_row_losses((rx_row_loss){self->metric, .class_index = RX_NONE}, &scored, first, count,
                      losses + first);
        for (size_t i = first; scores->probability && i < first + count; i++)
            losses[i] = losses[i] == INFINITY ? CERTAIN_AND_WRONG : losses[i];
    }
}

static size_t unit_of(const fold_shuffler *self, size_t row) {
    return self->groups.count ? self->groups.of_row[row] : row;
}

static rx_status score_unshuffled(fold_shuffler *self, rx_error *error) {
    const rx_shuffle_task *task = self->task;
    rx_scores scores;
    RX_TRY(
        rx_predict(self->arena, task->predictor, task->dataset, task->rows, NULL, &scores, error));
    self->metric = rx_shuffle_metric(&task->dataset->outcome, &scores);
    for (size_t i = 0; i < self->truth.rows; i++) {
        double size = fabs(scores.raw[rx_scores_at(&scores, 0, i)]);
        self->rounder += isfinite(size) ? 0x1p16 * size / (double)self->truth.rows : 0;
        self->weight += rx_row_weight(&self->truth, i);
    }
    row_losses(self, &scores, self->losses);
    for (size_t i = 0; i < self->truth.rows; i++)
        self->mean_loss += rx_row_weight(&self->truth, i) * self->losses[i] / self->weight;
    return RX_OK;
}

static void pair_rows(fold_shuffler *self) {
    const rx_shuffle_task *task = self->task;
    size_t rows = self->truth.rows;
    self->shuffles = rx_make_shuffles(self->arena, &self->truth, !task->dataset->sampling_weights,
                                      task->most_shuffles, task->random_key);
    self->donor_rows = RX_NEW(self->arena, uint32_t, (self->shuffles.count * rows));
    /* Numbering the groups needs no classes, and a regression has none. */
    rx_truth unlabelled = {rows, RX_NEW(self->arena, rx_label, rows), .groups = self->truth.groups};
    self->groups = rx_fold_groups_of(self->arena, &unlabelled, 1);
    self->unit_count = self->groups.count ? self->groups.count : rows;
    self->pair_weights = RX_NEW(self->arena, double, self->unit_count);
    self->changes = RX_NEW(self->arena, double, self->unit_count);
    self->excess_losses = RX_NEW(self->arena, double, self->unit_count);
    for (size_t i = 0; i < rows; i++) {
        double weight = rx_row_weight(&self->truth, i);
        size_t unit = unit_of(self, i);
        self->excess_losses[unit] += weight * (self->losses[i] - self->mean_loss);
        self->pair_weights[unit] += weight;
        for (size_t s = 0; s < self->shuffles.count; s++) {
            size_t donor = self->shuffles.donors[s * rows + i];
            self->donor_rows[s * rows + i] = (uint32_t)rx_row_at(task->rows, donor);
            if (unit_of(self, donor) != unit)
                self->pair_weights[unit_of(self, donor)] += weight / (double)self->shuffles.count;
        }
    }
}

/* Adds one shuffle's changes in loss to both units of each pair, and returns their sum. `shared`
 * gets the changes of the pairs that join two units, weighted as in the variance. */
static double add_changes(const fold_shuffler *self, const uint32_t *donors, rx_moments *shared) {
    double total = 0, share = 1 / (double)self->shuffles.count;
    rx_moments own = *shared;
    for (size_t i = 0; i < self->truth.rows; i++) {
        double weight = share * rx_row_weight(&self->truth, i);
        double change = self->shuffled_losses[i] - self->losses[i];
        size_t unit = unit_of(self, i), donor = unit_of(self, donors[i]);
        total += weight * change;
        self->changes[unit] += weight * change;
        if (donor == unit)
            continue;
        self->changes[donor] += weight * change;
        weight *= self->copies ? share : weight;
        own.weight += weight;
        own.sum += weight * change;
        own.squares += weight * change * change;
    }
    *shared = own;
    return total;
}

/* `change` is the mean change in loss. The delta method carries it to the RMSE. */
static rx_shuffle_sums sum_units(const fold_shuffler *self, double change, rx_moments shared) {
    double before = self->mean_loss, after = before + change;
    double worsening = on_scale(self->metric, after) - on_scale(self->metric, before);
    double slope = slope_of_scale(self->metric, after);
    double bend = slope - slope_of_scale(self->metric, before);
    double uu = 0, uv = 0, vv = 0;
    for (size_t unit = 0; unit < self->unit_count; unit++) {
        double v = self->pair_weights[unit];
        double u = slope * (self->changes[unit] - change * v) + bend * self->excess_losses[unit] +
                   worsening * v;
        double per_copy = self->copies && self->truth.weights ? 1 / self->truth.weights[unit] : 1;
        uu += per_copy * u * u;
        uv += per_copy * u * v;
        vv += per_copy * v * v;
    }
    uu -= slope * slope * (shared.squares - change * (2 * shared.sum - change * shared.weight));
    /* The AUC counts every fold alike, and the losses every row. */
    double scale = self->metric->of_rows ? 1 : 1 / self->weight, weight = scale * self->weight;
    return (rx_shuffle_sums){.weight = weight,
                             .loss = weight * before,
                             .shuffled_loss = weight * after,
                             .units = self->copies ? self->weight : (double)self->unit_count,
                             .uu = scale * scale * uu,
                             .uv = scale * scale * uv,
                             .vv = scale * scale * vv};
}

static rx_status shuffle_column(const fold_shuffler *self, const rx_column *column,
                                rx_shuffle_sums *sums, rx_error *error) {
    memset(self->changes, 0, self->unit_count * sizeof *self->changes);
    rx_moments shared = {0};
    double total = 0;
    for (size_t s = 0; s < self->shuffles.count; s++) {
        size_t first = s * self->truth.rows;
        rx_scores scores;
        RX_TRY(rx_what_if_scores(self->what_if, column,
                                 (rx_replacement){.donors = self->donor_rows + first}, &scores,
                                 error));
        row_losses(self, &scores, self->shuffled_losses);
        total += add_changes(self, self->shuffles.donors + first, &shared);
    }
    *sums = sum_units(self, total / self->weight, shared);
    sums->column = (double)(column - self->task->dataset->columns);
    return RX_OK;
}

rx_status rx_shuffle_columns(rx_arena *arena, const rx_shuffle_task *task, rx_shuffle_sums *sums,
                             rx_error *error) {
    const rx_dataset *dataset = task->dataset;
    fold_shuffler self = {arena,
                          task,
                          .truth = rx_dataset_truth(arena, dataset, task->rows),
                          .copies = !dataset->sampling_weights && !dataset->truth.groups,
                          .losses = RX_NEW(arena, double, task->rows.count),
                          .shuffled_losses = RX_NEW(arena, double, task->rows.count)};
    memset(sums, 0, task->column_count * sizeof *sums);
    RX_TRY(score_unshuffled(&self, error));
    if (!isfinite(self.mean_loss))
        return RX_OK;
    RX_TRY(rx_what_if_make(arena, task->predictor, dataset, task->rows, &self.what_if, error));
    pair_rows(&self);
    for (size_t c = 0; c < task->column_count; c++)
        RX_TRY(shuffle_column(&self, task->columns[c], &sums[c], error));
    return RX_OK;
}

void rx_shuffle_sums_add(rx_shuffle_sums *total, const rx_shuffle_sums *fold) {
    total->weight += fold->weight;
    total->loss += fold->loss;
    total->shuffled_loss += fold->shuffled_loss;
    total->units += fold->units;
    total->uu += fold->uu;
    total->uv += fold->uv;
    total->vv += fold->vv;
}

double rx_worsening(const rx_metric *metric, const rx_shuffle_sums *sums) {
    return on_scale(metric, sums->shuffled_loss / sums->weight) -
           on_scale(metric, sums->loss / sums->weight);
}

rx_sampling_error rx_worsening_error(const rx_metric *metric, const rx_shuffle_sums *sums) {
    double value = rx_worsening(metric, sums);
    double squares = sums->uu - value * (2 * sums->uv - value * sums->vv);
    /* On very few rows the pairs' correction can exceed the whole, which leaves no estimate. */
    double variance = squares < 0 ? NAN : squares / (sums->weight * sums->weight);
    return (rx_sampling_error){variance * sums->units / (sums->units - 1), sums->units - 1, 0};
}
