/* Metrics of the confusion matrix, with Wilson's and the bootstrap's intervals. */
#include "metrics/measures/counts.h"
#include "base/parallel.h"
#include "metrics/evaluate/evaluator.h"

#include <gsl/gsl_cdf.h>

typedef struct {
    rx_sheet *sheet;
    size_t measures;   /* of counts; they come first */
    rx_tally *tallies; /* by fold */
} counting;

static rx_ratio ratio_of(const rx_sheet *sheet, size_t index, const rx_confusion *confusion) {
    const rx_measure *measure = &sheet->evaluation->measures[index];
    return rx_count_ratio(measure->metric, sheet->study->outcome, confusion, measure->class_index,
                          sheet->study->beta);
}

static bool is_mean_over_classes(const rx_sheet *sheet, size_t index) {
    const rx_measure *measure = &sheet->evaluation->measures[index];
    return sheet->study->outcome->classes > 2 && measure->class_index == RX_NONE &&
           !measure->metric->of_confusion;
}

static bool is_proportion(const rx_sheet *sheet, size_t index) {
    return sheet->evaluation->measures[index].metric->is_proportion &&
           !is_mean_over_classes(sheet, index);
}

static void count_fold(void *context, size_t fold, size_t worker) {
    (void)worker;
    const counting *job = context;
    const rx_sheet *sheet = job->sheet;
    rx_fold_scores answers = rx_some_folds(&sheet->answers, fold, 1);
    job->tallies[fold] = rx_tally_rows(sheet->scratch, &answers, NULL);
    rx_confusion confusion = rx_confusion_new(sheet->scratch, answers.outcome->classes);
    rx_confusion_fill(&confusion, &job->tallies[fold], false);
    for (size_t i = 0; i < job->measures; i++) {
        rx_ratio ratio = ratio_of(sheet, i, &confusion);
        sheet->by_fold[i * sheet->answers.fold_count + fold] = rx_divide(ratio.top, ratio.bottom);
    }
    rx_release(confusion.of_class);
}

/* For each measure its values in `draws` resamples, or NULL if Wilson's formula needs none. */
static double **resample(rx_arena *arena, const counting *job, rx_bootstrap *bootstrap,
                         size_t draws) {
    double **replicates = RX_NEW(arena, double *, job->measures);
    for (size_t i = 0; i < job->measures; i++)
        if (bootstrap->source.by_group || !is_proportion(job->sheet, i))
            replicates[i] = RX_NEW(arena, double, draws);
    rx_confusion confusion = rx_confusion_new(arena, job->sheet->study->outcome->classes);
    for (size_t draw = 0; draw < draws; draw++) {
        rx_bootstrap_draw(bootstrap);
        rx_confusion_fill(&confusion, &bootstrap->drawn, false);
        for (size_t i = 0; i < job->measures; i++)
            if (replicates[i]) { /* x / 0 stays infinite, as the upper end of a likelihood ratio */
                rx_ratio ratio = ratio_of(job->sheet, i, &confusion);
                replicates[i][draw] = ratio.top / ratio.bottom;
            }
    }
    return replicates;
}

/* Wilson's interval for as many independent rows as would vary as much as the resampled groups do
 * (Korn and Graubard 1998). Where nothing varies, each group counts as one row. */
static rx_estimate grouped_proportion(rx_ratio ratio, double sd, double groups, double confidence) {
    double share = ratio.top / ratio.bottom;
    double variance = sd * sd * rx_divide(groups, groups - 1);
    double trials = sd > 1e-12 ? share * (1 - share) / variance : groups;
    return rx_wilson(share, fmin(trials, ratio.bottom), rx_critical_value(confidence, groups - 1));
}

/* With few groups the bootstrap is too narrow as z is beside t, so it reads further into its tails
 * (Hesterberg 2015). */
static double expanded(double confidence, double groups) {
    double critical = rx_critical_value(confidence, groups - 1) * sqrt(groups / (groups - 1));
    return isnan(critical) ? NAN : 1 - 2 * gsl_cdf_ugaussian_Q(critical);
}

static void add_intervals(rx_arena *arena, const counting *job, size_t repeat, rx_tally tally,
                          const rx_confusion *confusion) {
    const rx_sheet *sheet = job->sheet;
    double confidence = sheet->study->confidence, normal = rx_critical_value(confidence, INFINITY);
    rx_bootstrap bootstrap =
        rx_bootstrap_new(arena, tally, rx_random_key(sheet->study->seed, "bootstrap", repeat, 0));
    size_t draws = rx_bootstrap_size(tally.count, confusion->classes, 1);
    double **replicates = resample(arena, job, &bootstrap, draws);
    double reach = tally.by_group ? expanded(confidence, bootstrap.units) : confidence;
    for (size_t i = 0; i < job->measures; i++) {
        rx_estimate *estimate = &sheet->by_repeat[i * sheet->repeats + repeat];
        rx_ratio ratio = ratio_of(sheet, i, confusion);
        if (isnan(estimate->value))
            continue;
        if (!replicates[i]) {
            *estimate = rx_wilson(estimate->value, ratio.bottom, normal);
        } else if (is_proportion(sheet, i)) {
            double sd = rx_summarise(replicates[i], draws).sd;
            *estimate = grouped_proportion(ratio, sd, bootstrap.units, confidence);
        } else {
            rx_estimate found = rx_percentile_interval(replicates[i], draws, reach);
            /* Small classes bias their ratios in every resample, and a mean over many of them keeps
             * that bias while its spread shrinks. */
            double bias = is_mean_over_classes(sheet, i)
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

static void count_repeat(void *context, size_t repeat, size_t worker) {
    (void)worker;
    const counting *job = context;
    const rx_sheet *sheet = job->sheet;
    rx_arena *arena = rx_arena_new(sheet->scratch);
    rx_fold_scores answers = rx_sheet_repeat(sheet, repeat);
    size_t groups = sheet->study->group_count;
    rx_tally tally = groups                    ? rx_tally_groups(arena, &answers, groups)
                     : answers.fold_count == 1 ? job->tallies[sheet->repeat_starts[repeat]]
                                               : rx_tally_rows(arena, &answers, NULL);
    rx_confusion confusion = rx_confusion_new(arena, answers.outcome->classes);
    rx_confusion_fill(&confusion, &tally, false);
    for (size_t i = 0; i < job->measures; i++) {
        rx_ratio ratio = ratio_of(sheet, i, &confusion);
        sheet->by_repeat[i * sheet->repeats + repeat].value = rx_divide(ratio.top, ratio.bottom);
    }
    if (sheet->with_intervals)
        add_intervals(arena, job, repeat, tally, &confusion);
    rx_arena_free(arena);
}

void rx_evaluate_counts(rx_sheet *sheet) {
    rx_evaluation *evaluation = sheet->evaluation;
    size_t folds = sheet->answers.fold_count, classes = sheet->study->outcome->classes;
    counting job = {sheet, 0, RX_NEW(sheet->scratch, rx_tally, folds)};
    while (evaluation->measures[job.measures].metric->family == RX_FROM_COUNTS)
        job.measures++;
    rx_parallel_for(folds, count_fold, &job);
    rx_parallel_for(sheet->repeats, count_repeat, &job);

    evaluation->confusion = RX_NEW(sheet->arena, double, classes *classes);
    for (size_t fold = 0; fold < folds; fold++)
        for (size_t i = 0; i < job.tallies[fold].count; i++) {
            rx_cell cell = job.tallies[fold].cells[i];
            evaluation->confusion[cell.actual * classes + cell.predicted] += cell.weight;
        }
    for (size_t i = 0; i < classes * classes; i++)
        evaluation->confusion[i] /= (double)sheet->repeats;
}
