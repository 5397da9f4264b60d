#include "run/diagnose.h"

#include "run/fitting.h"
#include "run/folds.h"
#include "run/verdict.h"

#include <math.h>

static const char *name_of(const rx_results *results, size_t model) {
    return results->models[model].spec->name;
}

static double value_of(const rx_results *results, size_t model, const char *metric) {
    return rx_measure_of(&results->models[model].evaluation, metric)->value;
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
    if (5 * rows[rarest] < rows[largest])
        rx_findings_add(&results->findings, RX_FINDING_IMBALANCE, NULL, outcome->name,
                        "only %s of %s rows (%s) are '%s', so always answering '%s' is already %s "
                        "accurate; judge by F1, recall and precision, and try %s",
                        rx_format_count(arena, rows[rarest]), rx_format_count(arena, total),
                        rx_percent(arena, rows[rarest] / total), outcome->labels[rarest],
                        outcome->labels[largest], rx_percent(arena, rows[largest] / total),
                        outcome->classes == 2 ? "'threshold: f1' or 'class_weight: balanced'"
                                              : "'class_weight: balanced'");
}

/* Names the pair whose F1 differs most. */
static bool note_reversed_order(rx_arena *arena, rx_results *results) {
    const double rounding = 1e-12;
    size_t models = results->model_count, accurate = RX_NONE, useful = RX_NONE;
    double *accuracy = RX_NEW(arena, double, models), *f1 = RX_NEW(arena, double, models);
    for (size_t i = 0; i < models; i++) {
        accuracy[i] = value_of(results, i, "accuracy");
        f1[i] = value_of(results, i, "f1");
    }
    double widest = rounding;
    for (size_t a = 0; a < models; a++)
        for (size_t b = 0; b < models; b++)
            if (accuracy[a] > accuracy[b] + rounding && f1[b] - f1[a] > widest) {
                widest = f1[b] - f1[a];
                accurate = a;
                useful = b;
            }
    if (accurate == RX_NONE)
        return false;
    rx_findings_add(&results->findings, RX_FINDING_ACCURACY_MISLEADS, NULL, NULL,
                    "accuracy prefers '%s' to '%s' (%s), while F1 prefers '%s' (%s); choose by the "
                    "metric that counts the errors you care about",
                    name_of(results, accurate), name_of(results, useful),
                    rx_versus(arena, accuracy[accurate], accuracy[useful]),
                    name_of(results, useful), rx_versus(arena, f1[useful], f1[accurate]));
    return true;
}

static bool note_neglected_class(rx_arena *arena, rx_results *results, size_t model) {
    const rx_outcome *outcome = &results->dataset->outcome;
    const double *confusion = results->models[model].evaluation.confusion;
    double accuracy = value_of(results, model, "accuracy"), lowest = 0.5;
    size_t neglected = RX_NONE, classes = outcome->classes;
    for (size_t actual = 0; accuracy >= 0.8 && actual < classes; actual++) {
        double rows = 0;
        for (size_t predicted = 0; predicted < classes; predicted++)
            rows += confusion[actual * classes + predicted];
        if (confusion[actual * classes + actual] < lowest * rows) {
            lowest = confusion[actual * classes + actual] / rows;
            neglected = actual;
        }
    }
    if (neglected == RX_NONE)
        return false;
    rx_findings_add(&results->findings, RX_FINDING_ACCURACY_MISLEADS, name_of(results, model), NULL,
                    "it is %s accurate, yet finds %s of the '%s' rows; quote recall and precision "
                    "instead of accuracy",
                    rx_percent(arena, accuracy),
                    lowest > 0 ? rx_format(arena, "only %s", rx_percent(arena, lowest)) : "none",
                    outcome->labels[neglected]);
    return true;
}

static void note_misleading_accuracy(rx_arena *arena, rx_results *results) {
    bool noted = note_reversed_order(arena, results);
    for (size_t model = 0; model + 1 < results->model_count; model++)
        noted |= note_neglected_class(arena, results, model);
    if (!noted)
        note_neglected_class(arena, results, results->model_count - 1);
}

static void note_useless_models(rx_results *results) {
    for (size_t model = 0; model + 1 < results->model_count; model++)
        if (!rx_shows_skill(results, model))
            rx_findings_add(
                &results->findings, RX_FINDING_NO_BETTER_THAN_BASELINE, name_of(results, model),
                NULL,
                "it does not beat a guess that ignores every feature by more than noise, "
                "in %s; get more rows or more telling features, and check that the "
                "target is the one you mean",
                results->dataset->outcome.classes ? "AUC, log loss or accuracy" : "RMSE or MAE");
}

static void note_rare_classes(rx_arena *arena, const rx_study *study, rx_results *results) {
    const rx_outcome *outcome = study->outcome;
    size_t lacking = 0, example = RX_NONE;
    for (size_t i = 0; i < study->fold_count; i++) {
        const rx_fold *fold = &results->folds[i];
        rx_arena *scratch = rx_arena_new(arena);
        const double *tested = rx_class_rows(scratch, &study->folds[i].truth, outcome->classes);
        rx_truth train = rx_dataset_truth(scratch, results->dataset, fold->train);
        const double *trained = rx_class_rows(scratch, &train, outcome->classes);
        for (size_t c = 0; c < outcome->classes; c++) {
            bool in_training =
                fold->train.count ? trained[c] > 0 : tested[c] < results->class_rows[c];
            if (tested[c] == 0 || !in_training) {
                lacking++;
                example = example == RX_NONE ? c : example;
                break;
            }
        }
        rx_arena_free(scratch);
    }
    if (lacking)
        rx_findings_add(&results->findings, RX_FINDING_RARE_CLASS_IN_FOLD, NULL, outcome->name,
                        "in %zu of %zu folds the training or held-out rows lack a class, such as "
                        "'%s', so %s; use fewer folds, or get more rows of that class",
                        lacking, study->fold_count, outcome->labels[example],
                        results->models->evaluation.ranking_pooled
                            ? "AUC comes from the scores of all folds together, which biases it"
                            : "the class's metrics rest on the other folds");
}

void rx_diagnose(rx_arena *arena, const rx_study *study, rx_results *results) {
    if (study->outcome->classes) {
        rx_find_leaks(arena, results);
        note_imbalance(arena, results);
        note_misleading_accuracy(arena, results);
        note_rare_classes(arena, study, results);
    }
    note_useless_models(results);
}
