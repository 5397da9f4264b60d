/* Start here. A dataset is a data file parsed once into typed columns that have roles; everything
 * later is a view of it. The folders are its steps: formats/ and text/ turn bytes into cells,
 * table/ stores the cells by column, dataset/ gives them roles and kinds, and checks/ raises
 * findings. */
#ifndef RX_DATA_DATASET_H
#define RX_DATA_DATASET_H

#include "base/findings.h"
#include "base/rows.h"
#include "data/options.h"

enum { RX_MAX_CLASSES = 1000, RX_MISSING_LEVEL = -1 };

typedef uint16_t rx_label;

/* Compressed sparse rows; the indices of a row rise. */
typedef struct {
    size_t width;
    const size_t *starts; /* rows + 1 */
    const uint32_t *indices;
    /* An entry is values[codes[entry]] where few values recur, else values[entry]. */
    const uint16_t *codes;
    const double *values;
    const char *const *names; /* NULL: a feature is named by its index */
} rx_sparse;

typedef enum {
    RX_COLUMN_UNREAD, /* has no use, so holds no cells */
    RX_COLUMN_NUMBER,
    RX_COLUMN_LEVELS,
    RX_COLUMN_TEXT,  /* stored like levels, in no order */
    RX_COLUMN_SPARSE /* all numeric features of a wide libsvm or sparse ARFF file, as one column */
} rx_column_kind;

/* Why a column that the experiment does not mention is no feature. */
typedef enum {
    RX_NOT_LEFT_OUT,
    RX_LEFT_OUT_IDENTIFIER, /* row numbers, or short text that seldom repeats */
    RX_LEFT_OUT_FREE_TEXT,  /* sentences that seldom repeat */
    RX_LEFT_OUT_DATE,
    RX_LEFT_OUT_UNNAMED,
    RX_LEFT_OUT_CONSTANT /* or empty */
} rx_left_out;

/* The key under `data` that gives such a column a role; "" for RX_NOT_LEFT_OUT. */
const char *rx_left_out_key(rx_left_out why);

typedef struct {
    const char *name;
    rx_column_kind kind;
    rx_left_out left_out;
    const char *role, *reason; /* for --check: "feature", "target", "left out", ... and why */
    bool is_feature;           /* of every model that lists no features of its own */
    size_t missing_count;

    /* Numbers are in one of these three arrays. Only doubles can hold a missing value. */
    const double *numbers; /* NaN is a missing value */
    const uint8_t *bytes;
    const int32_t *fixed; /* the numbers times `divisor`, a power of ten */
    double divisor;
    bool never_scaled; /* libsvm */

    const int32_t *codes; /* into `levels`, or RX_MISSING_LEVEL */
    const char *const *levels;
    size_t level_count;
    size_t reference;
    const char *label; /* what a Stata, SPSS or SAS file says that it holds; else NULL */
    bool is_respelled; /* some cell was not in its standard spelling */

    rx_sparse sparse;
} rx_column;

static inline double rx_number_at(const rx_column *column, size_t row) {
    if (column->fixed)
        return column->fixed[row] / column->divisor;
    return column->bytes ? column->bytes[row] : column->numbers[row];
}

typedef enum { RX_REGRESSION, RX_TWO_CLASSES, RX_MANY_CLASSES } rx_outcome_kind;

static inline rx_outcome_kind rx_kind_of_classes(size_t classes) {
    return classes > 2 ? RX_MANY_CLASSES : RX_TWO_CLASSES;
}

/* What is predicted. */
typedef struct {
    const char *name;
    rx_outcome_kind kind;
    size_t classes; /* how many `labels` there are */
    const char *const *labels;
    size_t positive;  /* with two classes; else RX_NONE */
    size_t reference; /* with two classes, the one that is not positive */
    bool has_costs;   /* the truth of its rows has `costs` */
} rx_outcome;

/* What one row costs, given its class: [0] if it is passed, and [1] if it is flagged. */
typedef struct {
    double if_flagged[2];
} rx_row_cost;

/* The observed outcomes of some rows. */
typedef struct {
    size_t rows;
    const rx_label *labels;   /* with classes */
    const double *values;     /* in a regression */
    const double *weights;    /* NULL: all 1 */
    const uint32_t *groups;   /* NULL: none; else below the dataset's group_count */
    const rx_row_cost *costs; /* NULL: none are stated */
} rx_truth;

static inline double rx_row_weight(const rx_truth *truth, size_t row) {
    return truth->weights ? truth->weights[row] : 1;
}

/* A column that may say whose each row is: it is listed under `id` or named like an identifier, has
 * over 20 values, and repeats some. */
typedef struct {
    const char *name;
    const uint32_t *keys; /* equal cells share one, from 1 to `key_count`; 0 is a missing value */
    size_t key_count;
} rx_subject_column;

enum { RX_MOST_SUBGROUPS = 200 };

/* How a column of `report.by` divides the rows. The last level holds the missing values, and like
 * any other it may have no rows. */
typedef struct {
    const char *name;
    const char **levels;
    size_t level_count;
    const uint16_t *level_of_row;
    bool is_cut; /* its levels are ranges of numbers */
} rx_subgroup_column;

typedef struct {
    const char *path; /* NULL for synthetic data */
    uint64_t bytes, checksum;
} rx_source;

/* The rows of one file as they were before `missing: drop` left some out. */
typedef struct {
    size_t rows;
    size_t *missing; /* for each column; NULL under the other rules for missing values */
} rx_before_drop;

typedef struct {
    /* Rows left out, and rows of weight 0, are gone. The first `own_rows` come from data.path and
     * alone decide roles and kinds; the rest come from the second file. */
    size_t rows, own_rows;
    const uint32_t *row_numbers; /* in the row's own file, from 1; NULL: see rx_row_number() */

    rx_column *columns; /* every column of the file, in its order */
    size_t column_count;
    struct rx_column_index *column_index;

    rx_outcome outcome;
    rx_truth truth;
    bool whole_weights; /* each weight counts copies of its row; true without weights */
    /* The weights come from a survey and average 1. Each row, or each group, is one unit of every
     * standard error, interval and test. */
    bool sampling_weights;
    size_t group_count;
    const uint32_t *time_ranks; /* equal times share one; NULL without time columns */
    const rx_column *fold;      /* levels, never missing; NULL without one */
    const rx_column **ids;      /* levels or text, spelled as in the file */
    size_t id_count;
    rx_subject_column *subject_columns; /* only under the option `splits_ungrouped_rows` */
    size_t subject_column_count;
    rx_subgroup_column *subgroup_columns;
    size_t subgroup_column_count;

    rx_read_options read; /* with the detected format, separator and decimal mark */
    rx_source sources[2];
    rx_before_drop before_drop[2];
    /* For each file, the rows before any was left out, and those of them that had an outcome. */
    size_t rows_read[2], rows_with_target[2];
    size_t source_count;
} rx_dataset;

/* Reads or generates the data, and adds the findings of the data checks. */
rx_status rx_dataset_load(rx_arena *arena, const rx_data_options *options, rx_findings *findings,
                          rx_dataset **dataset, rx_error *error);

static inline size_t rx_row_number(const rx_dataset *dataset, size_t row) {
    if (dataset->row_numbers)
        return dataset->row_numbers[row];
    return (row < dataset->own_rows ? row : row - dataset->own_rows) + 1;
}

const char **rx_id_names(rx_arena *arena, const rx_dataset *dataset);

/* Matches exactly, else without regard to case and outer spaces; the error suggests a name. */
rx_status rx_dataset_column(const rx_dataset *dataset, rx_name name, const rx_column **column,
                            rx_error *error);

/* The class that the user means by `label`, where 1 and 1.0 are one. */
rx_status rx_outcome_class(const rx_outcome *outcome, rx_name label, size_t *index,
                           rx_error *error);

/* Shares the dataset's arrays where the rows are a range. */
rx_truth rx_dataset_truth(rx_arena *arena, const rx_dataset *dataset, rx_rows rows);
/* The same for some rows of any truth. */
rx_truth rx_truth_of_rows(rx_arena *arena, const rx_truth *all, rx_rows rows);
/* The weight of each class. */
double *rx_class_totals(rx_arena *arena, const rx_truth *truth, size_t classes);

#endif
