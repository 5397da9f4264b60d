/* The analysis `optimism`: how much a model's performance on its own training rows flatters it, by
 * the bootstrap of Harrell, Lee and Mark (1996). The model is trained anew on each resample, and
 * measured on that resample and on the original rows.
 *
 * A resample is the distinct rows that were drawn, weighted by how often. So it has a third fewer
 * rows to fit, and the copies of a row cannot fall on both sides of an inner fold. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/system/interrupt.h"
#include "config/words.h"
#include "run/analyses/analysis.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <limits.h>
#include <math.h>

/* The first that suits the outcome leads the sentences. */
static const char *const metric_names[] = {
    "roc_auc", "brier", "log_loss", "calibration_slope", "calibration_intercept", "r2", "rmse"};
enum { METRICS = RX_COUNT(metric_names), RESAMPLES_PER_TASK = 10, FEWEST_UNITS = 5 };

/* How a resample's fit went. The last two give no values. */
typedef enum { SOUND, SEPARATED, NOT_CONVERGED, LACKS_CLASS, FAILED, FIT_STATES } fit_state;

/* A task's numbers are, for each of its resamples, each metric's optimism and then the state. */
enum { STATE = METRICS, PER_RESAMPLE };

/* ---- Drawing a resample ---- */

/* What is drawn: groups, or else rows. */
typedef struct {
    uint32_t *of_row; /* numbered from 0 without gaps */
    size_t count;
    const double *copies; /* the frequency weights of ungrouped rows; else NULL */
    double draws;
} sampling_units;

static const double *frequency_weights(const rx_dataset *dataset) {
    return rx_weights_are_copies(dataset) && !dataset->truth.groups ? dataset->truth.weights : NULL;
}

static sampling_units list_units(rx_arena *arena, const rx_dataset *dataset) {
    const rx_truth *truth = &dataset->truth;
    sampling_units units = {.of_row = RX_NEW(arena, uint32_t, dataset->own_rows),
                            .copies = frequency_weights(dataset)};
    size_t *rank = RX_NEW(arena, size_t, truth->groups ? dataset->group_count : dataset->own_rows);
    for (size_t row = 0; row < dataset->own_rows; row++) {
        size_t *own = &rank[truth->groups ? truth->groups[row] : row];
        if (!*own) {
            *own = ++units.count;
            units.draws += units.copies ? units.copies[row] : 1;
        }
        units.of_row[row] = (uint32_t)(*own - 1);
    }
    return units;
}

/* Returns the rows that were drawn, and fills in their weights. */
static rx_rows draw_rows(rx_arena *arena, const rx_dataset *dataset, const sampling_units *units,
                         uint64_t key, double *weights) {
    gsl_rng *random = rx_random_new(arena, key);
    unsigned *times = RX_NEW(arena, unsigned, units->count);
    if (units->copies)
        gsl_ran_multinomial(random, units->count, (unsigned)units->draws, units->copies, times);
    else
        for (size_t draw = 0; draw < units->count; draw++)
            times[gsl_rng_uniform_int(random, units->count)]++;
    uint32_t *index = RX_NEW(arena, uint32_t, dataset->own_rows);
    size_t count = 0;
    for (size_t row = 0; row < dataset->own_rows; row++) {
        unsigned drawn = times[units->of_row[row]];
        weights[row] = drawn * (units->copies ? 1 : rx_row_weight(&dataset->truth, row));
        index[count] = (uint32_t)row;
        count += drawn > 0;
    }
    return (rx_rows){.index = index, .count = count};
}

static rx_training_set draw_resample(rx_arena *arena, const rx_training_set *original,
                                     const sampling_units *units, size_t number) {
    uint64_t key = rx_random_key(original->experiment->seed, "optimism", number, 0);
    rx_dataset *dataset = rx_copy(arena, original->dataset, 1, sizeof *dataset);
    double *weights = RX_NEW(arena, double, dataset->rows);
    rx_rows rows = draw_rows(arena, dataset, units, key, weights);
    dataset->truth.weights = weights;
    /* A blend's members learn from the resample too. */
    rx_experiment *experiment = rx_copy(arena, original->experiment, 1, sizeof *experiment);
    rx_model_spec *models =
        rx_copy(arena, experiment->models, experiment->model_count, sizeof *models);
    const rx_model_spec *spec = models + (original->spec - experiment->models);
    experiment->models = models;
    for (size_t i = 0; i < experiment->model_count; i++)
        if (models[i].plan)
            models[i].plan = rx_feature_plan_reweighted(arena, models[i].plan, dataset);
    return (rx_training_set){experiment, dataset, spec, rows,
                             .random_key = rx_random_key(key, "training", 0, 0)};
}

/* ---- The steps ---- */

static void measure(rx_arena *arena, const rx_training_set *set, const rx_scores *scores,
                    double *values) {
    rx_truth truth = rx_dataset_truth(arena, set->dataset, set->rows);
    bool answered = rx_scores_answer_all(scores);
    for (size_t m = 0; m < METRICS; m++)
        values[m] = answered ? rx_metric_value(arena, rx_metric_find(metric_names[m]),
                                               &set->dataset->outcome, &truth, scores, 1)
                             : NAN;
}

static rx_status measure_apparent(const rx_step_input *input, rx_numbers *numbers,
                                  rx_error *error) {
    const rx_training_set *set = input->training;
    double *values = RX_NEW(input->arena, double, METRICS);
    rx_scores scores;
    RX_TRY(
        rx_predict(input->arena, input->predictor, set->dataset, set->rows, NULL, &scores, error));
    measure(input->arena, set, &scores, values);
    *numbers = (rx_numbers){values, METRICS};
    return RX_OK;
}

static size_t classes_present(rx_arena *arena, const rx_training_set *set) {
    size_t classes = set->dataset->outcome.classes, present = 0;
    rx_truth truth = rx_dataset_truth(arena, set->dataset, set->rows);
    const double *totals = rx_class_rows(arena, &truth, classes);
    for (size_t c = 0; c < classes; c++)
        present += totals[c] > 0;
    return present;
}

static rx_status fit_resample(rx_arena *arena, const rx_training_set *original,
                              const rx_training_set *resample, double *values, rx_error *error) {
    rx_findings findings = {.arena = arena};
    rx_trained trained;
    rx_scores scores;
    RX_TRY(rx_train(arena, arena, resample, (rx_training_request){0}, &trained, &findings, error));
    RX_TRY(rx_predict(arena, &trained.predictor, resample->dataset, original->rows, NULL, &scores,
                      error));
    rx_scores own = rx_scores_of_rows(arena, &scores, resample->rows);
    double on_original[METRICS];
    measure(arena, resample, &own, values);
    measure(arena, original, &scores, on_original);
    for (size_t m = 0; m < METRICS; m++)
        values[m] -= on_original[m];
    values[STATE] = trained.training.converged ? SOUND : NOT_CONVERGED;
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i].code == RX_FINDING_SEPARATION)
            values[STATE] = SEPARATED;
    return RX_OK;
}

static rx_status fit_resamples(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    const rx_training_set *original = input->training;
    size_t first = input->task.index * RESAMPLES_PER_TASK;
    size_t count = rx_min(RESAMPLES_PER_TASK, original->experiment->report.resamples - first);
    size_t classes = classes_present(input->arena, original);
    sampling_units units = list_units(input->arena, original->dataset);
    double *values = RX_NEW(input->arena, double, count *PER_RESAMPLE);
    *numbers = (rx_numbers){values, count * PER_RESAMPLE};
    for (size_t i = 0; i < count; i++, values += PER_RESAMPLE) {
        if (rx_interrupted())
            return RX_FAIL(error, "interrupted");
        rx_arena *arena = rx_arena_new(input->arena);
        rx_training_set resample = draw_resample(arena, original, &units, first + i);
        rx_status status = RX_OK;
        if (classes_present(arena, &resample) < classes)
            values[STATE] = LACKS_CLASS;
        else
            status = fit_resample(arena, original, &resample, values, error);
        /* A fault of the experiment stops the final fit too, so this one is the resample's. */
        if (status == RX_INVALID)
            values[STATE] = FAILED;
        else
            RX_TRY(status);
        rx_arena_free(arena);
    }
    return RX_OK;
}

/* ---- Gathering ---- */

typedef struct {
    const rx_metric *metric;
    const char *label; /* in the words that the report uses */
    double apparent, optimism, corrected;
    double monte_carlo_error; /* the standard error of `optimism` */
    double if_sound;          /* `corrected` by the resamples that had no trouble */
    size_t resamples;         /* in which the metric has a value */
} estimate;

typedef struct {
    const rx_model_result *result;
    estimate estimates[METRICS]; /* of the metrics that the model has */
    size_t estimate_count;
    size_t in_state[FIT_STATES], fitted, resamples;
} model_summary;

static const double *numbers_of(const rx_step_numbers *steps, size_t resample) {
    return steps->own_tasks[resample / RESAMPLES_PER_TASK].values +
           resample % RESAMPLES_PER_TASK * PER_RESAMPLE;
}

static estimate estimate_metric(rx_arena *arena, const rx_step_numbers *steps, size_t resamples,
                                size_t m) {
    estimate e = {.metric = rx_metric_find(metric_names[m]),
                  .apparent = steps->final_fit.values[m],
                  .optimism = NAN,
                  .corrected = NAN};
    rx_mean sound = {0};
    double *kept = RX_NEW(arena, double, resamples);
    for (size_t r = 0; r < resamples; r++) {
        const double *values = numbers_of(steps, r);
        if (values[STATE] < LACKS_CLASS && isfinite(values[m]))
            kept[e.resamples++] = values[m];
        if (values[STATE] == SOUND && isfinite(values[m]))
            rx_mean_add(&sound, values[m], 1);
    }
    if (2 * e.resamples < resamples) /* those that remain are no fair sample */
        return e;
    e.optimism = gsl_stats_mean(kept, 1, e.resamples);
    e.corrected = e.apparent - e.optimism;
    e.if_sound = e.apparent - rx_mean_value(sound);
    e.monte_carlo_error = gsl_stats_sd(kept, 1, e.resamples) / sqrt((double)e.resamples);
    return e;
}

static model_summary summarise(const rx_gathering *gathering, size_t model) {
    const rx_results *results = gathering->results;
    const rx_step_numbers *steps = &gathering->steps[model];
    model_summary summary = {.result = &results->models[model],
                             .resamples = results->experiment->report.resamples};
    for (size_t r = 0; r < summary.resamples; r++)
        summary.in_state[(size_t)numbers_of(steps, r)[STATE]]++;
    summary.fitted = summary.resamples - summary.in_state[LACKS_CLASS] - summary.in_state[FAILED];
    for (size_t m = 0; m < METRICS; m++) {
        estimate e = estimate_metric(gathering->scratch, steps, summary.resamples, m);
        e.label = rx_worded(gathering->arena, results->experiment, e.metric->label);
        if (rx_metric_applies(e.metric, &results->dataset->outcome) &&
            (!e.metric->needs_probabilities || rx_spec_ends_in_probabilities(summary.result->spec)))
            summary.estimates[summary.estimate_count++] = e;
    }
    return summary;
}

/* Three decimals, unless the metric is in the target's units. */
static const char *shown(rx_arena *arena, const rx_metric *metric, double value) {
    if (metric->statistic == RX_RMSE || !(fabs(value) < 10))
        return rx_format_significant(arena, value);
    return rx_format(arena, "%.3f", round(1000 * value) / 1000 + 0.0);
}

static void add_tables(const rx_gathering *gathering, const model_summary *summary) {
    static const char *const columns[] = {"model",    "metric",    "apparent",
                                          "optimism", "corrected", NULL};
    rx_arena *arena = gathering->arena;
    rx_validation_method method = gathering->results->experiment->validation.method;
    const char *name = summary->result->spec->name;
    const char *last = method == RX_VALIDATE_NONE      ? ""
                       : method == RX_VALIDATE_FILE    ? "|#Second file"
                       : method == RX_VALIDATE_HOLDOUT ? "|#Held out"
                                                       : "|#Cross-validated";
    rx_add_page_table(gathering,
                      rx_format(arena, "Performance of '%s', corrected for optimism", name),
                      rx_format(arena, "Metric|#Apparent|#Optimism|#Corrected%s", last));
    for (size_t i = 0; i < summary->estimate_count; i++) {
        const estimate *e = &summary->estimates[i];
        const rx_result_cell cells[] = {{.text = name},
                                        {.text = e->metric->name},
                                        {.number = e->apparent},
                                        {.number = e->optimism},
                                        {.number = e->corrected}};
        rx_add_result_row(arena, gathering->out, "optimism", columns, cells);
        double values[] = {e->apparent, e->optimism, e->corrected,
                           rx_measure_of(&summary->result->evaluation, e->metric->name)->value};
        rx_add_page_cell(gathering, rx_capitalized(arena, e->label));
        for (size_t v = 0; v < RX_COUNT(values) - !*last; v++)
            rx_add_page_cell(gathering, shown(arena, e->metric, values[v]));
    }
}

/* ---- The sentences ---- */

/* A resample holds 63% of the original rows, so a model that memorises its rows scores well on
 * those too, and the bootstrap finds too little optimism. */
static void warn_of_memorising(rx_text *text, const rx_results *results,
                               const model_summary *summary) {
    const double nearly_perfect = 0.98, some_optimism = 0.01;
    const estimate *lead = summary->estimates;
    const rx_measure *held_out = rx_measure_of(&summary->result->evaluation, lead->metric->name);
    rx_validation_method method = results->experiment->validation.method;
    bool random_split = method == RX_VALIDATE_KFOLD || method == RX_VALIDATE_HOLDOUT;
    if (lead->optimism > some_optimism &&
        (lead->apparent > nearly_perfect || (random_split && lead->corrected > held_out->high)))
        rx_text_put(text, " The corrected values are probably still too good, because the "
                          "bootstrap corrects too little when a model follows its own rows this "
                          "closely; report performance on held-out rows instead.");
}

static void describe_estimates(rx_text *text, rx_arena *arena, const model_summary *summary) {
    const estimate *lead = summary->estimates;
    const char *name = summary->result->spec->name;
    if (!isfinite(lead->corrected)) {
        rx_text_printf(text, "The %s of '%s' cannot be corrected.", lead->label, name);
        return;
    }
    rx_text_printf(text, "The %s of '%s' is %s on its own rows and %s after correction",
                   lead->label, name, shown(arena, lead->metric, lead->apparent),
                   shown(arena, lead->metric, lead->corrected));
    if (lead->monte_carlo_error >= 0.0005)
        rx_text_printf(text, ", which other resamples would move by about %.3f",
                       lead->monte_carlo_error);
    rx_text_put(text, ".");
    const double overfitted = 0.9; /* the usual bound, as in Riley et al. (2019) */
    for (const estimate *e = lead; e < lead + summary->estimate_count; e++)
        if (e->metric->statistic == RX_CALIBRATION_SLOPE && e->corrected < overfitted)
            rx_text_printf(text,
                           " Its corrected calibration slope of %s means that its probabilities "
                           "will be too extreme for new rows; fewer terms or a stronger penalty "
                           "would help.",
                           shown(arena, e->metric, e->corrected));
}

/* Lists every way in which resamples went wrong; NULL if none did. */
static const char *list_troubles(rx_arena *arena, const model_summary *summary, size_t *troubled) {
    static const char *const phrases[FIT_STATES] = {[SEPARATED] = "separated the classes (kept)",
                                                    [NOT_CONVERGED] = "did not converge (kept)",
                                                    [LACKS_CLASS] = "lacked a class (left out)",
                                                    [FAILED] = "could not be fitted (left out)"};
    rx_text text = rx_text_new(arena);
    size_t count = 0;
    *troubled = summary->resamples - summary->in_state[SOUND];
    for (size_t state = SEPARATED; state < FIT_STATES; state++)
        if (summary->in_state[state])
            rx_text_printf(&text, "%s%zu %s", count++ ? ", " : "", summary->in_state[state],
                           phrases[state]);
    for (size_t i = 0; i < summary->estimate_count; i++) {
        const estimate *e = &summary->estimates[i];
        if (e->resamples < summary->fitted)
            rx_text_printf(&text, "%s%zu gave no %s (left out of it)", count++ ? ", " : "",
                           summary->fitted - e->resamples, e->label);
        *troubled = rx_max(*troubled, summary->resamples - e->resamples);
    }
    return count ? rx_format(arena, "%zu resamples, %s", summary->resamples, text.chars) : NULL;
}

/* A separated refit's log loss on the original rows has no bound, so a few can sway the mean. */
static const estimate *swayed_log_loss(const model_summary *summary) {
    for (size_t i = 0; i < summary->estimate_count; i++) {
        const estimate *e = &summary->estimates[i];
        if (e->metric->statistic == RX_LOG_LOSS &&
            fabs(e->corrected - e->if_sound) > 0.05 * e->if_sound)
            return e;
    }
    return NULL;
}

static void describe_resamples(rx_text *text, const rx_gathering *gathering,
                               const model_summary *summary) {
    size_t troubled;
    const char *troubles = list_troubles(gathering->scratch, summary, &troubled);
    if (!troubles) {
        rx_text_printf(text, " All %zu resamples were fitted without trouble.", summary->resamples);
        return;
    }
    rx_text_printf(text, " Of the %s.", troubles);
    rx_description *method = &gathering->out->method;
    method->text = rx_format(gathering->arena, "%s; for '%s', of the %s", method->text,
                             summary->result->spec->name, troubles);
    bool uncorrected = false;
    for (size_t i = 0; i < summary->estimate_count; i++)
        uncorrected |= isnan(summary->estimates[i].optimism) != 0;
    if (uncorrected)
        rx_text_put(text, " A metric that fewer than half of them give is not corrected.");
    const estimate *swayed = swayed_log_loss(summary);
    if (swayed)
        rx_text_printf(text,
                       " Those that were kept sway the result: without them the corrected log loss "
                       "would be %s.",
                       shown(gathering->scratch, swayed->metric, swayed->if_sound));
    if (swayed || 20 * troubled > summary->resamples)
        rx_findings_add(
            gathering->findings, RX_FINDING_UNSTABLE_RESAMPLES, summary->result->spec->name, NULL,
            "of the bootstrap's %s; the correction for optimism is therefore unreliable, so %s",
            troubles,
            summary->result->spec->calibrate == RX_CALIBRATE_ISOTONIC
                ? "try 'calibrate: platt', which gives no probability of 0 or 1"
                : "use fewer terms, merge rare levels or classes, or add a penalty");
}

static void introduce(const rx_gathering *gathering) {
    static const rx_reference harrell = {
        "Harrell et al. 1996",
        "Harrell FE, Lee KL, Mark DB. Multivariable prognostic models: issues in developing "
        "models, evaluating assumptions and adequacy, and measuring and reducing errors. "
        "Statistics in Medicine 1996;15:361-387."};
    rx_arena *arena = gathering->arena;
    const rx_experiment *experiment = gathering->results->experiment;
    const char *group = experiment->data.group.text;
    const char *resamples =
        rx_format(arena, "%s bootstrap resamples of %s",
                  rx_format_count(arena, (double)experiment->report.resamples),
                  group ? rx_format(arena, "whole groups by '%s'", group) : "the rows");
    gathering->out->method = (rx_description){
        rx_format(arena,
                  "Apparent performance was corrected for optimism by repeating all steps of "
                  "training on %s",
                  resamples),
        &harrell};
    rx_analysis_say(
        gathering,
        "A model looks better on the rows that it learned from than it will on new ones. To "
        "measure that optimism, all of its training was repeated on %s. The optimism is the mean "
        "of each refit's value on its resample less its value on the "
        "original rows. The corrected value, the apparent one less the optimism, is what to expect "
        "on new rows from the same source.%s",
        resamples,
        experiment->validation.method == RX_VALIDATE_TIME
            ? " Resampling ignores the order in time, so only the folds in time show what drift "
              "costs."
            : "");
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    model_summary summary = summarise(gathering, model);
    if (!gathering->out->table_count)
        introduce(gathering);
    add_tables(gathering, &summary);
    rx_text text = rx_text_new(gathering->arena);
    describe_estimates(&text, gathering->scratch, &summary);
    warn_of_memorising(&text, gathering->results, &summary);
    describe_resamples(&text, gathering, &summary);
    rx_analysis_say(gathering, "%s", text.chars);
    return RX_OK;
}

/* ---- The analysis ---- */

/* Why the rows cannot be resampled, or NULL. */
static const char *obstacle(const rx_dataset *dataset) {
    const rx_truth *truth = &dataset->truth;
    if (frequency_weights(dataset)) {
        double draws = 0;
        for (size_t row = 0; row < dataset->own_rows; row++)
            draws += truth->weights[row];
        return draws > UINT_MAX ? "the weights count over four billion rows, too many to draw"
                                : NULL;
    }
    size_t seen[FEWEST_UNITS], count = 0;
    for (size_t row = 0; row < dataset->own_rows && count < FEWEST_UNITS; row++) {
        size_t at = 0;
        seen[count] = truth->groups ? truth->groups[row] : row;
        while (seen[at] != seen[count])
            at++;
        count += at == count;
    }
    return count < FEWEST_UNITS ? "the bootstrap needs at least five rows or groups to draw from"
                                : NULL;
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    const rx_model_spec *spec = &plan->experiment->models[model];
    if (model == rx_baseline_index(plan->experiment))
        return false;
    if (rx_model_can(spec->type, RX_PRETRAINED) && spec->calibrate == RX_CALIBRATE_NONE)
        *why_not = "its scores were not learned from these rows, so they need no correction";
    else
        *why_not = obstacle(plan->dataset);
    return !*why_not;
}

static size_t own_task_count(const rx_plan *plan) {
    return rx_blocks(plan->experiment->report.resamples, RESAMPLES_PER_TASK);
}

const rx_analysis rx_optimism_analysis = {
    .name = "optimism",
    .title = "Performance corrected for optimism",
    .asked_for_by = RX_WANTS_OPTIMISM,
    .applies = applies,
    .in_final_fit = measure_apparent,
    .own_task_count = own_task_count,
    .in_own_task = fit_resamples,
    .gather_model = gather_model,
};
