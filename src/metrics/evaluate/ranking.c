/* Evaluates the ranking metrics as means over folds, with their intervals, curves and gains. */
#include "metrics/evaluate/evaluator.h"

#include "metrics/uncertainty/small_samples.h"

/* Rows that are ranked together: a fold, or a whole repeat. */
typedef struct {
    const rx_evaluator *self;
    size_t fold; /* RX_NONE if pooled */
    size_t repeat;
    bool auc_only; /* a repeat beside its folds, for the pooled AUC */
    double groups; /* per class */
    rx_ranking ranking;
    rx_curve *curves;      /* by column */
    const rx_truth *truth; /* while it is being ranked */
    const rx_gain *gains;
} ranked_set;

/* Where the probabilities are in the order of the raw scores, this spares the calibration a sort.
 */
static void keep_deciles(const ranked_set *own, size_t column, const rx_sorted_scores *order) {
    const rx_evaluator *self = own->self;
    rx_fold_scores scored = rx_fold_or_repeat(self, own->fold, own->repeat);
    for (size_t fold = 0; fold < scored.fold_count; fold++)
        if (scored.scores[fold].log_odds != scored.scores[fold].raw ||
            (scored.scores[fold].constant && scored.fold_count > 1))
            return;
    rx_arena *arena = rx_arena_new(self->scratch);
    rx_truth rows = {0};
    for (size_t fold = 0; fold < scored.fold_count; fold++)
        rows.rows += scored.folds[fold].truth.rows;
    double *deciles = RX_NEW(self->scratch, double, RX_BINS - 1);
    rx_quantiles(order, rx_pooled_series(arena, &scored, &rows, RX_PROBABILITIES, column), RX_BINS,
                 deciles);
    *rx_known_deciles(self, own->fold, own->repeat, column) = deciles;
    rx_arena_free(arena);
}

static void visit_order(void *context, size_t column, const rx_sorted_scores *order) {
    ranked_set *own = context;
    const rx_evaluator *self = own->self;
    const rx_outcome *outcome = self->study->outcome;
    if (outcome->kind == RX_TWO_CLASSES && !own->auc_only)
        own->gains = rx_gains(self->scratch, own->truth, order);
    if (order->positives == 0 || order->negatives == 0)
        return;
    keep_deciles(own, column, order);
    if (own->auc_only)
        return;
    own->curves[column].class_index = rx_reported_class(outcome, column);
    own->curves[column].fold = own->fold;
    rx_trace_curve(self->arena, order, &own->curves[column]);
}

static void rank_set(void *context, size_t index, size_t worker) {
    (void)worker;
    ranked_set *own = (ranked_set *)context + index;
    const rx_evaluator *self = own->self;
    rx_arena *arena = rx_arena_new(self->scratch);
    rx_fold_scores scored = rx_fold_or_repeat(self, own->fold, own->repeat);
    rx_truth truth = rx_pooled_truth(arena, &scored);
    rx_scores scores = rx_pooled_ranking_scores(arena, &scored, &truth);
    rx_fold_groups groups = rx_fold_groups_of(arena, &truth, scored.outcome->classes);
    rx_ranking_task task = {arena, scored.outcome, &truth, &scores, groups, .statistics = ~0U};
    task.squares = self->with_intervals;
    if (own->auc_only)
        task.statistics = 1U << RX_ROC_AUC;
    task.sampling_weights = self->study->sampling_weights;
    task.visit = visit_order;
    task.context = own;
    size_t columns = rx_score_columns(scored.outcome);
    own->truth = &truth;
    own->groups = groups.per_class;
    own->curves = RX_NEW(self->scratch, rx_curve, columns);
    own->ranking = rx_rank(&task);
    own->truth = NULL;
    own->ranking.of_column =
        rx_copy(self->scratch, own->ranking.of_column, columns, sizeof *own->ranking.of_column);
    rx_arena_free(arena);
}

static rx_rank_value value_in(const ranked_set *set, rx_statistic statistic, size_t class_index) {
    const rx_ranking *ranking = &set->ranking;
    return (class_index == RX_NONE ? ranking->overall : ranking->of_column[class_index])[statistic];
}

/* Average precision is a mean of proportions over the positives. It gets Wilson's interval, centred
 * on the value less its bias, for the number of trials that matches the jackknife variance. If that
 * variance is 0, the trials are the positives. */
static rx_estimate precision_interval(double value, const rx_fold_mean *mean, double positives,
                                      double confidence) {
    rx_sampling_error sampling = rx_fold_mean_error(mean);
    if (isnan(sampling.variance))
        return rx_point_estimate(value);
    double centre = fmax(0, value - mean->bias / mean->folds);
    double trials = centre * (1 - centre) / sampling.variance;
    rx_estimate found =
        rx_wilson(centre, trials > 0 && sampling.variance > 1e-20 ? trials : positives,
                  rx_critical_value(confidence, sampling.df));
    return (rx_estimate){value, found.low, fmax(found.high, value)};
}

/* The held-out rows of a measure's class in one repeat; for a mean over classes, all rows. */
static double positives_of(const rx_evaluator *self, size_t class_index) {
    const rx_outcome *outcome = self->study->outcome;
    size_t wanted = outcome->kind == RX_TWO_CLASSES ? outcome->positive : class_index;
    if (wanted != RX_NONE)
        return rx_held_out_rows_of(self->evaluation, outcome->classes, wanted);
    double sum = 0;
    for (size_t cell = 0; cell < outcome->classes * outcome->classes; cell++)
        sum += self->evaluation->confusion[cell];
    return sum;
}

/* The held-out rows of the rarest class among those that a measure tells apart. */
static double rarest_rows(const rx_evaluator *self, size_t class_index) {
    size_t classes = self->study->outcome->classes;
    double all = 0, fewest = INFINITY;
    for (size_t k = 0; k < classes; k++) {
        double rows = rx_held_out_rows_of(self->evaluation, classes, k);
        all += rows;
        if (rows > 0 && (class_index == RX_NONE || class_index == k))
            fewest = fmin(fewest, rows);
    }
    return fmin(fewest, all - fewest);
}

static rx_fold_mean gather(const ranked_set *sets, size_t count, rx_statistic statistic,
                           size_t class_index, bool by_group) {
    rx_fold_mean mean = {0};
    for (const ranked_set *own = sets; own < sets + count; own++)
        rx_fold_mean_add(&mean, value_in(own, statistic, class_index), by_group ? own->groups : 0);
    return mean;
}

static rx_estimate with_interval(const rx_evaluator *self, const rx_measure *measure, double value,
                                 const rx_fold_mean *mean) {
    const rx_metric *metric = measure->metric;
    double confidence = self->study->confidence;
    if (!self->with_intervals || metric->interval == RX_NO_INTERVAL)
        return rx_point_estimate(value);
    if (metric->interval == RX_JACKKNIFE_INTERVAL)
        return precision_interval(value, mean, positives_of(self, measure->class_index),
                                  confidence);
    bool classic = self->study->classic_intervals;
    rx_sampling_error sampling = rx_error_of_auc(mean, classic);
    if (classic)
        return rx_within(rx_symmetric_interval(value, sampling, confidence), metric->least,
                         metric->most);
    double units = mean->groups > 0 ? mean->groups : rarest_rows(self, measure->class_index);
    return rx_auc_interval(value, sampling, units, confidence);
}

/* Goes backwards, so that a metric's classes come before the overall value that averages them.
 * `whole` is the repeat as one set. */
static void estimate_repeat(const rx_evaluator *self, const ranked_set *sets, size_t count,
                            const ranked_set *whole) {
    rx_mean of_classes = {0};
    for (size_t i = self->evaluation->measure_count; i-- > 0;) {
        const rx_measure *measure = &self->evaluation->measures[i];
        if (measure->metric->family != RX_FROM_RANKING)
            continue;
        rx_statistic statistic = measure->metric->statistic;
        for (const ranked_set *own = sets; own < sets + count && own->fold != RX_NONE; own++)
            rx_fold_values(self, i)[own->fold] =
                value_in(own, statistic, measure->class_index).value;
        rx_fold_mean mean = measure->metric->pools_folds
                                ? gather(whole, 1, statistic, RX_NONE, true)
                                : gather(sets, count, statistic, measure->class_index, true);
        double value = rx_divide(mean.sum, mean.folds);
        if (measure->class_index != RX_NONE) {
            rx_mean_add(&of_classes, value, 1);
        } else if (of_classes.weight > 0) { /* the same value, unless some folds lack a class */
            value = rx_mean_value(of_classes);
            of_classes = (rx_mean){0};
        }
        rx_repeat_estimates(self, i)[sets->repeat] = with_interval(self, measure, value, &mean);
    }
}

/* The band around a mean of the classes' curves is that of one curve with the same variance. With
 * groups, the numbers of rows are divided by the design effect of the AUC. */
static void add_mean_curves(const rx_evaluator *self, double design_effect) {
    const rx_outcome *outcome = self->study->outcome;
    double total = 0, present = 0, per_positive = 0, per_negative = 0;
    for (size_t cell = 0; cell < outcome->classes * outcome->classes; cell++)
        total += self->evaluation->confusion[cell];
    for (size_t column = 0; column < rx_score_columns(outcome); column++) {
        double positives = positives_of(self, rx_reported_class(outcome, column));
        if (positives > 0) {
            present++;
            per_positive += 1 / positives;
            per_negative += 1 / (total - positives);
        }
    }
    bool has_band = self->with_intervals && !self->scored.scores->constant;
    double scale = has_band ? present * present / design_effect : NAN;
    /* The design effect is itself estimated, from the groups of both classes. */
    bool estimated = self->study->group_count && !self->study->classic_intervals;
    double df = estimated ? 2 * self->evaluation->auc_error.df : INFINITY;
    rx_average_curves(self->arena, self->evaluation, scale / per_positive, scale / per_negative,
                      rx_critical_value(self->study->confidence, df));
}

static rx_gain *add_up_gains(const rx_evaluator *self, const ranked_set *sets, size_t count) {
    rx_gain *gains = RX_NEW(self->arena, rx_gain, RX_GAIN_STEPS);
    for (const ranked_set *own = sets; own < sets + count; own++)
        for (size_t step = 0; step < RX_GAIN_STEPS; step++)
            gains[step] = rx_gain_plus(gains[step], 1 / (double)self->repeats, own->gains[step]);
    return gains;
}

void rx_evaluate_ranking(rx_evaluator *self) {
    rx_evaluation *evaluation = self->evaluation;
    bool pooled = evaluation->ranking_pooled = !rx_folds_can_rank(&self->scored);
    size_t count = pooled ? self->repeats : self->scored.fold_count;
    ranked_set *sets = RX_NEW(self->scratch, ranked_set, count + self->repeats);
    for (size_t i = 0, repeat = 0; i < count; i++) {
        repeat += i == self->repeat_starts[repeat + 1];
        sets[i] = (ranked_set){self, pooled ? RX_NONE : i, .repeat = pooled ? i : repeat};
    }
    rx_parallel_long_jobs(count, rank_set, sets);
    if (self->study->outcome->kind == RX_TWO_CLASSES)
        evaluation->gains = add_up_gains(self, sets, count);
    ranked_set *wholes = sets; /* right as they are, if each repeat is one set */
    if (count > self->repeats && self->study->outcome->kind == RX_TWO_CLASSES) {
        wholes = sets + count;
        for (size_t repeat = 0; repeat < self->repeats; repeat++)
            wholes[repeat] = (ranked_set){self, RX_NONE, repeat, .auc_only = true};
        rx_parallel_for(self->repeats, rank_set, wholes);
    }

    const size_t *starts = self->repeat_starts;
    for (size_t repeat = 0; repeat < self->repeats; repeat++)
        estimate_repeat(self, sets + (pooled ? repeat : starts[repeat]),
                        pooled ? 1 : starts[repeat + 1] - starts[repeat], wholes + repeat);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < rx_score_columns(self->study->outcome); column++)
            if (sets[i].curves[column].count)
                *RX_PUSH(self->arena, evaluation->curves, evaluation->curve_count) =
                    sets[i].curves[column];

    rx_fold_mean of_groups = gather(sets, pooled ? 1 : starts[1], RX_ROC_AUC, RX_NONE, true);
    rx_fold_mean of_rows = gather(sets, pooled ? 1 : starts[1], RX_ROC_AUC, RX_NONE, false);
    evaluation->auc_error = rx_error_of_auc(&of_groups, self->study->classic_intervals);
    add_mean_curves(self, fmax(1, rx_divide(evaluation->auc_error.variance,
                                            rx_fold_mean_error(&of_rows).variance)));
}
