/* Ranking metrics as means over folds, with their intervals and curves. */
#include "metrics/measures/ranking.h"
#include "base/parallel.h"
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/calibration_bins.h"
#include "metrics/measures/curves.h"

/* What is ranked together: a fold, or a whole repeat where no fold has two classes. */
typedef struct {
    const rx_sheet *sheet;
    size_t fold; /* RX_NONE if pooled */
    size_t repeat;
    double groups; /* per class */
    rx_rank_value (*of_slot)[RX_RANK_STATISTICS];
    rx_curve *curves; /* by run */
} contest;

static void visit_order(void *context, size_t run, const rx_order *order) {
    const contest *own = context;
    const rx_sheet *sheet = own->sheet;
    const rx_outcome *outcome = sheet->study->outcome;
    own->curves[run].class_index = outcome->classes > 2 ? run : RX_NONE;
    own->curves[run].fold = own->fold;
    rx_trace_curve(sheet->arena, order, &own->curves[run]);
    if (own->fold == RX_NONE)
        return;
    const rx_scores *scores = &sheet->answers.scores[own->fold];
    if (scores->log_odds == scores->raw) { /* so the probabilities are in this order too */
        const rx_truth *truth = &sheet->answers.folds[own->fold].truth;
        double *deciles = RX_NEW(sheet->scratch, double, RX_BINS - 1);
        rx_quantiles(order, rx_series_of(outcome, truth, scores, scores->probability, run), RX_BINS,
                     deciles);
        sheet->deciles[own->fold * rx_run_count(outcome) + run] = deciles;
    }
}

static void rank_contest(void *context, size_t index, size_t worker) {
    (void)worker;
    contest *own = (contest *)context + index;
    const rx_sheet *sheet = own->sheet;
    rx_arena *arena = rx_arena_new(sheet->scratch);
    rx_fold_scores answers = own->fold == RX_NONE ? rx_sheet_repeat(sheet, own->repeat)
                                                  : rx_some_folds(&sheet->answers, own->fold, 1);
    rx_truth truth = rx_pooled_truth(arena, &answers);
    rx_scores scores = rx_pooled_ranking_scores(arena, &answers, &truth);
    rx_ranking_task task = {arena,
                            answers.outcome,
                            &truth,
                            &scores,
                            rx_fold_groups_of(arena, &truth, answers.outcome->classes),
                            .statistics = ~0U,
                            .squares = sheet->with_intervals,
                            .visit = visit_order,
                            .context = own};
    size_t runs = rx_run_count(answers.outcome);
    own->groups = task.groups.per_class;
    own->curves = RX_NEW(sheet->scratch, rx_curve, runs);
    own->of_slot = rx_alloc(sheet->scratch, runs + 1, sizeof *own->of_slot);
    rx_ranking ranking = rx_rank(&task);
    for (rx_statistic each = RX_ROC_AUC; each <= RX_ROC_AUC_OVO; each++) {
        const rx_metric *metric = rx_metric_of(each);
        for (size_t slot = 0; slot < rx_slot_count(metric, answers.outcome); slot++) {
            own->of_slot[slot][each] = (slot ? ranking.of_run[slot - 1] : ranking.overall)[each];
            if (own->fold != RX_NONE)
                rx_fold_values(sheet, metric, slot)[own->fold] = own->of_slot[slot][each].value;
        }
    }
    rx_arena_free(arena);
}

/* Average precision is a mean of shares over the positives. Less its bias, it gets Wilson's
 * interval for the number of rows that would vary as much; where nothing varies, for the
 * positives'. */
static rx_estimate precision_interval(double value, const rx_fold_mean *mean, double positives,
                                      double confidence) {
    rx_spread spread = rx_fold_mean_spread(mean);
    if (isnan(spread.variance))
        return rx_point_estimate(value);
    double centre = fmax(0, value - mean->bias / mean->folds);
    double trials = centre * (1 - centre) / spread.variance;
    rx_estimate found =
        rx_wilson(centre, trials > 0 && spread.variance > 1e-20 ? trials : positives,
                  rx_critical_value(confidence, spread.df));
    return (rx_estimate){value, found.low, fmax(found.high, value)};
}

/* The held-out rows of a slot's class, or of all classes, in one repeat. */
static double positives_of(const rx_sheet *sheet, size_t slot) {
    size_t classes = sheet->study->outcome->classes;
    size_t wanted = classes == 2 ? sheet->study->outcome->positive : rx_class_of_slot(slot);
    size_t first = wanted == RX_NONE ? 0 : wanted, end = wanted == RX_NONE ? classes : wanted + 1;
    double sum = 0;
    for (size_t cell = first * classes; cell < end * classes; cell++)
        sum += sheet->evaluation->confusion[cell];
    return sum;
}

static rx_fold_mean gather(const contest *contests, size_t count, rx_statistic statistic,
                           size_t slot, bool by_group) {
    rx_fold_mean mean = {0};
    for (const contest *own = contests; own < contests + count; own++)
        rx_fold_mean_add(&mean, own->of_slot[slot][statistic], by_group ? own->groups : 0);
    return mean;
}

static void estimate_repeat(const rx_sheet *sheet, const contest *contests, size_t count,
                            rx_statistic statistic) {
    const rx_metric *metric = rx_metric_of(statistic);
    double confidence = sheet->study->confidence;
    rx_mean of_classes = {0};
    for (size_t slot = rx_slot_count(metric, sheet->study->outcome); slot-- > 0;) {
        rx_fold_mean mean = gather(contests, count, statistic, slot, true);
        double value = rx_divide(mean.sum, mean.folds);
        if (slot)
            rx_mean_add(&of_classes, value, 1);
        else if (of_classes.weight > 0) /* the same, unless some folds lack a class */
            value = rx_mean_value(of_classes);
        rx_estimate estimate = rx_point_estimate(value);
        if (sheet->with_intervals && statistic == RX_AVERAGE_PRECISION)
            estimate = precision_interval(value, &mean, positives_of(sheet, slot), confidence);
        else if (sheet->with_intervals && statistic != RX_KS)
            estimate = rx_within(
                rx_symmetric_interval(value, rx_fold_mean_spread(&mean), confidence), 0, 1);
        rx_repeat_estimates(sheet, metric, slot)[contests->repeat] = estimate;
    }
}

/* A mean of the classes' curves varies as one curve of so many rows does. Groups count for fewer
 * rows, by the factor by which they raise the AUC's variance. */
static void add_mean_curves(const rx_sheet *sheet, double design_effect) {
    const rx_outcome *outcome = sheet->study->outcome;
    double total = 0, present = 0, per_positive = 0, per_negative = 0;
    for (size_t cell = 0; cell < outcome->classes * outcome->classes; cell++)
        total += sheet->evaluation->confusion[cell];
    for (size_t run = 0; run < rx_run_count(outcome); run++) {
        double positives = positives_of(sheet, rx_slot_of_run(outcome, run));
        if (positives > 0) {
            present++;
            per_positive += 1 / positives;
            per_negative += 1 / (total - positives);
        }
    }
    bool has_band = sheet->with_intervals && !sheet->answers.scores->constant;
    double scale = has_band ? present * present / design_effect : NAN;
    rx_average_curves(sheet->arena, sheet->evaluation, scale / per_positive, scale / per_negative,
                      sheet->study->confidence);
}

void rx_evaluate_ranking(rx_sheet *sheet) {
    rx_evaluation *evaluation = sheet->evaluation;
    bool pooled = evaluation->ranking_pooled = !rx_folds_can_rank(&sheet->answers);
    size_t count = pooled ? sheet->repeats : sheet->answers.fold_count;
    contest *contests = RX_NEW(sheet->scratch, contest, count);
    for (size_t i = 0, repeat = 0; i < count; i++) {
        repeat += i == sheet->repeat_starts[repeat + 1];
        contests[i] = (contest){sheet, pooled ? RX_NONE : i, .repeat = pooled ? i : repeat};
    }
    rx_parallel_for(count, rank_contest, contests);

    const size_t *starts = sheet->repeat_starts;
    for (size_t repeat = 0; repeat < sheet->repeats; repeat++)
        for (rx_statistic each = RX_ROC_AUC; each <= RX_ROC_AUC_OVO; each++)
            estimate_repeat(sheet, contests + (pooled ? repeat : starts[repeat]),
                            pooled ? 1 : starts[repeat + 1] - starts[repeat], each);
    for (size_t i = 0; i < count; i++)
        for (size_t run = 0; run < rx_run_count(sheet->study->outcome); run++)
            if (contests[i].curves[run].count)
                *RX_PUSH(sheet->arena, evaluation->curves, evaluation->curve_count) =
                    contests[i].curves[run];

    rx_fold_mean of_groups = gather(contests, pooled ? 1 : starts[1], RX_ROC_AUC, 0, true);
    rx_fold_mean of_rows = gather(contests, pooled ? 1 : starts[1], RX_ROC_AUC, 0, false);
    evaluation->auc_spread = rx_fold_mean_spread(&of_groups);
    add_mean_curves(sheet, fmax(1, rx_divide(evaluation->auc_spread.variance,
                                             rx_fold_mean_spread(&of_rows).variance)));
}
