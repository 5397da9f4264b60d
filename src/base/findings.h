/* Things that the user should know, though they do not stop a run. */
#ifndef RX_BASE_FINDINGS_H
#define RX_BASE_FINDINGS_H

#include "base/arena.h"

/* Each kind of finding: its constant after RX_FINDING_, its name in tables, and its title on the
 * page. */
#define RX_FINDING_KINDS(ROW)                                                                      \
    ROW(IMBALANCE, "imbalance", "The classes are imbalanced")                                      \
    ROW(ACCURACY_MISLEADS, "accuracy_misleads", "Accuracy misleads here")                          \
    ROW(NO_BETTER_THAN_BASELINE, "no_better_than_baseline", "Not shown to beat the baseline")      \
    ROW(LEAKAGE_SUSPECTED, "leakage_suspected", "A column may give the answer away")               \
    ROW(RARE_CLASS_IN_FOLD, "rare_class_in_fold", "A fold lacks a class")                          \
    ROW(TUNED_AT_GRID_EDGE, "tuned_at_grid_edge", "Tuning ended at the edge of its range")         \
    ROW(THRESHOLD_UNREACHABLE, "threshold_unreachable", "No threshold meets the target")           \
    ROW(SEPARATION, "separation", "The classes are separated")                                     \
    ROW(NOT_CONVERGED, "not_converged", "A fit did not converge")                                  \
    ROW(UNSTABLE_RESAMPLES, "unstable_resamples", "Many bootstrap resamples went wrong")           \
    ROW(COLLINEAR, "collinear", "Some terms repeat others")                                        \
    ROW(RESIDUALS_NOT_NORMAL, "residuals_not_normal", "The residuals are not normal")              \
    ROW(RESIDUALS_CORRELATED, "residuals_correlated", "The residuals are correlated")              \
    ROW(RESIDUALS_UNEQUAL_VARIANCE, "residuals_unequal_variance",                                  \
        "The residuals' spread is uneven")                                                         \
    ROW(CONSTANT_COLUMN, "constant_column", "A column never varies")                               \
    ROW(COLUMN_LEFT_OUT, "column_left_out", "Columns were left out")                               \
    ROW(ROWS_LEFT_OUT, "rows_left_out", "Rows were left out")                                      \
    ROW(MISSING_IMPUTED, "missing_imputed", "Missing values were filled in")                       \
    ROW(SENTINEL_SUSPECTED, "sentinel_suspected", "A value may be a code for missing")             \
    ROW(UNSEEN_LEVEL, "unseen_level", "Some levels were not seen in training")                     \
    ROW(SIMILAR_LABELS, "similar_labels", "Some labels look alike")                                \
    ROW(HEADER_LOOKS_LIKE_DATA, "header_looks_like_data", "The header looks like data")            \
    ROW(FIGURES_NOT_RENDERED, "figures_not_rendered", "Figures were not drawn")                    \
    ROW(NO_BETTER_THAN_FLAGGING_ALL, "no_better_than_flagging_all",                                \
        "No better than flagging every row")                                                       \
    ROW(MISCALIBRATED, "miscalibrated", "The probabilities are wrong")                             \
    ROW(FEW_EVENTS, "few_events", "Few rows for so many coefficients")                             \
    ROW(WEIGHT_KIND_UNSET, "weight_kind_unset", "The kind of weights is not stated")               \
    ROW(REPEATED_ROWS, "repeated_rows", "Held-out rows repeat training rows")                      \
    ROW(REPEATED_SUBJECTS, "repeated_subjects", "Subjects are on both sides of a split")           \
    ROW(ROW_COUNTER_SUSPECTED, "row_counter_suspected", "A column may count the rows")             \
    ROW(UNEVEN_FOLDS, "uneven_folds", "The folds differ much in size")                             \
    ROW(THRESHOLD_OUTSIDE_SCORES, "threshold_outside_scores",                                      \
        "The threshold lies outside the scores")                                                   \
    ROW(SCORE_REVERSED, "score_reversed", "A score points the other way")                          \
    ROW(CODES_SUSPECTED, "codes_suspected", "Numbers may be codes")                                \
    ROW(GAP_MAY_BE_LABEL, "gap_may_be_label", "A missing value may be a label")                    \
    ROW(SUBGROUP_GAP, "subgroup_gap", "The model does better for some than for others")            \
    ROW(OUT_OF_RANGE, "out_of_range", "New rows lie beyond the training range")                    \
    ROW(NEW_GAPS, "new_gaps", "New rows have more missing values")                                 \
    ROW(SHIFTED, "shifted", "New rows differ from the training rows")                              \
    ROW(CENTURY_AMBIGUOUS, "century_ambiguous", "Years may be in the wrong century")

#define RX_FINDING_CONSTANT(code, name, title) RX_FINDING_##code,
typedef enum { RX_FINDING_KINDS(RX_FINDING_CONSTANT) RX_FINDING_CODES } rx_finding_code;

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
/* "The classes are imbalanced", ... */
const char *rx_finding_title(rx_finding_code code);

/* Copies its strings; `model` and `column` may be NULL. The first finding of a code, model and
 * column stands, and later ones are dropped. NULL `findings` collects nothing. */
void rx_findings_add(rx_findings *findings, rx_finding_code code, const char *model,
                     const char *column, const char *format, ...) RX_PRINTF(5, 6);
void rx_findings_merge(rx_findings *into, const rx_findings *from);

#endif
