/* The AUC, average precision and KS statistic of one fold, and each row's influence on them, from
 * one sort of the scores for each class. */
#include "metrics/measures/measures.h"

typedef struct {
    double auc, average_precision, ks;
    /* For the jackknife of average precision, summed over the positives: how much each one's
     * precision gains from one positive at or above it, and loses to one negative there. */
    double gain, loss;
    double self_gain; /* the part of their precision that they owe to counting themselves */
    bool sampling_weights;
} ranking_sums;

/* Advances to the next tie, or over all the negatives before the next tie that has a positive. No
 * metric tells those negatives apart, and where positives are rare they are nearly all rows. */
static inline bool next_step(const rx_sorted_scores *order, rx_tie *tie) {
    const rx_sorted_row *rows = order->rows;
    size_t first = tie->end, end = rx_next_positive(order, first);
    while (end > first && end < order->count && rows[end - 1].key == rows[end].key)
        end--;
    if (end == first)
        return rx_next_tie(order, tie);
    double negatives = order->weights ? 0 : (double)(end - first);
    for (size_t at = first; order->weights && at < end; at++)
        negatives += order->weights[rows[at].row];
    *tie = (rx_tie){first, end, 0, negatives, tie->tp, tie->fp + negatives};
    return true;
}

/* The weight of one observation among the positives of a tie. */
static double observation_weight(const rx_sorted_scores *order, const rx_tie *tie,
                                 bool sampling_weights) {
    if (!sampling_weights)
        return 1;
    double rows = 0;
    for (size_t at = tie->first; at < tie->end; at++)
        rows += order->rows[at].marked;
    return tie->positives / rows;
}

/* Leaving out one of the n rows at or above a tie moves their precision by FP or TP over n (n - 1).
 * This is the factor of FP or TP, summed over the positives of the tie. */
static double leverage(const rx_tie *tie, double one) {
    double flagged = tie->tp + tie->fp;
    return flagged > one ? tie->positives / (flagged * (flagged - one)) : 0;
}

static ranking_sums sum_ranking(const rx_sorted_scores *order, bool sampling_weights) {
    ranking_sums sums = {.sampling_weights = sampling_weights};
    for (rx_tie tie = {0}; next_step(order, &tie);) {
        double distance = fabs(tie.tp * order->negatives - tie.fp * order->positives);
        sums.ks = distance > sums.ks ? distance : sums.ks;
        sums.auc += tie.negatives * (tie.tp - tie.positives / 2);
        if (tie.positives > 0) {
            sums.average_precision += tie.positives * tie.tp / (tie.tp + tie.fp);
            double one = observation_weight(order, &tie, sampling_weights),
                   factor = leverage(&tie, one);
            sums.gain += factor * tie.fp;
            sums.self_gain += factor * tie.fp * one;
            sums.loss += factor * tie.tp;
        }
    }
    sums.auc = rx_divide(sums.auc, order->positives * order->negatives);
    sums.ks = rx_divide(sums.ks, order->positives * order->negatives);
    sums.average_precision = rx_divide(sums.average_precision, order->positives);
    return sums;
}

/* Turns a class's placement values into influences. A single row has no variance about its own
 * mean, so its placement is measured from 1/2, which can only overstate the variance. */
typedef struct {
    double centre, scale;
} placement_scale;

static placement_scale delong_scale(double auc, double rows) {
    return rows < 2 ? (placement_scale){0.5, 1}
                    : (placement_scale){auc, 1 / sqrt(rows * (rows - 1))};
}

/* Sets each row's influence where `by_row` is not NULL, and adds to the sums of their powers. */
static inline void record_influence(const rx_sorted_scores *order, const rx_tie *tie,
                                    double positive, double negative, double *by_row,
                                    rx_moments *powers) {
    if (by_row)
        for (size_t at = tie->first; at < tie->end; at++)
            by_row[order->rows[at].row] = order->rows[at].marked ? positive : negative;
    double of_positives = tie->positives * positive * positive;
    double of_negatives = tie->negatives * negative * negative;
    powers->squares += of_positives + of_negatives;
    powers->fourths += of_positives * positive * positive + of_negatives * negative * negative;
}

static rx_moments auc_influence(const rx_sorted_scores *order, placement_scale positive,
                                placement_scale negative, double *by_row) {
    rx_moments powers = {0};
    double per_positive = 1 / order->positives, per_negative = 1 / order->negatives;
    for (rx_tie tie = {0}; next_step(order, &tie);) {
        double below = 1 - (tie.fp - tie.negatives / 2) * per_negative;
        double above = (tie.tp - tie.positives / 2) * per_positive;
        record_influence(order, &tie, (below - positive.centre) * positive.scale,
                         (above - negative.centre) * negative.scale, by_row, &powers);
    }
    return powers;
}

/* The jackknife in closed form: how far average precision falls when a row is left out. */
static rx_moments precision_influence(const rx_sorted_scores *order, ranking_sums sums,
                                      double *by_row) {
    rx_moments powers = {0};
    double scale = 1 / fmax(1, order->positives - 1);
    for (rx_tie tie = {0}; next_step(order, &tie);) {
        double positive = 0, negative = -sums.loss * scale;
        if (tie.positives > 0) {
            positive = (tie.tp / (tie.tp + tie.fp) - sums.average_precision + sums.gain) * scale;
            double factor = leverage(&tie, observation_weight(order, &tie, sums.sampling_weights));
            sums.gain -= factor * tie.fp;
            sums.loss -= factor * tie.tp;
        }
        record_influence(order, &tie, positive, negative, by_row, &powers);
    }
    return powers;
}

double rx_auc(rx_arena *scratch, const rx_truth *truth, size_t positive, const double *scores) {
    rx_sorted_scores order = rx_sort_series(scratch, (rx_series){truth, positive, scores, 1});
    double auc = sum_ranking(&order, false).auc;
    rx_release_order(order);
    return auc;
}

static rx_moments powers_of(size_t count, const double *values, const double *weights) {
    rx_moments moments = {0};
    rx_moments_add(&moments, count, values, weights);
    return moments;
}

static void set_powers(const rx_ranking_task *task, const double *influence, rx_moments of_rows,
                       rx_rank_value *value) {
    value->group_squares = value->row_squares = of_rows.squares;
    value->row_fourths = of_rows.fourths;
    if (task->groups.count) {
        double *sums = rx_group_sums(task->arena, task->groups, task->truth, influence);
        value->group_squares = powers_of(task->groups.count, sums, NULL).squares;
        rx_release(sums);
    }
}

static bool wants(const rx_ranking_task *task, rx_statistic statistic) {
    return task->statistics >> statistic & 1;
}

typedef struct {
    const rx_ranking_task *task;
    rx_ranking found;
    double *by_row;         /* one class's influences; NULL where their squares suffice */
    const double *totals;   /* of each class */
    const double *balanced; /* row weights that give each class the same total */
} ranker;

static void add_to_overall(ranker *self, rx_statistic statistic) {
    double *overall = self->found.influence[statistic];
    if (overall)
        for (size_t row = 0; row < self->task->truth->rows; row++)
            overall[row] += self->by_row[row];
}

/* Hand and Till's mean over pairs of classes is the mean over classes of the AUC against the rest,
 * once all classes weigh the same. */
static double one_against_one_auc(ranker *self, const rx_sorted_scores *order) {
    rx_sorted_scores even = rx_reweighted(*order, self->balanced);
    double auc = sum_ranking(&even, false).auc;
    if (self->by_row) {
        auc_influence(&even, (placement_scale){auc, 1 / even.positives},
                      (placement_scale){auc, 1 / even.negatives}, self->by_row);
        add_to_overall(self, RX_ROC_AUC_OVO);
    }
    return auc;
}

/* Converts influences under balanced weights into those of rows. A row cannot change its class's
 * share of the weight, so the class's mean influence is taken off. */
static void centre_within_classes(const ranker *self, double *influence) {
    const rx_truth *truth = self->task->truth;
    double *means = RX_NEW(self->task->arena, double, self->task->outcome->classes);
    for (size_t row = 0; row < truth->rows; row++)
        means[truth->labels[row]] += self->balanced[row] * influence[row];
    for (size_t row = 0; row < truth->rows; row++) {
        placement_scale own = delong_scale(0, self->totals[truth->labels[row]]);
        influence[row] = (influence[row] - means[truth->labels[row]]) * own.scale;
    }
}

static void rank_class(ranker *self, const rx_sorted_scores *order, rx_rank_value *values) {
    const rx_ranking_task *task = self->task;
    ranking_sums sums = sum_ranking(order, task->sampling_weights);
    values[RX_ROC_AUC].value = sums.auc;
    values[RX_AVERAGE_PRECISION].value = sums.average_precision;
    /* The bias arises because each positive counts itself among the rows at or above it. */
    values[RX_AVERAGE_PRECISION].bias = sums.self_gain / order->positives;
    values[RX_KS].value = sums.ks;
    if (self->balanced)
        values[RX_ROC_AUC_OVO].value = one_against_one_auc(self, order);
    for (rx_statistic each = RX_ROC_AUC; each <= RX_AVERAGE_PRECISION; each++) {
        if (!wants(task, each) || !(task->squares || task->influence))
            continue;
        rx_moments of_rows =
            each == RX_ROC_AUC
                ? auc_influence(order, delong_scale(sums.auc, order->positives),
                                delong_scale(sums.auc, order->negatives), self->by_row)
                : precision_influence(order, sums, self->by_row);
        set_powers(task, self->by_row, of_rows, &values[each]);
        add_to_overall(self, each);
    }
}

static void average_classes(ranker *self, rx_statistic statistic) {
    const rx_ranking_task *task = self->task;
    rx_rank_value *overall = &self->found.overall[statistic];
    rx_mean mean = {0};
    double bias = 0;
    for (size_t column = 0; column < task->outcome->classes; column++) {
        rx_mean_add(&mean, self->found.of_column[column][statistic].value, 1);
        bias += self->found.of_column[column][statistic].bias;
    }
    *overall = (rx_rank_value){rx_mean_value(mean), rx_divide(bias, mean.weight), NAN, NAN, NAN};
    double *influence = self->found.influence[statistic];
    if (!influence || mean.weight == 0)
        return;
    for (size_t row = 0; row < task->truth->rows; row++)
        influence[row] /= mean.weight;
    if (statistic == RX_ROC_AUC_OVO)
        centre_within_classes(self, influence);
    set_powers(task, influence, powers_of(task->truth->rows, influence, task->truth->weights),
               overall);
}

static ranker ranker_new(const rx_ranking_task *task) {
    const rx_truth *truth = task->truth;
    size_t columns = rx_score_columns(task->outcome);
    ranker self = {.task = task};
    self.found.of_column = rx_alloc(task->arena, columns, sizeof *self.found.of_column);
    bool keeps_rows = task->influence || (task->squares && columns > 1);
    if (keeps_rows || (task->squares && task->groups.count))
        self.by_row = RX_NEW(task->arena, double, truth->rows);
    for (rx_statistic each = RX_ROC_AUC; each <= RX_ROC_AUC_OVO; each++) {
        if (keeps_rows && wants(task, each) && each != RX_KS)
            self.found.influence[each] = RX_NEW(task->arena, double, truth->rows);
        for (size_t column = 0; column < columns; column++)
            self.found.of_column[column][each] = (rx_rank_value){NAN, 0, NAN, NAN, NAN};
    }
    if (columns == 1)
        return self;
    self.totals = rx_class_totals(task->arena, truth, columns);
    if (wants(task, RX_ROC_AUC_OVO)) {
        double *balanced = RX_NEW(task->arena, double, truth->rows);
        for (size_t row = 0; row < truth->rows; row++)
            balanced[row] = rx_row_weight(truth, row) / self.totals[truth->labels[row]];
        self.balanced = balanced;
    }
    return self;
}

rx_ranking rx_rank(const rx_ranking_task *task) {
    ranker self = ranker_new(task);
    size_t columns = rx_score_columns(task->outcome);
    for (size_t column = 0; column < columns; column++) {
        if (self.totals && self.totals[column] == 0)
            continue;
        rx_sorted_scores order =
            rx_sort_series(task->arena, rx_series_of(task->outcome, task->truth, task->scores,
                                                     task->scores->raw, column));
        if (order.positives > 0 && order.negatives > 0)
            rank_class(&self, &order, self.found.of_column[column]);
        if (task->visit)
            task->visit(task->context, column, &order);
        rx_release_order(order);
    }
    for (rx_statistic each = RX_ROC_AUC; each <= RX_ROC_AUC_OVO; each++)
        if (columns == 1)
            self.found.overall[each] = self.found.of_column[0][each];
        else
            average_classes(&self, each);
    return self.found;
}
