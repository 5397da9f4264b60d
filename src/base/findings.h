/* Things that the user should know, though they do not stop a run. */
#ifndef RX_BASE_FINDINGS_H
#define RX_BASE_FINDINGS_H

#include "base/arena.h"

typedef enum {
    RX_FINDING_IMBALANCE,
    RX_FINDING_ACCURACY_MISLEADS,
    RX_FINDING_NO_BETTER_THAN_BASELINE,
    RX_FINDING_LEAKAGE_SUSPECTED,
    RX_FINDING_RARE_CLASS_IN_FOLD,
    RX_FINDING_TUNED_AT_GRID_EDGE,
    RX_FINDING_THRESHOLD_UNREACHABLE,
    RX_FINDING_SEPARATION,
    RX_FINDING_NOT_CONVERGED,
    RX_FINDING_COLLINEAR,
    RX_FINDING_RESIDUALS_NOT_NORMAL,
    RX_FINDING_RESIDUALS_CORRELATED,
    RX_FINDING_RESIDUALS_UNEQUAL_VARIANCE,
    RX_FINDING_CONSTANT_COLUMN,
    RX_FINDING_COLUMN_LEFT_OUT,
    RX_FINDING_ROWS_LEFT_OUT,
    RX_FINDING_MISSING_IMPUTED,
    RX_FINDING_SENTINEL_SUSPECTED,
    RX_FINDING_UNSEEN_LEVEL,
    RX_FINDING_SIMILAR_LABELS,
    RX_FINDING_HEADER_LOOKS_LIKE_DATA,
    RX_FINDING_FIGURES_NOT_RENDERED,
    RX_FINDING_NO_BETTER_THAN_FLAGGING_ALL,
    RX_FINDING_MISCALIBRATED,
    RX_FINDING_FEW_EVENTS,
    RX_FINDING_WEIGHT_KIND_UNSET,
    RX_FINDING_REPEATED_ROWS,
    RX_FINDING_REPEATED_SUBJECTS,
    RX_FINDING_ROW_COUNTER_SUSPECTED,
    RX_FINDING_UNEVEN_FOLDS,
    RX_FINDING_THRESHOLD_OUTSIDE_SCORES,
    RX_FINDING_SCORE_REVERSED,
    RX_FINDING_CODES_SUSPECTED,
    RX_FINDING_GAP_MAY_BE_LABEL,
    RX_FINDING_SUBGROUP_GAP,
    RX_FINDING_OUT_OF_RANGE,
    RX_FINDING_NEW_GAPS,
    RX_FINDING_SHIFTED,
    RX_FINDING_CENTURY_AMBIGUOUS,
    RX_FINDING_CODES
} rx_finding_code;

typedef struct {
    rx_finding_code code;
    const char *model, *column; /* "" where it speaks of none */
    const char *message;        /* what was seen; what to do next */
} rx_finding;

/* Start from {.arena = ...}. For one thread at a time. */
typedef struct {
    rx_arena *arena;
    rx_finding *items;
    size_t count;
    struct rx_dictionary *seen;
} rx_findings;

/* "imbalance", ... */
const char *rx_finding_name(rx_finding_code code);

/* Copies its strings; `model` and `column` may be NULL. The first finding of a code, model and
 * column stands, and later ones are dropped. NULL `findings` collects nothing. */
void rx_findings_add(rx_findings *findings, rx_finding_code code, const char *model,
                     const char *column, const char *format, ...) RX_PRINTF(5, 6);
void rx_findings_merge(rx_findings *into, const rx_findings *from);

#endif
