/* The section of findings, grouped by code, and the link to it from the top of the page. */
#include "report/html/sections/sections.h"

#include <string.h>

enum { MOST_FINDINGS_OF_A_KIND = 6 };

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
    rx_html(out, "<div class=\"finding\">\n<h3>%s <small>%s</small></h3>\n", rx_finding_title(code),
            rx_finding_name(code));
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
