/* An experiment file, checked and typed, with its defaults filled in. Only config/ writes to it:
 * once it is loaded and resolved against its data, it is constant. */
#ifndef RX_CONFIG_EXPERIMENT_H
#define RX_CONFIG_EXPERIMENT_H

#include "metrics/metric.h"
#include "metrics/threshold.h"
#include "model/calibration.h"
#include "model/model.h"

typedef enum {
    RX_VALIDATE_KFOLD,
    RX_VALIDATE_HOLDOUT,
    RX_VALIDATE_TIME,
    RX_VALIDATE_COLUMN,
    RX_VALIDATE_FILE,
    RX_VALIDATE_NONE
} rx_validation_method;

/* Its columns and second file stand in rx_data_options. */
typedef struct {
    rx_validation_method method;
    size_t folds, repeats;
    double test_share;
    rx_place place;
} rx_validation;

typedef enum { RX_KIND_UNSET, RX_KIND_PROBABILITY, RX_KIND_SCORE } rx_given_kind;

/* One model of the experiment. */
typedef struct {
    const char *name;
    rx_place place;
    const rx_model_type *type;
    rx_feature_options features;
    rx_model_options options;
    rx_grid grids[RX_MAX_HYPERPARAMETERS]; /* one for each hyperparameter of the type */
    const rx_metric *tune_metric;
    size_t tune_folds;
    bool balanced;
    rx_number_map class_weight;
    rx_resampling resample;
    rx_threshold_rule threshold;
    rx_calibrate calibrate;
    rx_name column;      /* of `scores` */
    rx_name_map columns; /* likewise, by class */
    rx_given_kind score_kind;
    rx_name path;          /* of `saved` */
    rx_names of;           /* of `blend` */
    const size_t *members; /* the indices of those models */
    const rx_yaml *node;   /* as written; NULL for the baseline */

    /* Set by rx_experiment_resolve(). */
    const rx_feature_plan *plan; /* with RX_TAKES_FEATURES */
    const double *class_weights; /* by class, where a map gives them */
    /* The first model that has the same fit, and the first of all those that are linked to this one
     * by fits or by blends. Either may be the model itself. */
    size_t fit_owner, family;
    bool lends_inner_scores; /* it is a `fit_owner`, and some model needs that fit's inner scores */
} rx_model_spec;

/* How many combinations of hyperparameters there are to try. */
static inline size_t rx_spec_candidate_count(const rx_model_spec *spec) {
    size_t count = 1;
    for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++)
        count *= spec->grids[i].count;
    return count;
}

bool rx_spec_stops_early(const rx_model_spec *spec);

static inline bool rx_spec_is_tuned(const rx_model_spec *spec) {
    return rx_spec_candidate_count(spec) > 1;
}

/* Whether it learns a calibration or a threshold, which takes scores of held-out rows. */
static inline bool rx_spec_needs_inner_scores(const rx_model_spec *spec) {
    return spec->calibrate != RX_CALIBRATE_NONE || rx_threshold_is_learned(spec->threshold);
}

/* Before any calibration. */
static inline bool rx_spec_gives_probabilities(const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_GIVES_PROBABILITIES) || spec->options.given_probabilities;
}

/* Whether its columns count as probabilities only because their values lie from 0 to 1. */
static inline bool rx_spec_assumes_probabilities(const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_TAKES_COLUMNS) && spec->options.given_probabilities &&
           spec->score_kind == RX_KIND_UNSET;
}

static inline bool rx_spec_ends_in_probabilities(const rx_model_spec *spec) {
    return rx_spec_gives_probabilities(spec) || spec->calibrate != RX_CALIBRATE_NONE;
}

typedef enum { RX_FIGURE_SVG = 1, RX_FIGURE_PNG = 2, RX_FIGURE_PDF = 4 } rx_figure_format;

typedef enum { RX_FOR_SCREEN, RX_FOR_PAPER, RX_FOR_SLIDES } rx_figure_style;

typedef enum { RX_SMALL_SAMPLE_INTERVALS, RX_CLASSIC_INTERVALS } rx_intervals;

/* The analyses that run only when `report.analyses` lists them. */
typedef enum {
    RX_WANTS_IMPORTANCE = 1 << 0,
    RX_WANTS_EFFECTS = 1 << 1,
    RX_WANTS_LEARNING_CURVE = 1 << 2,
    RX_WANTS_TABLE_ONE = 1 << 3,
    RX_WANTS_ODDS_RATIOS = 1 << 4,
    RX_WANTS_OPTIMISM = 1 << 5,
} rx_wanted_analysis;

typedef enum { RX_STANDARD_WORDS, RX_CLINICAL_WORDS } rx_vocabulary;

typedef struct {
    const char *kind; /* "roc", "confusion" */
    size_t model;     /* RX_NONE for every figure of the kind */
} rx_figure_choice;

typedef struct {
    bool given; /* if not, the page chooses */
    rx_figure_choice *items;
    size_t count;
} rx_figure_list;

typedef struct {
    unsigned figures; /* of rx_figure_format */
    rx_figure_style style;
    rx_figure_list show;
    bool predictions, bom;
    double confidence, beta;
    rx_intervals intervals;
    unsigned analyses; /* of rx_wanted_analysis */
    const rx_metric *rank_by;
    const char *against; /* the comparator's name, or NULL */
    size_t comparator;   /* its index among the models, if it is named */
    rx_number_map units; /* by column */
    size_t resamples;
    rx_vocabulary words;
} rx_report_options;

typedef enum { RX_TASK_UNSET, RX_TASK_CLASSIFICATION, RX_TASK_REGRESSION } rx_task_kind;

typedef struct {
    const char *path, *name, *title; /* the title is the name unless one is given */
    const char *description;         /* may be NULL */
    uint64_t seed;
    rx_task_kind task;
    rx_data_options data;
    rx_validation validation;
    const rx_model_spec *models; /* the baseline is the last */
    size_t model_count;
    rx_report_options report;

    const char *const *sweep_keys;
    size_t sweep_key_count;
    size_t sweep_runs; /* 0 without a sweep */

    const rx_yaml *document; /* with the overrides applied */

    /* Set by rx_experiment_resolve(). */
    const char *found_positive; /* NULL unless there are two classes */
    bool found_csv;
} rx_experiment;

/* Every experiment gets a baseline, which ignores the features. It follows the user's models, so
 * its index is also their count. */
static inline size_t rx_baseline_index(const rx_experiment *experiment) {
    return experiment->model_count - 1;
}

/* Whether some model gives this hyperparameter as a list or as `auto`. */
bool rx_experiment_tunes(const rx_experiment *experiment, const char *hyperparameter);

/* Each override is KEY=VALUE. Looks at no data. */
rx_status rx_experiment_load(rx_arena *arena, const char *path, const char *const *overrides,
                             size_t override_count, rx_experiment **experiment, rx_error *error);

/* The same for an experiment that is a tree already; `path` need not exist. */
rx_status rx_experiment_of_document(rx_arena *arena, const char *path, const rx_yaml *document,
                                    const char *const *overrides, size_t override_count,
                                    rx_experiment **experiment, rx_error *error);

/* One combination (from 0) of a sweep, as an experiment without one. */
rx_status rx_experiment_of_sweep(rx_arena *arena, const rx_experiment *sweep, size_t run,
                                 rx_experiment **experiment, rx_error *error);
/* The value that each swept key has in that run, as text. */
const char **rx_sweep_values(rx_arena *arena, const rx_experiment *sweep, size_t run);

/* Checks the models against the data, and fills in the defaults that depend on it: `rank_by`,
 * `tune.metric`, `l2` with text, the `auto` grids. */
rx_status rx_experiment_resolve(rx_arena *arena, rx_experiment *experiment,
                                const rx_dataset *dataset, rx_error *error);

/* The text of experiment.yaml, with paths that work from `folder` (NULL: no paths at all, for
 * comparing experiments). A sweep need not be resolved. */
const char *rx_experiment_yaml(rx_arena *arena, const rx_experiment *experiment,
                               const char *folder);

/* The JSON Schema of experiment files. */
const char *rx_experiment_schema(rx_arena *arena);

#endif
