/* Evaluates the calibration metrics, and makes the calibration bins and the smooth curve. */
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/calibration_curve.h"
#include "metrics/uncertainty/calibration_limits.h"

#include <string.h>

/* One repeat's smooth curve and histogram, on the steps of rx_risk_step(). */
typedef struct {
    rx_estimate observed[RX_RISK_STEPS];
    double shares[RX_RISK_STEPS];
    size_t terms; /* 0 if there is no curve */
} risk_profile;

typedef struct {
    const rx_evaluator *self;
    size_t columns;
    rx_score_bin (*bins)[RX_BINS]; /* [repeat][column] */
    risk_profile *profiles;        /* for each repeat */
} calibration_job;

static bool is_calibration_of(const rx_measure *measure, size_t class_index) {
    return measure->class_index == class_index && measure->metric->family == RX_FROM_CALIBRATION;
}

static rx_estimate estimate(const rx_evaluator *self, const rx_metric *metric,
                            rx_calibration_data *data, double value) {
    const rx_study *study = self->study;
    if (!self->with_intervals || metric->interval == RX_NO_INTERVAL)
        return rx_point_estimate(value);
    return rx_calibration_interval(data, metric->statistic, value, study->group_count,
                                   !study->classic_intervals && !study->rows_are_groups,
                                   study->confidence);
}

static void profile_risks(const rx_evaluator *self, rx_calibration_data *data,
                          risk_profile *profile) {
    const rx_study *study = self->study;
    const rx_smooth_calibration *curve = data->curve;
    double steps[RX_RISK_STEPS], total = 0;
    for (size_t i = 0; i < curve->level_count; i++)
        total += curve->levels[i].weight[0] + curve->levels[i].weight[1];
    for (size_t step = 0; step < RX_RISK_STEPS; step++)
        steps[step] = rx_risk_step(step);
    profile->terms = curve->terms;
    rx_read_calibration_curve(data, steps, RX_RISK_STEPS,
                              (rx_sampled_units){study->group_count, study->rows_are_groups},
                              self->with_intervals ? study->confidence : NAN, profile->observed);
    for (size_t i = 0, step = 0; i < curve->level_count; i++) {
        /* The slack puts a probability that is a step but for rounding on the same side always. */
        while (1 / (1 + exp(-curve->levels[i].log_odds)) > steps[step] + 1e-12)
            step++;
        profile->shares[step] += (curve->levels[i].weight[0] + curve->levels[i].weight[1]) / total;
    }
}

/* Evaluates one column of scores in a fold, in a repeat, or in both if the repeat is one fold. The
 * one that is not meant is RX_NONE. */
static void calibrate(const calibration_job *job, size_t fold, size_t repeat, size_t column) {
    const rx_evaluator *self = job->self;
    rx_arena *arena = rx_arena_new(self->scratch);
    rx_fold_scores scored = rx_fold_or_repeat(self, fold, repeat);
    rx_calibration_data data = {arena, &scored, rx_pooled_truth(arena, &scored), column,
                                .deciles = *rx_known_deciles(self, fold, repeat, column)};
    for (size_t i = 0; i < self->evaluation->measure_count; i++) {
        const rx_measure *measure = &self->evaluation->measures[i];
        if (!is_calibration_of(measure, rx_reported_class(scored.outcome, column)))
            continue;
        double value = measure->metric->of_calibration(&data);
        if (fold != RX_NONE)
            rx_fold_values(self, i)[fold] = value;
        if (repeat != RX_NONE)
            rx_repeat_estimates(self, i)[repeat] = estimate(self, measure->metric, &data, value);
    }
    if (repeat != RX_NONE)
        memcpy(job->bins[repeat * job->columns + column], rx_decile_bins(&data), sizeof data.bins);
    if (repeat != RX_NONE && data.curve)
        profile_risks(self, &data, &job->profiles[repeat]);
    rx_arena_free(arena);
}

static bool repeats_are_folds(const rx_evaluator *self) {
    return self->repeats == self->scored.fold_count;
}

static void calibrate_fold(void *context, size_t index, size_t worker) {
    (void)worker;
    const calibration_job *job = context;
    size_t fold = index / job->columns;
    calibrate(job, fold, repeats_are_folds(job->self) ? fold : RX_NONE, index % job->columns);
}

static void calibrate_repeat(void *context, size_t index, size_t worker) {
    (void)worker;
    const calibration_job *job = context;
    calibrate(job, RX_NONE, index / job->columns, index % job->columns);
}

/* Sets the measure `overall` to the mean of the classes' measures, which follow it. */
static void average_classes(const rx_evaluator *self, size_t overall, size_t classes) {
    for (size_t repeat = 0; repeat < self->repeats; repeat++) {
        rx_mean mean = {0};
        for (size_t k = 1; k <= classes; k++)
            rx_mean_add(&mean, rx_repeat_estimates(self, overall + k)[repeat].value, 1);
        rx_repeat_estimates(self, overall)[repeat].value = rx_mean_value(mean);
    }
    for (size_t fold = 0; fold < self->scored.fold_count; fold++) {
        rx_mean mean = {0};
        for (size_t k = 1; k <= classes; k++)
            rx_mean_add(&mean, rx_fold_values(self, overall + k)[fold], 1);
        rx_fold_values(self, overall)[fold] = rx_mean_value(mean);
    }
}

/* Bins that ties left empty are dropped. Wilson's limits would be too narrow for groups. Under
 * sampling weights they are those of Kish's effective number of rows. */
static void tabulate_bins(const calibration_job *job, size_t column) {
    const rx_evaluator *self = job->self;
    bool kish = self->study->rows_are_groups;
    bool has_limits = self->with_intervals && (kish || !self->study->group_count);
    double critical = has_limits ? rx_critical_value(self->study->confidence, INFINITY) : NAN;
    for (size_t bin = 0, number = 1; bin < RX_BINS; bin++) {
        double rows = 0, positives = 0, predicted = 0, squares = 0;
        for (size_t repeat = 0; repeat < self->repeats; repeat++) {
            const rx_score_bin *own = &job->bins[repeat * job->columns + column][bin];
            rows += own->weight[0] + own->weight[1];
            positives += own->weight[1];
            predicted += own->sum;
            squares += own->squares;
        }
        if (rows == 0)
            continue;
        double size = rows / (double)self->repeats;
        rx_estimate seen =
            rx_wilson(positives / rows, kish ? size * rows / squares : size, critical);
        size_t k = rx_reported_class(self->study->outcome, column);
        *RX_PUSH(self->arena, self->evaluation->bins, self->evaluation->bin_count) =
            (rx_calibration_bin){k,          number++, size,     predicted / rows,
                                 seen.value, seen.low, seen.high};
    }
}

static void average_profiles(const calibration_job *job) {
    const rx_evaluator *self = job->self;
    rx_evaluation *evaluation = self->evaluation;
    rx_band_point *points = NULL;
    for (size_t step = 0; step < RX_RISK_STEPS; step++) {
        rx_band_point sum = {0};
        double curves = 0;
        for (const risk_profile *own = job->profiles; own < job->profiles + self->repeats; own++) {
            evaluation->risk_shares[step] += own->shares[step] / (double)self->repeats;
            evaluation->simpler_calibration |= own->terms < RX_CURVE_KNOTS;
            if (own->terms) {
                curves++;
                sum.y += own->observed[step].value;
                sum.low += own->observed[step].low;
                sum.high += own->observed[step].high;
            }
        }
        if (curves > 0 && !isnan(sum.y))
            *RX_PUSH(self->arena, points, evaluation->calibration_curve.count) = (rx_band_point){
                rx_risk_step(step), sum.y / curves, sum.low / curves, sum.high / curves};
    }
    evaluation->calibration_curve.points = points;
}

void rx_evaluate_calibration(rx_evaluator *self) {
    const rx_evaluation *evaluation = self->evaluation;
    size_t columns = rx_score_columns(self->study->outcome);
    calibration_job job = {
        self, columns, .bins = rx_alloc(self->scratch, self->repeats * columns, sizeof *job.bins),
        .profiles = RX_NEW(self->scratch, risk_profile, self->repeats)};
    rx_parallel_long_jobs(self->scored.fold_count * columns, calibrate_fold, &job);
    if (!repeats_are_folds(self))
        rx_parallel_for(self->repeats * columns, calibrate_repeat, &job);
    for (size_t i = 0; columns > 1 && i < evaluation->measure_count; i++)
        if (is_calibration_of(&evaluation->measures[i], RX_NONE))
            average_classes(self, i, columns);
    for (size_t column = 0; column < columns; column++)
        tabulate_bins(&job, column);
    average_profiles(&job);
}
