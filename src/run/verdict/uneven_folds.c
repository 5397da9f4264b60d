/* The finding `uneven_folds`: the AUC is a plain mean over folds, so a tiny fold moves it as much
 * as a large one. */
#include "run/verdict/result_findings.h"

#include "base/format.h"
#include "config/words.h"
#include "model/glm/fit_helpers.h"
#include "run/verdict/model_ranking.h"

/* A frequency weight counts as so many rows, and a sampling weight does not. */
static double rows_in(const rx_study *study, const rx_truth *truth) {
    return study->sampling_weights ? (double)truth->rows : rx_total_weight(truth);
}

/* Gives both AUCs of the model in which they differ most. */
static const char *effect_on_auc(rx_arena *arena, const rx_results *results) {
    const double negligible = 0.01;
    size_t model = RX_NONE;
    double widest = -1;
    for (size_t i = 0; i < rx_baseline_of(results); i++) {
        double gap =
            fabs(rx_value_of(results, i, "roc_auc") - rx_value_of(results, i, "roc_auc_pooled"));
        if (gap > widest) {
            widest = gap;
            model = i;
        }
    }
    if (model == RX_NONE)
        return "; judge by a metric of all rows together, as with 'report.rank_by: log_loss'";
    const char *advice = "quote both, and to count every row alike use "
                         "'report.rank_by: roc_auc_pooled'";
    if (widest < negligible)
        advice = "the two agree, so nothing needs to change";
    else if (results->experiment->report.rank_by->pools_folds)
        advice = "the ranking uses the second, but quote both";
    return rx_format(arena, ": '%s' has %s as that mean, and %s on all rows together; %s",
                     results->models[model].spec->name,
                     rx_format_proportion(arena, rx_value_of(results, model, "roc_auc")),
                     rx_format_proportion(arena, rx_value_of(results, model, "roc_auc_pooled")),
                     advice);
}

void rx_find_uneven_folds(rx_arena *arena, const rx_study *study, rx_results *results) {
    double least = INFINITY, most = 0;
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        double rows = rows_in(study, &study->folds[fold].truth);
        least = fmin(least, rows);
        most = fmax(most, rows);
    }
    if (most <= 3 * least || results->models->evaluation.ranking_pooled)
        return;
    rx_findings_add(
        &results->findings, RX_FINDING_UNEVEN_FOLDS, NULL, NULL,
        rx_worded(arena, results->experiment,
                  "the folds hold from %s to %s rows, and the AUC is a mean in which they count "
                  "alike%s"),
        rx_format_count(arena, least), rx_format_count(arena, most), effect_on_auc(arena, results));
}
