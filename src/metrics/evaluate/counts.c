/* Evaluates the metrics of the confusion matrix, with intervals from Wilson's formula, the
 * bootstrap and the jackknife. */
#include "metrics/evaluate/evaluator.h"

#include <gsl/gsl_cdf.h>

typedef struct {
    rx_evaluator *self;
    size_t measures;     /* how many come from counts; they are the first */
    rx_crosstab *tables; /* by fold */
} count_job;

static rx_ratio ratio_of(const rx_evaluator *self, size_t index, const rx_confusion *confusion) {
    const rx_measure *measure = &self->evaluation->measures[index];
    return rx_count_ratio(measure->metric, self->study->outcome, confusion, measure->class_index,
                          self->study->beta);
}

static bool is_mean_over_classes(const rx_evaluator *self, size_t index) {
    const rx_measure *measure = &self->evaluation->measures[index];
    return self->study->outcome->kind == RX_MANY_CLASSES && measure->class_index == RX_NONE &&
           !measure->metric->of_counts_overall;
}

static bool is_proportion(const rx_evaluator *self, size_t index) {
    return self->evaluation->measures[index].metric->interval == RX_WILSON_INTERVAL &&
           !is_mean_over_classes(self, index);
}

static void count_fold(void *context, size_t fold, size_t worker) {
    (void)worker;
    const count_job *job = context;
    const rx_evaluator *self = job->self;
    rx_fold_scores scored = rx_some_folds(&self->scored, fold, 1);
    job->tables[fold] = rx_cross_tabulate(self->scratch, &scored, NULL, 0);
    rx_confusion confusion = rx_confusion_new(self->scratch, scored.outcome->classes);
    rx_confusion_fill(&confusion, &job->tables[fold], false);
    for (size_t i = 0; i < job->measures; i++)
        rx_fold_values(self, i)[fold] = rx_ratio_value(ratio_of(self, i, &confusion));
    rx_release(confusion.of_class);
}

/* Gives each measure's values in `draws` resamples, or NULL where Wilson's interval needs none. */
static double **resample(rx_arena *arena, const count_job *job, rx_bootstrap *bootstrap,
                         size_t draws) {
    double **replicates = RX_NEW(arena, double *, job->measures);
    for (size_t i = 0; i < job->measures; i++)
        if (bootstrap->source.by_group || !is_proportion(job->self, i))
            replicates[i] = RX_NEW(arena, double, draws);
    rx_confusion confusion = rx_confusion_new(arena, job->self->study->outcome->classes);
    for (size_t draw = 0; draw < draws; draw++) {
        rx_bootstrap_draw(bootstrap);
        rx_confusion_fill(&confusion, &bootstrap->drawn, false);
        for (size_t i = 0; i < job->measures; i++)
            if (replicates[i]) { /* x / 0 stays infinite, as the upper end of a likelihood ratio */
                rx_ratio ratio = ratio_of(job->self, i, &confusion);
                replicates[i][draw] = ratio.top / ratio.bottom;
            }
    }
    return replicates;
}

/* Wilson's interval for as many independent rows as would vary as much as the groups do, but for no
 * more than the `rows` that there are (Korn and Graubard 1998). Where nothing varies, each group
 * counts as one row. */
static rx_estimate grouped_proportion(double share, double variance, double rows, double groups,
                                      double confidence) {
    double trials = variance > 1e-24 ? share * (1 - share) / variance : groups;
    return rx_wilson(share, fmin(trials, rows), rx_critical_value(confidence, groups - 1));
}

/* Limits that stay within the metric's range and lean away from its ends: Wilson's between two
 * ends, and limits on the log scale above 0. */
static rx_estimate bounded_interval(const rx_metric *metric, double value,
                                    rx_sampling_error sampling, double confidence) {
    double width = metric->most - metric->least, share = (value - metric->least) / width;
    if (share > 0 && share < 1 && sampling.variance > 0) {
        rx_estimate found =
            rx_wilson(share, share * (1 - share) * width * width / sampling.variance,
                      rx_critical_value(confidence, sampling.df));
        return (rx_estimate){value, metric->least + width * found.low,
                             metric->least + width * found.high};
    }
    rx_estimate plain = rx_symmetric_interval(value, sampling, confidence);
    if (metric->least != 0 || isfinite(width) || value == 0)
        return rx_within(plain, metric->least, metric->most);
    double factor = exp((plain.high - value) / value);
    return (rx_estimate){value, value / factor, value * factor};
}

static bool predicts_every_class(const rx_confusion *confusion) {
    for (size_t k = 0; k < confusion->classes; k++)
        if (confusion->of_class[k].tp + confusion->of_class[k].fp == 0)
            return false;
    return true;
}

/* `observed` counts the observations in each cell. */
static void add_jackknife_intervals(rx_arena *arena, const count_job *job, size_t repeat,
                                    rx_crosstab table, const rx_confusion *observed) {
    const rx_evaluator *self = job->self;
    rx_jackknife jackknife = rx_jackknife_new(arena, table, observed->classes);
    size_t clusters = jackknife.clusters;
    rx_ratio *rests = RX_NEW(arena, rx_ratio, job->measures * clusters);
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        rx_jackknife_next(&jackknife);
        for (size_t i = 0; i < job->measures; i++)
            rests[i * clusters + cluster] = ratio_of(self, i, &jackknife.rest);
    }
    double *replicates = RX_NEW(arena, double, clusters), confidence = self->study->confidence;
    for (size_t i = 0; i < job->measures; i++) {
        rx_estimate *estimate = &rx_repeat_estimates(self, i)[repeat];
        if (isnan(estimate->value))
            continue;
        /* A proportion rests only on the clusters that add to its denominator. */
        double undiminished =
            ratio_of(self, i, &jackknife.all).bottom * rx_jackknife_scale(&jackknife) * (1 - 1e-12);
        double holders = 0;
        for (size_t cluster = 0; cluster < clusters; cluster++) {
            rx_ratio rest = rests[i * clusters + cluster];
            replicates[cluster] = rest.top / rest.bottom;
            holders += rest.bottom < undiminished;
        }
        rx_sampling_error sampling = rx_jackknife_error(estimate->value, replicates, clusters);
        *estimate =
            is_proportion(self, i)
                ? grouped_proportion(estimate->value, sampling.variance,
                                     ratio_of(self, i, observed).bottom, holders, confidence)
                : bounded_interval(self->evaluation->measures[i].metric, estimate->value, sampling,
                                   confidence);
        /* No hit, or no error, in any group leaves the jackknife nothing to vary. Each group then
         * counts as one trial, unless the model never gives some answer and so is rightly sure. */
        const rx_metric *metric = self->evaluation->measures[i].metric;
        double width = metric->most - metric->least;
        if (estimate->low == estimate->high && isfinite(width) && predicts_every_class(observed)) {
            double trials = holders > 1 ? holders : (double)clusters;
            rx_estimate found = grouped_proportion((estimate->value - metric->least) / width, 0,
                                                   trials, trials, confidence);
            estimate->low = metric->least + width * found.low;
            estimate->high = metric->least + width * found.high;
        }
    }
}

/* With few groups the percentile interval is too narrow, as a z interval is beside a t interval.
 * This is the higher level that makes up for it: the expanded percentile interval of
 * Hesterberg (2015). */
static double expanded_level(double confidence, double groups) {
    double critical = rx_critical_value(confidence, groups - 1) * sqrt(groups / (groups - 1));
    return isnan(critical) ? NAN : 1 - 2 * gsl_cdf_ugaussian_Q(critical);
}

static void add_bootstrap_intervals(rx_arena *arena, const count_job *job, size_t repeat,
                                    rx_crosstab table, const rx_confusion *observed) {
    const rx_evaluator *self = job->self;
    double confidence = self->study->confidence, normal = rx_critical_value(confidence, INFINITY);
    uint64_t key = rx_random_key(self->study->seed, "bootstrap", repeat, 0);
    rx_bootstrap bootstrap = observed->classes == 2 && !self->study->classic_intervals
                                 ? rx_bayesian_bootstrap_new(arena, table, key)
                                 : rx_bootstrap_new(arena, table, key);
    size_t draws = rx_bootstrap_size(table.count, observed->classes, 1);
    double **replicates = resample(arena, job, &bootstrap, draws);
    double level = table.by_group ? expanded_level(confidence, bootstrap.units) : confidence;
    for (size_t i = 0; i < job->measures; i++) {
        rx_estimate *estimate = &rx_repeat_estimates(self, i)[repeat];
        double rows = ratio_of(self, i, observed).bottom;
        if (isnan(estimate->value))
            continue;
        if (!replicates[i]) {
            *estimate = rx_wilson(estimate->value, rows, normal);
        } else if (is_proportion(self, i)) {
            double sd = rx_summarise(replicates[i], draws).sd, groups = bootstrap.units;
            *estimate = grouped_proportion(estimate->value, sd * sd * rx_divide(groups, groups - 1),
                                           rows, groups, confidence);
        } else {
            rx_estimate found = rx_percentile_interval(replicates[i], draws, level);
            /* The ratios of small classes are biased in every resample. A mean over many classes
             * keeps that bias while its variance shrinks, so the limits are shifted back. */
            double bias = is_mean_over_classes(self, i)
                              ? rx_summarise(replicates[i], draws).mean - estimate->value
                              : 0;
            if (!isnan(found.low))
                *estimate = (rx_estimate){estimate->value, fmin(found.low - bias, estimate->value),
                                          fmax(found.high - bias, estimate->value)};
            *estimate = rx_within(*estimate, found.low >= 0 ? 0 : -INFINITY,
                                  found.high <= 1 && estimate->value <= 1 ? 1 : INFINITY);
        }
    }
}

/* A sampling weight does not say how many observations a row is: it is one. */
static void count_without_weights(rx_arena *arena, rx_fold_scores scored, rx_confusion *confusion) {
    rx_held_out *folds = rx_copy(arena, scored.folds, scored.fold_count, sizeof *folds);
    for (size_t fold = 0; fold < scored.fold_count; fold++)
        folds[fold].truth.weights = NULL;
    scored.folds = folds;
    rx_crosstab table = rx_cross_tabulate(arena, &scored, NULL, 0);
    rx_confusion_fill(confusion, &table, false);
}

static void count_repeat(void *context, size_t repeat, size_t worker) {
    (void)worker;
    const count_job *job = context;
    const rx_evaluator *self = job->self;
    rx_arena *arena = rx_arena_new(self->scratch);
    rx_fold_scores scored = rx_repeat_scores(self, repeat);
    size_t groups = self->study->group_count;
    rx_crosstab table = !groups && scored.fold_count == 1
                            ? job->tables[self->repeat_starts[repeat]]
                            : rx_cross_tabulate(arena, &scored, NULL, groups);
    rx_confusion confusion = rx_confusion_new(arena, scored.outcome->classes);
    rx_confusion_fill(&confusion, &table, false);
    for (size_t i = 0; i < job->measures; i++)
        rx_repeat_estimates(self, i)[repeat].value = rx_ratio_value(ratio_of(self, i, &confusion));
    if (self->with_intervals) {
        if (self->study->sampling_weights)
            count_without_weights(arena, scored, &confusion);
        if (groups && !self->study->classic_intervals)
            add_jackknife_intervals(arena, job, repeat, table, &confusion);
        else
            add_bootstrap_intervals(arena, job, repeat, table, &confusion);
    }
    rx_arena_free(arena);
}

void rx_evaluate_counts(rx_evaluator *self) {
    rx_evaluation *evaluation = self->evaluation;
    size_t folds = self->scored.fold_count, classes = self->study->outcome->classes;
    count_job job = {self, 0, RX_NEW(self->scratch, rx_crosstab, folds)};
    while (evaluation->measures[job.measures].metric->family == RX_FROM_COUNTS)
        job.measures++;
    rx_parallel_for(folds, count_fold, &job);
    rx_parallel_for(self->repeats, count_repeat, &job);

    evaluation->confusion = RX_NEW(self->arena, double, classes *classes);
    for (size_t fold = 0; fold < folds; fold++)
        for (size_t i = 0; i < job.tables[fold].count; i++) {
            rx_crosstab_cell cell = job.tables[fold].cells[i];
            evaluation->confusion[cell.actual * classes + cell.predicted] += cell.weight;
        }
    for (size_t i = 0; i < classes * classes; i++)
        evaluation->confusion[i] /= (double)self->repeats;
}
