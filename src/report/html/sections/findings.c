/* The findings, grouped by code, and the warnings among them that stand beside the verdict. */
#include "report/html/sections/sections.h"

#include <string.h>

enum { MOST_LINES_OF_A_KIND = 6 };

/* These make the verdict's numbers wrong, or easy to misread. */
static const bool changes_conclusion[RX_FINDING_CODES] = {
    [RX_FINDING_ACCURACY_MISLEADS] = true,     [RX_FINDING_LEAKAGE_SUSPECTED] = true,
    [RX_FINDING_THRESHOLD_UNREACHABLE] = true, [RX_FINDING_SEPARATION] = true,
    [RX_FINDING_NOT_CONVERGED] = true,         [RX_FINDING_SENTINEL_SUSPECTED] = true,
    [RX_FINDING_SIMILAR_LABELS] = true,        [RX_FINDING_HEADER_LOOKS_LIKE_DATA] = true,
    [RX_FINDING_MISCALIBRATED] = true,         [RX_FINDING_FEW_EVENTS] = true,
    [RX_FINDING_REPEATED_ROWS] = true,         [RX_FINDING_REPEATED_SUBJECTS] = true,
    [RX_FINDING_ROW_COUNTER_SUSPECTED] = true, [RX_FINDING_THRESHOLD_OUTSIDE_SCORES] = true,
    [RX_FINDING_SCORE_REVERSED] = true,        [RX_FINDING_SUBGROUP_GAP] = true,
    [RX_FINDING_WEIGHT_KIND_UNSET] = true};

/* One message, and all the models that it holds for. */
typedef struct {
    const rx_finding *finding;
    const char *seen, *advice; /* `advice` may be "" */
    const char **models;
    size_t model_count;
} finding_line;

/* A message reads "what was seen; what to do next". */
static finding_line line_of(rx_arena *arena, const rx_finding *finding) {
    finding_line line = {finding, finding->message, .advice = ""};
    for (const char *at = finding->message; (at = strstr(at, "; ")); at++) {
        line.seen = rx_strndup(arena, finding->message, (size_t)(at - finding->message));
        line.advice = at + strlen("; ");
    }
    return line;
}

static bool says_the_same(const rx_finding *a, const rx_finding *b) {
    return strcmp(a->message, b->message) == 0 && strcmp(a->column, b->column) == 0;
}

static void put_line(rx_text *out, const finding_line *line) {
    const char *column = line->finding->column;
    rx_html(out, "<li>");
    if (line->model_count)
        rx_html(out, "<b>%s%s:</b> ", line->model_count > 1 ? "Each of " : "",
                rx_format_list(out->arena, line->models, line->model_count));
    bool names_column = column[0] && !strstr(line->seen, column);
    if (names_column)
        rx_html(out, "<b>%s:</b> ", column);
    rx_html(out, "%s.</li>\n",
            line->model_count || names_column ? line->seen
                                              : rx_capitalized(out->arena, line->seen));
}

/* Lines with the same advice make one list, with the advice under it. */
static void put_lines(rx_text *out, const finding_line *lines, size_t count) {
    bool done[MOST_LINES_OF_A_KIND] = {0};
    for (size_t first = 0; first < count; first++) {
        if (done[first])
            continue;
        const char *advice = lines[first].advice;
        rx_html(out, "<ul>\n");
        for (size_t i = first; i < count; i++)
            if (strcmp(lines[i].advice, advice) == 0) {
                put_line(out, &lines[i]);
                done[i] = true;
            }
        rx_html(out, "</ul>\n");
        if (advice[0])
            rx_html(out, "<p class=\"advice\">%s.</p>\n", rx_capitalized(out->arena, advice));
    }
}

static void put_findings_of(rx_text *out, const rx_findings *findings, rx_finding_code code) {
    finding_line lines[MOST_LINES_OF_A_KIND];
    size_t line_count = 0, count = 0, shown = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        if (finding->code != code)
            continue;
        count++;
        size_t at = 0;
        while (at < line_count && !says_the_same(lines[at].finding, finding))
            at++;
        if (at == MOST_LINES_OF_A_KIND)
            continue;
        if (at == line_count)
            lines[line_count++] = line_of(out->arena, finding);
        if (finding->model[0])
            *RX_PUSH(out->arena, lines[at].models, lines[at].model_count) = finding->model;
        shown++;
    }
    rx_html(out, "<div class=\"finding\" id=\"%s\">\n<h3>%s <small>%s</small></h3>\n",
            rx_finding_name(code), rx_finding_title(code), rx_finding_name(code));
    put_lines(out, lines, line_count);
    rx_page_link_rest(out, count, shown, "such findings", "findings.csv");
    rx_html(out, "</div>\n");
}

void rx_section_findings(rx_text *out, const rx_page *page) {
    const rx_findings *findings = page->findings;
    if (findings->count == 0 && page->results)
        rx_html(out, "<p>None of runexp's checks found a problem. They cannot tell how the rows "
                     "were collected, or whether new ones will be like them.</p>\n");
    /* The list has the findings about the results first, and those about the data last. */
    bool shown[RX_FINDING_CODES] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        rx_finding_code code = findings->items[i].code;
        if (!shown[code])
            put_findings_of(out, findings, code);
        shown[code] = true;
    }
}

/* A finding about another model than the best leaves the conclusion standing. */
static bool bears_on_best(const rx_finding *finding, const rx_results *results) {
    return !finding->model[0] || !results || results->verdict.best == RX_NONE ||
           strcmp(finding->model, results->models[results->verdict.best].spec->name) == 0;
}

/* Where the verdict has warnings of its own, which often say the same, the title is enough. */
static void put_warning(rx_text *out, const rx_finding *finding, bool title_only) {
    rx_html(out, "<li><a href=\"#%s\">%s</a>", rx_finding_name(finding->code),
            rx_finding_title(finding->code));
    if (!title_only) {
        const char *seen = line_of(out->arena, finding).seen;
        if (finding->model[0])
            rx_html(out, " ('%s')", finding->model);
        if (!strstr(seen, finding->column))
            rx_html(out, " (%s)", finding->column);
        rx_html(out, ": %s", seen);
    }
    rx_html(out, ".</li>\n");
}

void rx_section_warnings(rx_text *out, const rx_page *page) {
    const rx_results *results = page->results;
    const rx_findings *findings = page->findings;
    rx_text items = rx_text_new(out->arena), others = rx_text_new(out->arena);
    for (size_t i = 0; results && i < results->verdict.sentence_count; i++)
        if (results->verdict.is_warning[i])
            rx_html(&items, "<li>%s</li>\n", results->verdict.sentences[i]);
    bool verdict_warns = items.length > 0, listed[RX_FINDING_CODES] = {0};
    bool of_best[RX_FINDING_CODES] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        if (!bears_on_best(finding, results))
            continue;
        of_best[finding->code] = true;
        if (!listed[finding->code] && changes_conclusion[finding->code]) {
            listed[finding->code] = true;
            put_warning(&items, finding, verdict_warns);
        }
    }
    for (size_t i = 0; i < findings->count; i++) {
        const rx_finding *finding = &findings->items[i];
        if (listed[finding->code])
            continue;
        listed[finding->code] = true;
        rx_html(&others, " <a href=\"#%s\">%s</a>%s.", rx_finding_name(finding->code),
                rx_finding_title(finding->code),
                of_best[finding->code] ? "" : " (for another model)");
    }
    if (items.length)
        rx_text_printf(
            out, "<div class=\"card warnings\"><h2>Before you rely on this</h2>\n<ul>\n%s</ul>\n",
            items.chars);
    else if (others.length)
        rx_html(out, "<div class=\"card\"><h2>Worth knowing</h2>\n");
    else
        return;
    if (others.length)
        rx_text_printf(out, "<p class=\"note\">%s%s</p>\n", items.length ? "Also:" : "",
                       others.chars);
    rx_html(out, "</div>\n");
}
