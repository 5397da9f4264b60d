/* Decides which of a report's figures the page shows. */
#include "report/html/figure_choice.h"

#include "report/html/sections/sections.h"

#include <string.h>

static bool has_finding(const rx_results *results, rx_finding_code code) {
    for (size_t i = 0; i < results->findings.count; i++)
        if (results->findings.items[i].code == code)
            return true;
    return false;
}

static bool is_imbalanced(const rx_results *results) {
    return has_finding(results, RX_FINDING_IMBALANCE);
}

static bool accuracy_misleads(const rx_results *results) {
    return is_imbalanced(results) || has_finding(results, RX_FINDING_ACCURACY_MISLEADS);
}

static bool has_two_classes(const rx_results *results) {
    return results->dataset->outcome.kind == RX_TWO_CLASSES;
}

static bool has_many_classes(const rx_results *results) {
    return results->dataset->outcome.kind == RX_MANY_CLASSES;
}

static bool precision_matters(const rx_results *results) {
    return is_imbalanced(results) ||
           results->experiment->report.rank_by == rx_metric_find("average_precision");
}

static bool is_clinical(const rx_results *results) {
    return results->experiment->report.words == RX_CLINICAL_WORDS;
}

static bool has_budget_or_costs(const rx_results *results) {
    for (size_t m = 0; m < results->model_count; m++)
        if (results->models[m].spec->threshold.kind == RX_THRESHOLD_TOP)
            return true;
    return results->dataset->outcome.has_costs;
}

/* The figure teaches how models work, and says little about the data. */
static bool only_on_request(const rx_results *results) {
    (void)results;
    return false;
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

static bool tuning_matters(const rx_results *results) {
    return has_finding(results, RX_FINDING_TUNED_AT_GRID_EDGE);
}

static bool residuals_are_skewed(const rx_results *results) {
    return has_finding(results, RX_FINDING_RESIDUALS_NOT_NORMAL);
}

/* A kind without a row is always shown, and of a kind with a figure for each model, only that of
 * the model that ranks first. */
static const struct {
    const char *kind;
    bool (*says_something)(const rx_results *results); /* NULL: always */
    bool side_by_side;                                 /* it is there to compare the models */
} rules[] = {
    {"accuracy_vs_f1", accuracy_misleads, false},
    {"roc", has_two_classes, false},
    {"pr", precision_matters, false},
    {"gains", has_budget_or_costs, false},
    {"decision_curve", is_clinical, false},
    {"loss", solvers_matter, false},
    {"tuning", tuning_matters, false},
    {"confusion", has_many_classes, false},
    {"qq", residuals_are_skewed, false},
    {"margins", only_on_request, false},
    {"fit", NULL, true},
    {"boundary", NULL, true},
    {"residuals", NULL, true},
};

bool rx_figure_is(const rx_figure *figure, rx_figure_choice choice) {
    size_t length = strcspn(figure->name, "-");
    return strncmp(figure->name, choice.kind, length) == 0 && !choice.kind[length] &&
           (choice.model == RX_NONE || choice.model == figure->model);
}

static bool says_something(const rx_results *results, const rx_figure *figure) {
    bool side_by_side = false;
    for (size_t i = 0; i < RX_COUNT(rules); i++)
        if (rx_figure_is(figure, (rx_figure_choice){rules[i].kind, RX_NONE})) {
            if (rules[i].says_something && !rules[i].says_something(results))
                return false;
            side_by_side = rules[i].side_by_side;
        }
    if (figure->model == RX_NONE)
        return true;
    size_t best = results->verdict.best;
    return side_by_side ? rx_page_shows_model(results, figure->model)
                        : figure->model == (best < rx_baseline_of(results) ? best : 0);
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
