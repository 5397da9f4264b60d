/* Paired tests of a difference that is a mean over rows, groups or folds: DeLong's test, the
 * jackknife and the t tests. */
#include "metrics/compare/paired.h"

#include "metrics/uncertainty/small_samples.h"

#include <stdlib.h>

void rx_finish_t_test(rx_comparison *pair, rx_sampling_error sampling, double confidence) {
    if (!isfinite(pair->difference) || !isfinite(sampling.variance))
        return;
    rx_estimate limits = rx_symmetric_interval(pair->difference, sampling, confidence);
    pair->low = limits.low;
    pair->high = limits.high;
    /* Without variance, a difference of the size of rounding is none. */
    bool is_none = sampling.variance < 1e-30 && fabs(pair->difference) < 1e-15;
    pair->statistic = is_none ? 0 : pair->difference / sqrt(sampling.variance);
    pair->p_value = rx_two_sided_p(pair->statistic, sampling.df);
}

/* For each model, a value for each of some rows or groups. */
typedef struct {
    const rx_pairing *pairing;
    const double *const *values;
    const double *weights;
} model_values;

static void add_differences(const void *context, size_t first, size_t count, void *sums) {
    const model_values *table = context;
    double differences[RX_ROW_BLOCK];
    for (size_t i = 0; count > 0 && i < table->pairing->pair_count; i++) {
        const rx_comparison *pair = &table->pairing->pairs[i];
        const double *a = table->values[pair->a] + first, *b = table->values[pair->b] + first;
        for (size_t row = 0; row < count; row++)
            differences[row] = a[row] - b[row];
        rx_moments_add((rx_moments *)sums + i, count, differences,
                       table->weights ? table->weights + first : NULL);
    }
}

/* Gives the moments of the differences for each pair. */
static rx_moments *moments_of_differences(rx_arena *arena, model_values table, size_t length) {
    size_t pairs = table.pairing->pair_count;
    rx_moments *moments = RX_NEW(arena, rx_moments, pairs);
    rx_sum_blocks(arena, length, add_differences, &table, moments, pairs * sizeof *moments);
    return moments;
}

/* Every model's ranking of the same rows: one fold, or all folds pooled. */
typedef struct {
    const rx_pairing *pairing;
    rx_arena *arena;
    size_t first_fold, fold_count;
    rx_truth truth;
    rx_fold_groups groups;
    rx_rank_value *values;
    const double **influences; /* of rows, or else of groups */
} ranked_folds;

static void rank_model(void *context, size_t model, size_t worker) {
    (void)worker;
    const ranked_folds *job = context;
    rx_statistic statistic = job->pairing->metric->statistic;
    rx_fold_scores scored =
        rx_some_folds(&job->pairing->models[model].scored, job->first_fold, job->fold_count);
    rx_arena *arena = rx_arena_new(job->arena);
    rx_scores scores = rx_pooled_ranking_scores(arena, &scored, &job->truth);
    rx_ranking_task task = {arena, scored.outcome, &job->truth, &scores, .influence = true};
    task.statistics = 1U << statistic;
    task.sampling_weights = job->pairing->study->sampling_weights;
    rx_ranking ranking = rx_rank(&task);
    const double *influence = ranking.influence[statistic];
    job->values[model] = ranking.overall[statistic];
    job->influences[model] = job->groups.count
                                 ? rx_group_sums(job->arena, job->groups, &job->truth, influence)
                                 : rx_copy(job->arena, influence, job->truth.rows, sizeof(double));
    rx_arena_free(arena);
}

static void add_ranked_folds(const rx_pairing *pairing, size_t first, size_t count,
                             rx_fold_mean *means) {
    rx_arena *arena = rx_arena_new(pairing->scratch);
    rx_fold_scores scored = rx_some_folds(&pairing->models->scored, first, count);
    ranked_folds job = {pairing, arena, first, count, .truth = rx_pooled_truth(arena, &scored)};
    job.groups = rx_fold_groups_of(arena, &job.truth, scored.outcome->classes);
    job.values = RX_NEW(arena, rx_rank_value, pairing->model_count);
    job.influences = RX_NEW(arena, const double *, pairing->model_count);
    rx_parallel_for(pairing->model_count, rank_model, &job);
    size_t groups = job.groups.count;
    model_values table = {pairing, job.influences, groups ? NULL : job.truth.weights};
    rx_moments *moments = moments_of_differences(arena, table, groups ? groups : job.truth.rows);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_rank_value a = job.values[pairing->pairs[i].a], b = job.values[pairing->pairs[i].b];
        double squares = moments[i].squares;
        rx_fold_mean_add(&means[i],
                         (rx_rank_value){a.value - b.value, a.bias - b.bias, squares, squares,
                                         moments[i].fourths},
                         job.groups.per_class);
    }
    rx_arena_free(arena);
}

void rx_test_ranking(const rx_pairing *pairing) {
    const rx_compared_model *models = pairing->models;
    double confidence = pairing->study->confidence;
    if (pairing->metric->statistic == RX_ROC_AUC && !pairing->metric->pools_folds &&
        pairing->model_count == 2 &&
        models[1].scored.scores->constant) { /* a constant's AUC has no variance */
        rx_finish_t_test(pairing->pairs, models->evaluation->auc_error, confidence);
        return;
    }
    rx_fold_mean *means = RX_NEW(pairing->scratch, rx_fold_mean, pairing->pair_count);
    size_t folds = pairing->study->fold_count;
    size_t together =
        models->evaluation->ranking_pooled || pairing->metric->pools_folds ? folds : 1;
    for (size_t first = 0; first < folds; first += together)
        add_ranked_folds(pairing, first, together, means);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        /* The test is net of the bias, or random scores would beat a constant model. */
        rx_comparison *pair = &pairing->pairs[i];
        double difference = pair->difference;
        pair->difference -= means[i].bias / means[i].folds;
        rx_finish_t_test(pair,
                         pairing->metric->test == RX_DELONG_TEST
                             ? rx_error_of_auc(&means[i], pairing->study->classic_intervals)
                             : rx_fold_mean_error(&means[i]),
                         confidence);
        pair->difference = difference;
    }
}

typedef struct {
    const rx_pairing *pairing;
    rx_row_loss loss;
    size_t fold;
} fold_losses;

static void add_loss_differences(const void *context, size_t first, size_t count, void *sums) {
    const fold_losses *job = context;
    const rx_pairing *pairing = job->pairing;
    double *losses = RX_NEW(pairing->scratch, double, pairing->model_count *count);
    const double **values = RX_NEW(pairing->scratch, const double *, pairing->model_count);
    for (size_t i = 0; i < pairing->model_count; i++) {
        rx_fold_scores fold = rx_some_folds(&pairing->models[i].scored, job->fold, 1);
        rx_row_losses(job->loss, &fold, first, count, losses + i * count);
        values[i] = losses + i * count;
    }
    const double *weights = rx_weights_from(&pairing->study->folds[job->fold].truth, first);
    add_differences(&(model_values){pairing, values, weights}, 0, count, sums);
    rx_release(values);
    rx_release(losses);
}

rx_moments *rx_loss_differences(const rx_pairing *pairing, size_t folds) {
    const rx_study *study = pairing->study;
    rx_row_loss loss = {pairing->metric, .class_index = RX_NONE};
    if (study->group_count) {
        const double **influences = RX_NEW(pairing->scratch, const double *, pairing->model_count);
        size_t groups = 0;
        for (size_t i = 0; i < pairing->model_count; i++) {
            rx_fold_scores scored = rx_some_folds(&pairing->models[i].scored, 0, folds);
            influences[i] =
                rx_group_influences(pairing->scratch, loss, &scored, study->group_count, &groups);
        }
        return moments_of_differences(pairing->scratch, (model_values){pairing, influences, NULL},
                                      groups);
    }
    rx_moments *moments = RX_NEW(pairing->scratch, rx_moments, pairing->pair_count);
    for (size_t fold = 0; fold < folds; fold++)
        rx_sum_blocks(pairing->scratch, study->folds[fold].truth.rows, add_loss_differences,
                      &(fold_losses){pairing, loss, fold}, moments,
                      pairing->pair_count * sizeof *moments);
    return moments;
}

/* Two solvers of one problem agree to about a millionth of a loss. Their difference is systematic
 * enough for a t test to detect, yet says nothing about the models. */
static void dismiss_solver_noise(const rx_pairing *pairing, rx_comparison *pair) {
    double noise = 1e-6 * fabs(pairing->models[pair->a].measure->value);
    if (fabs(pair->low) <= noise && fabs(pair->high) <= noise && !isnan(pair->p_value)) {
        pair->statistic = 0;
        pair->p_value = 1;
        pair->low = fmin(pair->low, 0);
        pair->high = fmax(pair->high, 0);
    }
}

void rx_test_losses(const rx_pairing *pairing) {
    const rx_moments *moments = rx_loss_differences(pairing, pairing->study->fold_count);
    rx_loss_scale scale = pairing->metric->scale;
    /* A difference of the metric is that of the mean losses, divided by this. */
    double unit =
        scale == RX_SHARE_EXPLAINED ? rx_target_moments_of(&pairing->models->scored).variance : 1;
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        if (scale == RX_ROOT_MEAN_LOSS) /* a - b = (a² - b²) / (a + b) */
            unit =
                pairing->models[pair->a].measure->value + pairing->models[pair->b].measure->value;
        rx_sampling_error sampling =
            rx_error_of_loss(moments[i], pairing->study->classic_intervals);
        if (sampling.variance > 0)
            sampling.variance /= unit * unit;
        rx_finish_t_test(pair, sampling, pairing->study->confidence);
        dismiss_solver_noise(pairing, pair);
    }
}

static int by_hash(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Few groups can be split in few ways, so repeats may hold out the same ones again. */
static double count_distinct_splits(rx_arena *scratch, const rx_study *study) {
    if (!study->group_count)
        return (double)study->fold_count;
    uint64_t *hashes = RX_NEW(scratch, uint64_t, study->fold_count);
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        hashes[fold] = rx_hash(truth->groups, truth->rows * sizeof *truth->groups, 0);
    }
    qsort(hashes, study->fold_count, sizeof *hashes, by_hash);
    double distinct = 1;
    for (size_t fold = 1; fold < study->fold_count; fold++)
        distinct += hashes[fold] != hashes[fold - 1];
    return distinct;
}

/* Repeats split the same rows again, so they give no more degrees of freedom than there are groups,
 * or rows outside the commonest class. */
static double independent_units(const rx_pairing *pairing) {
    const rx_study *study = pairing->study;
    double groups = study->group_count ? (double)study->group_count : INFINITY;
    size_t classes = study->outcome->classes;
    if (study->classic_intervals || study->outcome->kind == RX_REGRESSION)
        return groups;
    double all = 0, commonest = 0, held_out = 0;
    for (size_t k = 0; k < classes; k++) {
        double rows = rx_held_out_rows_of(pairing->models->evaluation, classes, k);
        all += rows;
        commonest = fmax(commonest, rows);
    }
    for (size_t fold = 0; fold < study->fold_count; fold++)
        held_out += (double)study->folds[fold].truth.rows / (double)study->repeats;
    double rows = (double)(study->folds->truth.rows + study->folds->training_rows);
    return fmin(groups, fmax(2, (all - commonest) * fmax(1, rows / held_out)));
}

/* The corrected t test of Nadeau and Bengio (2003). Folds share training rows, so the variance
 * keeps a term in held-out rows / training rows however many folds there are. Identical splits
 * count once. */
void rx_test_corrected(const rx_pairing *pairing) {
    const rx_study *study = pairing->study;
    double *differences = RX_NEW(pairing->scratch, double, study->fold_count);
    double distinct = count_distinct_splits(pairing->scratch, study), tested = 0, trained = 0;
    double units = independent_units(pairing);
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        tested += (double)study->folds[fold].truth.rows;
        trained += (double)study->folds[fold].training_rows;
    }
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        for (size_t fold = 0; fold < study->fold_count; fold++)
            differences[fold] = pairing->models[pair->a].measure->by_fold[fold] -
                                pairing->models[pair->b].measure->by_fold[fold];
        rx_summary folds = rx_summarise(differences, study->fold_count);
        double count = (double)folds.count, splits = count * distinct / (double)study->fold_count;
        if (splits < 2)
            continue;
        double scatter = folds.sd * folds.sd * ((1 - 1 / count) / (1 - 1 / splits));
        rx_sampling_error sampling = {scatter * (1 / splits + rx_divide(tested, trained)),
                                      fmin(splits, units) - 1, 0};
        pair->difference = folds.mean;
        rx_finish_t_test(pair, sampling, study->confidence);
        dismiss_solver_noise(pairing, pair);
    }
}
