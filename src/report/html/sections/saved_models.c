/* The section "The saved models": each final fit's file, settings and solver. */
#include "report/html/sections/sections.h"

#include "report/threshold_text.h"

#include <math.h>

static const char *settings_of(rx_arena *arena, const rx_model_result *model,
                               const rx_training *fit) {
    const rx_model_spec *spec = model->spec;
    static const char *const resamplings[] = {[RX_RESAMPLE_OVER] = "oversampling",
                                              [RX_RESAMPLE_UNDER] = "undersampling",
                                              [RX_RESAMPLE_SMOTE] = "SMOTE"};
    static const char *const calibrations[] = {[RX_CALIBRATE_PLATT] = "Platt calibration",
                                               [RX_CALIBRATE_ISOTONIC] = "isotonic calibration"};
    rx_text settings = rx_text_new(arena);
    rx_text_put(&settings, spec->type->name);
    for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++) {
        double value = fit->candidate.values[i];
        bool tuned = spec->grids[i].count > 1;
        if (value > 0 || tuned)
            rx_text_printf(&settings, ", %s %.*g%s", spec->type->hyperparameters[i]->name,
                           value == floor(value) ? 7 : 3, value, tuned ? " (tuned)" : "");
    }
    if (spec->options.solver.firth)
        rx_text_put(&settings, ", Firth's penalty");
    if (spec->balanced || spec->class_weight.count > 0)
        rx_text_printf(&settings, ", %sclass weights", spec->balanced ? "balanced " : "");
    if (spec->resample != RX_RESAMPLE_NONE)
        rx_text_printf(&settings, ", %s", resamplings[spec->resample]);
    if (spec->calibrate != RX_CALIBRATE_NONE)
        rx_text_printf(&settings, ", %s", calibrations[spec->calibrate]);
    if (spec->threshold.kind != RX_THRESHOLD_DEFAULT)
        rx_text_printf(&settings, ", threshold %s",
                       rx_describe_threshold(arena, model, fit->threshold));
    return settings.chars;
}

void rx_section_saved_models(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    rx_html(out, "<p>To apply one to new rows, run <code>runexp predict MODEL.yaml DATA</code>."
                 "</p>\n");
    rx_html_table table = rx_html_table_new(out, NULL, "Model|Settings|Solver");
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        const rx_training *fit = &model->trainings[results->fold_count];
        rx_html_row(&table, NULL);
        rx_html(out, "<th><a href=\"models/%s.yaml\">%s</a></th>",
                rx_html_url(out->arena, model->file_name), model->spec->name);
        rx_html_word(&table, settings_of(out->arena, model, fit));
        if (model->spec->type->adds_trees)
            rx_html(out, "<td>%s <small>%s of trees%s</small></td>", fit->solver,
                    rx_counted(out->arena, fit->iterations, "round"),
                    !rx_spec_stops_early(model->spec) ? ""
                    : fit->converged                  ? ", stopped early"
                                                      : ", not converged");
        else if (fit->solver && fit->solver[0])
            rx_html(out, "<td>%s <small>%s after %s</small></td>", fit->solver,
                    fit->converged ? "converged" : "not converged",
                    rx_counted(out->arena, fit->iterations, "iteration"));
        else
            rx_html_word(&table, "");
    }
    rx_html_table_end(&table);
}
