/* The sections that a run's page and a sweep's share. */
#include "base/files.h"
#include "base/parallel.h"
#include "base/system/file_tree.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/publish/run_record.h"
#include "report/wording.h"

#include <gsl/gsl_sort_double.h>
#include <string.h>

enum { MOST_FINDINGS_OF_A_KIND = 6, MOST_FEATURED_MODELS = 5 };

bool rx_page_features(const rx_results *results, size_t model) {
    return model < MOST_FEATURED_MODELS || model == results->verdict.best;
}

bool *rx_page_heaviest(rx_arena *arena, const double *weights, size_t count, size_t most) {
    bool *flags = RX_NEW(arena, bool, count);
    size_t chosen = rx_min(count, most), ties = 0;
    double *largest = RX_NEW(arena, double, chosen);
    gsl_sort_largest(largest, chosen, weights, 1, count);
    for (size_t i = 0; i < chosen; i++)
        ties += largest[i] == largest[chosen - 1];
    for (size_t i = 0; i < count; i++) {
        bool tied = ties > 0 && weights[i] == largest[chosen - 1];
        flags[i] = tied || weights[i] > largest[chosen - 1];
        ties -= tied;
    }
    return flags;
}

void rx_page_rest(rx_text *out, size_t count, size_t shown, const char *what, const char *file) {
    if (count > shown)
        rx_html(out,
                "<p class=\"note\">These are %zu of %zu %s; <a href=\"%s\">%s</a> has them "
                "all.</p>\n",
                shown, count, what, file, file);
}

static const char *const finding_titles[RX_FINDING_CODES] = {
    [RX_FINDING_IMBALANCE] = "The classes are imbalanced",
    [RX_FINDING_ACCURACY_MISLEADS] = "Accuracy misleads here",
    [RX_FINDING_NO_BETTER_THAN_BASELINE] = "No better than the baseline",
    [RX_FINDING_LEAKAGE_SUSPECTED] = "A column may give the answer away",
    [RX_FINDING_RARE_CLASS_IN_FOLD] = "A fold lacks a class",
    [RX_FINDING_TUNED_AT_GRID_EDGE] = "Tuning ended at the edge of its range",
    [RX_FINDING_THRESHOLD_UNREACHABLE] = "No threshold meets the target",
    [RX_FINDING_SEPARATION] = "The classes are separated",
    [RX_FINDING_NOT_CONVERGED] = "A fit did not converge",
    [RX_FINDING_COLLINEAR] = "Some terms repeat others",
    [RX_FINDING_RESIDUALS_NOT_NORMAL] = "The residuals are not normal",
    [RX_FINDING_RESIDUALS_CORRELATED] = "The residuals are correlated",
    [RX_FINDING_RESIDUALS_UNEQUAL_VARIANCE] = "The residuals' spread is uneven",
    [RX_FINDING_CONSTANT_COLUMN] = "A column never varies",
    [RX_FINDING_COLUMN_LEFT_OUT] = "Columns were left out",
    [RX_FINDING_ROWS_LEFT_OUT] = "Rows were left out",
    [RX_FINDING_MISSING_IMPUTED] = "Gaps were filled",
    [RX_FINDING_SENTINEL_SUSPECTED] = "A value may stand for a gap",
    [RX_FINDING_UNSEEN_LEVEL] = "Some levels were not seen in training",
    [RX_FINDING_SIMILAR_LABELS] = "Some labels look alike",
    [RX_FINDING_HEADER_LOOKS_LIKE_DATA] = "The header looks like data",
    [RX_FINDING_FIGURES_NOT_RENDERED] = "Figures were not drawn",
};

/* A message reads "what was seen; what to do next". NULL if it has no second part. */
static const char *advice_of(const rx_finding *finding) {
    const char *advice = NULL;
    for (const char *at = finding->message; (at = strstr(at, "; "));)
        advice = at += strlen("; ");
    return advice;
}

/* Advice that the next finding repeats is left to that one. */
static void put_finding(rx_text *out, const rx_finding *finding, const rx_finding *next) {
    rx_arena *arena = out->arena;
    const char *advice = advice_of(finding), *next_advice = next ? advice_of(next) : NULL;
    const char *seen = finding->message;
    if (advice)
        seen = rx_strndup(arena, seen, (size_t)(advice - seen) - strlen("; "));
    rx_html(out, "<p>");
    if (finding->model[0])
        rx_html(out, "<b>%s:</b> ", finding->model);
    if (finding->column[0] && !strstr(seen, finding->column))
        rx_html(out, "<b>%s:</b> ", finding->column);
    bool opens = strcmp(out->chars + out->length - strlen("<p>"), "<p>") == 0;
    rx_html(out, "%s.", opens ? rx_capitalized(arena, seen) : seen);
    if (advice && !(next_advice && strcmp(advice, next_advice) == 0))
        rx_html(out, "<span class=\"advice\">%s.</span>", rx_capitalized(arena, advice));
    rx_html(out, "</p>\n");
}

static void put_findings_of(rx_text *out, const rx_findings *findings, rx_finding_code code) {
    const rx_finding *shown[MOST_FINDINGS_OF_A_KIND + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].code == code && count++ < MOST_FINDINGS_OF_A_KIND)
            shown[count - 1] = &findings->items[i];
    if (count == 0)
        return;
    rx_html(out, "<div class=\"finding\">\n<h3>%s <small>%s</small></h3>\n",
            finding_titles[code] ? finding_titles[code] : "", rx_finding_name(code));
    for (size_t i = 0; shown[i]; i++)
        put_finding(out, shown[i], shown[i + 1]);
    rx_page_rest(out, count, MOST_FINDINGS_OF_A_KIND, "such findings", "findings.csv");
    rx_html(out, "</div>\n");
}

void rx_page_findings(rx_text *out, const rx_findings *findings) {
    if (findings->count > 0)
        rx_html(out, "<h2 id=\"findings\">Findings, and what to do next</h2>\n");
    for (rx_finding_code code = 0; code < RX_FINDING_CODES; code++)
        put_findings_of(out, findings, code);
}

void rx_page_findings_link(rx_text *out, const rx_findings *findings) {
    if (findings->count > 0)
        rx_html(out,
                "<p class=\"note\">Before you rely on this, read the "
                "<a href=\"#findings\">%s</a> below.</p>\n",
                findings->count == 1 ? "finding" : "findings");
}

/* The figure's best file for a browser. */
static const char *best_ending(const rx_figure *figure) {
    return figure->rendered & RX_FIGURE_SVG   ? "svg"
           : figure->rendered & RX_FIGURE_PNG ? "png"
           : figure->rendered & RX_FIGURE_PDF ? "pdf"
                                              : "gp";
}

static void put_figure(rx_text *out, const rx_figure *figure) {
    static const struct {
        rx_figure_format format;
        const char *ending, *label;
    } formats[] = {{RX_FIGURE_SVG, "svg", "SVG"},
                   {RX_FIGURE_PNG, "png", "PNG"},
                   {RX_FIGURE_PDF, "pdf", "PDF"}};
    rx_text_put(out, figure->model == RX_NONE ? "<figure>" : "<figure class=\"half\">");
    if (figure->rendered & (RX_FIGURE_SVG | RX_FIGURE_PNG))
        rx_html(out, "<img src=\"figures/%s.%s\" alt=\"%s\">", figure->name, best_ending(figure),
                figure->title);
    rx_html(out, "<figcaption><b>%s.</b> %s <span class=\"screen\">", figure->title,
            figure->reading);
    for (size_t i = 0; i < RX_COUNT(formats); i++)
        if (figure->rendered & formats[i].format)
            rx_html(out, "<a href=\"figures/%s.%s\">%s</a> · ", figure->name, formats[i].ending,
                    formats[i].label);
    rx_html(out, "<a href=\"figures/%s.gp\">script</a></span></figcaption></figure>\n",
            figure->name);
}

static void put_figure_links(rx_text *out, const rx_figures *figures, const rx_results *results) {
    bool opened = false;
    for (size_t i = 0; i < figures->count; i++) {
        const rx_figure *figure = &figures->items[i];
        if (figure->model == RX_NONE || rx_page_features(results, figure->model))
            continue;
        if (!opened)
            rx_html(out,
                    "<h3 class=\"screen\">The other models</h3>\n<ul class=\"files screen\">\n");
        opened = true;
        rx_html(out, "<li><a href=\"figures/%s.%s\">%s</a></li>\n", figure->name,
                best_ending(figure), figure->title);
    }
    if (opened)
        rx_html(out, "</ul>\n");
}

void rx_page_figures(rx_text *out, const rx_figures *figures, const rx_results *results) {
    if (figures->count == 0)
        return;
    rx_html(out, "<h2 id=\"figures\">Figures</h2>\n");
    bool all_rendered = true;
    for (size_t i = 0; i < figures->count; i++)
        all_rendered &= figures->items[i].rendered != 0;
    if (!all_rendered)
        rx_html(out, "<p class=\"note\">To draw a figure that has only its script, run "
                     "<code>gnuplot NAME.gp</code> in the folder <code>figures</code>.</p>\n");
    rx_html(out, "<div class=\"figures\">\n");
    for (size_t i = 0; i < figures->count; i++) {
        const rx_figure *figure = &figures->items[i];
        if (!results || figure->model == RX_NONE || rx_page_features(results, figure->model))
            put_figure(out, figure);
    }
    rx_html(out, "</div>\n");
    if (results)
        put_figure_links(out, figures, results);
}

void rx_page_files(rx_text *out, const char *folder) {
    static const char *const files[][2] = {{"sweep.csv", "every metric, by run and model"},
                                           {"summary.csv", "every metric, one row per model"},
                                           {"metrics.csv", "metrics by class, with intervals"},
                                           {"folds.csv", "metrics by fold"},
                                           {"comparisons.csv", "tests between models"},
                                           {"confusion.csv", "actual against predicted classes"},
                                           {"predictions.csv", "each model's answer for each row"},
                                           {"roc.csv", "ROC curves"},
                                           {"pr.csv", "precision-recall curves"},
                                           {"thresholds.csv", "metrics at other thresholds"},
                                           {"calibration.csv", "predicted against observed shares"},
                                           {"coefficients.csv", "estimates of the final fits"},
                                           {"terms.csv", "tests of dropping a column"},
                                           {"diagnostics.csv", "checks of the final fits"},
                                           {"fits.csv", "how each fit went"},
                                           {"loss.csv", "loss by iteration"},
                                           {"tuning.csv", "the penalties that were tried"},
                                           {"findings.csv", "the findings"},
                                           {"experiment.yaml", "run it to get this report again"},
                                           {RX_RECORD_FILE, "versions, timings and checksums"}};
    rx_html(out, "<h2 id=\"files\">Files</h2>\n<ul class=\"files\">\n");
    for (size_t i = 0; i < RX_COUNT(files); i++) {
        const char *name = files[i][0];
        bool follows = strcmp(name, RX_RECORD_FILE) == 0;
        if (follows || rx_path_exists(rx_path_join(out->arena, folder, name)))
            rx_html(out, "<li><a href=\"%s\">%s</a>: %s</li>\n", name, name, files[i][1]);
    }
    rx_html(out, "</ul>\n");
}
