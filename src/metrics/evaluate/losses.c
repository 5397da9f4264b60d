/* Evaluates the mean losses, with intervals that allow for their long right tail. */
#include "metrics/evaluate/evaluator.h"
#include "metrics/uncertainty/cost_limits.h"

#include "metrics/uncertainty/small_samples.h"

/* The work on one metric, whose measures are `count` from `first`. */
typedef struct {
    const rx_evaluator *self;
    size_t first, count;
    rx_moments *moments; /* [fold][measure - first] */
} loss_job;

static rx_row_loss loss_of(const rx_evaluator *self, size_t index) {
    const rx_measure *measure = &self->evaluation->measures[index];
    return (rx_row_loss){measure->metric, .class_index = measure->class_index};
}

static void measure_fold(void *context, size_t index, size_t worker) {
    (void)worker;
    const loss_job *job = context;
    size_t fold = index / job->count, measure = job->first + index % job->count;
    rx_row_loss loss = loss_of(job->self, measure);
    rx_fold_scores scored = rx_some_folds(&job->self->scored, fold, 1);
    job->moments[index] = rx_loss_moments(job->self->scratch, loss, &scored);
    rx_fold_values(job->self, measure)[fold] =
        rx_loss_metric(loss.metric, &scored, job->moments[index]);
}

/* `of_rows` are the loss's moments, or NULL if they are yet to be found. */
static rx_sampling_error sampling_error_of(const rx_evaluator *self, rx_row_loss loss,
                                           const rx_fold_scores *scored,
                                           const rx_moments *of_rows) {
    size_t groups = self->study->group_count;
    bool classic = self->study->classic_intervals;
    if (!groups) /* on rows, Hall's correction is enough for the tail of a mean loss */
        return of_rows ? rx_error_of_mean(*of_rows)
                       : rx_error_of_loss(rx_loss_moments(self->scratch, loss, scored), classic);
    rx_moments of_groups = {0};
    double *influences = rx_group_influences(self->scratch, loss, scored, groups, &groups);
    rx_moments_add(&of_groups, groups, influences, NULL);
    rx_release(influences);
    return rx_error_of_loss(of_groups, classic);
}

/* By the delta method, on the logarithm of the share that is left unexplained. */
static rx_estimate r2_interval(const rx_evaluator *self, const rx_metric *metric,
                               const rx_fold_scores *scored, double r2) {
    rx_target_moments target = rx_target_moments_of(scored);
    rx_row_loss loss = {metric, RX_NONE, target.mean, 1 - r2};
    rx_estimate shift = rx_symmetric_interval(0, sampling_error_of(self, loss, scored, NULL),
                                              self->study->confidence);
    double factor = r2 < 1 ? exp(shift.high / ((1 - r2) * target.variance)) : 1;
    return (rx_estimate){r2, 1 - (1 - r2) * factor, 1 - (1 - r2) / factor};
}

static rx_estimate mean_loss_interval(const rx_evaluator *self, rx_row_loss loss,
                                      const rx_fold_scores *scored, rx_moments losses) {
    rx_sampling_error sampling = sampling_error_of(self, loss, scored, &losses);
    if (loss.metric->needs_costs && !self->study->classic_intervals)
        return rx_cost_interval(losses.sum / losses.weight, sampling, rx_cost_stakes_of(scored),
                                self->study->confidence);
    rx_estimate mean =
        rx_skewed_interval(losses.sum / losses.weight, sampling, self->study->confidence);
    /* A sum over the classes is greatest when two are wholly wrong: the true and the predicted. */
    bool summed = loss.metric->summed_overall && loss.class_index == RX_NONE &&
                  scored->outcome->kind == RX_MANY_CLASSES;
    mean = rx_within(mean, loss.metric->least, loss.metric->most * (summed ? 2 : 1));
    if (loss.metric->scale == RX_ROOT_MEAN_LOSS)
        return (rx_estimate){sqrt(mean.value), sqrt(mean.low), sqrt(mean.high)};
    return mean;
}

static void measure_repeat(void *context, size_t index, size_t worker) {
    (void)worker;
    const loss_job *job = context;
    const rx_evaluator *self = job->self;
    size_t repeat = index / job->count, offset = index % job->count;
    const size_t *start = &self->repeat_starts[repeat];
    rx_moments all = {0};
    for (size_t fold = start[0]; fold < start[1]; fold++)
        rx_moments_merge(&all, job->moments[fold * job->count + offset]);

    rx_row_loss loss = loss_of(self, job->first + offset);
    rx_fold_scores scored = rx_repeat_scores(self, repeat);
    rx_estimate *estimate = &rx_repeat_estimates(self, job->first + offset)[repeat];
    estimate->value = rx_loss_metric(loss.metric, &scored, all);
    if (!self->with_intervals || !isfinite(estimate->value))
        return;
    if (loss.metric->interval == RX_DELTA_INTERVAL)
        *estimate = r2_interval(self, loss.metric, &scored, estimate->value);
    else if (loss.metric->interval == RX_SKEWED_T_INTERVAL)
        *estimate = mean_loss_interval(self, loss, &scored, all);
}

void rx_evaluate_losses(rx_evaluator *self) {
    size_t folds = self->scored.fold_count;
    for (size_t first = 0, count; first < self->evaluation->measure_count; first += count) {
        const rx_metric *metric = self->evaluation->measures[first].metric;
        count = rx_measures_per_metric(metric, self->study->outcome);
        if (!metric->of_rows || (metric->needs_probabilities && !self->scored.scores->probability))
            continue;
        loss_job job = {self, first, count, RX_NEW(self->scratch, rx_moments, folds * count)};
        rx_parallel_for(folds * count, measure_fold, &job);
        rx_parallel_for(self->repeats * count, measure_repeat, &job);
    }
}
