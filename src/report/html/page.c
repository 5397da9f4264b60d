/* The outline of the page: the answer, and then the readers' questions, each with the parts that
 * answer it. A new part is a file in sections/ and a row here. */
#include "report/html/sections/sections.h"

#include <string.h>

/* A row of the outline: a question, or a part of the question above it. */
typedef struct {
    const char *id;
    const char *question;
    const char *title; /* of a part; NULL if it needs none, or writes its own */
    bool folded;       /* behind its title, until the reader opens it or prints */
    rx_page_section *section;
    const char *analysis; /* the name of one, or "" for all that no other row names */
    const char *figures;  /* their kinds, separated by spaces */
} outline_row;

// clang-format off
static const outline_row run_outline[] = {
    {"figures", "What do the figures show?", .section = rx_section_chosen_figures},

    {"models", "Which model is best?", .section = rx_section_comparison},
    {.section = rx_section_comparator},
    {.figures = "accuracy_vs_f1 roc pr"},
    {.figures = "fit boundary margins"},
    {.section = rx_section_classes, .figures = "confusion"},
    {"pairs", .title = "Are the differences real?", .folded = true, .section = rx_section_pairs},

    {"threshold", "Where should the threshold be?", .figures = "scores"},
    {.section = rx_section_explorer},
    {"costs", .title = "What each choice costs", .section = rx_section_costs},
    {.figures = "thresholds cost decision_curve"},
    {"thresholds", .title = "What the threshold changes", .folded = true, .section = rx_section_thresholds},
    {"markers", .title = "How the given scores were read", .folded = true, .section = rx_section_markers},
    {.analysis = "gains", .figures = "gains"},

    {"probabilities", "Are the probabilities right?", .section = rx_section_probabilities, .figures = "calibration"},

    {"drivers", "What drives it?", .analysis = "importance", .figures = "importance"},
    {.analysis = "odds_ratios"},
    {.analysis = "effects", .figures = "effects"},
    {.figures = "coefficients"},
    {"coefficients", .title = "Coefficients, and their tests", .folded = true, .section = rx_section_coefficients},

    {"whom", "For whom does it work?", .analysis = "subgroups", .figures = "subgroups"},

    {"data", "What are the data?", .section = rx_section_data},
    {.analysis = "table_one"},
    {"columns", .title = "The columns and their roles", .folded = true, .section = rx_section_columns},

    {"findings", "Can I trust it?", .section = rx_section_findings},
    {.analysis = ""},
    {.analysis = "learning_curve", .figures = "learning_curve"},
    {.figures = "residuals qq"},
    {"caveats", .title = "What the intervals mean", .folded = true, .section = rx_section_caveats},

    {"how", "How was it done?", .figures = "loss tuning"},
    {"methods", .title = "Methods, for a manuscript", .folded = true, .section = rx_section_methods},
    {"fits", .title = "The saved models", .folded = true, .section = rx_section_saved_models},
    {"other-figures", .title = "More figures", .folded = true, .section = rx_section_other_figures},
    {"files", .title = "Files", .folded = true, .section = rx_section_files},
};

static const outline_row sweep_outline[] = {
    {"models", "Which run is best?", .section = rx_section_runs},
    {"runs", "What did each run find?", .section = rx_section_run_verdicts},
    {"findings", "Can I trust it?", .section = rx_section_findings},
    {"how", .question = "How was it done?"},
    {"other-figures", .title = "More figures", .folded = true, .section = rx_section_other_figures},
    {"files", .title = "Files", .folded = true, .section = rx_section_files},
};
// clang-format on

static const char *row_name_of(const rx_analysis_result *analysis) {
    for (size_t i = 0; i < RX_COUNT(run_outline); i++)
        if (run_outline[i].analysis && strcmp(run_outline[i].analysis, analysis->name) == 0)
            return analysis->name;
    return "";
}

static void put_part(rx_text *out, const rx_page *page, const outline_row *row) {
    rx_text body = rx_text_new(out->arena);
    if (row->section)
        row->section(&body, page);
    for (size_t i = 0; row->analysis && i < page->results->analysis_count; i++)
        if (strcmp(row_name_of(&page->results->analyses[i]), row->analysis) == 0)
            rx_page_analysis(&body, &page->results->analyses[i], !row->question);
    if (row->figures)
        rx_page_figures(&body, page, row->figures);
    if (body.length == 0)
        return;
    if (row->folded)
        rx_html(out, "<details><summary><h3>%s</h3></summary>\n<div id=\"%s\">\n", row->title,
                row->id);
    else if (row->title)
        rx_html(out, "<h3 id=\"%s\">%s</h3>\n", row->id, row->title);
    rx_text_put(out, body.chars);
    if (row->folded)
        rx_html(out, "</div></details>\n");
}

/* A question that no part answers is left out, of the contents too. */
static void put_questions(rx_text *out, const rx_page *page, const outline_row *rows,
                          size_t count) {
    rx_text questions = rx_text_new(out->arena), parts = rx_text_new(out->arena);
    rx_html(out, "<nav aria-label=\"Contents\"><ul>\n");
    for (size_t i = 0; i < count;) {
        const outline_row *first = &rows[i];
        rx_text_clear(&parts);
        do
            put_part(&parts, page, &rows[i++]);
        while (i < count && !rows[i].question);
        if (parts.length == 0)
            continue;
        rx_html(out, "<li><a href=\"#%s\">%s</a></li>\n", first->id, first->question);
        rx_html(&questions, "<h2 id=\"%s\">%s</h2>\n", first->id, first->question);
        rx_text_put(&questions, parts.chars);
    }
    rx_html(out, "</ul></nav>\n");
    rx_text_put(out, questions.chars);
}

const char *rx_page_html(rx_arena *arena, const rx_page *page) {
    rx_text out = rx_html_open(arena, page->experiment->title);
    if (page->experiment->description) {
        rx_html(&out, "<div class=\"description\">\n");
        rx_html_paragraphs(&out, page->experiment->description);
        rx_html(&out, "</div>\n");
    }
    if (page->sweep) {
        rx_section_sweep_verdict(&out, page);
        put_questions(&out, page, sweep_outline, RX_COUNT(sweep_outline));
    } else {
        rx_section_verdict(&out, page);
        put_questions(&out, page, run_outline, RX_COUNT(run_outline));
    }
    return rx_html_close(&out);
}
