/* Finds class imbalance, misleading accuracy, folds that lack a class, and models that are not
 * shown to beat a guess. */
#include "run/verdict/result_findings.h"

#include "base/format.h"
#include "config/words.h"
#include "run/leaks/leaks.h"
#include "run/split/folds.h"
#include "run/tasks/training_set.h"
#include "run/verdict/model_ranking.h"

#include <math.h>
#include <string.h>

static const char *name_of(const rx_results *results, size_t model) {
    return results->models[model].spec->name;
}

static void note_imbalance(rx_arena *arena, rx_results *results) {
    const rx_outcome *outcome = &results->dataset->outcome;
    const double *rows = results->class_rows;
    size_t rarest = 0, largest = 0;
    double total = 0;
    for (size_t c = 0; c < outcome->classes; c++) {
        rarest = rows[c] < rows[rarest] ? c : rarest;
        largest = rows[c] > rows[largest] ? c : largest;
        total += rows[c];
    }
    if (5 * rows[rarest] >= rows[largest])
        return;
    const char *effect = "accuracy says little about that class";
    const char *advice =
        rx_worded(arena, results->experiment,
                  "read each class's recall and precision in metrics.csv, and merge classes "
                  "that have too few rows to learn from");
    if (outcome->kind == RX_TWO_CLASSES) {
        effect =
            rx_format(arena, "always answering '%s' is already %s accurate",
                      outcome->labels[largest], rx_format_percent(arena, rows[largest] / total));
        if (!isnan(rx_total_cost(&results->models->evaluation)))
            advice = "judge by cost, and let 'threshold: cost' choose where to cut";
        else if (rarest == outcome->positive)
            advice =
                rx_worded(arena, results->experiment,
                          "judge by recall and precision, and to find more of those rows move the "
                          "threshold, as 'threshold: f1' does");
        else
            advice = "F1 flatters such an answer too, so judge by balanced accuracy with "
                     "'threshold: youden', or make the rare class 'data.positive'";
    }
    rx_findings_add(&results->findings, RX_FINDING_IMBALANCE, NULL, outcome->name,
                    "only %s of %s %srows (%s) %s '%s', so %s; %s",
                    rx_format_count(arena, rows[rarest]), rx_format_count(arena, total),
                    results->dataset->truth.weights ? "weighted " : "",
                    rx_format_percent(arena, rows[rarest] / total),
                    rows[rarest] == 1 ? "is" : "are", outcome->labels[rarest], effect, advice);
}

/* Where accuracy and F1 order models differently, names the pair whose F1 differs most. F1 also
 * rises by flagging rows at random, so balanced accuracy must agree that accuracy is in the wrong.
 */
static bool note_reversed_order(rx_arena *arena, rx_results *results) {
    const double rounding = 1e-12, worth_noting = 0.02;
    size_t models = results->model_count, accurate = RX_NONE, useful = RX_NONE;
    double *accuracy = RX_NEW(arena, double, models), *f1 = RX_NEW(arena, double, models);
    double *balanced = RX_NEW(arena, double, models);
    for (size_t i = 0; i < models; i++) {
        accuracy[i] = rx_value_of(results, i, "accuracy");
        f1[i] = rx_value_of(results, i, "f1");
        balanced[i] = rx_value_of(results, i, "balanced_accuracy");
    }
    double widest = worth_noting;
    for (size_t a = 0; a < models; a++)
        for (size_t b = 0; b < models; b++)
            if (accuracy[a] > accuracy[b] + rounding && f1[b] - f1[a] > widest &&
                balanced[b] - balanced[a] > worth_noting) {
                widest = f1[b] - f1[a];
                accurate = a;
                useful = b;
            }
    if (accurate == RX_NONE)
        return false;
    rx_findings_add(
        &results->findings, RX_FINDING_ACCURACY_MISLEADS, NULL, NULL,
        "accuracy prefers '%s' to '%s' (%s), while F1 prefers '%s' (%s); accuracy counts "
        "mostly the common class, so judge by %s",
        name_of(results, accurate), name_of(results, useful),
        rx_format_versus(arena, accuracy[accurate], accuracy[useful]), name_of(results, useful),
        rx_format_versus(arena, f1[useful], f1[accurate]),
        results->dataset->outcome.has_costs
            ? "cost"
            : rx_worded(arena, results->experiment, "each class's recall and precision"));
    return true;
}

static bool note_neglected_class(rx_arena *arena, rx_results *results, size_t model) {
    const rx_outcome *outcome = &results->dataset->outcome;
    const rx_evaluation *evaluation = &results->models[model].evaluation;
    double accuracy = rx_value_of(results, model, "accuracy"), lowest = 0.5;
    size_t neglected = RX_NONE, classes = outcome->classes;
    for (size_t actual = 0; accuracy >= 0.8 && actual < classes; actual++) {
        double rows = rx_held_out_rows_of(evaluation, classes, actual);
        double found = evaluation->confusion[actual * classes + actual];
        if (found < lowest * rows) {
            lowest = found / rows;
            neglected = actual;
        }
    }
    if (neglected == RX_NONE)
        return false;
    rx_findings_add(
        &results->findings, RX_FINDING_ACCURACY_MISLEADS, name_of(results, model), NULL,
        rx_worded(arena, results->experiment,
                  "it is %s accurate, yet finds %s of the '%s' rows; quote that class's recall "
                  "and precision instead of accuracy"),
        rx_format_percent(arena, accuracy),
        lowest > 0 ? rx_format(arena, "only %s", rx_format_percent(arena, lowest)) : "none",
        outcome->labels[neglected]);
    return true;
}

static void note_misleading_accuracy(rx_arena *arena, rx_results *results) {
    bool noted = note_reversed_order(arena, results);
    for (size_t model = 0; model < rx_baseline_of(results); model++)
        noted |= note_neglected_class(arena, results, model);
    if (!noted)
        note_neglected_class(arena, results, rx_baseline_of(results));
}

static const char *const TURN_IT_ROUND = "its scores point the wrong way, so set its 'direction'";

static bool is_reversed(const rx_results *results, size_t model) {
    for (size_t i = 0; i < results->findings.count; i++) {
        const rx_finding *finding = &results->findings.items[i];
        if (finding->code == RX_FINDING_SCORE_REVERSED &&
            strcmp(finding->model, name_of(results, model)) == 0)
            return true;
    }
    return false;
}

/* Too few groups can show no model's skill. That is the verdict's to say, and no fault of a model
 * that is well ahead. */
static void note_models_without_skill(rx_arena *arena, const rx_study *study, rx_results *results) {
    size_t groups = rx_groups_if_too_few(arena, study, 1);
    const char *advice =
        groups ? rx_format(arena, "%zu held-out group%s cannot tell, so get more groups", groups,
                           groups == 1 ? "" : "s")
               : rx_format(arena,
                           "more %s may show a small lead, and a large one needs more telling "
                           "features",
                           study->group_count && !study->rows_are_groups ? "groups" : "rows");
    for (size_t model = 0; model < rx_baseline_of(results); model++)
        if (!rx_evidence_of_skill(results, model) &&
            !(groups && rx_has_sign_of_skill(results, model)))
            rx_findings_add(&results->findings, RX_FINDING_NO_BETTER_THAN_BASELINE,
                            name_of(results, model), NULL,
                            "in %s it is not shown to beat a guess that ignores every feature; %s",
                            rx_worded(arena, results->experiment, rx_metrics_of_skill(results)),
                            is_reversed(results, model) ? TURN_IT_ROUND : advice);
}

static void note_loss_to_flagging_all(rx_arena *arena, rx_results *results) {
    const rx_metric *metric = results->experiment->report.rank_by;
    size_t first = rx_first_ranked(results, metric, RX_NONE);
    if (first == RX_NONE || !rx_hardest_rule(results, first))
        return;
    const rx_trivial_rule *rule = &results->trivial[RX_FLAG_ALL];
    if (rx_is_ahead_of_rule(results, first, rule))
        return;
    const char *threshold = rx_threshold_to_try(results, first);
    const char *advice = "look for more telling features";
    if (is_reversed(results, first))
        advice = TURN_IT_ROUND;
    else if (threshold && rx_is_baseline(results, first))
        advice = rx_format(arena, "give the models %s", threshold);
    else if (threshold && rx_evidence_of_skill(results, first))
        advice = rx_format(arena, "try %s", threshold);
    rx_findings_add(&results->findings, RX_FINDING_NO_BETTER_THAN_FLAGGING_ALL,
                    name_of(results, first), NULL,
                    "it ranks first by %s, yet does no better than flagging every row (%s); %s",
                    rx_worded(arena, results->experiment, metric->label),
                    rx_format_versus(arena, rx_value_of(results, first, metric->name),
                                     rx_value_of_rule(results, rule)),
                    advice);
}

/* A metric such as log loss ignores the threshold, so the model that it ranks first can cost more
 * than using none. */
static void note_cost_above_flagging_all(rx_arena *arena, rx_results *results) {
    const rx_metric *metric = results->experiment->report.rank_by;
    size_t first = rx_first_ranked(results, metric, RX_NONE);
    if (first == RX_NONE || !results->trivial || rx_hardest_rule(results, first))
        return;
    double cost = rx_total_cost(&results->models[first].evaluation);
    double cost_of_rule = rx_total_cost(&results->trivial[RX_FLAG_ALL].evaluation);
    if (!(cost > cost_of_rule))
        return;
    rx_findings_add(&results->findings, RX_FINDING_NO_BETTER_THAN_FLAGGING_ALL,
                    name_of(results, first), NULL,
                    "it ranks first by %s, yet costs more than flagging every row (%s against %s); "
                    "to decide by cost, use 'threshold: cost' with 'report.rank_by: cost'",
                    rx_worded(arena, results->experiment, metric->label),
                    rx_format_rounded(arena, cost), rx_format_rounded(arena, cost_of_rule));
}

/* The folds whose training rows, or whose held-out rows, lack some class. */
typedef struct {
    size_t folds, example;
} incomplete_folds;

static void count_if_incomplete(incomplete_folds *found, const double *class_rows, size_t classes) {
    size_t absent = 0;
    while (absent < classes && class_rows[absent] > 0)
        absent++;
    if (absent < classes && found->folds++ == 0)
        found->example = absent;
}

static void note_rare_classes(rx_arena *arena, const rx_study *study, rx_results *results) {
    const rx_outcome *outcome = study->outcome;
    const double rounding = 1e-12;
    incomplete_folds training = {0}, held_out = {0};
    for (size_t i = 0; i < study->fold_count; i++) {
        const rx_fold *fold = &results->folds[i];
        rx_arena *scratch = rx_arena_new(arena);
        const double *tested = rx_class_rows(scratch, &study->folds[i].truth, outcome->classes);
        rx_truth train = rx_dataset_truth(scratch, results->dataset, fold->train);
        double *trained = rx_class_rows(scratch, &train, outcome->classes);
        for (size_t c = 0; !fold->train.count && c < outcome->classes; c++)
            trained[c] = results->class_rows[c] * (1 - rounding) - tested[c];
        count_if_incomplete(&training, trained, outcome->classes);
        count_if_incomplete(&held_out, tested, outcome->classes);
        rx_arena_free(scratch);
    }
    incomplete_folds worst = training.folds ? training : held_out;
    if (!worst.folds)
        return;
    bool several = study->fold_count > 1;
    const char *effect = rx_worded(arena, results->experiment, "AUC rests on the other folds");
    if (training.folds)
        effect = "no model can learn it there";
    else if (several && results->models->evaluation.ranking_pooled)
        effect = rx_worded(arena, results->experiment,
                           "AUC pools the scores of all folds, which tends to lower it");
    else if (worst.folds == study->fold_count)
        effect = "some metrics are undefined there";
    rx_findings_add(
        &results->findings, RX_FINDING_RARE_CLASS_IN_FOLD, NULL, outcome->name,
        "the %s rows%s lack a class, such as '%s', so %s; %s",
        training.folds ? "training" : "held-out",
        several ? rx_format(arena, " of %zu of the %zu folds", worst.folds, study->fold_count) : "",
        outcome->labels[worst.example], effect,
        several && !training.folds ? "use fewer folds, or get more rows of that class"
                                   : "split the rows another way, or get more rows of that class");
}

void rx_add_result_findings(rx_arena *arena, const rx_study *study, rx_results *results) {
    rx_find_leaks(arena, results);
    if (study->outcome->kind != RX_REGRESSION) {
        note_imbalance(arena, results);
        note_misleading_accuracy(arena, results);
        note_rare_classes(arena, study, results);
        rx_find_miscalibration(arena, results);
        rx_find_uneven_folds(arena, study, results);
    }
    note_models_without_skill(arena, study, results);
    note_loss_to_flagging_all(arena, results);
    note_cost_above_flagging_all(arena, results);
}
