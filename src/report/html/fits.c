/* The sections about the final fits. */
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/wording.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 25 };

/* Which cells any of a model's coefficients has. */
typedef struct {
    bool classes, tests, odds;
} coefficient_columns;

static void put_coefficient(rx_text *out, const rx_coefficient *row, coefficient_columns has) {
    rx_arena *arena = out->arena;
    rx_html(out, "<tr><th>%s</th>", row->term);
    if (has.classes)
        rx_html_word(out, row->class_name);
    rx_html_number(out, rx_format_significant(arena, row->estimate),
                   rx_word_range(arena, NULL, row->low, row->high));
    if (has.odds)
        rx_html_number(out, rx_format_significant(arena, row->odds_ratio),
                       rx_word_range(arena, NULL, row->odds_low, row->odds_high));
    if (has.tests)
        rx_html_number(out, rx_format_p_value(arena, row->p_value), "");
    rx_html(out, "</tr>\n");
}

static void put_coefficients(rx_text *out, const rx_inference *inference) {
    size_t count = inference->coefficient_count;
    coefficient_columns has = {0};
    double *strength = RX_NEW(out->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const rx_coefficient *row = &inference->coefficients[i];
        has.classes |= row->class_name[0] != '\0';
        has.tests |= !isnan(row->p_value);
        has.odds |= !isnan(row->odds_ratio);
        strength[i] = fmax(fabs(row->estimate * row->term_scale), -1);
    }
    const bool *shown = rx_page_heaviest(out->arena, strength, count, MOST_TERMS);
    if (inference->note)
        rx_html(out, "<p class=\"note\">%s</p>\n", inference->note);
    rx_html_table(out, count > MOST_TERMS ? "The strongest terms, a number's effect being taken "
                                            "per standard deviation"
                                          : NULL);
    rx_html_word_headings(out, has.classes ? "Term|Class" : "Term");
    rx_html_number_headings(out, has.odds ? "Estimate|Odds ratio" : "Estimate");
    rx_html_number_headings(out, has.tests ? "p" : "");
    rx_html_body(out);
    for (size_t i = 0; i < count; i++)
        if (shown[i])
            put_coefficient(out, &inference->coefficients[i], has);
    rx_html_table_end(out);
    rx_page_rest(out, count, MOST_TERMS, "coefficients", "coefficients.csv");
}

static void put_term_tests(rx_text *out, const rx_inference *inference) {
    if (inference->term_test_count == 0)
        return;
    rx_html_table(out, "Would the fit be worse without a column?");
    rx_html_word_headings(out, "Column");
    rx_html_number_headings(out, "df|Statistic|p");
    rx_html_body(out);
    for (size_t i = 0; i < inference->term_test_count; i++) {
        const rx_term_test *test = &inference->term_tests[i];
        rx_html(out, "<tr><th>%s</th>", test->column);
        rx_html_number(out, rx_format_rows(out->arena, test->df), "");
        rx_html_number(out, rx_format_significant(out->arena, test->statistic), "");
        rx_html_number(out, rx_format_p_value(out->arena, test->p_value), "");
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);
}

static const char *diagnostic_label(const char *test) {
    static const char *const labels[][2] = {
        {"log_likelihood", "log-likelihood"},
        {"null_deviance", "null deviance"},
        {"aic", "AIC"},
        {"residual_sd", "residual SD"},
        {"r2", "R²"},
        {"adjusted_r2", "adjusted R²"},
        {"f", "F"},
        {"jarque_bera", "Jarque-Bera test of normal residuals"},
        {"durbin_watson", "Durbin-Watson statistic of correlated residuals"},
        {"breusch_pagan", "Breusch-Pagan test of equal variance"},
        {"support_vectors", "support vectors"}};
    for (size_t i = 0; i < RX_COUNT(labels); i++)
        if (strcmp(test, labels[i][0]) == 0)
            return labels[i][1];
    return test;
}

static void put_diagnostics(rx_text *out, const rx_inference *inference) {
    rx_arena *arena = out->arena;
    size_t shown = 0;
    for (size_t i = 0; i < inference->diagnostic_count; i++) {
        const rx_diagnostic *test = &inference->diagnostics[i];
        if (isnan(test->statistic))
            continue;
        bool count = test->statistic >= 0 && test->statistic == round(test->statistic);
        rx_text_put(out, shown++ == 0 ? "<p class=\"note\">Diagnostics: " : "; ");
        rx_html(out, "%s %s", diagnostic_label(test->test),
                (count ? rx_format_rows : rx_format_significant)(arena, test->statistic));
        if (!isnan(test->p_value))
            rx_html(out, " (p %s)", rx_format_p_value(arena, test->p_value));
    }
    if (shown > 0)
        rx_html(out, ".</p>\n");
}

/* An earlier model on the page with the very same estimates, such as one with another threshold. */
static const rx_model_result *twin_of(const rx_results *results, size_t model) {
    const rx_inference *mine = &results->models[model].inference;
    for (size_t m = 0; m < model; m++) {
        const rx_inference *other = &results->models[m].inference;
        bool same =
            rx_page_features(results, m) && other->coefficient_count == mine->coefficient_count;
        for (size_t i = 0; same && i < mine->coefficient_count; i++)
            same = other->coefficients[i].estimate == mine->coefficients[i].estimate &&
                   strcmp(other->coefficients[i].term, mine->coefficients[i].term) == 0;
        if (same)
            return &results->models[m];
    }
    return NULL;
}

void rx_page_coefficients(rx_text *out, const rx_results *results) {
    size_t fitted = 0, shown = 0;
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        if (model->inference.coefficient_count == 0)
            continue;
        if (fitted++ == 0)
            rx_html(out,
                    "<h2 id=\"coefficients\">What the models learned</h2>\n"
                    "<p>These come from one last fit on all rows, and are in the data's own units, "
                    "with %s intervals where they hold. %sThey describe associations, not "
                    "causes.</p>\n",
                    rx_format_confidence(out->arena, results->experiment->report.confidence),
                    results->dataset->outcome.classes
                        ? "An odds ratio is the factor by which the odds change when a term rises "
                          "by one and the others stay as they are. "
                        : "");
        if (!rx_page_features(results, m))
            continue;
        shown++;
        rx_html(out, "<h3>%s</h3>\n", model->spec->name);
        const rx_model_result *twin = twin_of(results, m);
        if (twin) {
            rx_html(out, "<p>The same coefficients as '%s'.</p>\n", twin->spec->name);
            continue;
        }
        put_coefficients(out, &model->inference);
        put_term_tests(out, &model->inference);
        put_diagnostics(out, &model->inference);
    }
    rx_page_rest(out, fitted, shown, "models", "coefficients.csv");
}

static void add_setting(rx_text *settings, const char *setting) {
    rx_text_printf(settings, "%s%s", settings->length ? ", " : "", setting);
}

static void add_hyperparameter(rx_text *settings, const char *name, double value,
                               const rx_grid *grid) {
    if (value > 0 || grid->count > 1)
        add_setting(settings, rx_format(settings->arena, "%s %.3g%s", name, value,
                                        grid->count > 1 ? " (tuned)" : ""));
}

static const char *settings_of(rx_arena *arena, const rx_model_spec *spec, const rx_training *fit) {
    static const char *const resamplings[] = {[RX_RESAMPLE_OVER] = "oversampling",
                                              [RX_RESAMPLE_UNDER] = "undersampling",
                                              [RX_RESAMPLE_SMOTE] = "SMOTE"};
    static const char *const calibrations[] = {[RX_CALIBRATE_PLATT] = "Platt calibration",
                                               [RX_CALIBRATE_ISOTONIC] = "isotonic calibration"};
    rx_text settings = rx_text_new(arena);
    add_setting(&settings, spec->type->name);
    for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++)
        add_hyperparameter(&settings, spec->type->hyperparameters[i]->name,
                           fit->candidate.values[i], &spec->grids[i]);
    if (spec->options.solver.firth)
        add_setting(&settings, "Firth's penalty");
    if (spec->balanced || spec->class_weight.count > 0)
        add_setting(&settings, spec->balanced ? "balanced class weights" : "class weights");
    if (spec->resample != RX_RESAMPLE_NONE)
        add_setting(&settings, resamplings[spec->resample]);
    if (spec->calibrate != RX_CALIBRATE_NONE)
        add_setting(&settings, calibrations[spec->calibrate]);
    if (spec->threshold.kind != RX_THRESHOLD_DEFAULT)
        add_setting(&settings, rx_format(arena, "threshold %.3g", fit->threshold));
    return settings.chars;
}

void rx_page_fits(rx_text *out, const rx_results *results) {
    rx_html(out, "<h2 id=\"fits\">The saved models</h2>\n"
                 "<p>To apply one to new rows, run <code>runexp predict MODEL.yaml DATA</code>."
                 "</p>\n");
    rx_html_table(out, NULL);
    rx_html_word_headings(out, "Model|Settings|Solver");
    rx_html_body(out);
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        const rx_training *fit = &model->trainings[results->fold_count];
        rx_html(out, "<tr><th><a href=\"models/%s.yaml\">%s</a></th>",
                rx_html_url(out->arena, model->file_name), model->spec->name);
        rx_html_word(out, settings_of(out->arena, model->spec, fit));
        if (fit->solver && fit->solver[0])
            rx_html(out, "<td>%s<small>%s after %zu iteration%s</small></td>", fit->solver,
                    fit->converged ? "converged" : "not converged", fit->iterations,
                    fit->iterations == 1 ? "" : "s");
        else
            rx_html_word(out, "");
        rx_html(out, "</tr>\n");
    }
    rx_html_table_end(out);
}
