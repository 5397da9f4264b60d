/* Mean losses, with intervals that allow for their long right tail. */
#include "metrics/measures/losses.h"
#include "base/parallel.h"
#include "metrics/evaluate/evaluator.h"

typedef struct {
    const rx_sheet *sheet;
    const rx_metric *metric;
    size_t slots;
    rx_moments *moments; /* [fold][slot] */
} loss_job;

static rx_row_loss loss_of(const loss_job *job, size_t slot) {
    return (rx_row_loss){.statistic = job->metric->statistic,
                         .class_index = rx_class_of_slot(slot)};
}

static void measure_fold(void *context, size_t index, size_t worker) {
    (void)worker;
    const loss_job *job = context;
    size_t fold = index / job->slots, slot = index % job->slots;
    rx_fold_scores answers = rx_some_folds(&job->sheet->answers, fold, 1);
    job->moments[index] = rx_loss_moments(job->sheet->scratch, loss_of(job, slot), &answers);
    rx_fold_values(job->sheet, job->metric, slot)[fold] =
        rx_loss_metric(job->metric->statistic, &answers, job->moments[index]);
}

/* `of_rows` are the loss's moments, or NULL if they are yet to be found. */
static rx_spread spread_of(const rx_sheet *sheet, rx_row_loss loss, const rx_fold_scores *answers,
                           const rx_moments *of_rows) {
    size_t groups = sheet->study->group_count;
    if (!groups)
        return rx_spread_of_mean(of_rows ? *of_rows
                                         : rx_loss_moments(sheet->scratch, loss, answers));
    rx_moments of_groups = {0};
    double *pulls = rx_group_pulls(sheet->scratch, loss, answers, groups, &groups);
    rx_moments_add(&of_groups, groups, pulls, NULL);
    rx_release(pulls);
    return rx_spread_of_mean(of_groups);
}

/* By the delta method, on the logarithm of the share that is left unexplained. */
static rx_estimate r2_interval(const rx_sheet *sheet, const rx_fold_scores *answers, double r2) {
    rx_target_spread target = rx_target_spread_of(answers);
    rx_row_loss loss = {RX_R2, RX_NONE, target.mean, 1 - r2};
    rx_estimate shift =
        rx_symmetric_interval(0, spread_of(sheet, loss, answers, NULL), sheet->study->confidence);
    double factor = r2 < 1 ? exp(shift.high / ((1 - r2) * target.variance)) : 1;
    return (rx_estimate){r2, 1 - (1 - r2) * factor, 1 - (1 - r2) / factor};
}

static void measure_repeat(void *context, size_t index, size_t worker) {
    (void)worker;
    const loss_job *job = context;
    const rx_sheet *sheet = job->sheet;
    size_t repeat = index / job->slots, slot = index % job->slots;
    rx_statistic statistic = job->metric->statistic;
    rx_fold_scores answers = rx_sheet_repeat(sheet, repeat);
    rx_moments all = {0};
    for (size_t fold = sheet->repeat_starts[repeat]; fold < sheet->repeat_starts[repeat + 1];
         fold++)
        rx_moments_merge(&all, job->moments[fold * job->slots + slot]);

    rx_estimate *estimate = &rx_repeat_estimates(sheet, job->metric, slot)[repeat];
    estimate->value = rx_loss_metric(statistic, &answers, all);
    if (!sheet->with_intervals || !isfinite(estimate->value))
        return;
    if (statistic == RX_R2) {
        *estimate = r2_interval(sheet, &answers, estimate->value);
        return;
    }
    rx_spread spread = spread_of(sheet, loss_of(job, slot), &answers, &all);
    rx_estimate mean = rx_skewed_interval(all.sum / all.weight, spread, sheet->study->confidence);
    double most = statistic != RX_BRIER ? INFINITY : job->slots > 1 && slot == 0 ? 2 : 1;
    mean = rx_within(mean, 0, most);
    estimate->low = statistic == RX_RMSE ? sqrt(mean.low) : mean.low;
    estimate->high = statistic == RX_RMSE ? sqrt(mean.high) : mean.high;
}

void rx_evaluate_losses(rx_sheet *sheet) {
    size_t folds = sheet->answers.fold_count;
    for (size_t i = 0; i < rx_metric_count(); i++) {
        const rx_metric *metric = rx_metric_at(i);
        if (!rx_is_row_loss(metric) ||
            (metric->needs_probabilities && !sheet->answers.scores->probability))
            continue;
        size_t slots = rx_slot_count(metric, sheet->study->outcome);
        loss_job job = {sheet, metric, slots, RX_NEW(sheet->scratch, rx_moments, folds * slots)};
        rx_parallel_for(folds * slots, measure_fold, &job);
        rx_parallel_for(sheet->repeats * slots, measure_repeat, &job);
    }
}
