/* Calibration metrics, and the table of bins. */
#include "base/parallel.h"
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/calibration_bins.h"

enum { FIRST = RX_CALIBRATION_ERROR, STATISTICS = RX_CALIBRATION_INTERCEPT - FIRST + 1 };

typedef struct {
    double values[STATISTICS];
    rx_stratum bins[RX_BINS];
} calibration;

typedef struct {
    const rx_sheet *sheet;
    size_t runs;
    calibration *of_repeats; /* [repeat][run] */
} calibration_job;

static calibration calibrate(const rx_sheet *sheet, const rx_fold_scores *answers, size_t run,
                             const double *deciles) {
    rx_arena *arena = rx_arena_new(sheet->scratch);
    calibration found = {0};
    rx_truth truth = rx_pooled_truth(arena, answers);
    rx_bin_probabilities(arena, rx_pooled_series(arena, answers, &truth, RX_PROBABILITIES, run),
                         deciles, found.bins);
    found.values[RX_CALIBRATION_ERROR - FIRST] = rx_calibration_error(found.bins);
    found.values[RX_CALIBRATION_KL - FIRST] = rx_calibration_kl(found.bins);
    rx_recalibration line =
        rx_recalibrate(arena, rx_pooled_series(arena, answers, &truth, RX_LOG_ODDS, run));
    /* Constant scores differ between folds only by what was held out, so they have no slope. */
    found.values[RX_CALIBRATION_SLOPE - FIRST] = answers->scores->constant ? NAN : line.slope;
    found.values[RX_CALIBRATION_INTERCEPT - FIRST] = line.intercept;
    rx_arena_free(arena);
    return found;
}

static const rx_metric *metric_of(size_t index) {
    return rx_metric_of((rx_statistic)(FIRST + index));
}

static bool repeats_are_folds(const rx_sheet *sheet) {
    return sheet->repeats == sheet->answers.fold_count;
}

static void calibrate_fold(void *context, size_t index, size_t worker) {
    (void)worker;
    const calibration_job *job = context;
    const rx_sheet *sheet = job->sheet;
    size_t fold = index / job->runs, run = index % job->runs;
    rx_fold_scores answers = rx_some_folds(&sheet->answers, fold, 1);
    calibration found = calibrate(sheet, &answers, run, sheet->deciles[index]);
    for (size_t i = 0; i < STATISTICS; i++)
        rx_fold_values(sheet, metric_of(i), rx_slot_of_run(answers.outcome, run))[fold] =
            found.values[i];
    if (repeats_are_folds(sheet))
        job->of_repeats[index] = found;
}

static void calibrate_repeat(void *context, size_t index, size_t worker) {
    (void)worker;
    const calibration_job *job = context;
    rx_fold_scores answers = rx_sheet_repeat(job->sheet, index / job->runs);
    job->of_repeats[index] = calibrate(job->sheet, &answers, index % job->runs, NULL);
}

static void average_classes(const calibration_job *job, size_t statistic) {
    const rx_sheet *sheet = job->sheet;
    const rx_metric *metric = metric_of(statistic);
    for (size_t repeat = 0; repeat < sheet->repeats; repeat++) {
        rx_mean mean = {0};
        for (size_t run = 0; run < job->runs; run++) {
            double value = job->of_repeats[repeat * job->runs + run].values[statistic];
            size_t slot = rx_slot_of_run(sheet->study->outcome, run);
            rx_repeat_estimates(sheet, metric, slot)[repeat].value = value;
            rx_mean_add(&mean, value, 1);
        }
        rx_repeat_estimates(sheet, metric, 0)[repeat].value = rx_mean_value(mean);
    }
    for (size_t fold = 0; job->runs > 1 && fold < sheet->answers.fold_count; fold++) {
        rx_mean mean = {0};
        for (size_t run = 0; run < job->runs; run++)
            rx_mean_add(&mean, rx_fold_values(sheet, metric, run + 1)[fold], 1);
        rx_fold_values(sheet, metric, 0)[fold] = rx_mean_value(mean);
    }
}

/* Bins that ties left empty are dropped. Wilson's limits would be too narrow for groups. */
static void tabulate_bins(const calibration_job *job, size_t run) {
    const rx_sheet *sheet = job->sheet;
    bool has_limits = sheet->with_intervals && !sheet->study->group_count;
    double critical = has_limits ? rx_critical_value(sheet->study->confidence, INFINITY) : NAN;
    for (size_t bin = 0, number = 1; bin < RX_BINS; bin++) {
        double rows = 0, positives = 0, predicted = 0;
        for (size_t repeat = 0; repeat < sheet->repeats; repeat++) {
            const rx_stratum *own = &job->of_repeats[repeat * job->runs + run].bins[bin];
            rows += own->weight[0] + own->weight[1];
            positives += own->weight[1];
            predicted += own->sum;
        }
        if (rows == 0)
            continue;
        double per_repeat = rows / (double)sheet->repeats;
        rx_estimate observed = rx_wilson(positives / rows, per_repeat, critical);
        *RX_PUSH(sheet->arena, sheet->evaluation->bins, sheet->evaluation->bin_count) =
            (rx_calibration_bin){job->runs > 1 ? run : RX_NONE,
                                 number++,
                                 per_repeat,
                                 predicted / rows,
                                 observed.value,
                                 observed.low,
                                 observed.high};
    }
}

void rx_evaluate_calibration(rx_sheet *sheet) {
    size_t runs = rx_run_count(sheet->study->outcome);
    calibration_job job = {sheet, runs, RX_NEW(sheet->scratch, calibration, sheet->repeats * runs)};
    rx_parallel_for(sheet->answers.fold_count * runs, calibrate_fold, &job);
    if (!repeats_are_folds(sheet))
        rx_parallel_for(sheet->repeats * runs, calibrate_repeat, &job);
    for (size_t statistic = 0; statistic < STATISTICS; statistic++)
        average_classes(&job, statistic);
    for (size_t run = 0; run < runs; run++)
        tabulate_bins(&job, run);
}
