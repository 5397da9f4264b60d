/* The section "Files": a link to each table that the report has. */
#include "report/html/sections/sections.h"

#include "base/files.h"
#include "base/system/file_tree.h"
#include "report/publish/run_record.h"

#include <string.h>

void rx_section_files(rx_text *out, const rx_page *page) {
    static const char *const files[][2] = {
        {"sweep.csv", "every metric, by run and model"},
        {"verdict.csv", "the verdict, and its winner if any"},
        {"summary.csv", "every metric, one row per model"},
        {"metrics.csv", "metrics by class, with intervals"},
        {"folds.csv", "metrics by fold"},
        {"comparisons.csv", "tests between models"},
        {"trivial.csv", "flagging every row, or none"},
        {"confusion.csv", "actual against predicted classes"},
        {"predictions.csv", "each model's answer for each row"},
        {"roc.csv", "ROC curves"},
        {"pr.csv", "precision-recall curves"},
        {"thresholds.csv", "metrics at other thresholds"},
        {"calibration.csv", "predicted against observed shares"},
        {"calibration_curve.csv", "the smooth calibration curve"},
        {"coefficients.csv", "estimates of the final fits"},
        {"terms.csv", "tests of dropping a column"},
        {"diagnostics.csv", "checks of the final fits"},
        {"fits.csv", "how each fit went"},
        {"loss.csv", "loss by iteration"},
        {"tuning.csv", "the settings that were tried"},
        {"findings.csv", "the findings"},
        {"methods.md", "what this run did, for a manuscript"},
        {"experiment.yaml", "run it to get this report again"},
        {RX_RECORD_FILE, "versions, timings and checksums"}};
    rx_html(out, "<p class=\"note\">These lie beside the page, in the report's folder.</p>\n<ul "
                 "class=\"files\">\n");
    for (size_t i = 0; i < RX_COUNT(files); i++) {
        const char *name = files[i][0];
        bool written_later = strcmp(name, RX_RECORD_FILE) == 0;
        if (written_later || rx_path_exists(rx_path_join(out->arena, page->folder, name)))
            rx_html(out, "<li><a href=\"%s\">%s</a>: %s</li>\n", name, name, files[i][1]);
    }
    rx_html(out, "</ul>\n");
}
