/* The section on what the intervals cover, and where they are known to fall short. */
#include "report/html/sections/sections.h"

#include "config/words.h"

#include <math.h>

static bool has_interval(const rx_results *results, const char *metric) {
    for (size_t model = 0; model < results->model_count; model++)
        if (!isnan(rx_measure_of(&results->models[model].evaluation, metric)->low))
            return true;
    return false;
}

static void put_methods(rx_text *out, const rx_results *results) {
    bool classic = results->experiment->report.intervals == RX_CLASSIC_INTERVALS;
    const rx_dataset *dataset = results->dataset;
    bool clustered = dataset->group_count || dataset->sampling_weights;
    const char *resampling = classic                                   ? "the bootstrap"
                             : clustered                               ? "the jackknife"
                             : dataset->outcome.kind == RX_TWO_CLASSES ? "the Bayesian bootstrap"
                                                                       : "the bootstrap";
    const struct {
        const char *metric, *subject, *method;
    } methods[] = {
        {"accuracy", "proportions such as recall", "Wilson's method"},
        {"f1", "F1 and the other count metrics", resampling},
        {"roc_auc", "the AUC",
         classic ? "DeLong's method" : "DeLong's variance, on the logit scale with Student's t"},
        {"average_precision", "average precision", "the jackknife"},
        {dataset->outcome.kind == RX_REGRESSION ? "mae" : "brier", "mean losses",
         "Student's t with Hall's correction for skew"},
        {"cost", "the cost", "a gamma distribution with Jeffreys' prior"},
        {"r2", "R²", "the delta method"},
        {"calibration_slope", "calibration", "Wald's method"},
    };
    size_t named = 0;
    for (size_t i = 0; i < RX_COUNT(methods); i++)
        if (has_interval(results, methods[i].metric)) {
            rx_html(out, named++ ? "; " : "<li>The intervals come from these methods: ");
            rx_html(out, "for %s, %s",
                    rx_worded(out->arena, results->experiment, methods[i].subject),
                    methods[i].method);
        }
    if (named)
        rx_html(out, ".%s</li>\n", dataset->group_count ? " Each group counts as one unit." : "");
}

void rx_section_caveats(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_html(out, "<ul>\n"
                 "<li>The intervals and tests of the metrics speak of these fitted models on new "
                 "rows like the held-out ones. They do not cover how the models would change with "
                 "other training rows, or rows from another time or place.</li>\n");
    put_methods(out, results);
    for (size_t i = 0; i < results->caveat_count; i++)
        rx_html(out, "<li>%s</li>\n", results->caveats[i]);
    rx_html(out, "</ul>\n");
}
