/* The table of metrics, and the formulas of those that come from the confusion matrix. */
#include "metrics/measures/costs.h"

#include <string.h>

/* Every formula of counts has one signature, though only F-beta has a use for `beta`. */
#define UNUSED __attribute__((unused))

static rx_ratio share(double part, double rest) {
    return (rx_ratio){part, part + rest};
}

enum { TP = 1, FP = 2, FN = 4, TN = 8 };

static double sum_of_cells(const rx_counts *c, unsigned cells) {
    return (cells & TP ? c->tp : 0) + (cells & FP ? c->fp : 0) + (cells & FN ? c->fn : 0) +
           (cells & TN ? c->tn : 0);
}

rx_ratio rx_class_ratio(const rx_metric *metric, const rx_counts *counts, double beta) {
    if (metric->of_counts)
        return metric->of_counts(counts, beta);
    double part = sum_of_cells(counts, metric->part);
    return metric->rest ? share(part, sum_of_cells(counts, metric->rest)) : (rx_ratio){part, 1};
}

static rx_ratio f_beta(const rx_counts *c, double beta) {
    return share((1 + beta * beta) * c->tp, beta * beta * c->fn + c->fp);
}

static rx_ratio f1(const rx_counts *c, double beta UNUSED) {
    return f_beta(c, 1);
}

/* The number of pairs of one positive and one negative row. */
static double mixed_pairs(const rx_counts *c) {
    return (c->tp + c->fn) * (c->tn + c->fp);
}

static double determinant(const rx_counts *c) {
    return c->tp * c->tn - c->fp * c->fn;
}

static rx_ratio balanced_accuracy(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->tp * (c->tn + c->fp) + c->tn * (c->tp + c->fn), 2 * mixed_pairs(c)};
}

static rx_ratio g_mean(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){sqrt(c->tp * c->tn), sqrt(mixed_pairs(c))};
}

static rx_ratio youden_j(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){determinant(c), mixed_pairs(c)};
}

static rx_ratio mcc(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){determinant(c), sqrt(mixed_pairs(c) * (c->tp + c->fp) * (c->tn + c->fn))};
}

/* In proportion to the disagreement that chance gives with these margins. */
static double chance_disagreement(const rx_counts *c) {
    return (c->tp + c->fp) * (c->fp + c->tn) + (c->tp + c->fn) * (c->fn + c->tn);
}

static rx_ratio kappa(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){2 * determinant(c), chance_disagreement(c)};
}

static rx_ratio lr_positive(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->tp * (c->fp + c->tn), c->fp * (c->tp + c->fn)};
}

static rx_ratio lr_negative(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->fn * (c->fp + c->tn), c->tn * (c->tp + c->fn)};
}

static rx_ratio odds_ratio(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->tp * c->tn, c->fp * c->fn};
}

static rx_counts summed(const rx_confusion *confusion) {
    rx_counts sum = {0};
    for (size_t k = 0; k < confusion->classes; k++) {
        sum.tp += confusion->of_class[k].tp;
        sum.fn += confusion->of_class[k].fn;
    }
    return sum;
}

/* Also micro-averaged precision, recall and F1: every error is one FP and one FN. */
static rx_ratio overall_accuracy(const rx_confusion *confusion) {
    rx_counts sum = summed(confusion);
    return share(sum.tp, sum.fn);
}

static rx_ratio overall_error_rate(const rx_confusion *confusion) {
    rx_counts sum = summed(confusion);
    return share(sum.fn, sum.tp);
}

static rx_ratio mean_recall(const rx_confusion *confusion) {
    rx_mean mean = {0};
    for (const rx_counts *c = confusion->of_class; c < confusion->of_class + confusion->classes;
         c++)
        rx_mean_add(&mean, rx_ratio_value(share(c->tp, c->fn)), 1);
    return (rx_ratio){mean.sum, mean.weight};
}

/* Gorodkin's R_K: the correlation of the one-hot truth with the one-hot prediction. */
static rx_ratio overall_mcc(const rx_confusion *confusion) {
    double covariance = 0, actual = 0, predicted = 0;
    for (size_t k = 0; k < confusion->classes; k++) {
        const rx_counts *c = &confusion->of_class[k];
        covariance += determinant(c);
        actual += mixed_pairs(c);
        predicted += (c->tp + c->fp) * (c->tn + c->fn);
    }
    return (rx_ratio){covariance, sqrt(actual * predicted)};
}

static rx_ratio overall_kappa(const rx_confusion *confusion) {
    rx_ratio sum = {0};
    for (size_t k = 0; k < confusion->classes; k++) {
        sum.top += 2 * determinant(&confusion->of_class[k]);
        sum.bottom += chance_disagreement(&confusion->of_class[k]);
    }
    return sum;
}

#define HIGHER .direction = RX_HIGHER_IS_BETTER
#define LOWER .direction = RX_LOWER_IS_BETTER
#define UNIT .least = 0, .most = 1
#define SIGNED .least = -1, .most = 1
#define POSITIVE .least = 0, .most = INFINITY
#define UNBOUNDED .least = -INFINITY, .most = INFINITY
#define MANY .needs_many_classes = true
#define PROBABILITIES .needs_probabilities = true
#define TESTED .always_tested = true

#define BOOTSTRAPPED .interval = RX_BOOTSTRAP_INTERVAL, .test = RX_BOOTSTRAP_TEST
#define PROPORTION UNIT, .interval = RX_WILSON_INTERVAL, .test = RX_BOOTSTRAP_TEST
#define COUNT(cell) POSITIVE, BOOTSTRAPPED, .part = (cell)
#define SHARE(cells, others) PROPORTION, .part = (cells), .rest = (others)
#define FORMULA(range, formula) range, BOOTSTRAPPED, .of_counts = (formula)
#define AS_ACCURACY HIGHER, MANY, PROPORTION, .of_counts_overall = overall_accuracy
#define RANKING(which) RX_FROM_RANKING, HIGHER, UNIT, .statistic = (which)
#define DELONG .interval = RX_DELONG_INTERVAL, .test = RX_DELONG_TEST
#define LOSS(loss) LOWER, .interval = RX_SKEWED_T_INTERVAL, .test = RX_T_TEST, .of_rows = (loss)
#define WALD(which) .interval = RX_WALD_INTERVAL, .statistic = (which)
#define CALIBRATION(formula) RX_FROM_CALIBRATION, PROBABILITIES, .of_calibration = (formula)

/* The metrics of counts must come first. */
static const rx_metric metrics[] = {
    {"tp", "true positives", HIGHER, COUNT(TP)},
    {"fp", "false positives", LOWER, COUNT(FP)},
    {"fn", "false negatives", LOWER, COUNT(FN)},
    {"tn", "true negatives", HIGHER, COUNT(TN)},
    {"accuracy", "accuracy", HIGHER, UNIT, TESTED, .interval = RX_WILSON_INTERVAL,
     .test = RX_MCNEMAR_TEST, .part = TP | TN, .rest = FP | FN,
     .of_counts_overall = overall_accuracy},
    {"error_rate", "error rate", LOWER, SHARE(FP | FN, TP | TN),
     .of_counts_overall = overall_error_rate},
    {"precision", "precision", HIGHER, SHARE(TP, FP)},
    {"recall", "recall", HIGHER, SHARE(TP, FN)},
    {"specificity", "specificity", HIGHER, SHARE(TN, FP)},
    {"fpr", "false positive rate", LOWER, SHARE(FP, TN)},
    {"fnr", "false negative rate", LOWER, SHARE(FN, TP)},
    {"npv", "negative predictive value", HIGHER, SHARE(TN, FN)},
    {"fdr", "false discovery rate", LOWER, SHARE(FP, TP)},
    {"false_omission_rate", "false omission rate", LOWER, SHARE(FN, TN)},
    {"f1", "F1", HIGHER, TESTED, FORMULA(UNIT, f1)},
    {"f_beta", "F-beta", HIGHER, FORMULA(UNIT, f_beta)},
    {"jaccard", "Jaccard index", HIGHER, SHARE(TP, FP | FN)},
    {"balanced_accuracy", "balanced accuracy", HIGHER, FORMULA(UNIT, balanced_accuracy),
     .of_counts_overall = mean_recall},
    {"g_mean", "G-mean", HIGHER, FORMULA(UNIT, g_mean)},
    {"youden_j", "Youden's J", HIGHER, FORMULA(SIGNED, youden_j)},
    {"mcc", "MCC", HIGHER, FORMULA(SIGNED, mcc), .of_counts_overall = overall_mcc},
    {"kappa", "Cohen's kappa", HIGHER, FORMULA(SIGNED, kappa), .of_counts_overall = overall_kappa},
    {"lr_positive", "positive likelihood ratio", HIGHER, FORMULA(POSITIVE, lr_positive)},
    {"lr_negative", "negative likelihood ratio", LOWER, FORMULA(POSITIVE, lr_negative)},
    {"diagnostic_odds_ratio", "diagnostic odds ratio", HIGHER, FORMULA(POSITIVE, odds_ratio)},
    {"prevalence", "prevalence", SHARE(TP | FN, FP | TN)},
    {"precision_weighted", "weighted precision", HIGHER, MANY, SHARE(TP, FP),
     .weighted_overall = true},
    {"recall_weighted", "weighted recall", AS_ACCURACY},
    {"f1_weighted", "weighted F1", HIGHER, MANY, FORMULA(UNIT, f1), .weighted_overall = true},
    {"precision_micro", "micro precision", AS_ACCURACY},
    {"recall_micro", "micro recall", AS_ACCURACY},
    {"f1_micro", "micro F1", AS_ACCURACY},

    {"roc_auc", "AUC", RANKING(RX_ROC_AUC), DELONG, TESTED},
    {"roc_auc_ovo", "one-against-one AUC", RANKING(RX_ROC_AUC_OVO), DELONG, MANY},
    {"average_precision", "average precision", RANKING(RX_AVERAGE_PRECISION),
     .interval = RX_JACKKNIFE_INTERVAL, .test = RX_JACKKNIFE_TEST},
    {"ks", "KS statistic", RANKING(RX_KS)},

    {"log_loss", "log loss", RX_FROM_CLASS_LOSS, LOSS(rx_log_losses), POSITIVE, PROBABILITIES,
     TESTED, .of_rows_overall = rx_multinomial_log_losses, .statistic = RX_LOG_LOSS},
    {"brier", "Brier score", RX_FROM_CLASS_LOSS, LOSS(rx_brier_losses), UNIT, PROBABILITIES, TESTED,
     .summed_overall = true},
    {"hinge_loss", "hinge loss", RX_FROM_CLASS_LOSS, LOSS(rx_hinge_losses), POSITIVE},
    {"calibration_error", "calibration error", CALIBRATION(rx_calibration_error), LOWER, UNIT},
    {"calibration_kl", "calibration divergence", CALIBRATION(rx_calibration_kl), LOWER, POSITIVE},
    {"calibration_slope", "calibration slope", CALIBRATION(rx_calibration_slope), UNBOUNDED,
     WALD(RX_CALIBRATION_SLOPE)},
    {"calibration_intercept", "calibration intercept", CALIBRATION(rx_calibration_intercept),
     UNBOUNDED, WALD(RX_CALIBRATION_INTERCEPT)},
    {"observed_expected", "observed / expected ratio", CALIBRATION(rx_observed_expected), POSITIVE,
     WALD(RX_OBSERVED_EXPECTED), .needs_two_classes = true},

    {"cost", "cost per row", RX_FROM_CLASS_LOSS, LOSS(rx_decision_costs), UNBOUNDED, TESTED,
     .needs_costs = true},
    {"roc_auc_pooled", "pooled AUC", RANKING(RX_ROC_AUC), DELONG, .needs_two_classes = true,
     .pools_folds = true},
    {"ici", "integrated calibration index", CALIBRATION(rx_integrated_calibration_index), LOWER,
     UNIT, .needs_two_classes = true},

    {"rmse", "RMSE", RX_FROM_RESIDUALS, LOSS(rx_squared_errors), POSITIVE, TESTED,
     .scale = RX_ROOT_MEAN_LOSS, .statistic = RX_RMSE},
    {"mae", "MAE", RX_FROM_RESIDUALS, LOSS(rx_absolute_errors), POSITIVE, TESTED,
     .statistic = RX_MAE},
    {"r2", "R²", RX_FROM_RESIDUALS, HIGHER, .least = -INFINITY, .most = 1,
     .interval = RX_DELTA_INTERVAL, .test = RX_T_TEST, .of_rows = rx_squared_errors,
     .scale = RX_SHARE_EXPLAINED},
};

static const struct {
    const char *alias, *name;
} aliases[] = {{"sensitivity", "recall"},
               {"ppv", "precision"},
               {"auc", "roc_auc"},
               {"c_statistic", "roc_auc"}};

const char *rx_metric_name_at(size_t index) {
    if (index < RX_COUNT(metrics))
        return metrics[index].name;
    index -= RX_COUNT(metrics);
    return index < RX_COUNT(aliases) ? aliases[index].alias : NULL;
}

size_t rx_metric_count(void) {
    return RX_COUNT(metrics);
}

size_t rx_metric_index(const rx_metric *metric) {
    return (size_t)(metric - metrics);
}

const rx_metric *rx_metric_at(size_t index) {
    return index < RX_COUNT(metrics) ? &metrics[index] : NULL;
}

const rx_metric *rx_metric_find(const char *name) {
    for (size_t i = 0; i < RX_COUNT(metrics); i++)
        if (strcmp(metrics[i].name, name) == 0)
            return &metrics[i];
    for (size_t i = 0; i < RX_COUNT(aliases); i++)
        if (strcmp(aliases[i].alias, name) == 0)
            return rx_metric_find(aliases[i].name);
    return NULL;
}

const rx_metric *rx_metric_of(rx_statistic statistic) {
    const rx_metric *metric = metrics;
    while (metric->statistic != statistic)
        metric++;
    return metric;
}

bool rx_metric_applies(const rx_metric *metric, const rx_outcome *outcome) {
    if (metric->needs_two_classes)
        return outcome->kind == RX_TWO_CLASSES;
    if (metric->needs_costs)
        return outcome->has_costs;
    if (metric->needs_many_classes)
        return outcome->kind == RX_MANY_CLASSES;
    return (metric->family == RX_FROM_RESIDUALS) == (outcome->kind == RX_REGRESSION);
}

bool rx_metric_better(const rx_metric *metric, double a, double b) {
    if (isnan(a) || isnan(b))
        return !isnan(a);
    return metric->direction == RX_LOWER_IS_BETTER ? a < b : a > b;
}
