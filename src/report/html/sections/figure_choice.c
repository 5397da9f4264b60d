/* Decides which of a report's figures the page shows. */
#include "report/html/sections/sections.h"

#include <string.h>

static bool has_finding(const rx_results *results, rx_finding_code code) {
    for (size_t i = 0; i < results->findings.count; i++)
        if (results->findings.items[i].code == code)
            return true;
    return false;
}

static bool has_budget_or_costs(const rx_results *results) {
    for (size_t m = 0; m < results->model_count; m++)
        if (results->models[m].spec->threshold.kind == RX_THRESHOLD_TOP)
            return true;
    return results->dataset->outcome.has_costs;
}

/* A fit did not converge, or one type of model is fitted by several solvers. */
static bool solvers_matter(const rx_results *results) {
    const rx_model_result *first = results->models;
    for (size_t m = 1; m < rx_baseline_of(results); m++) {
        const char *a = first->trainings->solver, *b = results->models[m].trainings->solver;
        if (results->models[m].spec->type == first->spec->type && a && b && strcmp(a, b) != 0)
            return true;
    }
    return has_finding(results, RX_FINDING_NOT_CONVERGED);
}

bool rx_figure_is(const rx_figure *figure, rx_figure_choice choice) {
    size_t length = strcspn(figure->name, "-");
    return strncmp(figure->name, choice.kind, length) == 0 && !choice.kind[length] &&
           (choice.model == RX_NONE || choice.model == figure->model);
}

static bool is_of_kind(const rx_figure *figure, const char *kind) {
    return rx_figure_is(figure, (rx_figure_choice){kind, RX_NONE});
}

static bool says_something(const rx_results *results, const rx_figure *figure) {
    const rx_report_options *report = &results->experiment->report;
    rx_outcome_kind outcome = results->dataset->outcome.kind;
    bool imbalanced = has_finding(results, RX_FINDING_IMBALANCE);
    /* A kind without a row is always shown. */
    const struct {
        const char *kind;
        bool matters;
    } rules[] = {
        {"accuracy_vs_f1", imbalanced || has_finding(results, RX_FINDING_ACCURACY_MISLEADS)},
        {"roc", outcome == RX_TWO_CLASSES},
        {"pr", imbalanced || report->rank_by == rx_metric_find("average_precision")},
        {"gains", has_budget_or_costs(results)},
        {"decision_curve", report->words == RX_CLINICAL_WORDS},
        {"loss", solvers_matter(results)},
        {"tuning", has_finding(results, RX_FINDING_TUNED_AT_GRID_EDGE)},
        {"confusion", outcome == RX_MANY_CLASSES},
        {"qq", has_finding(results, RX_FINDING_RESIDUALS_NOT_NORMAL)},
        {"margins", false}, /* it teaches how models work, and says little about the data */
    };
    for (size_t i = 0; i < RX_COUNT(rules); i++)
        if (is_of_kind(figure, rules[i].kind) && !rules[i].matters)
            return false;
    if (figure->model == RX_NONE)
        return true;
    /* These are there to compare the models. Of other kinds, only the best model's is shown. */
    if (is_of_kind(figure, "fit") || is_of_kind(figure, "boundary") ||
        is_of_kind(figure, "residuals"))
        return rx_page_shows_model(results, figure->model);
    size_t best = results->verdict.best;
    return figure->model == (best < rx_baseline_of(results) ? best : 0);
}

bool rx_page_shows_figure(const rx_page *page, const rx_figure *figure) {
    const rx_figure_list *show = &page->experiment->report.show;
    if (!(figure->rendered & (RX_FIGURE_SVG | RX_FIGURE_PNG)))
        return false;
    /* A sweep's page has one figure, and `report.show` speaks of the pages of its runs. */
    if (!page->results)
        return true;
    for (size_t i = 0; i < show->count; i++)
        if (rx_figure_is(figure, show->items[i]))
            return true;
    return !show->given && says_something(page->results, figure);
}
