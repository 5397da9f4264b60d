/* Finds the columns that some model imputes, and those that some model reads as they are. */
#include "run/imputation.h"

#include "base/dictionary.h"
#include "model/predictor.h"

#include <string.h>

static void add_name(rx_dictionary *names, const char *name) {
    rx_dictionary_add(names, name, strlen(name));
}

static bool has_name(const rx_dictionary *names, const char *name) {
    return rx_dictionary_find(names, name, strlen(name)) != RX_NONE;
}

void rx_drop_unimputed_findings(rx_arena *scratch, const rx_experiment *experiment,
                                rx_findings *findings) {
    rx_dictionary *imputed = rx_dictionary_new(scratch), *untouched = rx_dictionary_new(scratch);
    for (size_t m = 0; m < rx_baseline_index(experiment); m++) {
        const rx_model_spec *spec = &experiment->models[m];
        const rx_predictor *saved = spec->options.saved;
        rx_dictionary *names =
            rx_keeps_missing_values(saved ? saved->type : spec->type) ? untouched : imputed;
        size_t count = 0;
        const rx_column *const *columns =
            spec->plan ? rx_feature_plan_columns(spec->plan, &count) : NULL;
        for (size_t c = 0; c < count; c++)
            add_name(names, columns[c]->name);
        rx_wanted_columns wanted =
            saved ? rx_predictor_columns(scratch, saved) : (rx_wanted_columns){0};
        for (size_t c = 0; c < wanted.count; c++)
            add_name(names, wanted.items[c].name);
    }
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        rx_finding finding = findings->items[i];
        if (finding.code != RX_FINDING_MISSING_IMPUTED || has_name(imputed, finding.column) ||
            !has_name(untouched, finding.column))
            findings->items[kept++] = finding;
    }
    findings->count = kept;
}
