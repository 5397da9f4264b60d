/* The section that counts each model's mistakes, or with many classes the best model's by class. */
#include "report/html/sections/sections.h"

#include <math.h>

enum { MOST_CLASSES = 20 };

static void put_decisions(rx_html_table *table, const rx_results *results,
                          const rx_evaluation *evaluation) {
    rx_arena *arena = table->out->arena;
    rx_threshold_row at = rx_own_result(evaluation);
    rx_html_numbers(table, rx_format_rows, (double[]){at.tp, at.fn, at.fp, at.tn}, 4);
    rx_html_number(table, rx_format_proportion(arena, at.f1), "");
    if (results->dataset->outcome.has_costs)
        rx_html_number(table, rx_format_total_cost(arena, rx_total_cost(evaluation)),
                       rx_format(arena, "%s per row", rx_format_significant(arena, at.cost)));
}

static const char *cost_in_words(rx_arena *arena, rx_cost cost) {
    return cost.column.text ? rx_format(arena, "its value of '%s'", cost.column.text)
                            : rx_format(arena, "%.10g", cost.amount);
}

static void put_stated_costs(rx_text *out, const rx_costs *costs) {
    rx_html(out,
            "<p class=\"note\">A missed positive costs %s, a falsely flagged row %s, a found "
            "positive %s and a rightly passed row %s. A negative cost is a gain.</p>\n",
            cost_in_words(out->arena, costs->fn), cost_in_words(out->arena, costs->fp),
            cost_in_words(out->arena, costs->tp), cost_in_words(out->arena, costs->tn));
}

void rx_section_costs(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    const rx_outcome *outcome = &results->dataset->outcome;
    if (outcome->kind != RX_TWO_CLASSES)
        return;
    rx_threshold_row first = rx_own_result(&results->models[0].evaluation);
    rx_html(
        out, "<p>Of the rows scored, %s are positive ('%s') and %s are negative ('%s').%s</p>\n",
        rx_format_rows(out->arena, first.tp + first.fn), outcome->labels[outcome->positive],
        rx_format_rows(out->arena, first.fp + first.tn), outcome->labels[1 - outcome->positive],
        results->folds[results->fold_count - 1].repeat > 0 ? " Counts are means over the repeats."
                                                           : "");
    rx_html_table table = rx_html_table_new(
        out, NULL, "Model|#Positives found|#Positives missed|#Falsely flagged|#Rightly passed|#F1");
    if (outcome->has_costs)
        rx_html_heading(&table, "Total cost", true);
    for (size_t m = 0; m < results->model_count; m++) {
        rx_page_model_row(&table, results, m);
        put_decisions(&table, results, &results->models[m].evaluation);
    }
    for (size_t rule = 0; rule < RX_TRIVIAL_RULES; rule++) {
        rx_html_row(&table, rule == RX_FLAG_ALL ? "Flag every row" : "Flag no row");
        put_decisions(&table, results, &results->trivial[rule].evaluation);
    }
    rx_html_table_end(&table);
    if (outcome->has_costs)
        put_stated_costs(out, &results->experiment->data.costs);
}

void rx_section_classes(rx_text *out, const rx_page *page) {
    rx_arena *arena = out->arena;
    const rx_results *results = page->results;
    const rx_outcome *outcome = &results->dataset->outcome;
    if (outcome->kind != RX_MANY_CLASSES)
        return;
    size_t best = results->verdict.best;
    const rx_model_result *model = &results->models[best == RX_NONE ? 0 : best];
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
    rx_html(out, "<h3 id=\"classes\">Class by class</h3>\n<p>How '%s' fares on %s%s.</p>\n",
            model->spec->name,
            classes > MOST_CLASSES ? "the classes that it misses most" : "each class",
            model->in_sample ? ", in its training rows" : "");
    rx_html_table table =
        rx_html_table_new(out, NULL, "Class|#Found|#Missed|#Falsely flagged|Most often taken for");
    const bool *shown = rx_flag_largest(arena, missed, classes, MOST_CLASSES);
    for (size_t c = 0; c < classes; c++) {
        if (!shown[c])
            continue;
        rx_html_row(&table, outcome->labels[c]);
        rx_html_numbers(&table, rx_format_rows,
                        (double[]){confusion[c * classes + c], missed[c], flagged[c]}, 3);
        rx_html_word(&table, missed[c] > 0 ? outcome->labels[taken_for[c]] : "");
    }
    rx_html_table_end(&table);
    rx_page_link_rest(out, classes, MOST_CLASSES, "classes", "confusion.csv");
}
