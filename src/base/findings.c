/* The names of the findings, and a list that keeps one finding for each code, model and column. */
#include "base/findings.h"

#include "base/dictionary.h"
#include "base/text.h"

#include <string.h>

static const char *const NAMES[RX_FINDING_CODES] = {
    [RX_FINDING_IMBALANCE] = "imbalance",
    [RX_FINDING_ACCURACY_MISLEADS] = "accuracy_misleads",
    [RX_FINDING_NO_BETTER_THAN_BASELINE] = "no_better_than_baseline",
    [RX_FINDING_LEAKAGE_SUSPECTED] = "leakage_suspected",
    [RX_FINDING_RARE_CLASS_IN_FOLD] = "rare_class_in_fold",
    [RX_FINDING_TUNED_AT_GRID_EDGE] = "tuned_at_grid_edge",
    [RX_FINDING_THRESHOLD_UNREACHABLE] = "threshold_unreachable",
    [RX_FINDING_SEPARATION] = "separation",
    [RX_FINDING_NOT_CONVERGED] = "not_converged",
    [RX_FINDING_COLLINEAR] = "collinear",
    [RX_FINDING_RESIDUALS_NOT_NORMAL] = "residuals_not_normal",
    [RX_FINDING_RESIDUALS_CORRELATED] = "residuals_correlated",
    [RX_FINDING_RESIDUALS_UNEQUAL_VARIANCE] = "residuals_unequal_variance",
    [RX_FINDING_CONSTANT_COLUMN] = "constant_column",
    [RX_FINDING_COLUMN_LEFT_OUT] = "column_left_out",
    [RX_FINDING_ROWS_LEFT_OUT] = "rows_left_out",
    [RX_FINDING_MISSING_IMPUTED] = "missing_imputed",
    [RX_FINDING_SENTINEL_SUSPECTED] = "sentinel_suspected",
    [RX_FINDING_UNSEEN_LEVEL] = "unseen_level",
    [RX_FINDING_SIMILAR_LABELS] = "similar_labels",
    [RX_FINDING_HEADER_LOOKS_LIKE_DATA] = "header_looks_like_data",
    [RX_FINDING_FIGURES_NOT_RENDERED] = "figures_not_rendered",
    [RX_FINDING_NO_BETTER_THAN_FLAGGING_ALL] = "no_better_than_flagging_all",
    [RX_FINDING_MISCALIBRATED] = "miscalibrated",
    [RX_FINDING_FEW_EVENTS] = "few_events",
    [RX_FINDING_WEIGHT_KIND_UNSET] = "weight_kind_unset",
    [RX_FINDING_REPEATED_ROWS] = "repeated_rows",
    [RX_FINDING_REPEATED_SUBJECTS] = "repeated_subjects",
    [RX_FINDING_ROW_COUNTER_SUSPECTED] = "row_counter_suspected",
    [RX_FINDING_UNEVEN_FOLDS] = "uneven_folds",
    [RX_FINDING_THRESHOLD_OUTSIDE_SCORES] = "threshold_outside_scores",
    [RX_FINDING_SCORE_REVERSED] = "score_reversed",
    [RX_FINDING_CODES_SUSPECTED] = "codes_suspected",
    [RX_FINDING_GAP_MAY_BE_LABEL] = "gap_may_be_label",
    [RX_FINDING_SUBGROUP_GAP] = "subgroup_gap",
    [RX_FINDING_OUT_OF_RANGE] = "out_of_range",
    [RX_FINDING_NEW_GAPS] = "new_gaps",
    [RX_FINDING_SHIFTED] = "shifted",
    [RX_FINDING_CENTURY_AMBIGUOUS] = "century_ambiguous",
};

const char *rx_finding_name(rx_finding_code code) {
    return NAMES[code];
}

static bool is_new(rx_findings *findings, rx_finding finding) {
    if (!findings->seen)
        findings->seen = rx_dictionary_new(findings->arena);
    char *key = rx_format(findings->arena, "%s %zu %s%s", NAMES[finding.code],
                          strlen(finding.model), finding.model, finding.column);
    size_t known = rx_dictionary_count(findings->seen);
    size_t number = rx_dictionary_add(findings->seen, key, strlen(key));
    rx_release(key);
    return number == known;
}

void rx_findings_add(rx_findings *findings, rx_finding_code code, const char *model,
                     const char *column, const char *format, ...) {
    rx_finding finding = {code, model ? model : "", column ? column : "", NULL};
    if (!findings || !is_new(findings, finding))
        return;
    rx_text message = rx_text_new(findings->arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&message, format, arguments);
    va_end(arguments);
    finding.message = message.chars;
    finding.model = rx_strdup(findings->arena, finding.model);
    finding.column = rx_strdup(findings->arena, finding.column);
    *RX_PUSH(findings->arena, findings->items, findings->count) = finding;
}

void rx_findings_merge(rx_findings *into, const rx_findings *from) {
    for (size_t i = 0; i < from->count; i++) {
        const rx_finding *finding = &from->items[i];
        rx_findings_add(into, finding->code, finding->model, finding->column, "%s",
                        finding->message);
    }
}
