/* The section of findings, grouped by code, and the link to it from the top of the page. */
#include "report/html/sections/sections.h"

#include <string.h>

enum { MOST_FINDINGS_OF_A_KIND = 6 };

static const char *const finding_titles[RX_FINDING_CODES] = {
    [RX_FINDING_IMBALANCE] = "The classes are imbalanced",
    [RX_FINDING_ACCURACY_MISLEADS] = "Accuracy misleads here",
    [RX_FINDING_NO_BETTER_THAN_BASELINE] = "Not shown to beat the baseline",
    [RX_FINDING_LEAKAGE_SUSPECTED] = "A column may give the answer away",
    [RX_FINDING_NO_BETTER_THAN_FLAGGING_ALL] = "No better than flagging every row",
    [RX_FINDING_MISCALIBRATED] = "The probabilities are wrong",
    [RX_FINDING_FEW_EVENTS] = "Few rows for so many coefficients",
    [RX_FINDING_WEIGHT_KIND_UNSET] = "The kind of weights is not stated",
    [RX_FINDING_REPEATED_ROWS] = "Held-out rows repeat training rows",
    [RX_FINDING_REPEATED_SUBJECTS] = "Subjects are on both sides of a split",
    [RX_FINDING_ROW_COUNTER_SUSPECTED] = "A column may count the rows",
    [RX_FINDING_UNEVEN_FOLDS] = "The folds differ much in size",
    [RX_FINDING_RARE_CLASS_IN_FOLD] = "A fold lacks a class",
    [RX_FINDING_TUNED_AT_GRID_EDGE] = "Tuning ended at the edge of its range",
    [RX_FINDING_THRESHOLD_UNREACHABLE] = "No threshold meets the target",
    [RX_FINDING_THRESHOLD_OUTSIDE_SCORES] = "The threshold lies outside the scores",
    [RX_FINDING_SCORE_REVERSED] = "A score points the other way",
    [RX_FINDING_SUBGROUP_GAP] = "The model does better for some than for others",
    [RX_FINDING_OUT_OF_RANGE] = "New rows lie beyond the training range",
    [RX_FINDING_NEW_GAPS] = "New rows have more missing values",
    [RX_FINDING_SHIFTED] = "New rows differ from the training rows",
    [RX_FINDING_SEPARATION] = "The classes are separated",
    [RX_FINDING_NOT_CONVERGED] = "A fit did not converge",
    [RX_FINDING_COLLINEAR] = "Some terms repeat others",
    [RX_FINDING_RESIDUALS_NOT_NORMAL] = "The residuals are not normal",
    [RX_FINDING_RESIDUALS_CORRELATED] = "The residuals are correlated",
    [RX_FINDING_RESIDUALS_UNEQUAL_VARIANCE] = "The residuals' spread is uneven",
    [RX_FINDING_CONSTANT_COLUMN] = "A column never varies",
    [RX_FINDING_COLUMN_LEFT_OUT] = "Columns were left out",
    [RX_FINDING_ROWS_LEFT_OUT] = "Rows were left out",
    [RX_FINDING_MISSING_IMPUTED] = "Missing values were filled in",
    [RX_FINDING_SENTINEL_SUSPECTED] = "A value may be a code for missing",
    [RX_FINDING_UNSEEN_LEVEL] = "Some levels were not seen in training",
    [RX_FINDING_SIMILAR_LABELS] = "Some labels look alike",
    [RX_FINDING_HEADER_LOOKS_LIKE_DATA] = "The header looks like data",
    [RX_FINDING_CENTURY_AMBIGUOUS] = "Years may be in the wrong century",
    [RX_FINDING_FIGURES_NOT_RENDERED] = "Figures were not drawn",
};

/* A message reads "what was seen; what to do next". NULL if it has no second part. */
static const char *advice_of(const rx_finding *finding) {
    const char *advice = NULL;
    for (const char *at = finding->message; (at = strstr(at, "; "));)
        advice = at += strlen("; ");
    return advice;
}

/* Advice that the next finding repeats is printed only there. */
static void put_finding(rx_text *out, const rx_finding *finding, const rx_finding *next) {
    rx_arena *arena = out->arena;
    const char *advice = advice_of(finding), *next_advice = next ? advice_of(next) : NULL;
    const char *seen = finding->message;
    if (advice)
        seen = rx_strndup(arena, seen, (size_t)(advice - seen) - strlen("; "));
    rx_html(out, "<p>");
    if (finding->model[0])
        rx_html(out, "<b>%s:</b> ", finding->model);
    bool names_column = finding->column[0] && !strstr(seen, finding->column);
    if (names_column)
        rx_html(out, "<b>%s:</b> ", finding->column);
    rx_html(out, "%s.", finding->model[0] || names_column ? seen : rx_capitalized(arena, seen));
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
    rx_page_link_rest(out, count, MOST_FINDINGS_OF_A_KIND, "such findings", "findings.csv");
    rx_html(out, "</div>\n");
}

void rx_section_findings(rx_text *out, const rx_page *page) {
    const rx_findings *findings = page->findings;
    if (findings->count > 0)
        rx_html(out, "<h2 id=\"findings\">Findings, and what to do next</h2>\n");
    /* The list has the findings about the results first, and those about the data last. */
    bool shown[RX_FINDING_CODES] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        rx_finding_code code = findings->items[i].code;
        if (!shown[code])
            put_findings_of(out, findings, code);
        shown[code] = true;
    }
}

void rx_section_findings_link(rx_text *out, const rx_page *page) {
    const rx_findings *findings = page->findings;
    if (findings->count > 0)
        rx_html(out,
                "<p class=\"note\">Before you rely on this, read the "
                "<a href=\"#findings\">%s</a> below.</p>\n",
                findings->count == 1 ? "finding" : "findings");
}
