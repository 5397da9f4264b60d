/* The results of a run as plain values: all that a report shows. */
#ifndef RX_RUN_RESULTS_H
#define RX_RUN_RESULTS_H

#include "config/experiment.h"
#include "metrics/comparison.h"
#include "model/inference.h"
#include "model/predictor.h"
#include "run/analysis_result.h"

typedef struct {
    size_t repeat;     /* from 0 */
    const char *label; /* "1", "2", ..., or the fold column's own */
    rx_rows test;
    rx_rows train; /* none: all the other rows; see rx_fold_training_rows() */
} rx_fold;

typedef struct {
    rx_candidate candidate;
    double value; /* of the tuning metric */
} rx_tuning_point;

/* How the training went in one fold or in the final fit. NaN and "" are empty cells. */
typedef struct {
    double rows; /* after resampling */
    const char *solver;
    size_t iterations;
    bool converged;
    double objective;
    rx_candidate candidate; /* the hyperparameters that it was fitted with */
    double threshold;
    rx_tuning_point *tuning;
    size_t tuning_count;
} rx_training;

/* The pooled two-class counts at one threshold. */
typedef struct {
    double threshold, tp, fp, fn, tn, accuracy, precision, recall, f1;
} rx_operating_point;

typedef struct {
    const rx_model_spec *spec;
    const char *file_name;       /* safe and distinct: models/FILE_NAME.yaml */
    bool in_sample;              /* scored on rows that it learned from, as far as `rank_by` goes */
    bool threshold_in_sample;    /* given scores, cut at a threshold learned from the scored rows */
    const rx_scores *all_scores; /* by fold, for the rows of `all_folds` */
    rx_scores *scores;           /* by fold */
    rx_training *trainings;      /* by fold, and then the final fit's */
    const rx_loss_point *loss_curve;
    size_t loss_curve_length;
    rx_evaluation evaluation;
    /* For a model with a threshold of its own, what the default one would have given; else NULL. */
    const rx_operating_point *at_default;

    const rx_predictor *predictor; /* the final fit */
    const char *saved;             /* as YAML */
    rx_inference inference;
} rx_model_result;

enum { RX_FLAG_ALL, RX_FLAG_NONE, RX_TRIVIAL_RULES };

/* A rule for two classes that needs no model, measured on the held-out rows. */
typedef struct {
    const char *name;         /* "flag_all" or "flag_none" */
    rx_evaluation evaluation; /* the values of the count metrics and `cost`, without intervals */
    /* By model: the paired test of the model minus the rule under `rank_by`, with no adjustment
     * for the number of tests. `p_value` and `p_verdict` are NaN where no test holds. The array is
     * NULL unless `rank_by` is f1, f_beta, jaccard or cost. */
    const rx_comparison *tests;
} rx_trivial_rule;

/* The test of a final fit, `a`, against the comparator's, by the difference of their deviances. */
typedef struct {
    rx_comparison test; /* its `metric` is NULL */
    double df;
    const char *why_not; /* a clause on why there is no test; else NULL */
} rx_likelihood_ratio;

typedef struct {
    size_t best;  /* the model that ranks first; RX_NONE if none has a value */
    bool decided; /* the tests support its lead over every other model */
    const char *headline;
    const char **sentences; /* the rest of the verdict, in order */
    const bool *is_warning; /* by sentence: it is a reason to distrust the numbers */
    size_t sentence_count;
} rx_verdict;

typedef struct {
    const char *stage;
    double seconds;
} rx_timing;

typedef struct {
    const rx_experiment *experiment;
    const rx_dataset *dataset;
    const double *class_rows; /* weighted, in data.path */
    /* The second lacks the held-out rows that some model has no answer for; see run/unanswered.h.
     */
    const rx_fold *all_folds, *folds;
    size_t fold_count;
    const char *validation;  /* in words: "5-fold stratified cross-validation" */
    rx_model_result *models; /* as in the experiment */
    size_t model_count;
    rx_comparisons comparisons;
    /* Only with a comparator: the pairs with the baseline, by which the verdict tells skill from
     * guessing, and a likelihood ratio for each of the user's other models. */
    rx_comparisons baseline_tests;
    const rx_likelihood_ratio *likelihood_ratios;
    size_t likelihood_ratio_count;
    const rx_trivial_rule *trivial; /* RX_TRIVIAL_RULES of them with two classes; else NULL */
    const char **caveats;           /* about the intervals and tests */
    size_t caveat_count;
    rx_verdict verdict;
    rx_analysis_result *analyses; /* those that the experiment wants */
    size_t analysis_count;
    rx_findings findings;
    rx_timing *timings;
    size_t timing_count;
    size_t tasks, tasks_reused;
    const char *redone_because; /* NULL, or why stored tasks could not be reused */
} rx_results;

static inline size_t rx_baseline_of(const rx_results *results) {
    return rx_baseline_index(results->experiment);
}

/* The model that `report.against` names, or RX_NONE. */
static inline size_t rx_comparator_of(const rx_results *results) {
    const rx_report_options *report = &results->experiment->report;
    return report->against ? report->comparator : RX_NONE;
}

static inline bool rx_is_baseline(const rx_results *results, size_t model) {
    return model == rx_baseline_of(results);
}

/* The cost of all held-out rows in an average repeat; NaN without costs. */
static inline double rx_total_cost(const rx_evaluation *evaluation) {
    double mean = rx_measure_of(evaluation, "cost")->value;
    return isnan(mean) ? mean
                       : mean * (rx_held_out_rows_of(evaluation, 2, 0) +
                                 rx_held_out_rows_of(evaluation, 2, 1));
}

/* The table of that name from any analysis, or NULL. */
const rx_result_table *rx_find_result_table(const rx_results *results, const char *name);
/* What the analysis of that name has prepared for one model's figure, or NULL. */
const void *rx_figure_data(const rx_results *results, const char *analysis, size_t model);

/* What is kept of one run of a sweep once its own report is written. */
typedef struct {
    const char *const *values;     /* one for each key */
    const char *target, *positive; /* `positive` is NULL unless there are two classes */
    const char *costs;             /* equal in runs with the same costs; NULL without costs */
    const char *headline;
    const char **models;
    size_t model_count;
    const rx_metric *rank_by;
    rx_measure **measures; /* by model: those with an empty class, without `by_fold` */
    size_t measure_count;
} rx_sweep_run;

typedef struct {
    const rx_experiment *experiment;
    rx_sweep_run *runs; /* experiment->sweep_runs of them */
    rx_findings findings;
} rx_sweep_results;

/* The rows of the final fits, in words. A second file is no part of them. */
static inline const char *rx_final_rows_in_words(const rx_results *results) {
    return results->dataset->source_count > 1 ? "the development rows" : "all rows";
}

#endif
