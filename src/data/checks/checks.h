/* The table of data checks: findings about data that was read by the rules, but may not be what the
 * user means. Loading runs them for a run, `--check` and `init`, and the stream for `predict`. A
 * check is one trigger and one row in checks.c. What makes data unusable is an error of the step
 * that meets it, not a check. */
#ifndef RX_DATA_CHECKS_CHECKS_H
#define RX_DATA_CHECKS_CHECKS_H

#include "data/checks/profile.h"
#include "data/table/levels.h"
#include "data/table/numeric_columns.h"

/* When checks run, and so which part of the evidence is filled in. */
typedef enum {
    RX_CHECK_FILE,   /* all cells are read: `table`, `target` */
    RX_CHECK_CELLS,  /* a column in use is read, and no row is left out yet: `cells` */
    RX_CHECK_KIND,   /* a column's kind is decided: `text`, `feature`, and `cause` with its `reason`
                      */
    RX_CHECK_STRAYS, /* the files of `table` are read to their end */
    RX_CHECK_TIMES,  /* `count` years from 60 to 68 stand beside years from 69 to 79 */
    RX_CHECK_DROPPED, /* `count` of the `rows` are left out for a `cause` */
    RX_CHECK_VALUES,  /* a column is complete: `numbers` or `levels`, and `feature` if it is one */
    RX_CHECK_WEIGHTS, /* `weights` of no stated kind are read, one for each row of `table` */
    RX_CHECK_DRIFT,   /* all new rows of a column are compared with its training rows: `drift` */
    RX_CHECK_NEW_ROWS /* rows of a second file or of `predict` are read: `trained`, `met` */
} rx_check_stage;

typedef enum {
    RX_DROPPED_NO_TARGET = 1,
    RX_DROPPED_NO_WEIGHT,
    RX_DROPPED_MISSING_FEATURE,
    RX_DROPPED_MISSING_REQUIRED, /* in a column that cannot be imputed */
    RX_DROPPED_IN_PREDICT
} rx_dropped;

/* How a column's new rows differ from its training rows. Shares are weighted. */
typedef struct {
    const rx_column_profile *training;
    size_t rows;
    double observations; /* more than `rows` if weights count copies */
    size_t missing;
    double missing_share, missing_p;
    size_t beyond; /* rows beyond the training range by over half its width */
    double beyond_share, lowest, highest;
    bool has_far_value; /* beyond it by over five widths */
    size_t unseen;
    const char *first_unseen;
    double stability_index, shift_p;
    size_t grown_bin; /* the one whose share has risen most */
    double grown_from, grown_to;
} rx_column_drift;

/* What the triggers judge. A part that is left zero triggers nothing. */
typedef struct {
    const rx_table *table;
    const char *name; /* of the column that a finding speaks of, or NULL */
    const rx_cells *target, *cells;
    unsigned cause; /* an rx_left_out for a column, an rx_dropped for rows */
    const char *reason;
    size_t count, rows;
    rx_text_profile text;
    rx_number_profile numbers;
    rx_levels levels;
    const rx_column *feature;
    const double *weights;
    rx_index_range trained, met;
    const rx_column_drift *drift;
} rx_evidence;

/* Adds the findings of that stage's checks, in the table's order. */
void rx_check_data(rx_findings *findings, rx_check_stage stage, rx_evidence evidence);

#endif
