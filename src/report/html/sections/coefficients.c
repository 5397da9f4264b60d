/* The section on what the models learned: coefficients, tests of columns, and diagnostics. */
#include "report/html/sections/sections.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 25 };

/* Which cells any of a model's coefficients has. */
typedef struct {
    bool classes, tests, odds;
} coefficient_columns;

static void put_coefficient(rx_html_table *table, const rx_coefficient *row,
                            coefficient_columns has) {
    rx_html_row(table, row->term);
    if (has.classes)
        rx_html_word(table, row->class_name);
    rx_page_estimate(table, NULL, row->estimate, row->low, row->high);
    if (has.odds)
        rx_page_estimate(table, NULL, row->odds_ratio, row->odds_low, row->odds_high);
    if (has.tests)
        rx_html_number(table, rx_format_p_value(table->out->arena, row->p_value), "");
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
        strength[i] = fmax(rx_coefficient_strength(row), -1);
    }
    const bool *shown = rx_flag_largest(out->arena, strength, count, MOST_TERMS);
    if (inference->knots)
        rx_html(out, "<p class=\"note\">%s</p>\n", inference->knots);
    if (inference->method && has.tests)
        rx_html(out, "<p class=\"note\">%s</p>\n", inference->method);
    if (inference->note)
        rx_html(out, "<p class=\"note\">%s</p>\n", inference->note);
    rx_html_table table = rx_html_table_new(
        out,
        count > MOST_TERMS
            ? "The strongest terms, a number's effect being taken per standard deviation"
            : NULL,
        has.classes ? "Term|Class|#Estimate" : "Term|#Estimate");
    if (has.odds)
        rx_html_heading(&table, "Odds ratio", true);
    if (has.tests)
        rx_html_heading(&table, "p", true);
    for (size_t i = 0; i < count; i++)
        if (shown[i])
            put_coefficient(&table, &inference->coefficients[i], has);
    rx_html_table_end(&table);
    rx_page_link_rest(out, count, MOST_TERMS, "coefficients", "coefficients.csv");
}

static void put_term_tests(rx_text *out, const rx_inference *inference) {
    rx_html_table table = rx_html_table_new(
        out, "Would the fit be worse without a column and any products that hold it?",
        "Column|#df|#Statistic|#p");
    for (size_t i = 0; i < inference->term_test_count; i++) {
        const rx_term_test *test = &inference->term_tests[i];
        rx_html_row(&table, test->column);
        rx_html_number(&table, rx_format_rows(out->arena, test->df), "");
        rx_html_number(&table, rx_format_significant(out->arena, test->statistic), "");
        rx_html_number(&table, rx_format_p_value(out->arena, test->p_value), "");
    }
    rx_html_table_end(&table);
}

static const char *diagnostic_label(const char *test) {
    static const char *const labels[][2] = {
        {"log_likelihood", "log-likelihood"},
        {"null_deviance", "null deviance"},
        {"aic", "AIC"},
        {"events_per_parameter", "events per parameter"},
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
static const rx_model_result *find_identical_fit(const rx_results *results, size_t model) {
    const rx_inference *mine = &results->models[model].inference;
    for (size_t m = 0; m < model; m++) {
        const rx_inference *other = &results->models[m].inference;
        bool same =
            rx_page_shows_model(results, m) && other->coefficient_count == mine->coefficient_count;
        for (size_t i = 0; same && i < mine->coefficient_count; i++)
            same = other->coefficients[i].estimate == mine->coefficients[i].estimate &&
                   strcmp(other->coefficients[i].term, mine->coefficients[i].term) == 0;
        if (same)
            return &results->models[m];
    }
    return NULL;
}

void rx_section_coefficients(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    size_t fitted = 0, shown = 0;
    for (size_t m = 0; m < results->model_count; m++) {
        const rx_model_result *model = &results->models[m];
        if (model->inference.coefficient_count == 0)
            continue;
        if (fitted++ == 0)
            rx_html(out,
                    "<p>These come from one last fit on %s, and are in the data's own units, "
                    "with %s intervals where they hold. %sThey describe associations, not "
                    "causes.</p>\n",
                    rx_final_rows_in_words(results),
                    rx_format_confidence(out->arena, results->experiment->report.confidence),
                    results->dataset->outcome.kind != RX_REGRESSION
                        ? "An odds ratio is the factor by which the odds change when a term rises "
                          "by one and the others stay as they are. "
                        : "");
        if (!rx_page_shows_model(results, m))
            continue;
        shown++;
        rx_html(out, "<h4>%s</h4>\n", model->spec->name);
        const rx_model_result *identical = find_identical_fit(results, m);
        if (identical) {
            rx_html(out, "<p>The same coefficients as '%s'.</p>\n", identical->spec->name);
            continue;
        }
        put_coefficients(out, &model->inference);
        put_term_tests(out, &model->inference);
        put_diagnostics(out, &model->inference);
    }
    rx_page_link_rest(out, fitted, shown, "models", "coefficients.csv");
}
