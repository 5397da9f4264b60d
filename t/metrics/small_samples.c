/* The default intervals and tests of the AUC and the losses on few rows or groups. */
#include "metrics/uncertainty/small_samples.h"
#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

/* Normal scores with an AUC of 0.9 in five stratified folds. The rows come in blocks of
 * `group_size`, which share their label and half of their variance. */
static double auc_coverage(rx_arena *arena, size_t rows, size_t positives, size_t group_size,
                           bool classic) {
    enum { DATA_SETS = 1500, FOLDS = 5 };
    const double auc = 0.9, gap = sqrt(2) * gsl_cdf_ugaussian_Pinv(auc);
    const rx_outcome outcome = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 1};
    gsl_rng *random = rx_random_new(arena, 1);
    size_t size = rows / FOLDS;
    const uint32_t *groups = group_size > 1 ? striped(arena, rows, group_size, rows) : NULL;
    rx_label *labels = RX_NEW(arena, rx_label, size);
    for (size_t row = 0; row < size; row++)
        labels[row] = row < positives / FOLDS;
    rx_held_out folds[FOLDS];
    for (size_t fold = 0; fold < FOLDS; fold++)
        folds[fold] = (rx_held_out){
            0, {size, labels, .groups = groups ? groups + fold * size : NULL}, rows - size};
    rx_study study = {&outcome,
                      folds,
                      FOLDS,
                      1,
                      groups ? rows / group_size : 0,
                      .whole_weights = true,
                      .classic_intervals = classic,
                      .confidence = 0.95,
                      .skipped_families = ~(1U << RX_FROM_RANKING)};
    double *raw = RX_NEW(arena, double, rows), covered = 0, shared = 0;
    for (size_t set = 0; set < DATA_SETS; set++) {
        rx_arena *scratch = rx_arena_new(arena);
        for (size_t row = 0; row < rows; row++) {
            if (row % group_size == 0)
                shared = gsl_ran_gaussian_ziggurat(random, sqrt(0.5));
            raw[row] =
                gap * labels[row % size] + shared + gsl_ran_gaussian_ziggurat(random, sqrt(0.5));
        }
        rx_scores scores[FOLDS];
        for (size_t fold = 0; fold < FOLDS; fold++) {
            scores[fold] = (rx_scores){.rows = size, .width = 1, .raw = raw + fold * size};
            rx_scores_decide(scratch, &outcome, 0, &scores[fold]);
        }
        rx_evaluation evaluation;
        rx_evaluate(scratch, &study, &(rx_scored_model){.scores = scores}, &evaluation);
        const rx_measure *found = rx_measure_of(&evaluation, "roc_auc");
        covered += found->low <= auc && auc <= found->high;
        rx_arena_free(scratch);
    }
    return 100 * covered / DATA_SETS;
}

static void test_coverage(rx_arena *arena) {
    is_near(auc_coverage(arena, 300, 20, 1, false), 95, 2,
            "the AUC's interval covers 93%% to 97%% with 20 positives");
    is_near(auc_coverage(arena, 200, 100, 10, false), 95, 2, "and with 20 groups");
    ok(auc_coverage(arena, 300, 20, 1, true) < 91, "where the classic one falls short");
}

/* Four positives place 1/2, 3/4, 1, 1 and four negatives the same. So the AUC is 13/16, and the
 * deviations are -5, -1, 3, 3 sixteenths, twice over. */
static void test_by_hand(rx_arena *arena) {
    static const rx_label labels[] = {0, 0, 1, 0, 1, 0, 1, 1};
    static const double scores[] = {1, 2, 3, 4, 5, 6, 7, 8}, apart[] = {1, 2, 5, 3, 6, 4, 7, 8};
    evaluated_study result = evaluate_rows(
        arena, (held_out_rows){2, {8, .labels = labels}, .models = {scores, apart}, .raw = true});
    double variance = 88.0 / 256 / 12, df = 2 * 88.0 * 88 / (2 * (625 + 1 + 81 + 81));
    double half = gsl_cdf_tdist_Qinv(0.025, df) * sqrt(variance) / (13.0 / 16 * 3 / 16);
    const rx_measure *auc = measure_of(&result, 0, "roc_auc");
    is_near(log(auc->low / (1 - auc->low)), log(13.0 / 3) - half, 1e-9, "the lower limit's logit");
    is_near(log(auc->high / (1 - auc->high)), log(13.0 / 3) + half, 1e-9, "and the upper one's");
    is_near(comparison_of(&result, "roc_auc").p_value,
            2 * gsl_cdf_tdist_Q(3.0 / 16 / sqrt(variance), df), 1e-9,
            "DeLong's test has the same degrees of freedom");
    const rx_measure *perfect = measure_of(&result, 1, "roc_auc");
    is_near(perfect->low, 0.5101, 1e-4, "an AUC of 1 has Wilson's limit for 4 of 4");
    is_near(perfect->high, 1, 0, "and reaches 1");
}

static double df_of_mean(const double *values, const double *weights, bool classic) {
    rx_moments moments = {0};
    rx_moments_add(&moments, 3, values, weights);
    return rx_error_of_loss(moments, classic).df;
}

static void test_degrees_of_freedom(void) {
    static const double values[] = {6, 7, 8}, rare[] = {2, 996, 2}, even[] = {500, 0, 500};
    is_near(df_of_mean(values, rare, false), 8, 1e-6, "four rows carry the variance of a thousand");
    is_near(df_of_mean(values, rare, true), 999, 0, "which the classic t ignores");
    is_near(df_of_mean(values, even, false), 999, 0,
            "light tails never raise the degrees of freedom");
    is_near(df_of_mean((double[]){-1e100, 0, 1e100}, rare, false), 999, 0,
            "nor does overflow lose them");
}

void run_tests(rx_arena *arena) {
    test_by_hand(arena);
    test_degrees_of_freedom();
    test_coverage(arena);
}
