#include "support.h"

#include <gsl/gsl_randist.h>
#include <string.h>

static size_t width_of(size_t classes) {
    return classes > 2 ? classes : 1;
}

/* The items at `index`, in each of `columns` columns of `rows`. */
static void *pick(rx_arena *arena, const void *items, size_t size, size_t columns, size_t rows,
                  const size_t *index, size_t count) {
    if (!items)
        return NULL;
    char *picked = rx_alloc(arena, columns * count, size);
    for (size_t column = 0; column < columns; column++)
        for (size_t i = 0; i < count; i++)
            memcpy(picked + (column * count + i) * size,
                   (const char *)items + (column * rows + index[i]) * size, size);
    return picked;
}

static held_out_rows subset(rx_arena *arena, held_out_rows all, const size_t *index, size_t count) {
    held_out_rows some = all;
    size_t rows = all.truth.rows;
    some.truth = (rx_truth){
        count, pick(arena, all.truth.labels, sizeof(rx_label), 1, rows, index, count),
        pick(arena, all.truth.values, sizeof(double), 1, rows, index, count),
        pick(arena, all.truth.weights, sizeof(double), 1, rows, index, count),
        .groups = pick(arena, all.truth.groups, sizeof(uint32_t), 1, rows, index, count)};
    some.fold_of = pick(arena, all.fold_of, sizeof(uint32_t), 1, rows, index, count);
    for (size_t model = 0; model < MOST_MODELS; model++)
        if (!all.constant[model])
            some.models[model] = pick(arena, all.models[model], sizeof(double),
                                      width_of(all.classes), rows, index, count);
    return some;
}

static rx_scores scores_of(rx_arena *arena, const rx_outcome *outcome, const held_out_rows *rows,
                           size_t model) {
    rx_scores scores = {rows->truth.rows, width_of(rows->classes), rows->constant[model],
                        .raw = rows->models[model]};
    if (rows->classes && !rows->raw)
        rx_scores_from_probabilities(arena, rows->models[model], &scores);
    rx_scores_decide(arena, outcome, rows->raw ? 0 : 0.5, &scores);
    return scores;
}

evaluated_study evaluate_rows(rx_arena *arena, held_out_rows rows) {
    evaluated_study result = {.outcome = RX_NEW(arena, rx_outcome, 1)};
    *result.outcome =
        (rx_outcome){.kind = rows.classes ? rx_kind_of_classes(rows.classes) : RX_REGRESSION,
                     .classes = rows.classes,
                     .positive = rows.classes == 2 ? 1 : RX_NONE};
    size_t folds = 1, repeats = rows.repeats ? rows.repeats : 1, total = rows.truth.rows;
    bool whole = true;
    for (size_t row = 0; row < total; row++) {
        if (rows.fold_of && rows.fold_of[row] >= folds)
            folds = rows.fold_of[row] + 1;
        whole &= !rows.truth.weights || fmod(rows.truth.weights[row], 1) == 0;
    }
    while (result.models < MOST_MODELS && rows.models[result.models])
        result.models++;

    size_t count = folds * repeats, *index = RX_NEW(arena, size_t, total);
    rx_held_out *held_out = RX_NEW(arena, rx_held_out, count);
    rx_scores *scores = RX_NEW(arena, rx_scores, count * result.models);
    for (size_t fold = 0; fold < count; fold++) {
        size_t own = 0;
        for (size_t row = 0; row < total; row++)
            if (!rows.fold_of || rows.fold_of[row] == fold % folds)
                index[own++] = row;
        held_out_rows some = subset(arena, rows, index, own);
        held_out[fold] = (rx_held_out){fold / folds, some.truth, total - own};
        for (size_t model = 0; model < result.models; model++)
            scores[model * count + fold] = scores_of(arena, result.outcome, &some, model);
    }
    result.study = (rx_study){result.outcome,
                              held_out,
                              count,
                              repeats,
                              rows.group_count,
                              .whole_weights = whole,
                              .classic_intervals = rows.classic,
                              .confidence = 0.95,
                              .beta = 2,
                              .seed = 1,
                              .rank_by = rows.rank_by ? rx_metric_find(rows.rank_by) : NULL};
    for (size_t model = 0; model < result.models; model++) {
        result.scored[model] =
            (rx_scored_model){scores + model * count, rows.in_sample[model], false};
        rx_evaluate(arena, &result.study, &result.scored[model], &result.evaluations[model]);
    }
    result.comparisons =
        rx_compare(arena, &result.study, result.scored, result.evaluations, result.models);
    return result;
}

const rx_measure *measure_of(const evaluated_study *result, size_t model, const char *metric) {
    return rx_measure_of(&result->evaluations[model], metric);
}

rx_comparison comparison_of(const evaluated_study *result, const char *metric) {
    const rx_comparison *found =
        rx_comparison_of(result->comparisons, 1, 0, rx_metric_find(metric));
    return found ? *found : (rx_comparison){0, 1, NULL, "", NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

/* Turns log-odds, or with many classes logarithms of odds, into probabilities. */
static void to_probabilities(double *scores, size_t classes, size_t rows) {
    for (size_t row = 0; classes && row < rows; row++) {
        double sum = 0;
        for (size_t column = 0; classes > 2 && column < classes; column++)
            sum += exp(scores[column * rows + row]);
        for (size_t column = 0; column < width_of(classes); column++) {
            double *own = &scores[column * rows + row];
            *own = classes == 2 ? 1 / (1 + exp(-*own)) : exp(*own) / sum;
        }
    }
}

static double recurrence(size_t i, size_t factor, size_t modulus) {
    return (double)((i * i * factor + i * 7 + 3) % modulus);
}

held_out_rows reference_rows(rx_arena *arena, size_t classes) {
    enum { ROWS = 120 };
    static const size_t factors[] = {11, 23, 37, 41};
    rx_label *labels = RX_NEW(arena, rx_label, ROWS);
    double *values = RX_NEW(arena, double, ROWS);
    held_out_rows rows = {classes, .truth = {ROWS, .labels = labels, .values = values}};
    for (size_t i = 0; i < ROWS; i++) {
        values[i] = recurrence(i, 5, 101) / 10;
        labels[i] = (rx_label)(classes == 2 ? values[i] < 3.5 : fmod(recurrence(i, 5, 101), 3));
    }
    for (size_t model = 0; model < 2; model++) {
        double *scores = RX_NEW(arena, double, ROWS *width_of(classes));
        for (size_t column = 0; column < width_of(classes); column++)
            for (size_t i = 0; i < ROWS; i++) {
                double noise = recurrence(i, factors[model + column], 97) - 48;
                scores[column * ROWS + i] = classes == 0 ? values[i] + noise / 20
                                            : classes == 2
                                                ? noise / 20 + 1.6 * labels[i] - 1
                                                : noise / 30 + 1.2 * (labels[i] == column);
            }
        to_probabilities(scores, classes, ROWS);
        rows.models[model] = scores;
    }
    return rows;
}

held_out_rows random_rows(rx_arena *arena, gsl_rng *random, size_t classes, size_t count,
                          double grain) {
    rx_label *labels = RX_NEW(arena, rx_label, count);
    double *values = RX_NEW(arena, double, count);
    held_out_rows rows = {classes, .truth = {count, .labels = labels, .values = values}};
    for (size_t i = 0; i < count; i++) {
        labels[i] = (rx_label)(classes ? gsl_rng_uniform_int(random, classes) : 0);
        values[i] = gsl_ran_gaussian(random, 2);
    }
    for (size_t model = 0; model < 2; model++) {
        double *scores = RX_NEW(arena, double, count *width_of(classes));
        for (size_t at = 0; at < count * width_of(classes); at++) {
            size_t i = at % count, own = classes == 2 ? 1 : at / count;
            scores[at] =
                gsl_ran_gaussian(random, 1) + (classes ? (labels[i] == own) - 0.5 : values[i]);
            if (grain > 0)
                scores[at] = grain * round(scores[at] / grain);
        }
        to_probabilities(scores, classes, count);
        rows.models[model] = scores;
    }
    return rows;
}

held_out_rows written_out(rx_arena *arena, held_out_rows rows, size_t copies, bool grouped) {
    size_t *index = NULL, count = 0;
    if (grouped) {
        rows.group_count = rows.truth.rows;
        rows.truth.groups = striped(arena, rows.truth.rows, 1, rows.truth.rows);
    }
    for (size_t row = 0; row < rows.truth.rows; row++)
        for (size_t copy = 0; copy < (copies ? copies : (size_t)rows.truth.weights[row]); copy++)
            *RX_PUSH(arena, index, count) = row;
    rows.truth.weights = NULL;
    return subset(arena, rows, index, count);
}

uint32_t *striped(rx_arena *arena, size_t rows, size_t size, size_t count) {
    uint32_t *stripes = RX_NEW(arena, uint32_t, rows);
    for (size_t row = 0; row < rows; row++)
        stripes[row] = (uint32_t)(row / size % count);
    return stripes;
}

static bool agree(const char *what, const double *a, const double *b, size_t count,
                  double tolerance) {
    for (size_t i = 0; i < count; i++)
        if (!(a[i] == b[i] || (isnan(a[i]) && isnan(b[i])) ||
              fabs(a[i] - b[i]) <= tolerance * fmax(1, fabs(b[i])))) {
            diag("%s, number %zu: %.17g against %.17g", what, i, a[i], b[i]);
            return false;
        }
    return true;
}

static bool same_evaluation(const rx_evaluation *a, const rx_evaluation *b, double tolerance) {
    bool same = a->measure_count == b->measure_count && a->bin_count == b->bin_count &&
                a->threshold_count == b->threshold_count && a->mean_roc.count == b->mean_roc.count;
    for (size_t i = 0; same && i < a->measure_count; i++) {
        const rx_measure *x = &a->measures[i], *y = &b->measures[i];
        same = agree(x->metric->name, (double[]){x->value, x->low, x->high, x->fold_mean},
                     (double[]){y->value, y->low, y->high, y->fold_mean}, 4, tolerance);
    }
    for (size_t i = 0; same && i < a->bin_count; i++) {
        const rx_calibration_bin *x = &a->bins[i], *y = &b->bins[i];
        same = agree("bin", (double[]){x->rows, x->predicted, x->observed, x->observed_low},
                     (double[]){y->rows, y->predicted, y->observed, y->observed_low}, 4, tolerance);
    }
    for (size_t i = 0; same && i < a->threshold_count; i++) {
        const rx_threshold_row *x = &a->thresholds[i], *y = &b->thresholds[i];
        same = agree("threshold", (double[]){x->threshold, x->f1, x->net_benefit},
                     (double[]){y->threshold, y->f1, y->net_benefit}, 3, tolerance);
    }
    for (size_t i = 0; same && i < a->mean_roc.count; i++)
        same = agree("mean ROC", &a->mean_roc.points[i].y, &b->mean_roc.points[i].y, 1, tolerance);
    return same;
}

bool same_results(const evaluated_study *a, const evaluated_study *b, double tolerance) {
    bool same = a->models == b->models && a->comparisons.count == b->comparisons.count;
    for (size_t model = 0; same && model < a->models; model++)
        same = same_evaluation(&a->evaluations[model], &b->evaluations[model], tolerance);
    for (size_t i = 0; same && i < a->comparisons.count; i++) {
        const rx_comparison *x = &a->comparisons.items[i], *y = &b->comparisons.items[i];
        same = agree(x->test, (double[]){x->difference, x->low, x->high, x->p_adjusted},
                     (double[]){y->difference, y->low, y->high, y->p_adjusted}, 4, tolerance);
    }
    return same;
}
