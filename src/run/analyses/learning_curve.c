/* The analysis `learning_curve`: each model is trained again on shares of each fold's training
 * rows, and measured on those rows and on the fold's held-out rows. */
#include "base/parallel.h"
#include "base/random.h"
#include "config/words.h"
#include "run/analyses/analysis.h"
#include "run/measure.h"

#include <math.h>
#include <string.h>

static const double shares[] = {0.1, 0.2, 0.4, 0.7, 1};
/* Places in `shares`. The whole is the run's own fit, so only those before it need tasks. */
enum { MIDDLE = 2, NEARLY_WHOLE = 3, WHOLE = 4, SHARES };
enum { RANKING_METRIC, TUNING_METRIC, METRICS };

/* What the numbers of a step hold. A task of a smaller share adds the held-out scores: the arrays
 * of rx_scores in their order. It gives no numbers at all if its rows are too few to fit. */
enum { ROWS, CONVERGED, TRAINING_VALUES, SCORES = TRAINING_VALUES + METRICS };

static const rx_metric *metric_of(const rx_experiment *experiment, size_t model, size_t which) {
    return which == RANKING_METRIC ? experiment->report.rank_by
                                   : experiment->models[model].tune_metric;
}

/* ---- Choosing the rows ---- */

static size_t share_of_count(double share, size_t count) {
    return rx_max(1, (size_t)round(share * (double)count));
}

/* Marks the latest rows. Rows of one time stay together. */
static void mark_latest(rx_arena *arena, const rx_dataset *dataset, rx_rows rows, double share,
                        bool *taken) {
    const uint32_t *ranks = dataset->time_ranks;
    size_t *rows_at = RX_NEW(arena, size_t, dataset->rows + 1), earliest = dataset->rows + 1;
    for (size_t i = 0; i < rows.count; i++)
        rows_at[ranks ? ranks[rx_row_at(rows, i)] : i]++;
    for (size_t count = 0; count < share_of_count(share, rows.count);)
        count += rows_at[--earliest];
    for (size_t i = 0; i < rows.count; i++)
        taken[i] = (ranks ? ranks[rx_row_at(rows, i)] : i) >= earliest;
}

static bool is_rarer(const double *totals, rx_label a, rx_label b) {
    return totals[a] < totals[b] || (totals[a] == totals[b] && a < b);
}

/* Marks that share of each class's units, which are groups or else rows. A group counts for the
 * rarest class that it holds. The units' order does not depend on the share, so shares are nested.
 */
static void mark_at_random(rx_arena *arena, const rx_dataset *dataset, rx_rows rows, double share,
                           uint64_t key, bool *taken) {
    rx_truth truth = rx_dataset_truth(arena, dataset, rows);
    size_t classes = dataset->outcome.classes, count = 0;
    size_t room = truth.groups ? dataset->group_count : rows.count;
    const double *totals = rx_class_rows(arena, &truth, classes);
    uint32_t *units = RX_NEW(arena, uint32_t, room);
    rx_label *class_of = RX_NEW(arena, rx_label, room);
    bool *listed = RX_NEW(arena, bool, room), *chosen = RX_NEW(arena, bool, room);
    for (size_t i = 0; i < rows.count; i++) {
        size_t unit = truth.groups ? truth.groups[i] : i;
        if (classes && (!listed[unit] || is_rarer(totals, truth.labels[i], class_of[unit])))
            class_of[unit] = truth.labels[i];
        if (!listed[unit])
            units[count++] = (uint32_t)unit;
        listed[unit] = true;
    }
    size_t *all = RX_NEW(arena, size_t, classes + 1), *seen = RX_NEW(arena, size_t, classes + 1);
    for (size_t i = 0; i < count; i++)
        all[class_of[units[i]]]++;
    rx_shuffle(rx_random_new(arena, key), units, count);
    for (size_t i = 0; i < count; i++) {
        rx_label label = class_of[units[i]];
        chosen[units[i]] = seen[label]++ < share_of_count(share, all[label]);
    }
    for (size_t i = 0; i < rows.count; i++)
        taken[i] = chosen[truth.groups ? truth.groups[i] : i];
}

static rx_rows rows_of_share(rx_arena *arena, const rx_plan *plan, size_t fold, double share) {
    const rx_dataset *dataset = plan->dataset;
    rx_rows rows = rx_fold_training_rows(arena, &plan->folds.items[fold], rx_own_rows(dataset));
    bool *taken = RX_NEW(arena, bool, rows.count);
    if (plan->experiment->validation.method == RX_VALIDATE_TIME)
        mark_latest(arena, dataset, rows, share, taken);
    else
        mark_at_random(arena, dataset, rows, share,
                       rx_random_key(plan->experiment->seed, "learning curve", fold, 0), taken);
    uint32_t *index = RX_NEW(arena, uint32_t, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (taken[i])
            index[count++] = (uint32_t)rx_row_at(rows, i);
    return (rx_rows){.index = index, .count = count};
}

/* ---- The steps ---- */

static rx_status measure_training(const rx_step_input *input, const rx_predictor *predictor,
                                  rx_rows rows, double *values, rx_error *error) {
    const rx_experiment *experiment = input->plan->experiment;
    const rx_dataset *dataset = input->plan->dataset;
    rx_truth truth = rx_dataset_truth(input->arena, dataset, rows);
    rx_scores scores;
    RX_TRY(rx_predict(input->arena, predictor, dataset, rows, NULL, &scores, error));
    for (size_t i = 0; i < rows.count; i++)
        values[ROWS] += dataset->whole_weights ? rx_row_weight(&truth, i) : 1;
    bool answered = rx_scores_answer_all(&scores);
    for (size_t m = 0; m < METRICS; m++)
        values[TRAINING_VALUES + m] =
            answered ? rx_metric_value(input->arena, metric_of(experiment, input->task.model, m),
                                       &dataset->outcome, &truth, &scores, experiment->report.beta)
                     : NAN;
    return RX_OK;
}

static rx_status in_fold(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    double *values = RX_NEW(input->arena, double, SCORES);
    values[CONVERGED] = input->result->training.converged;
    *numbers = (rx_numbers){values, SCORES};
    return measure_training(input, input->predictor, input->training->rows, values, error);
}

static bool has_outcomes_to_learn(const rx_dataset *dataset, rx_rows rows) {
    const rx_label *labels = dataset->truth.labels;
    for (size_t i = 1; i < rows.count; i++)
        if (!labels || labels[rx_row_at(rows, i)] != labels[rx_row_at(rows, 0)])
            return true;
    return false;
}

static rx_status fit_share(const rx_step_input *input, const rx_training_set *set,
                           const rx_fold *fold, rx_numbers *numbers, rx_error *error) {
    rx_arena *arena = input->arena;
    rx_trained trained;
    rx_scores scores;
    RX_TRY(rx_train(arena, arena, set, (rx_training_request){.fold = fold}, &trained,
                    &(rx_findings){.arena = arena}, error));
    RX_TRY(rx_predict(arena, &trained.predictor, set->dataset, fold->test, NULL, &scores, error));
    const double *arrays[] = {scores.raw, scores.probability, scores.log_odds};
    size_t size = scores.width * scores.rows, count = SCORES;
    double *values = RX_NEW(arena, double, SCORES + RX_COUNT(arrays) * size + scores.rows);
    values[CONVERGED] = trained.training.converged;
    for (size_t i = 0; i < RX_COUNT(arrays) && arrays[i]; i++, count += size)
        memcpy(values + count, arrays[i], size * sizeof *values);
    for (size_t row = 0; scores.predicted && row < scores.rows; row++)
        values[count++] = scores.predicted[row];
    RX_TRY(measure_training(input, &trained.predictor, set->rows, values, error));
    *numbers = (rx_numbers){values, count};
    return RX_OK;
}

static rx_status in_own_task(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    const rx_plan *plan = input->plan;
    size_t fold = input->task.index / WHOLE, share = input->task.index % WHOLE;
    rx_training_set set = *input->training;
    set.rows = rows_of_share(input->arena, plan, fold, shares[share]);
    set.random_key = rx_random_key(plan->experiment->seed, "training on a share", fold, share);
    *numbers = (rx_numbers){0};
    if (!has_outcomes_to_learn(plan->dataset, set.rows))
        return RX_OK;
    /* Anything but too few rows that makes a fit invalid stops the fold's own task too. */
    rx_status status = fit_share(input, &set, &plan->folds.items[fold], numbers, error);
    return status == RX_INVALID ? RX_OK : status;
}

/* ---- Gathering ---- */

/* One share, over all folds. */
typedef struct {
    bool fitted, converged;
    double rows, training[METRICS];
    rx_scored_model scored;
    rx_evaluation evaluation;
} curve_point;

/* Unpacks the scores of the rows on which the run measures its models. They have the same arrays as
 * those of the run's own fit. */
static rx_scores unpack_scores(const rx_gathering *gathering, size_t model, size_t fold,
                               const double *values) {
    const rx_results *results = gathering->results;
    rx_rows all = results->all_folds[fold].test, measured = results->folds[fold].test;
    rx_scores scores = results->models[model].scores[fold];
    size_t columns = scores.width * (scores.probability ? 3 : 1), size = scores.width * scores.rows;
    double *kept = RX_NEW(gathering->scratch, double, columns *scores.rows);
    rx_label *predicted = RX_NEW(gathering->scratch, rx_label, scores.rows);
    for (size_t row = 0, at = 0; row < scores.rows; row++, at++) {
        while (rx_row_at(all, at) != rx_row_at(measured, row))
            at++;
        for (size_t column = 0; column < columns; column++)
            kept[column * scores.rows + row] = values[SCORES + column * all.count + at];
        if (scores.predicted)
            predicted[row] = (rx_label)values[SCORES + columns * all.count + at];
    }
    scores.raw = kept;
    scores.predicted = scores.predicted ? predicted : NULL;
    if (scores.probability) {
        scores.probability = kept + size;
        scores.log_odds = kept + 2 * size;
    }
    return scores;
}

static curve_point gather_share(const rx_gathering *gathering, const rx_study *study, size_t model,
                                size_t share) {
    const rx_step_numbers *steps = &gathering->steps[model];
    const rx_model_result *result = &gathering->results->models[model];
    curve_point point = {.fitted = true, .converged = true};
    rx_scores *scores = RX_NEW(gathering->scratch, rx_scores, study->fold_count);
    rx_mean rows = {0}, training[METRICS] = {0};
    for (size_t fold = 0; fold < study->fold_count; fold++) {
        rx_numbers numbers =
            share == WHOLE ? steps->folds[fold] : steps->own_tasks[fold * WHOLE + share];
        if (!numbers.count)
            return (curve_point){0};
        scores[fold] = share == WHOLE ? result->scores[fold]
                                      : unpack_scores(gathering, model, fold, numbers.values);
        if (!rx_scores_answer_all(&scores[fold]))
            return (curve_point){0};
        point.converged &= numbers.values[CONVERGED] != 0;
        rx_mean_add(&rows, numbers.values[ROWS], 1);
        for (size_t m = 0; m < METRICS; m++)
            rx_mean_add(&training[m], numbers.values[TRAINING_VALUES + m], 1);
    }
    point.rows = rx_mean_value(rows);
    for (size_t m = 0; m < METRICS; m++)
        point.training[m] = rx_mean_value(training[m]);
    point.scored.scores = scores;
    if (share == WHOLE)
        point.evaluation = result->evaluation;
    else
        rx_evaluate(gathering->scratch, study, &point.scored, &point.evaluation);
    return point;
}

static double held_out_value(const curve_point *point, const rx_metric *metric) {
    return point->fitted ? rx_measure_of(&point->evaluation, metric->name)->value : NAN;
}

static void add_rows(const rx_gathering *gathering, size_t model, const curve_point *points) {
    static const char *const columns[] = {"model", "share",    "rows", "metric",
                                          "train", "held_out", NULL};
    const rx_experiment *experiment = gathering->results->experiment;
    for (size_t m = 0; m < METRICS; m++) {
        const rx_metric *metric = metric_of(experiment, model, m);
        if (m == TUNING_METRIC && metric == experiment->report.rank_by)
            continue;
        for (size_t share = 0; share < SHARES; share++) {
            const curve_point *point = &points[share];
            const rx_result_cell cells[] = {{.text = experiment->models[model].name},
                                            {.number = shares[share]},
                                            {.number = point->fitted ? point->rows : NAN},
                                            {.text = metric->name},
                                            {.number = point->fitted ? point->training[m] : NAN},
                                            {.number = held_out_value(point, metric)}};
            rx_add_result_row(gathering->arena, gathering->out, "learning_curve", columns, cells);
        }
    }
}

/* ---- The sentences ---- */

/* Judges by the tuning metric, which as a rule is smoother than one of counts. The paired test
 * spans the last two steps, as one alone is mostly noise. A gain counts against the model's lead
 * over the baseline, because enough held-out rows make any gain significant. */
static const char *outlook(const rx_gathering *gathering, const rx_study *study,
                           const curve_point *points) {
    const double small_gain = 0.05, small_last_step = 0.01;
    const rx_results *results = gathering->results;
    const rx_metric *metric = study->rank_by;
    rx_arena *arena = gathering->scratch;
    const curve_point *middle = &points[MIDDLE], *whole = &points[WHOLE];
    double before = held_out_value(middle, metric), after = held_out_value(whole, metric);
    if (!isfinite(before) || !isfinite(after) || !(middle->rows < whole->rows))
        return "the curve has too few points to tell whether more rows would help";
    rx_comparison test =
        rx_compare_two(arena, study, (rx_scored_model[]){whole->scored, middle->scored},
                       (rx_evaluation[]){whole->evaluation, middle->evaluation}, metric);
    double sign = metric->direction == RX_HIGHER_IS_BETTER ? 1 : -1;
    double least = sign > 0 ? test.low : -test.high, most = sign > 0 ? test.high : -test.low;
    const rx_evaluation *baseline = &results->models[rx_baseline_of(results)].evaluation;
    double lead = sign * (after - rx_measure_of(baseline, metric->name)->value);
    double last_step = sign * (after - held_out_value(&points[NEARLY_WHOLE], metric));
    bool improves = least > 0 && last_step > small_last_step * fmax(lead, 0);

    const char *answer = "the curve cannot tell whether more rows would help";
    if (lead > 0 && most < small_gain * lead)
        answer = "more rows of the same kind are unlikely to help much";
    else if (improves && lead > 0)
        answer = "more rows would probably help";
    else if (improves)
        answer = "more rows would probably help, but perhaps only to draw level with the baseline, "
                 "which it does not beat";
    const char *limits = "";
    if (isfinite(least) && isfinite(most))
        limits = rx_format(arena, " (%s interval of the gain: %s to %s)",
                           rx_format_confidence(arena, study->confidence),
                           rx_format_rounded(arena, least), rx_format_rounded(arena, most));
    return rx_format(
        arena, "%s. From %s to %s training rows, its held-out %s goes from %s to %s%s", answer,
        rx_format_count(arena, round(middle->rows)), rx_format_count(arena, round(whole->rows)),
        rx_worded(arena, results->experiment, metric->label), rx_format_significant(arena, before),
        rx_format_significant(arena, after), limits);
}

static void add_sentences(const rx_gathering *gathering, const rx_study *study, size_t model,
                          const curve_point *points) {
    rx_arena *arena = gathering->scratch;
    const char *empty[SHARES], *unsettled[SHARES];
    size_t empty_count = 0, unsettled_count = 0;
    for (size_t share = 0; share < WHOLE; share++) {
        const char *percent = rx_format(arena, "%g%%", 100 * shares[share]);
        if (!points[share].fitted)
            empty[empty_count++] = percent;
        else if (!points[share].converged)
            unsettled[unsettled_count++] = percent;
    }
    rx_text text = rx_text_new(gathering->arena);
    rx_text_printf(&text, "For '%s', %s.", gathering->results->models[model].spec->name,
                   outlook(gathering, study, points));
    if (empty_count)
        rx_text_printf(&text, " The curve is empty at %s of the rows, which are too few to fit it.",
                       rx_format_list(arena, empty, empty_count));
    if (unsettled_count)
        rx_text_printf(&text,
                       " At %s of the rows some fits did not converge, as happens when few rows "
                       "are separated perfectly, so those points are rough.",
                       rx_format_list(arena, unsettled, unsettled_count));
    rx_analysis_say_of(gathering, model, text.chars);
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    const rx_experiment *experiment = gathering->results->experiment;
    rx_study study = rx_make_study(gathering->scratch, gathering->results);
    study.rank_by = metric_of(experiment, model, TUNING_METRIC);
    study.skipped_families =
        ~(1U << study.rank_by->family | 1U << experiment->report.rank_by->family);
    curve_point points[SHARES];
    for (size_t share = 0; share < SHARES; share++)
        points[share] = gather_share(gathering, &study, model, share);
    add_rows(gathering, model, points);
    add_sentences(gathering, &study, model, points);
    gathering->out->method.text =
        "Learning curves came from training again on growing shares of the training rows";
    return RX_OK;
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    const rx_experiment *experiment = plan->experiment;
    if (model == rx_baseline_index(experiment))
        return false;
    if (!rx_spec_learns(&experiment->models[model]))
        *why_not = "it learns nothing from these rows";
    else if (experiment->validation.method == RX_VALIDATE_NONE)
        *why_not = "no rows are held out";
    else
        return true;
    return false;
}

static size_t own_task_count(const rx_plan *plan) {
    return plan->folds.count * WHOLE;
}

const rx_analysis rx_learning_curve_analysis = {
    .name = "learning_curve",
    .title = "Would more rows help?",
    .asked_for_by = RX_WANTS_LEARNING_CURVE,
    .applies = applies,
    .in_fold = in_fold,
    .own_task_count = own_task_count,
    .in_own_task = in_own_task,
    .gather_model = gather_model,
};
