/* The sections that set the models side by side. */
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/wording.h"

#include <math.h>
#include <string.h>

enum { MOST_CLASSES = 20, MOST_MODELS_FOR_ALL_PAIRS = 4 };

static void open_model_row(rx_text *out, const rx_results *results, size_t model) {
    rx_text_put(out, model == results->verdict.best ? "<tr class=\"best\">" : "<tr>");
    rx_html(out, "<th><span class=\"dot\" style=\"background:%s\"></span><div>%s",
            rx_model_colour(model, results->model_count), results->models[model].spec->name);
    if (results->models[model].in_sample)
        rx_html(out, "<small>scored on its training rows</small>");
    rx_html(out, "</div></th>");
}

/* A sentence that explains a column of the table. */
static const char *gloss(const rx_metric *metric) {
    static const char *const glosses[][2] = {
        {"precision", "Precision is the share of flagged rows that are truly positive."},
        {"recall", "Recall is the share of positives that were found."},
        {"f1", "F1 is high only when precision and recall both are."},
        {"balanced_accuracy", "Balanced accuracy is the mean of the classes' recalls."},
        {"roc_auc", "AUC is the chance that a positive outscores a negative, so 0.5 is guessing."},
        {"log_loss", "Log loss judges the probabilities, and lower is better."},
        {"rmse", "RMSE and MAE are typical errors in the target's units, and lower is better."}};
    for (size_t i = 0; i < RX_COUNT(glosses); i++)
        if (strcmp(metric->name, glosses[i][0]) == 0)
            return glosses[i][1];
    return NULL;
}

void rx_page_comparison(rx_text *out, const rx_results *results) {
    rx_arena *arena = out->arena;
    const rx_metric *metrics[RX_MOST_SHOWN_METRICS];
    size_t count = rx_shown_metrics(results, metrics);
    rx_html(out, "<h2 id=\"models\">The models compared</h2>\n<p>Validation: %s.</p>\n",
            results->validation);
    rx_html_table(out, NULL);
    rx_html(out, "<th>Model</th><th class=\"n rank\">%s<small>ranks the models</small></th>",
            rx_capitalized(arena, metrics[0]->label));
    for (size_t i = 1; i < count; i++)
        rx_html_number_headings(out, rx_capitalized(arena, metrics[i]->label));
    rx_html_body(out);
    bool intervals = false, undefined = false;
    for (size_t m = 0; m < results->model_count; m++) {
        open_model_row(out, results, m);
        for (size_t i = 0; i < count; i++) {
            const rx_measure *at = rx_measure_of(&results->models[m].evaluation, metrics[i]->name);
            const char *range = rx_word_range(arena, metrics[i], at->low, at->high);
            rx_html(out, "<td class=\"%s\">%s<small>%s</small></td>", i == 0 ? "n rank" : "n",
                    rx_word_metric(arena, metrics[i], at->value), range);
            intervals |= *range != '\0';
            undefined |= isnan(at->value) != 0;
        }
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);

    rx_html(out, "<p class=\"note\">");
    if (intervals)
        rx_html(out, "Under a value stands its <a href=\"#caveats\">%s interval</a>. ",
                rx_format_confidence(arena, results->experiment->report.confidence));
    if (undefined)
        rx_html(out, "A dash marks a value that is undefined. ");
    rx_html(out, "The baseline ignores the features and always answers with the %s. ",
            results->dataset->outcome.classes ? "commonest class" : "mean");
    for (size_t i = 0; i < count; i++)
        if (gloss(metrics[i]))
            rx_html(out, "%s ", gloss(metrics[i]));
    rx_html(out, "</p>\n");
}

static rx_operating_point operating_point(const rx_model_result *model) {
    const rx_evaluation *of = &model->evaluation;
    return (rx_operating_point){.tp = rx_measure_of(of, "tp")->value,
                                .fp = rx_measure_of(of, "fp")->value,
                                .fn = rx_measure_of(of, "fn")->value,
                                .tn = rx_measure_of(of, "tn")->value,
                                .accuracy = rx_measure_of(of, "accuracy")->value,
                                .precision = rx_measure_of(of, "precision")->value,
                                .recall = rx_measure_of(of, "recall")->value,
                                .f1 = rx_measure_of(of, "f1")->value};
}

static void put_rows(rx_text *out, const double *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        rx_html_number(out, rx_format_rows(out->arena, rows[i]), "");
}

static void put_shares(rx_text *out, const double *shares, size_t count) {
    for (size_t i = 0; i < count; i++)
        rx_html_number(out, rx_format_proportion(out->arena, shares[i]), "");
}

static void put_two_class_costs(rx_text *out, const rx_results *results) {
    const rx_outcome *outcome = &results->dataset->outcome;
    rx_operating_point first = operating_point(&results->models[0]);
    rx_html(out,
            "<h2 id=\"costs\">What each choice costs</h2>\n"
            "<p>Of the rows scored, %s are positive ('%s') and %s are negative ('%s').%s</p>\n",
            rx_format_rows(out->arena, first.tp + first.fn), outcome->labels[outcome->positive],
            rx_format_rows(out->arena, first.fp + first.tn), outcome->labels[1 - outcome->positive],
            results->folds[results->fold_count - 1].repeat > 0
                ? " Counts are means over the repeats."
                : "");
    rx_html_table(out, NULL);
    rx_html_word_headings(out, "Model");
    rx_html_number_headings(out, "Positives found|Positives missed|Falsely flagged|Rightly passed");
    rx_html_body(out);
    for (size_t m = 0; m < results->model_count; m++) {
        rx_operating_point at = operating_point(&results->models[m]);
        open_model_row(out, results, m);
        put_rows(out, (double[]){at.tp, at.fn, at.fp, at.tn}, 4);
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);
}

static void put_class_costs(rx_text *out, const rx_results *results, const rx_model_result *model) {
    rx_arena *arena = out->arena;
    const rx_outcome *outcome = &results->dataset->outcome;
    size_t classes = outcome->classes;
    const double *confusion = model->evaluation.confusion;
    double *missed = RX_NEW(arena, double, classes), *flagged = RX_NEW(arena, double, classes);
    size_t *taken_for = RX_NEW(arena, size_t, classes);
    for (size_t actual = 0; actual < classes; actual++) {
        double most = 0;
        for (size_t predicted = 0; predicted < classes; predicted++) {
            double rows = predicted == actual ? 0 : confusion[actual * classes + predicted];
            missed[actual] += rows;
            flagged[predicted] += rows;
            taken_for[actual] = rows > most ? predicted : taken_for[actual];
            most = fmax(most, rows);
        }
    }
    rx_html(out, "<h2 id=\"costs\">Class by class</h2>\n<p>How '%s' fares on %s%s.</p>\n",
            model->spec->name,
            classes > MOST_CLASSES ? "the classes that it misses most" : "each class",
            model->in_sample ? ", in its training rows" : "");
    rx_html_table(out, NULL);
    rx_html_word_headings(out, "Class");
    rx_html_number_headings(out, "Found|Missed|Falsely flagged");
    rx_html_word_headings(out, "Most often taken for");
    rx_html_body(out);
    const bool *shown = rx_page_heaviest(arena, missed, classes, MOST_CLASSES);
    for (size_t c = 0; c < classes; c++) {
        if (!shown[c])
            continue;
        rx_html(out, "<tr><th>%s</th>", outcome->labels[c]);
        put_rows(out, (double[]){confusion[c * classes + c], missed[c], flagged[c]}, 3);
        rx_html_word(out, missed[c] > 0 ? outcome->labels[taken_for[c]] : "");
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);
    rx_page_rest(out, classes, MOST_CLASSES, "classes", "confusion.csv");
}

void rx_page_costs(rx_text *out, const rx_results *results) {
    size_t classes = results->dataset->outcome.classes, best = results->verdict.best;
    if (classes == 2)
        put_two_class_costs(out, results);
    else if (classes > 2)
        put_class_costs(out, results, &results->models[best == RX_NONE ? 0 : best]);
}

static void put_operating_point(rx_text *out, const char *threshold, const char *origin,
                                const rx_operating_point *at) {
    rx_html_number(out, threshold, origin);
    put_shares(out, (double[]){at->f1, at->accuracy, at->precision, at->recall}, 4);
    put_rows(out, (double[]){at->tp, at->fn, at->fp}, 3);
    rx_html(out, "</tr>\n");
}

static const char *thresholds_of(rx_arena *arena, const rx_model_result *model, size_t folds) {
    double low = INFINITY, high = -INFINITY;
    for (size_t f = 0; f < folds; f++) {
        low = fmin(low, model->trainings[f].threshold);
        high = fmax(high, model->trainings[f].threshold);
    }
    return low == high ? rx_format(arena, "%g", low) : rx_word_range(arena, NULL, low, high);
}

void rx_page_thresholds(rx_text *out, const rx_results *results) {
    bool opened = false;
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        if (!model->at_default)
            continue;
        if (!opened) {
            rx_html(out,
                    "<h2 id=\"thresholds\">What the threshold changes</h2>\n"
                    "<p>A row is flagged when its probability or score is above the threshold. "
                    "Here the same scores are cut in two places. A learned threshold comes "
                    "from each fold's training rows alone, so it can vary.</p>\n");
            rx_html_table(out, NULL);
            rx_html_word_headings(out, "Model");
            rx_html_number_headings(
                out, "Threshold|F1|Accuracy|Precision|Recall|Found|Missed|Falsely flagged");
            rx_html_body(out);
            opened = true;
        }
        rx_operating_point own = operating_point(model);
        open_model_row(out, results, m);
        put_operating_point(out, thresholds_of(out->arena, model, results->fold_count),
                            rx_threshold_is_learned(model->spec->threshold) ? "learned" : "given",
                            &own);
        rx_html(out, "<tr><th></th>");
        put_operating_point(out, rx_format(out->arena, "%g", model->at_default->threshold),
                            "default", model->at_default);
    }
    if (opened)
        rx_html_table_end(out);
}

static const char *test_name(const char *test) {
    static const char *const names[][2] = {{"delong", "DeLong's test"},
                                           {"mcnemar", "McNemar's exact test"},
                                           {"bootstrap", "a paired bootstrap"},
                                           {"t", "a paired t test"},
                                           {"corrected_t", "a corrected t test over the folds"}};
    for (size_t i = 0; i < RX_COUNT(names); i++)
        if (strcmp(test, names[i][0]) == 0)
            return names[i][1];
    return test;
}

/* The model that is ahead comes first, so that all differences have one sign. */
static void put_pair(rx_text *out, const rx_results *results, rx_comparison pair) {
    rx_arena *arena = out->arena;
    if (rx_metric_better(pair.metric, 0, pair.difference))
        pair = (rx_comparison){.a = pair.b,
                               .b = pair.a,
                               .metric = pair.metric,
                               .difference = -pair.difference,
                               .low = -pair.high,
                               .high = -pair.low,
                               .p_verdict = pair.p_verdict};
    rx_html(out, "<tr><th>%s <span class=\"note\">minus</span> %s</th>",
            results->models[pair.a].spec->name, results->models[pair.b].spec->name);
    rx_html_number(out, rx_word_metric(arena, pair.metric, pair.difference),
                   rx_word_range(arena, pair.metric, pair.low, pair.high));
    rx_html_number(out, rx_format_p_value(arena, pair.p_verdict), "");
    bool real = pair.p_verdict < 1 - results->experiment->report.confidence;
    rx_html_word(out, pair.difference == 0    ? "level"
                      : isnan(pair.p_verdict) ? "not tested"
                      : real                  ? "more than noise"
                                              : "could be noise");
    rx_html(out, "</tr>\n");
}

/* Of many models, only the pairs with the best one. */
static void put_pairs(rx_text *out, const rx_results *results, const rx_metric *metric) {
    size_t best = results->verdict.best == RX_NONE ? 0 : results->verdict.best;
    bool all = results->model_count <= MOST_MODELS_FOR_ALL_PAIRS, opened = false;
    for (size_t i = 0; i < results->comparisons.count; i++) {
        const rx_comparison *pair = &results->comparisons.items[i];
        if (pair->metric != metric || !(all || pair->a == best || pair->b == best))
            continue;
        if (!opened) {
            rx_html_table(out, rx_format(out->arena, "%s, by %s",
                                         rx_capitalized(out->arena, metric->label),
                                         test_name(pair->test)));
            rx_html_word_headings(out, "Pair");
            rx_html_number_headings(out, "Difference|Adjusted p");
            rx_html_word_headings(out, "Reading");
            rx_html_body(out);
            opened = true;
        }
        put_pair(out, results, *pair);
    }
    if (opened)
        rx_html_table_end(out);
}

void rx_page_pairs(rx_text *out, const rx_results *results) {
    if (results->comparisons.count == 0)
        return;
    rx_html(out, "<h2 id=\"pairs\">Are the differences real?</h2>\n"
                 "<p>In each pair the model that is ahead comes first. The two are tested on the "
                 "same rows, which is sharper than seeing whether "
                 "their intervals overlap. The p-values are adjusted for the number of pairs by "
                 "Holm's method; the intervals are not.</p>\n");
    const rx_metric *rank_by = results->experiment->report.rank_by;
    const rx_metric *auc = rx_metric_find("roc_auc");
    put_pairs(out, results, rank_by);
    if (auc != rank_by)
        put_pairs(out, results, auc);
    rx_html(out, "<p class=\"note\"><a href=\"comparisons.csv\">comparisons.csv</a> has every pair "
                 "and every test.</p>\n");
}
