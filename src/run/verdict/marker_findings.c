/* Finds given scores that point the other way, or that all lie on one side of the default
 * threshold. */
#include "run/verdict/marker_findings.h"

#include "base/format.h"
#include "config/words.h"

static void note_reversed(rx_arena *arena, rx_results *results, const rx_model_result *model) {
    const rx_measure *auc = rx_measure_of(&model->evaluation, "roc_auc");
    if (!(auc->high < 0.5))
        return;
    const rx_outcome *outcome = &results->dataset->outcome;
    bool lower = model->spec->options.direction == RX_LOWER_IS_POSITIVE;
    const char *class_name = outcome->kind == RX_TWO_CLASSES
                                 ? rx_format(arena, "'%s'", outcome->labels[outcome->positive])
                                 : "a class";
    rx_findings_add(
        &results->findings, RX_FINDING_SCORE_REVERSED, model->spec->name, NULL,
        rx_worded(results->findings.arena, results->experiment,
                  "its AUC of %s is clearly under 0.5, so %s values go with %s, and the model "
                  "reads them the other way; set 'direction: %s', or check %s"),
        rx_format_rounded(arena, auc->value), lower ? "higher" : "lower", class_name,
        lower ? "higher" : "lower",
        outcome->kind == RX_TWO_CLASSES ? "'data.positive'" : "'columns'");
}

static void note_threshold_outside(rx_results *results, const rx_model_result *model) {
    const rx_model_spec *spec = model->spec;
    if (results->dataset->outcome.kind != RX_TWO_CLASSES ||
        spec->threshold.kind != RX_THRESHOLD_DEFAULT || rx_spec_ends_in_probabilities(spec))
        return;
    size_t positive = results->dataset->outcome.positive;
    const double *confusion = model->evaluation.confusion;
    bool flags_some = confusion[positive] + confusion[2 + positive] > 0;
    bool spares_some = confusion[1 - positive] + confusion[3 - positive] > 0;
    if (flags_some && spares_some)
        return;
    rx_findings_add(
        &results->findings, RX_FINDING_THRESHOLD_OUTSIDE_SCORES, spec->name,
        spec->options.score_columns[0],
        rx_worded(results->findings.arena, results->experiment,
                  "the default rule, '%s' %s %g, flags %s row, so accuracy, F1 and the other "
                  "counts say nothing about this column, though its AUC stands; give 'threshold' "
                  "in the column's units, or learn one with 'threshold: youden'"),
        spec->options.score_columns[0], rx_inequality(model->scores), model->predictor->threshold,
        flags_some ? "every" : "no");
}

void rx_add_marker_findings(rx_arena *arena, rx_results *results) {
    for (size_t m = 0; m < rx_baseline_of(results); m++)
        if (rx_model_can(results->models[m].spec->type, RX_TAKES_COLUMNS)) {
            note_reversed(arena, results, &results->models[m]);
            note_threshold_outside(results, &results->models[m]);
        }
}
