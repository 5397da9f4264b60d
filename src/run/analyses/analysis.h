/* An analysis is what a run computes beyond the fits, the metrics and the verdict. Each one is a
 * file in this folder that exports an rx_analysis, and a row in analyses.c. */
#ifndef RX_RUN_ANALYSES_ANALYSIS_H
#define RX_RUN_ANALYSES_ANALYSIS_H

#include "run/tasks/task.h"
#include "run/tasks/training.h"

/* What a step sees of the task that it runs in. */
typedef struct {
    rx_arena *arena; /* freed after the step, once its numbers have been copied */
    const rx_plan *plan;
    rx_task task;
    /* The model with the task's training rows; in an analysis's own task, all rows of data.path.
     * To train on other rows, change a copy and pass it to rx_train(), whose findings then tell
     * whether that fit was separated or did not converge. */
    const rx_training_set *training;
    /* An analysis's own task has neither of these. */
    const rx_predictor *predictor;
    const rx_task_result *result; /* a fold's held-out scores, or the final fit's inference */
} rx_step_input;

/* Steps run on any thread and in any process, so a step may depend on its input alone. */
typedef rx_status (*rx_step)(const rx_step_input *input, rx_numbers *numbers, rx_error *error);

/* What the steps of one analysis gave for one model. */
typedef struct {
    rx_numbers *folds, final_fit, *own_tasks;
    size_t own_task_count;
} rx_step_numbers;

typedef struct {
    rx_arena *arena;              /* lives as long as the results */
    rx_arena *scratch;            /* freed after the call */
    const rx_results *results;    /* complete up to the verdict */
    const rx_step_numbers *steps; /* by model; empty where the analysis does not apply */
    rx_analysis_result *out;
    rx_findings *findings;
} rx_gathering;

/* Adds a paragraph to the analysis's section of the page. */
void rx_analysis_say(const rx_gathering *gathering, const char *format, ...) RX_PRINTF(2, 3);
/* The same for a text that quotes the model's name. Where an earlier text differs in that name
 * alone, as with models that share a fit, the page only refers to it. */
void rx_analysis_say_of(const rx_gathering *gathering, size_t model, const char *text);

/* The first starts a table under the paragraphs, and the second adds the next cell to it. Neither
 * copies its text. */
rx_page_table *rx_add_page_table(const rx_gathering *gathering, const char *caption,
                                 const char *headings);
void rx_add_page_cell(const rx_gathering *gathering, const char *text);

/* The model that ranks first. If that is the baseline, of which there is nothing to tell, it is the
 * best of the others by `metric`. */
size_t rx_leading_model(const rx_results *results, const rx_metric *metric);

/* Other weights shape the statistics, but each row is still counted once. */
static inline bool rx_weights_are_copies(const rx_dataset *dataset) {
    return dataset->whole_weights && !dataset->sampling_weights;
}

/* False for the baseline, and for a model whose scores are given. */
static inline bool rx_reads_features(const rx_model_type *type) {
    return type->columns && !rx_model_can(type, RX_TAKES_COLUMNS);
}

static inline bool rx_holds_numbers_or_levels(const rx_column *column) {
    return column->kind == RX_COLUMN_NUMBER || column->kind == RX_COLUMN_LEVELS;
}

/* It needs a `name`, and a `title` if it gives tables or sentences. */
typedef struct rx_analysis {
    const char *name;
    const char *title; /* of its section of the page */
    /* A run has it if `report.analyses` has this bit and `wanted` agrees. Either may be left out.
     */
    unsigned asked_for_by;
    bool (*wanted)(const rx_experiment *experiment);
    /* It is asked about the baseline too. A clause that it puts in `why_not` goes on the page.
     * Without it, the analysis applies to every model. */
    bool (*applies)(const rx_plan *plan, size_t model, const char **why_not);

    rx_step in_fold, in_final_fit;
    /* Tasks of its own for each model, which are scheduled, sharded and stored like the others. */
    size_t (*own_task_count)(const rx_plan *plan);
    rx_step in_own_task;

    /* After all tasks: first for each model to which it applies, and then once for the run. */
    rx_status (*gather_model)(const rx_gathering *gathering, size_t model, rx_error *error);
    void (*gather)(const rx_gathering *gathering);
} rx_analysis;

static inline bool rx_analysis_applies(const rx_plan *plan, size_t analysis, size_t model) {
    const char *why_not;
    const rx_analysis *asked = plan->analyses[analysis];
    return !asked->applies || asked->applies(plan, model, &why_not);
}

#endif
