/* The small-sample paired test of `cost`, which allows for a few dear errors deciding it. */
#include "metrics/compare/paired.h"
#include "metrics/uncertainty/cost_limits.h"

static void add_differences(rx_moments *moments, size_t count, double *a, const double *b,
                            const double *weights) {
    for (size_t i = 0; i < count; i++)
        a[i] -= b[i];
    rx_moments_add(moments, count, a, weights);
}

/* The moments of the differences in cost between the two models' rows, or their groups. */
static rx_moments cost_differences(const rx_pairing *pairing, const rx_fold_scores scored[2]) {
    rx_row_loss loss = {pairing->metric, .class_index = RX_NONE};
    rx_moments moments = {0};
    size_t groups = pairing->study->group_count, count;
    if (groups) {
        double *a = rx_group_influences(pairing->scratch, loss, &scored[0], groups, &count);
        double *b = rx_group_influences(pairing->scratch, loss, &scored[1], groups, &count);
        add_differences(&moments, count, a, b, NULL);
        rx_release(a);
        rx_release(b);
        return moments;
    }
    for (size_t fold = 0; fold < scored->fold_count; fold++) {
        const rx_truth *truth = &scored->folds[fold].truth;
        for (size_t first = 0; first < truth->rows; first += count) {
            double costs[2][RX_ROW_BLOCK];
            count = rx_min(RX_ROW_BLOCK, truth->rows - first);
            for (size_t model = 0; model < 2; model++) {
                rx_fold_scores own = rx_some_folds(&scored[model], fold, 1);
                rx_row_losses(loss, &own, first, count, costs[model]);
            }
            add_differences(&moments, count, costs[0], costs[1], rx_weights_from(truth, first));
        }
    }
    return moments;
}

/* Repeats of k folds deal the same few dear errors again, which the scatter of the folds does not
 * show. So the difference must pass both the corrected t test and the test on one repeat's rows.
 * One repeat of a holdout has too few of the rows to serve. */
void rx_test_costs(const rx_pairing *pairing) {
    const rx_study *study = pairing->study;
    size_t folds = study->fold_count / study->repeats;
    if (study->repeats > 1) {
        rx_test_corrected(pairing);
        if (folds == 1)
            return;
    }
    rx_fold_scores first_repeat = rx_some_folds(&pairing->models->scored, 0, folds);
    rx_cost_stakes stakes = rx_cost_stakes_of(&first_repeat);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        rx_fold_scores scored[] = {rx_some_folds(&pairing->models[pair->a].scored, 0, folds),
                                   rx_some_folds(&pairing->models[pair->b].scored, 0, folds)};
        rx_sampling_error sampling = rx_error_of_mean(cost_differences(pairing, scored));
        rx_cost_test test =
            rx_test_cost_difference(pair->difference, sampling, stakes, study->confidence);
        pair->low = fmin(pair->low, test.difference.low);
        pair->high = fmax(pair->high, test.difference.high);
        if (isnan(pair->p_value) || test.p_value > pair->p_value) {
            pair->statistic = test.statistic;
            pair->p_value = test.p_value;
        }
    }
}
