/* The interface of a model type. A type turns training rows into a state that only it can read,
 * and scores rows, saves and loads with that state. Each type is one file in model/types/ and one
 * row of model/types/table.c. */
#ifndef RX_MODEL_MODEL_H
#define RX_MODEL_MODEL_H

#include "base/description.h"
#include "model/explanation.h"
#include "model/hyperparameters.h"
#include "model/inference.h"

typedef enum {
    RX_FOR_TWO_CLASSES = 1 << 0,
    RX_FOR_MANY_CLASSES = 1 << 1,
    RX_FOR_REGRESSION = 1 << 2,
    RX_GIVES_PROBABILITIES = 1 << 3,
    RX_TAKES_FEATURES = 1 << 4, /* learns from feature columns */
    RX_TAKES_DESIGN = 1 << 5,   /* as an imputed, scaled matrix that an iterative solver fits */
    RX_TAKES_BASIS = 1 << 6,    /* degree, interactions, knots, rcs, terms */
    RX_TAKES_MINIMIZER = 1 << 7,
    RX_TAKES_FIRTH = 1 << 8,
    RX_TAKES_COLUMNS = 1 << 9, /* reads its scores from columns of the data */
    RX_PRETRAINED = 1 << 10,   /* its fit is the same whatever the training rows */
    RX_HAS_MARGIN = 1 << 11,   /* rows within a raw score of 1 are support vectors */
    RX_FITS_CURVE = 1 << 12,   /* fits a curve in one feature, and reports its parameters */
    RX_TAKES_FILE = 1 << 13,   /* is a saved model that the experiment names by its path */
    RX_TAKES_MONOTONE = 1 << 14,
    RX_CLASSIFIES_BY_DEFAULT = 1 << 15, /* even on a numeric target, unless `task` says not */
    RX_TAKES_MEMBERS = 1 << 16          /* learns from other models; see model/types/blend.h */
} rx_ability;

typedef enum { RX_HIGHER_IS_POSITIVE, RX_LOWER_IS_POSITIVE } rx_score_direction;

/* The keys of a model that only some types read, other than hyperparameters. */
typedef struct {
    rx_fit_options solver;
    const char *const *score_columns; /* one, or with many classes one for each in their order */
    bool given_probabilities; /* those columns, or the saved model's scores, are probabilities */
    rx_score_direction direction;
    rx_number_map monotone;           /* by column: 1 for up and -1 for down */
    const struct rx_predictor *saved; /* with RX_TAKES_FILE */
    double own_threshold;             /* its threshold, for this experiment's positive class */
} rx_model_options;

typedef struct {
    rx_rows train, test;
} rx_inner_fold;

/* One fitted candidate. All but `state` is for the report. */
typedef struct {
    const void *state;
    rx_candidate candidate; /* as given, with any value that the type chose itself filled in */
    size_t rows;            /* after resampling */
    const char *solver;     /* NULL if there was nothing to solve */
    size_t iterations;
    bool converged, separated;
    double objective; /* NaN if there is none */
    const rx_loss_point *curve;
    size_t curve_length;
    /* Where the type `cross_validates`: the scores of each inner fold's held-out rows. */
    const rx_scores *inner_scores;
} rx_fit;

typedef struct rx_model_type rx_model_type;

/* What a type is asked to fit. Nothing may be learned from a row outside `rows`. */
typedef struct rx_problem {
    const rx_model_type *type;
    const char *model; /* its name, for messages */
    rx_place place;    /* for errors */
    const rx_model_options *options;
    const rx_dataset *dataset; /* with the outcome, the row weights and the groups */
    rx_rows rows;
    const rx_feature_plan *plan; /* the model's columns and terms, with RX_TAKES_FEATURES */
    rx_resampling resample;
    bool balanced;               /* rx_weigh_classes() applies this and the next */
    const double *class_weights; /* by class, or NULL */
    uint64_t random_key;

    /* The fits only feed tuning, calibration or a threshold, so they may be less precise. */
    bool inner;
    /* NULL, or one inner fit for each candidate, on other rows of the same training set. Starting
     * from them may change a fit's cost, never its answer. */
    const rx_fit *warm_starts;
    /* Fill each fit's loss curve. Its test loss is that of `held_out`, which may be empty. */
    bool trace;
    rx_rows held_out;

    /* Splits `rows` as tuning does, keeping to classes, groups and time, for a type that stops
     * early or stacks. Returns how many folds the rows allow, which may be none. */
    size_t (*inner_folds)(rx_arena *arena, const struct rx_problem *problem, rx_inner_fold **folds);
    const void *caller; /* for `inner_folds` */
} rx_problem;

/* Multiplies the weights of training rows by those of their classes, if the model has any. */
void rx_weigh_classes(rx_arena *arena, const rx_problem *problem, rx_truth *truth);

struct rx_predictor;
/* Gets the scores of one candidate, which last only for the call. */
typedef void (*rx_score_receiver)(void *context, size_t candidate, rx_scores *scores);

struct rx_model_type {
    const char *name, *summary;
    unsigned abilities;
    const rx_hyperparameter *hyperparameters[RX_MAX_HYPERPARAMETERS]; /* the rest are NULL */
    double raw_threshold;  /* the default threshold for scores that are not probabilities */
    unsigned saved_format; /* the first format of saved models that has this type */

    /* Fits all candidates, which come simplest first. A fit that stops short is RX_OK with
     * `converged` false. What predicting, saving or a warm start needs goes into `arena`; `scratch`
     * lasts for `diagnose` and `infer`, and the loss curve may lie there. */
    rx_status (*fit)(rx_arena *arena, rx_arena *scratch, const rx_problem *problem,
                     const rx_candidate *candidates, size_t count, rx_fit *fits, rx_error *error);
    /* Fills `scores` but for `rows` and `width`, which are set, and `predicted`. With
     * probabilities, `raw` is their log-odds. A row's bits depend on its own cells alone.
     * `findings` may be NULL. */
    rx_status (*predict)(rx_arena *arena, const struct rx_predictor *predictor,
                         const rx_dataset *dataset, rx_rows rows, rx_findings *findings,
                         rx_scores *scores, rx_error *error);
    /* Writes the state as top-level keys of a saved model, each after a newline. */
    void (*save)(const void *state, rx_text *out);
    /* Sets the state of a predictor that has its type and outcome. The file may be damaged. */
    rx_status (*load)(rx_arena *arena, const rx_yaml *root, struct rx_predictor *predictor,
                      rx_error *error);

    /* The rest is optional. */

    /* For the methods text. It completes "The model 'm' was", as in "a logistic regression". */
    rx_description description;
    /* Its iterations are rounds of trees, and approach no optimum. */
    bool adds_trees;
    /* The first format of saved models that can hold this state, where that may be later than
     * `saved_format`. */
    unsigned (*state_format)(const void *state);
    /* The columns that `predict` reads. */
    rx_wanted_columns (*columns)(rx_arena *arena, const void *state);
    /* Why options and grids do not go together, and in `key` the key to blame; NULL if they do. */
    const char *(*conflict)(const rx_model_type *type, const rx_model_options *options,
                            const rx_grid *grids, const char **key);
    /* Refuses, before any work, columns or options that the type cannot fit. */
    rx_status (*check)(rx_arena *scratch, const rx_problem *problem, rx_error *error);
    /* Whether the fit of such a candidate runs the inner folds itself. Tuning then fits all
     * candidates once, on all its rows, and hands the chosen fit back as the warm start. */
    bool (*cross_validates)(const rx_candidate *candidate);
    /* Scores rows with all fits of one call, faster than `predict` would one by one. */
    rx_status (*predict_all)(rx_arena *scratch, const rx_problem *problem, const rx_fit *fits,
                             size_t count, rx_rows rows, rx_score_receiver receive, void *context,
                             rx_error *error);
    /* Together these score the same rows again and again, faster than `predict` would, each time
     * with `cells` in place of one of the dataset's columns. See model/what_if.h. */
    rx_status (*prepare_replacing)(rx_arena *arena, const struct rx_predictor *predictor,
                                   const rx_dataset *dataset, rx_rows rows, void **prepared,
                                   rx_error *error);
    void (*predict_replaced)(rx_arena *arena, const struct rx_predictor *predictor, void *prepared,
                             const rx_column *column, const rx_column *cells, rx_scores *scores);
    /* How many times as long as a linear model it takes for one such score. NULL stands for 1. */
    double (*scoring_cost)(const void *state);
    /* What `explain` needs to know of the training rows. Only the final fit is asked, and the
     * numbers are saved with it, as the predictor's `means`. */
    rx_status (*learn_means)(rx_arena *arena, const struct rx_predictor *predictor,
                             const rx_dataset *dataset, rx_rows rows, rx_training_means *means,
                             rx_error *error);
    /* Prepares to explain rows. `scores` are theirs, from rx_predict(), and outlast the explainer.
     * The means may come from a damaged file. */
    rx_status (*explain)(rx_arena *arena, const struct rx_predictor *predictor,
                         const rx_dataset *dataset, rx_rows rows, const rx_scores *scores,
                         rx_explainer *explainer, rx_error *error);
    /* Adds findings about a fit that is not inner. `fold` is its label, or NULL in the final fit.
     */
    void (*diagnose)(const rx_fit *fit, const char *fold, rx_findings *findings);
    /* Coefficients, tests and diagnostics of the final fit, and findings about its residuals. */
    rx_status (*infer)(rx_arena *arena, const rx_fit *fit, double confidence,
                       rx_inference *inference, rx_findings *findings, rx_error *error);
    /* For each column of scores, the gradient of the rows' weighted sum of probabilities, or else
     * of raw scores, by the coefficients of `infer`'s covariance. It is only asked of a fit that
     * has exactly one covariance. */
    rx_status (*gradient)(rx_arena *scratch, const struct rx_predictor *predictor,
                          const rx_dataset *dataset, rx_rows rows, const double *weights,
                          double *gradients, rx_error *error);

    const struct rx_linear_method *linear; /* see model/types/linear_model.h */
};

static inline bool rx_model_can(const rx_model_type *type, rx_ability ability) {
    return (type->abilities & ability) != 0;
}

/* The ability that an outcome asks of a type. */
static inline rx_ability rx_ability_for(const rx_outcome *outcome) {
    return outcome->kind == RX_REGRESSION    ? RX_FOR_REGRESSION
           : outcome->kind == RX_TWO_CLASSES ? RX_FOR_TWO_CLASSES
                                             : RX_FOR_MANY_CLASSES;
}

size_t rx_hyperparameter_count(const rx_model_type *type);
/* RX_NONE if the type has none of that name. */
size_t rx_hyperparameter_index(const rx_model_type *type, const char *name);
/* The names of all types' hyperparameters, each once; NULL past the last. */
const char *rx_hyperparameter_name_at(size_t index);
/* A candidate's value by name. If the type has no such hyperparameter it is NaN, except that a
 * linear type has 0 of a penalty that it does not take. */
double rx_candidate_value(const rx_model_type *type, const rx_candidate *candidate,
                          const char *name);

/* The types that an experiment can name; NULL past the last. */
const rx_model_type *rx_model_type_at(size_t index);
/* Knows the baseline too. NULL if there is none. */
const rx_model_type *rx_model_type_find(const char *name);

extern const rx_model_type rx_logistic_type, rx_softmax_type, rx_ovr_type, rx_svm_type,
    rx_linear_type, rx_logistic_curve_type, rx_boosting_type, rx_naive_bayes_type, rx_blend_type,
    rx_scores_type, rx_saved_type, rx_baseline_type;

#endif
