/* Two Gaussian classes, and models that learn the classes' centres from each training fold. */
#include "simulation.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

enum { FEATURES = 3 };

/* Between the centres along each feature, which makes the best AUC 0.86. */
static const double GAP = 0.866;

typedef struct {
    rx_label label;
    double x[MODELS][FEATURES];
} row;

typedef struct {
    double weights[FEATURES], intercept;
} linear_model;

/* Half of a feature's variance is common to both models. A group shares its label and half of
 * its noise. */
static row *draw_rows(rx_arena *arena, const regime *setting, gsl_rng *random) {
    row *rows = RX_NEW(arena, row, setting->rows), shared = {0};
    size_t size = setting->group_size ? setting->group_size : 1;
    for (size_t i = 0; i < setting->rows; i++) {
        row own = {0};
        for (int draw = i % size == 0 ? 0 : 1; draw < 2; draw++) {
            row *noise = draw ? &own : &shared;
            for (size_t j = 0; j < FEATURES; j++) {
                double common = gsl_ran_gaussian_ziggurat(random, 0.5);
                for (size_t model = 0; model < MODELS; model++)
                    noise->x[model][j] = common + gsl_ran_gaussian_ziggurat(random, 0.5);
            }
        }
        if (i % size == 0)
            shared.label = (rx_label)gsl_ran_bernoulli(random, setting->positive_share);
        rows[i].label = shared.label;
        for (size_t model = 0; model < MODELS; model++)
            for (size_t j = 0; j < FEATURES; j++)
                rows[i].x[model][j] = GAP * shared.label + shared.x[model][j] + own.x[model][j];
    }
    return rows;
}

/* Stratified, with groups kept whole. */
static size_t *deal_folds(rx_arena *arena, const regime *setting, const row *rows,
                          gsl_rng *random) {
    size_t size = setting->group_size ? setting->group_size : 1, units = setting->rows / size;
    uint32_t *order = RX_NEW(arena, uint32_t, units);
    for (size_t unit = 0; unit < units; unit++)
        order[unit] = (uint32_t)unit;
    rx_shuffle(random, order, units);
    size_t *fold_of = RX_NEW(arena, size_t, setting->rows), dealt = 0;
    for (rx_label label = 0; label < 2; label++)
        for (size_t unit = 0; unit < units; unit++) {
            size_t first = order[unit] * size;
            if (rows[first].label != label)
                continue;
            for (size_t i = first; i < first + size; i++)
                fold_of[i] = dealt % FOLDS;
            dealt++;
        }
    return fold_of;
}

/* The linear discriminant for unit variances. One made-up row of each class keeps it finite. */
static linear_model fit(const row *rows, size_t count, const size_t *fold_of, size_t held_out,
                        size_t model) {
    double sums[2][FEATURES] = {{0}}, counts[2] = {1, 1};
    for (size_t i = 0; i < count; i++)
        if (fold_of[i] != held_out) {
            counts[rows[i].label]++;
            for (size_t j = 0; j < FEATURES; j++)
                sums[rows[i].label][j] += rows[i].x[model][j];
        }
    linear_model fitted = {.intercept = log(counts[1] / counts[0])};
    for (size_t j = 0; j < FEATURES; j++) {
        double negative = sums[0][j] / counts[0], positive = sums[1][j] / counts[1];
        fitted.weights[j] = positive - negative;
        fitted.intercept -= (positive * positive - negative * negative) / 2;
    }
    return fitted;
}

/* Near the threshold with the best F1. */
static double threshold_of(const regime *setting) {
    return sqrt(setting->positive_share / 2);
}

static void hold_out(rx_arena *arena, const regime *setting, const row *rows, const size_t *fold_of,
                     const linear_model *fitted, size_t index, simulation *out) {
    rx_label *labels = RX_NEW(arena, rx_label, setting->rows);
    uint32_t *groups = setting->group_size ? RX_NEW(arena, uint32_t, setting->rows) : NULL;
    double *log_odds = RX_NEW(arena, double, setting->rows *MODELS);
    size_t count = 0;
    for (size_t i = 0; i < setting->rows; i++) {
        if (fold_of[i] != index % FOLDS)
            continue;
        for (size_t model = 0; model < MODELS; model++) {
            double *score = &log_odds[model * setting->rows + count];
            *score = fitted[model].intercept;
            for (size_t j = 0; j < FEATURES; j++)
                *score += fitted[model].weights[j] * rows[i].x[model][j];
        }
        if (groups)
            groups[count] = (uint32_t)(i / setting->group_size);
        labels[count++] = rows[i].label;
    }
    out->folds[index] =
        (rx_held_out){index / FOLDS, {count, labels, .groups = groups}, setting->rows - count};
    for (size_t model = 0; model < MODELS; model++) {
        rx_scores *scores = &out->scores[model][index];
        *scores = (rx_scores){.rows = count, .width = 1};
        rx_scores_from_log_odds(arena, log_odds + model * setting->rows, scores);
        rx_scores_decide(arena, &out->outcome, threshold_of(setting), scores);
    }
}

typedef struct {
    rx_counts cells;
    double auc, average_precision, log_loss, brier, tpr;
} performance;

/* Within a class a linear score is normal, which leaves integrals in one dimension. */
static void add_true_performance(const regime *setting, const linear_model *fitted, double weight,
                                 performance *sum) {
    enum { NODES = 60 };
    double shift = 0, variance = 0, share = setting->positive_share;
    for (size_t j = 0; j < FEATURES; j++) {
        shift += GAP * fitted->weights[j];
        variance += fitted->weights[j] * fitted->weights[j];
    }
    double sd = sqrt(variance), apart = shift / sd, threshold = threshold_of(setting);
    double cut = (log(threshold / (1 - threshold)) - fitted->intercept) / sd;
    sum->cells.tp += weight * share * gsl_cdf_ugaussian_Q(cut - apart);
    sum->cells.fn += weight * share * gsl_cdf_ugaussian_P(cut - apart);
    sum->cells.fp += weight * (1 - share) * gsl_cdf_ugaussian_Q(cut);
    sum->cells.tn += weight * (1 - share) * gsl_cdf_ugaussian_P(cut);
    sum->auc += weight * gsl_cdf_ugaussian_P(apart / sqrt(2));
    sum->tpr += weight * gsl_cdf_ugaussian_Q(gsl_cdf_ugaussian_Qinv(BAND_FPR) - apart);
    for (int node = -NODES; node <= NODES; node++) {
        double z = node / 10.0, mass = weight * gsl_ran_ugaussian_pdf(z) / 10;
        double found = share * gsl_cdf_ugaussian_Q(z);
        sum->average_precision +=
            mass * found / (found + (1 - share) * gsl_cdf_ugaussian_Q(z + apart));
        double odds[] = {exp(fitted->intercept + sd * z), exp(-fitted->intercept - shift - sd * z)};
        for (int label = 0; label < 2; label++) { /* of the wrong class */
            double own = mass * (label ? share : 1 - share);
            sum->log_loss += own * log1p(odds[label]);
            sum->brier += own * pow(odds[label] / (1 + odds[label]), 2);
        }
    }
}

void simulate_fitted(rx_arena *arena, const regime *setting, gsl_rng *random, simulation *out) {
    const row *rows = draw_rows(arena, setting, random);
    performance sum = {0};
    for (size_t repeat = 0; repeat < setting->repeats; repeat++) {
        const size_t *fold_of = deal_folds(arena, setting, rows, random);
        for (size_t fold = 0; fold < FOLDS; fold++) {
            linear_model fitted[MODELS];
            for (size_t model = 0; model < MODELS; model++)
                fitted[model] = fit(rows, setting->rows, fold_of, fold, model);
            hold_out(arena, setting, rows, fold_of, fitted, repeat * FOLDS + fold, out);
            add_true_performance(setting, fitted, 1 / (double)out->fold_count, &sum);
        }
    }
    for (size_t i = 0; i < rx_metric_count(); i++)
        if (rx_metric_at(i)->family == RX_FROM_COUNTS) {
            rx_ratio ratio = rx_class_ratio(rx_metric_at(i), &sum.cells, 2);
            out->truth[i] = ratio.top / ratio.bottom;
        }
    out->truth[rx_metric_index(rx_metric_of(RX_ROC_AUC))] = sum.auc;
    out->truth[rx_metric_index(rx_metric_of(RX_AVERAGE_PRECISION))] = sum.average_precision;
    out->truth[rx_metric_index(rx_metric_of(RX_LOG_LOSS))] = sum.log_loss;
    out->truth[rx_metric_index(rx_metric_find("brier"))] = sum.brier;
    out->true_tpr = sum.tpr;
}
