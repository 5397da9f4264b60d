/* Makes subgroups.csv. Each level's held-out rows are evaluated as a study of their own, in which
 * every repeat is one fold, since a level may have too few rows in a fold to rank them there. */
#include "run/analyses/subgroups/subgroups.h"

#include "base/parallel.h"
#include "run/measure.h"

static bool is_wanted(const rx_experiment *experiment) {
    return experiment->data.by.count > 0;
}

/* The metrics that are always tested bring in the AUC, log loss, the Brier score and the cost. */
static bool is_measured(const rx_metric *metric) {
    return metric->family == RX_FROM_COUNTS || metric->family == RX_FROM_RESIDUALS ||
           metric->always_tested || metric->statistic == RX_OBSERVED_EXPECTED;
}

/* ---- The held-out rows of a level ---- */

/* Joins one kind of scores of some folds, and writes constant ones out for each row. */
static const double *join_scores(rx_arena *arena, const rx_fold_scores *scored,
                                 const rx_truth *truth, rx_score_kind kind) {
    size_t width = scored->scores->width;
    double *joined = RX_NEW(arena, double, width * truth->rows);
    for (size_t column = 0; column < width; column++) {
        rx_series series = rx_pooled_series(arena, scored, truth, kind, column);
        for (size_t row = 0; row < truth->rows; row++)
            joined[column * truth->rows + row] = series.values[row * series.step];
        if (scored->fold_count > 1)
            rx_release(series.values);
    }
    return joined;
}

static rx_pooled_repeat pool_repeat(rx_arena *arena, const rx_fold_scores *scored,
                                    const rx_fold *folds) {
    rx_truth truth = rx_pooled_truth(arena, scored);
    rx_scores all = *scored->scores;
    uint32_t *rows = RX_NEW(arena, uint32_t, truth.rows);
    rx_label *predicted = all.predicted ? RX_NEW(arena, rx_label, truth.rows) : NULL;
    for (size_t fold = 0, at = 0; fold < scored->fold_count; fold++) {
        const rx_scores *own = &scored->scores[fold];
        for (size_t i = 0; i < folds[fold].test.count; i++, at++) {
            rows[at] = (uint32_t)rx_row_at(folds[fold].test, i);
            if (predicted)
                predicted[at] = own->predicted[rx_scores_at(own, 0, i)];
        }
    }
    /* A constant classifier ranks no rows, even though its score differs between the folds. */
    all.raw = all.constant && predicted ? RX_NEW(arena, double, all.width *truth.rows)
                                        : join_scores(arena, scored, &truth, RX_RAW_SCORES);
    if (all.probability) {
        bool is_raw = !all.constant;
        for (size_t fold = 0; fold < scored->fold_count; fold++)
            is_raw &= scored->scores[fold].log_odds == scored->scores[fold].raw;
        all.probability = join_scores(arena, scored, &truth, RX_PROBABILITIES);
        all.log_odds = is_raw ? all.raw : join_scores(arena, scored, &truth, RX_LOG_ODDS);
    }
    all.predicted = predicted;
    all.rows = truth.rows;
    all.constant = false;
    return (rx_pooled_repeat){rows, truth, all};
}

static const rx_pooled_repeat *pool_repeats(rx_arena *arena, const rx_results *results,
                                            const rx_study *study, size_t model) {
    rx_fold_scores all = {study->outcome, study->folds, results->models[model].scores,
                          study->fold_count};
    rx_pooled_repeat *repeats = RX_NEW(arena, rx_pooled_repeat, study->repeats);
    for (size_t repeat = 0, first = 0, end = 0; repeat < study->repeats; repeat++, first = end) {
        while (end < study->fold_count && study->folds[end].repeat == repeat)
            end++;
        rx_fold_scores scored = rx_some_folds(&all, first, end - first);
        repeats[repeat] = pool_repeat(arena, &scored, results->folds + first);
    }
    return repeats;
}

static rx_rows positions_in_level(rx_arena *arena, const rx_pooled_repeat *repeat,
                                  const rx_subgroup_column *column, size_t level) {
    uint32_t *positions = RX_NEW(arena, uint32_t, repeat->truth.rows + 1);
    size_t count = 0;
    for (size_t i = 0; i < repeat->truth.rows; i++) {
        positions[count] = (uint32_t)i;
        count += column->level_of_row[repeat->rows[i]] == level;
    }
    return (rx_rows){positions, .count = count};
}

/* ---- Measuring ---- */

typedef struct {
    rx_subgroup subgroup;
    rx_evaluation evaluation;
} measured_level;

typedef struct {
    rx_arena *arena;
    const rx_results *results;
    const rx_study *study;
    const rx_model_result *model;
    const rx_pooled_repeat *repeats;
    measured_level *levels;
    size_t level_count;
} level_job;

static void measure_level(void *context, size_t index, size_t worker) {
    (void)worker;
    const level_job *job = context;
    rx_subgroup *subgroup = &job->levels[index].subgroup;
    const rx_subgroup_column *column = &job->results->dataset->subgroup_columns[subgroup->column];
    rx_arena *scratch = rx_arena_new(job->arena);
    rx_held_out *folds = RX_NEW(scratch, rx_held_out, job->study->repeats);
    rx_scores *scores = RX_NEW(scratch, rx_scores, job->study->repeats);
    rx_study study = *job->study;
    size_t count = 0;
    for (const rx_pooled_repeat *from = job->repeats; from < job->repeats + study.repeats; from++) {
        rx_rows positions = positions_in_level(scratch, from, column, subgroup->level);
        if (!positions.count)
            continue;
        rx_truth truth = rx_truth_of_rows(scratch, &from->truth, positions);
        for (size_t i = 0; i < truth.rows; i++)
            subgroup->rows += study.sampling_weights ? 1 : rx_row_weight(&truth, i);
        folds[count] = (rx_held_out){.repeat = count, .truth = truth};
        scores[count++] = rx_scores_of_rows(scratch, &from->scores, positions);
    }
    subgroup->rows /= (double)study.repeats;
    study.folds = folds;
    study.fold_count = study.repeats = count;
    study.is_measured = is_measured;
    rx_scored_model scored = {scores, job->model->in_sample, job->model->threshold_in_sample};
    if (count)
        rx_evaluate(job->arena, &study, &scored, &job->levels[index].evaluation);
    rx_arena_free(scratch);
}

static void add_rows(const rx_gathering *gathering, size_t model, const measured_level *level) {
    static const char *const columns[] = {"model", "column", "level", "rows", "metric",
                                          "value", "low",    "high",  NULL};
    const rx_results *results = gathering->results;
    const rx_subgroup_column *column = &results->dataset->subgroup_columns[level->subgroup.column];
    const rx_model_result *of = &results->models[model];
    /* The baseline has learned from these rows if none were held out. */
    bool has_limits = !rx_is_baseline(results, model) ||
                      results->experiment->validation.method != RX_VALIDATE_NONE;
    for (size_t i = 0; i < level->evaluation.measure_count; i++) {
        const rx_measure *measure = &level->evaluation.measures[i];
        if (measure->class_index != RX_NONE)
            continue;
        const rx_result_cell cells[] = {{.text = of->spec->name},
                                        {.text = column->name},
                                        {.text = column->levels[level->subgroup.level]},
                                        {.number = level->subgroup.rows},
                                        {.text = measure->metric->name},
                                        {.number = measure->value},
                                        {.number = has_limits ? measure->low : NAN},
                                        {.number = has_limits ? measure->high : NAN}};
        rx_add_result_row(gathering->arena, gathering->out, "subgroups", columns, cells);
    }
}

/* ---- The model that ranks first ---- */

static rx_subgroups *condense(rx_arena *arena, const level_job *job, size_t model) {
    static const char *const names[2][RX_SUBGROUP_METRICS] = {{"recall", "specificity", "roc_auc"},
                                                              {"rmse", "mae", "r2"}};
    rx_outcome_kind kind = job->study->outcome->kind;
    rx_subgroups *subgroups = RX_NEW(arena, rx_subgroups, 1);
    subgroups->model = model;
    for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++) {
        const rx_metric *metric = rx_metric_find(names[kind == RX_REGRESSION][m]);
        bool is_pooled = kind == RX_TWO_CLASSES && metric->statistic == RX_ROC_AUC;
        subgroups->metrics[m] = metric;
        subgroups->overall[m] =
            rx_measure_of(&job->model->evaluation, is_pooled ? "roc_auc_pooled" : metric->name)
                ->value;
    }
    for (const measured_level *level = job->levels; level < job->levels + job->level_count;
         level++) {
        if (level->subgroup.rows == 0)
            continue;
        rx_subgroup *subgroup = RX_PUSH(arena, subgroups->items, subgroups->count);
        *subgroup = level->subgroup;
        for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++) {
            const rx_measure *of = rx_measure_of(&level->evaluation, subgroups->metrics[m]->name);
            subgroup->estimates[m] = (rx_estimate){of->value, of->low, of->high};
        }
    }
    return subgroups;
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    const rx_results *results = gathering->results;
    const rx_dataset *dataset = results->dataset;
    rx_arena *scratch = gathering->scratch;
    rx_study study = rx_make_study(scratch, results);
    level_job job = {scratch, results, &study, &results->models[model],
                     .repeats = pool_repeats(scratch, results, &study, model)};
    for (size_t column = 0; column < dataset->subgroup_column_count; column++)
        for (size_t level = 0; level < dataset->subgroup_columns[column].level_count; level++)
            RX_PUSH(scratch, job.levels, job.level_count)->subgroup =
                (rx_subgroup){.column = column, .level = level};
    rx_parallel_for(job.level_count, measure_level, &job);
    for (size_t i = 0; i < job.level_count; i++)
        add_rows(gathering, model, &job.levels[i]);
    if (model != rx_leading_model(results, study.rank_by))
        return RX_OK;
    rx_subgroups *subgroups = condense(gathering->arena, &job, model);
    if (dataset->outcome.kind != RX_REGRESSION && (study.whole_weights || study.sampling_weights))
        rx_find_subgroup_gaps(gathering, &study, job.repeats, subgroups);
    rx_summarise_subgroups(gathering, subgroups);
    gathering->out->figure_data[model] = subgroups;
    return RX_OK;
}

const rx_analysis rx_subgroups_analysis = {.name = "subgroups",
                                           .title = "For whom it works",
                                           .wanted = is_wanted,
                                           .gather_model = gather_model};
