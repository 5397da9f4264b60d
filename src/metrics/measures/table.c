#include "metrics/metric.h"

#include <math.h>
#include <string.h>

/* Every formula of counts has one signature, though only F-beta has a use for `beta`. */
#define UNUSED __attribute__((unused))

static rx_ratio true_positives(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->tp, 1};
}

static rx_ratio false_positives(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->fp, 1};
}

static rx_ratio false_negatives(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->fn, 1};
}

static rx_ratio true_negatives(const rx_counts *c, double beta UNUSED) {
    return (rx_ratio){c->tn, 1};
}

static rx_ratio share(double part, double rest) {
    return (rx_ratio){part, part + rest};
}

static rx_ratio accuracy(const rx_counts *c, double beta UNUSED) {
    return share(c->tp + c->tn, c->fp + c->fn);
}

static rx_ratio error_rate(const rx_counts *c, double beta UNUSED) {
    return share(c->fp + c->fn, c->tp + c->tn);
}

static rx_ratio precision(const rx_counts *c, double beta UNUSED) {
    return share(c->tp, c->fp);
}

static rx_ratio recall(const rx_counts *c, double beta UNUSED) {
    return share(c->tp, c->fn);
}

static rx_ratio specificity(const rx_counts *c, double beta UNUSED) {
    return share(c->tn, c->fp);
}

static rx_ratio fpr(const rx_counts *c, double beta UNUSED) {
    return share(c->fp, c->tn);
}

static rx_ratio fnr(const rx_counts *c, double beta UNUSED) {
    return share(c->fn, c->tp);
}

static rx_ratio npv(const rx_counts *c, double beta UNUSED) {
    return share(c->tn, c->fn);
}

static rx_ratio fdr(const rx_counts *c, double beta UNUSED) {
    return share(c->fp, c->tp);
}

static rx_ratio false_omission_rate(const rx_counts *c, double beta UNUSED) {
    return share(c->fn, c->tn);
}

static rx_ratio f_beta(const rx_counts *c, double beta) {
    return share((1 + beta * beta) * c->tp, beta * beta * c->fn + c->fp);
}

static rx_ratio f1(const rx_counts *c, double beta UNUSED) {
    return f_beta(c, 1);
}

static rx_ratio jaccard(const rx_counts *c, double beta UNUSED) {
    return share(c->tp, c->fp + c->fn);
}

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

static rx_ratio prevalence(const rx_counts *c, double beta UNUSED) {
    return share(c->tp + c->fn, c->fp + c->tn);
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
    rx_ratio mean = {0};
    for (size_t k = 0; k < confusion->classes; k++) {
        rx_ratio found = recall(&confusion->of_class[k], 0);
        if (found.bottom > 0) {
            mean.top += found.top / found.bottom;
            mean.bottom++;
        }
    }
    return mean;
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
#define PROPORTION .is_proportion = true
#define MANY .needs_many_classes = true
#define OF_PROBABILITIES .family = RX_FROM_SCORES, .needs_probabilities = true

static const rx_metric metrics[] = {
    {"tp", "true positives", HIGHER, .of_counts = true_positives},
    {"fp", "false positives", LOWER, .of_counts = false_positives},
    {"fn", "false negatives", LOWER, .of_counts = false_negatives},
    {"tn", "true negatives", HIGHER, .of_counts = true_negatives},
    {"accuracy", "accuracy", HIGHER, PROPORTION, .of_counts = accuracy,
     .of_confusion = overall_accuracy},
    {"error_rate", "error rate", LOWER, PROPORTION, .of_counts = error_rate,
     .of_confusion = overall_error_rate},
    {"precision", "precision", HIGHER, PROPORTION, .of_counts = precision},
    {"recall", "recall", HIGHER, PROPORTION, .of_counts = recall},
    {"specificity", "specificity", HIGHER, PROPORTION, .of_counts = specificity},
    {"fpr", "false positive rate", LOWER, PROPORTION, .of_counts = fpr},
    {"fnr", "false negative rate", LOWER, PROPORTION, .of_counts = fnr},
    {"npv", "negative predictive value", HIGHER, PROPORTION, .of_counts = npv},
    {"fdr", "false discovery rate", LOWER, PROPORTION, .of_counts = fdr},
    {"false_omission_rate", "false omission rate", LOWER, PROPORTION,
     .of_counts = false_omission_rate},
    {"f1", "F1", HIGHER, .of_counts = f1},
    {"f_beta", "F-beta", HIGHER, .of_counts = f_beta},
    {"jaccard", "Jaccard index", HIGHER, PROPORTION, .of_counts = jaccard},
    {"balanced_accuracy", "balanced accuracy", HIGHER, .of_counts = balanced_accuracy,
     .of_confusion = mean_recall},
    {"g_mean", "G-mean", HIGHER, .of_counts = g_mean},
    {"youden_j", "Youden's J", HIGHER, .of_counts = youden_j},
    {"mcc", "MCC", HIGHER, .of_counts = mcc, .of_confusion = overall_mcc},
    {"kappa", "Cohen's kappa", HIGHER, .of_counts = kappa, .of_confusion = overall_kappa},
    {"lr_positive", "positive likelihood ratio", HIGHER, .of_counts = lr_positive},
    {"lr_negative", "negative likelihood ratio", LOWER, .of_counts = lr_negative},
    {"diagnostic_odds_ratio", "diagnostic odds ratio", HIGHER, .of_counts = odds_ratio},
    {"prevalence", "prevalence", PROPORTION, .of_counts = prevalence},
    {"precision_weighted", "weighted precision", HIGHER, MANY, .by_support = true,
     .of_counts = precision},
    {"recall_weighted", "weighted recall", HIGHER, MANY, PROPORTION,
     .of_confusion = overall_accuracy},
    {"f1_weighted", "weighted F1", HIGHER, MANY, .by_support = true, .of_counts = f1},
    {"precision_micro", "micro precision", HIGHER, MANY, PROPORTION,
     .of_confusion = overall_accuracy},
    {"recall_micro", "micro recall", HIGHER, MANY, PROPORTION, .of_confusion = overall_accuracy},
    {"f1_micro", "micro F1", HIGHER, MANY, PROPORTION, .of_confusion = overall_accuracy},

    {"roc_auc", "AUC", RX_FROM_RANKING, HIGHER, .statistic = RX_ROC_AUC},
    {"roc_auc_ovo", "one-against-one AUC", RX_FROM_RANKING, HIGHER, MANY,
     .statistic = RX_ROC_AUC_OVO},
    {"average_precision", "average precision", RX_FROM_RANKING, HIGHER,
     .statistic = RX_AVERAGE_PRECISION},
    {"ks", "KS statistic", RX_FROM_RANKING, HIGHER, .statistic = RX_KS},

    {"log_loss", "log loss", OF_PROBABILITIES, LOWER, .statistic = RX_LOG_LOSS},
    {"brier", "Brier score", OF_PROBABILITIES, LOWER, .statistic = RX_BRIER},
    {"hinge_loss", "hinge loss", RX_FROM_SCORES, LOWER, .statistic = RX_HINGE_LOSS},
    {"calibration_error", "calibration error", OF_PROBABILITIES, LOWER,
     .statistic = RX_CALIBRATION_ERROR},
    {"calibration_kl", "calibration divergence", OF_PROBABILITIES, LOWER,
     .statistic = RX_CALIBRATION_KL},
    {"calibration_slope", "calibration slope", OF_PROBABILITIES, .statistic = RX_CALIBRATION_SLOPE},
    {"calibration_intercept", "calibration intercept", OF_PROBABILITIES,
     .statistic = RX_CALIBRATION_INTERCEPT},

    {"rmse", "RMSE", RX_FROM_RESIDUALS, LOWER, .statistic = RX_RMSE},
    {"mae", "MAE", RX_FROM_RESIDUALS, LOWER, .statistic = RX_MAE},
    {"r2", "R²", RX_FROM_RESIDUALS, HIGHER, .statistic = RX_R2},
};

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
    return NULL;
}

const rx_metric *rx_metric_of(rx_statistic statistic) {
    const rx_metric *metric = metrics;
    while (metric->statistic != statistic)
        metric++;
    return metric;
}

bool rx_metric_applies(const rx_metric *metric, const rx_outcome *outcome) {
    if (metric->family == RX_FROM_RESIDUALS)
        return outcome->classes == 0;
    return outcome->classes >= (metric->needs_many_classes ? 3 : 2);
}

bool rx_metric_better(const rx_metric *metric, double a, double b) {
    if (isnan(a) || isnan(b))
        return !isnan(a);
    return metric->direction == RX_LOWER_IS_BETTER ? a < b : a > b;
}
