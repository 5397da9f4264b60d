/* What an experiment says about its data. A zero field stands for the default. */
#ifndef RX_DATA_OPTIONS_H
#define RX_DATA_OPTIONS_H

#include "base/arena.h"
#include "base/names.h"

/* A row of the table in formats/formats.c. Only the rows that code refers to have a constant. */
typedef enum {
    RX_FORMAT_AUTO,
    RX_FORMAT_CSV,
    RX_FORMAT_ARFF,
    RX_FORMAT_LIBSVM,
    RX_FORMAT_XLSX,
    RX_FORMAT_DTA,
    RX_FORMAT_SAV,
    RX_FORMAT_SAS7BDAT,
    RX_FORMAT_XPT
} rx_data_format;
/* The word that `data.format` takes for a format: "" for RX_FORMAT_AUTO, and NULL after the last.
 */
const char *rx_data_format_word(size_t index);

typedef enum {
    RX_MISSING_IMPUTE,
    RX_MISSING_DROP,
    RX_MISSING_ERROR,
    RX_MISSING_INDICATOR
} rx_missing;
typedef enum { RX_WEIGHT_KIND_UNSET, RX_FREQUENCY_WEIGHTS, RX_SAMPLING_WEIGHTS } rx_weight_kind;
typedef enum { RX_UNSET, RX_NO, RX_YES } rx_choice;

typedef enum {
    RX_SHAPE_NONE,
    RX_SHAPE_BLOBS,
    RX_SHAPE_MOONS,
    RX_SHAPE_RINGS,
    RX_SHAPE_LINE,
    RX_SHAPE_PARABOLA,
    RX_SHAPE_SIGMOID
} rx_shape;

/* Columns x1, x2, ... and the target y. With a shape, every field is set. */
typedef struct {
    rx_shape shape;
    size_t rows, features, classes;
    double positive_share; /* NaN: equal classes */
    double distance, noise;
    rx_place place;
} rx_synthetic_options;

/* The indices of sparse entries lie from `first` to before `end`, which is 0 if there are none. */
typedef struct {
    size_t first, end;
} rx_index_range;

/* The form of a model's training file, against which new rows are checked. All zero checks nothing.
 */
typedef struct {
    rx_names header; /* a few column names, to find the header for a model that needs no column */
    bool knows_units;
    rx_name_map units; /* of the columns that had one */
    rx_index_range indices;
} rx_training_form;

/* How bytes become cells. A saved model keeps these. */
typedef struct rx_read_options {
    rx_data_format format;
    rx_choice header;
    rx_names columns;
    char separator; /* 0: find it */
    char decimal;   /* 0: find it */
    char quote;     /* 0: the double quote */
    bool no_quote;
    size_t skip;
    rx_name encoding;
    rx_name sheet;  /* of a workbook: its name, or its number from 1 */
    bool keep_rows; /* even those that look like totals or headers */
    rx_choice ignore_case, exact_labels;
    rx_missing missing;
    rx_name_map missing_values, not_missing;
    rx_training_form training;
    bool as_format_1;    /* match labels and split words as saved models of format 1 expect */
    bool needs_format_2; /* the training rows have a label or a word that format 1 would misread */
    size_t block_bytes;  /* for tests: the size of a thread's piece of the file; 0 is the usual */
    /* If set, the fields above describe the training file. The format of the file at hand is found
     * anew, and if it is another, these options hold instead. */
    const struct rx_read_options *for_other_formats;
} rx_read_options;

/* A copy without the format, and without those keys that describe how a file of that format is laid
 * out. */
rx_read_options *rx_options_for_other_formats(rx_arena *arena, const rx_read_options *options);

/* As the key `separator` takes it. */
const char *rx_separator_name(rx_arena *arena, char separator);

/* What one cell of the confusion matrix costs: each row's number in `column`, or else `amount`. */
typedef struct {
    double amount;
    rx_name column;
} rx_cost;

typedef struct {
    bool stated;
    rx_cost tp, fp, fn, tn;
} rx_costs;

typedef struct {
    rx_name path; /* as it opens from the current folder */
    rx_read_options read;
    rx_synthetic_options synthetic;
    rx_name target, weight;
    rx_weight_kind weight_kind;
    rx_names positive, features, ignore, id, categorical, text;
    rx_name_map reference;

    /* What the rest of the experiment asks of the data. */
    uint64_t seed;
    bool regression;            /* no model needs classes: a numeric target stays numbers */
    rx_name test_path;          /* validation by a second file */
    bool splits_ungrouped_rows; /* validation holds rows out, and has no `group` */
    rx_name group, fold;        /* validation's columns */
    rx_names time;              /* likewise; compared in this order */
    rx_name time_format;        /* strptime */
    rx_names score_columns;     /* of `scores` models */
    rx_names model_features;    /* named by some model, so kept even if not among `features` */
    bool features_unused;       /* no model takes the default features: drop them without a word */
    rx_costs costs;
    rx_names by; /* the columns of subgroups */
} rx_data_options;

#endif
