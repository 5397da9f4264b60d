/* What other thresholds would have given. */
#include "metrics/evaluate/evaluator.h"
#include "metrics/measures/calibration_bins.h"

enum { STEPS = 100, COLUMNS = 6 };

/* The distinct finite percentiles of the first repeat's raw scores. */
static size_t score_cuts(const rx_sheet *sheet, double *cuts) {
    rx_arena *arena = rx_arena_new(sheet->scratch);
    rx_fold_scores answers = rx_sheet_repeat(sheet, 0);
    rx_truth truth = rx_pooled_truth(arena, &answers);
    rx_series scores = rx_pooled_series(arena, &answers, &truth, RX_RAW_SCORES, 0);
    rx_order order = rx_sort_series(arena, scores);
    rx_quantiles(&order, scores, STEPS, cuts);
    rx_arena_free(arena);
    size_t count = 0;
    for (size_t i = 0; i < STEPS - 1; i++)
        if (isfinite(cuts[i]) && (count == 0 || cuts[i] > cuts[count - 1]))
            cuts[count++] = cuts[i];
    return count;
}

static void add_repeat(const rx_sheet *sheet, size_t repeat, const double *cuts, size_t count,
                       rx_mean (*means)[COLUMNS]) {
    static const char *const names[COLUMNS - 1] = {"accuracy", "precision", "recall", "specificity",
                                                   "f1"};
    rx_fold_scores answers = rx_sheet_repeat(sheet, repeat);
    bool probabilities = answers.scores->probability != NULL;
    rx_stratum strata[STEPS] = {0};
    for (size_t fold = 0; fold < answers.fold_count; fold++) {
        const rx_scores *scores = &answers.scores[fold];
        rx_stratify(sheet->scratch,
                    rx_series_of(answers.outcome, &answers.folds[fold].truth, scores,
                                 probabilities ? scores->probability : scores->raw, 0),
                    cuts, count, strata);
    }
    rx_counts counts[STEPS], running = {0};
    for (size_t cut = 0; cut < count; cut++) {
        counts[cut].tn = running.tn += strata[cut].weight[0];
        counts[cut].fn = running.fn += strata[cut].weight[1];
        counts[count - 1 - cut].fp = running.fp += strata[count - cut].weight[0];
        counts[count - 1 - cut].tp = running.tp += strata[count - cut].weight[1];
    }
    for (size_t column = 0; column < COLUMNS - 1; column++) {
        const rx_metric *metric = rx_metric_find(names[column]);
        for (size_t cut = 0; cut < count; cut++) {
            rx_ratio ratio = metric->of_counts(&counts[cut], 1);
            rx_mean_add(&means[cut][column], rx_divide(ratio.top, ratio.bottom), 1);
        }
    }
    for (size_t cut = 0; probabilities && cut < count; cut++) {
        rx_counts c = counts[cut];
        double benefit = c.tp - c.fp * cuts[cut] / (1 - cuts[cut]);
        rx_mean_add(&means[cut][COLUMNS - 1], benefit / (c.tp + c.fp + c.fn + c.tn), 1);
    }
}

void rx_evaluate_thresholds(rx_sheet *sheet) {
    double cuts[STEPS - 1];
    size_t count = STEPS - 1;
    for (size_t i = 0; i < count; i++)
        cuts[i] = (double)(i + 1) / STEPS;
    if (!sheet->answers.scores->probability)
        count = score_cuts(sheet, cuts);

    rx_mean means[STEPS - 1][COLUMNS] = {0};
    for (size_t repeat = 0; repeat < sheet->repeats; repeat++)
        add_repeat(sheet, repeat, cuts, count, means);
    rx_threshold_row *rows = RX_NEW(sheet->arena, rx_threshold_row, count);
    for (size_t cut = 0; cut < count; cut++) {
        const rx_mean *own = means[cut];
        rows[cut] = (rx_threshold_row){cuts[cut],
                                       rx_mean_value(own[0]),
                                       rx_mean_value(own[1]),
                                       rx_mean_value(own[2]),
                                       rx_mean_value(own[3]),
                                       rx_mean_value(own[4]),
                                       rx_mean_value(own[5])};
    }
    sheet->evaluation->thresholds = rows;
    sheet->evaluation->threshold_count = count;
}
