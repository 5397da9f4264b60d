/* Start here for dataset/. The steps from a table's cells to a dataset, in the order in which
 * rx_dataset_load() takes them. */
#ifndef RX_DATA_DATASET_LOADER_H
#define RX_DATA_DATASET_LOADER_H

#include "data/checks/checks.h"
#include "data/formats/format.h"
#include "data/table/column_index.h"

/* What the experiment says of a column: any of these bits. */
enum {
    RX_IS_TARGET = 1 << 0,
    RX_IS_WEIGHT = 1 << 1,
    RX_IS_SCORE = 1 << 2,
    RX_IS_GROUP = 1 << 3,
    RX_IS_FOLD = 1 << 4,
    RX_IS_TIME = 1 << 5,
    RX_IS_ID = 1 << 6,
    RX_IS_IGNORED = 1 << 7,
    RX_IS_LISTED = 1 << 8, /* under `features` */
    RX_IS_CATEGORICAL = 1 << 9,
    RX_IS_TEXT = 1 << 10,
    RX_IS_NAMED_BY_MODEL = 1 << 11,
    RX_IS_COST = 1 << 12,
    RX_IS_BY = 1 << 13, /* under `report.by`: it is read, but gets no role from that */

    RX_NEEDS_NUMBERS = RX_IS_WEIGHT | RX_IS_SCORE | RX_IS_COST,
    RX_NEEDS_EVERY_CELL = RX_NEEDS_NUMBERS | RX_IS_GROUP | RX_IS_FOLD | RX_IS_TIME,
    RX_HAS_OTHER_ROLE = RX_IS_TARGET | RX_NEEDS_EVERY_CELL | RX_IS_ID
};

typedef struct {
    rx_arena *arena, *scratch;
    const rx_data_options *options;
    rx_findings *findings;
    rx_table table;
    rx_column_index *index;
    unsigned *roles; /* per column */
    size_t target;
    size_t sparse_width; /* 0: there is no sparse column */
    const char **sparse_names;
    rx_dataset *dataset;
} rx_loader;

/* Whether a numeric target stays numbers. */
static inline bool rx_wants_values(const rx_data_options *options) {
    return options->regression && !options->positive.count;
}

/* roles.c: resolves the names in the options, and gives the dataset its columns with their roles.
 */
rx_status rx_assign_roles(rx_loader *loader, rx_error *error);
/* Asks for every column that has a use to be read. */
void rx_request_columns(rx_loader *loader);
/* Whether a model may read the column. */
bool rx_feeds_models(const rx_loader *loader, size_t column);
/* The column of a name that rx_assign_roles() has accepted. */
size_t rx_loader_column(const rx_loader *loader, rx_name name);

/* source.c: fills the table from the files or the generator. */
rx_status rx_read_source(rx_loader *loader, rx_error *error);

/* column_kinds.c: decides each column's kind by the first file, and converts the numeric ones. */
rx_status rx_decide_kinds(rx_loader *loader, rx_error *error);
void rx_leave_out(rx_loader *loader, size_t column, rx_left_out why, const char *reason);

/* subjects.c: whether a column may say whose each row is, and keeping those that repeat. */
bool rx_may_name_subjects(const rx_loader *loader, size_t column);
void rx_keep_subject_columns(rx_loader *loader);

/* outcome.c */
rx_status rx_build_outcome(rx_loader *loader, rx_error *error);
/* row_costs.c: gives the truth its costs, if there are two classes and the options state any. */
void rx_take_costs(rx_loader *loader);
/* subgroup_columns.c */
rx_status rx_take_subgroup_columns(rx_loader *loader, rx_error *error);
/* time_order.c */
rx_status rx_rank_times(rx_loader *loader, rx_error *error);
/* columns.c */
rx_status rx_build_columns(rx_loader *loader, rx_error *error);

#endif
