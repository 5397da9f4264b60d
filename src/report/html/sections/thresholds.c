/* The section that sets a model's result at its own threshold beside that at the default one. */
#include "report/html/sections/sections.h"

#include "config/words.h"
#include "report/threshold_text.h"

static void put_operating_point(rx_html_table *table, const char *threshold, const char *origin,
                                const rx_operating_point *at) {
    rx_html_number(table, threshold, origin);
    rx_html_numbers(table, rx_format_proportion,
                    (double[]){at->f1, at->accuracy, at->precision, at->recall}, 4);
    rx_html_numbers(table, rx_format_rows, (double[]){at->tp, at->fn, at->fp}, 3);
}

static const char *thresholds_of(rx_arena *arena, const rx_results *results,
                                 const rx_model_result *model) {
    double low, high;
    rx_threshold_range(results, model, &low, &high);
    return low == high
               ? rx_describe_threshold(arena, model, low)
               : rx_format(arena, "%s to %g", rx_describe_threshold(arena, model, low), high);
}

void rx_section_thresholds(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_html_table table = rx_html_table_new(
        out, NULL,
        rx_worded(
            out->arena, results->experiment,
            "Model|#Threshold|#F1|#Accuracy|#Precision|#Recall|#Found|#Missed|#Falsely flagged"));
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        if (!model->at_default)
            continue;
        if (table.rows == 0)
            rx_html(out, "<p>A row is flagged when its probability or score is beyond the "
                         "threshold, on the side that is shown. "
                         "Here the same scores are cut in two places. A learned threshold comes "
                         "from each fold's training rows alone, so it can vary.</p>\n");
        rx_threshold_row at = rx_own_result(&model->evaluation);
        rx_operating_point own = {.tp = at.tp,
                                  .fn = at.fn,
                                  .fp = at.fp,
                                  .f1 = at.f1,
                                  .accuracy = at.accuracy,
                                  .precision = at.precision,
                                  .recall = at.recall};
        rx_page_model_row(&table, results, m);
        put_operating_point(&table, thresholds_of(out->arena, results, model),
                            rx_threshold_is_learned(model->spec->threshold) ? "learned" : "given",
                            &own);
        rx_html_row(&table, "");
        put_operating_point(&table,
                            rx_describe_threshold(out->arena, model, model->at_default->threshold),
                            "default", model->at_default);
    }
    rx_html_table_end(&table);
}
