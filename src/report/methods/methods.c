/* The order of the methods text. A new sentence is a maker in sentences.h and a row here. */
#include "report/methods/sentences.h"

#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void analyses(const rx_methods_draft *draft) {
    for (size_t i = 0; i < draft->results->analysis_count; i++) {
        rx_description method = draft->results->analyses[i].method;
        if (method.text)
            rx_add_method(draft, "%s", rx_cite(draft, method.text, method.reference));
    }
}

static void software(const rx_methods_draft *draft) {
    rx_add_method(draft,
                  "The analysis was run with runexp %s and the GNU Scientific Library %s, with "
                  "the random seed %" PRIu64,
                  PACKAGE_VERSION, gsl_version, draft->results->experiment->seed);
}

// clang-format off
static rx_methods_maker *const makers[] = {
    rx_start_paragraph,
    rx_methods_rows,
    rx_methods_outcome,
    rx_methods_weights,
    rx_methods_predictors,
    rx_methods_missing_values,

    rx_methods_models, /* a paragraph each */

    rx_start_paragraph,
    rx_methods_validation,
    rx_methods_baseline,
    rx_methods_metrics,
    rx_methods_calibration_curve,
    rx_methods_intervals,
    rx_methods_tests,

    rx_start_paragraph,
    analyses,
    software,
};
// clang-format on

static int by_entry(const void *a, const void *b) {
    return strcmp((*(const rx_reference *const *)a)->entry,
                  (*(const rx_reference *const *)b)->entry);
}

rx_methods rx_make_methods(rx_arena *arena, const rx_results *results) {
    rx_methods methods = {0};
    rx_methods_draft draft = {arena, results, &methods};
    for (size_t i = 0; i < RX_COUNT(makers); i++)
        makers[i](&draft);
    if (methods.reference_count)
        qsort(methods.references, methods.reference_count, sizeof *methods.references, by_entry);
    return methods;
}
