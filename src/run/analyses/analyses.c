/* The table of analyses, and the gathering of what their steps gave. */
#include "run/analyses/analyses.h"

#include "run/verdict/model_ranking.h"

#include <string.h>

extern const rx_analysis rx_table_one_analysis, rx_odds_ratios_analysis, rx_optimism_analysis,
    rx_gains_analysis, rx_subgroups_analysis, rx_score_histograms_analysis,
    rx_fitted_curve_analysis, rx_boundary_analysis, rx_residuals_analysis, rx_importance_analysis,
    rx_effects_analysis, rx_learning_curve_analysis, rx_blend_weights_analysis;

/* In the order of their sections on the page. */
static const rx_analysis *const analyses[] = {
    &rx_table_one_analysis,        &rx_blend_weights_analysis, &rx_odds_ratios_analysis,
    &rx_optimism_analysis,         &rx_gains_analysis,         &rx_subgroups_analysis,
    &rx_score_histograms_analysis, &rx_fitted_curve_analysis,  &rx_boundary_analysis,
    &rx_residuals_analysis,        &rx_importance_analysis,    &rx_effects_analysis,
    &rx_learning_curve_analysis,
};

static bool is_wanted(const rx_analysis *analysis, const rx_experiment *experiment) {
    return (experiment->report.analyses & analysis->asked_for_by) == analysis->asked_for_by &&
           (!analysis->wanted || analysis->wanted(experiment));
}

void rx_choose_analyses(rx_arena *arena, rx_plan *plan) {
    plan->analyses = RX_NEW(arena, const rx_analysis *, RX_COUNT(analyses));
    for (size_t i = 0; i < RX_COUNT(analyses); i++)
        if (is_wanted(analyses[i], plan->experiment))
            plan->analyses[plan->analysis_count++] = analyses[i];
}

void rx_analysis_say(const rx_gathering *gathering, const char *format, ...) {
    rx_text text = rx_text_new(gathering->arena);
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(&text, format, arguments);
    va_end(arguments);
    rx_analysis_result *out = gathering->out;
    *RX_PUSH(gathering->arena, out->sentences, out->sentence_count) = text.chars;
}

void rx_analysis_say_of(const rx_gathering *gathering, size_t model, const char *text) {
    const rx_model_result *models = gathering->results->models;
    const char *name = rx_format(gathering->scratch, "'%s'", models[model].spec->name);
    const char *at = strstr(text, name);
    for (size_t earlier = 0; at && earlier < model; earlier++) {
        const char *other = models[earlier].spec->name;
        const char *twin = rx_format(gathering->scratch, "%.*s'%s'%s", (int)(at - text), text,
                                     other, at + strlen(name));
        for (size_t i = 0; i < gathering->out->sentence_count; i++)
            if (strcmp(gathering->out->sentences[i], twin) == 0) {
                rx_analysis_say(gathering, "What is said of '%s' holds for %s too.", other, name);
                return;
            }
    }
    rx_analysis_say(gathering, "%s", text);
}

rx_page_table *rx_add_page_table(const rx_gathering *gathering, const char *caption,
                                 const char *headings) {
    rx_analysis_result *out = gathering->out;
    rx_page_table *table = RX_PUSH(gathering->arena, out->page_tables, out->page_table_count);
    *table = (rx_page_table){.caption = caption, .headings = headings};
    return table;
}

void rx_add_page_cell(const rx_gathering *gathering, const char *text) {
    rx_page_table *table = &gathering->out->page_tables[gathering->out->page_table_count - 1];
    *RX_PUSH(gathering->arena, table->cells, table->cell_count) = text;
}

size_t rx_leading_model(const rx_results *results, const rx_metric *metric) {
    if (results->verdict.best < rx_baseline_of(results))
        return results->verdict.best;
    size_t best = 0;
    for (size_t model = 1; model < rx_baseline_of(results); model++)
        if (rx_metric_better(metric, rx_value_of(results, model, metric->name),
                             rx_value_of(results, best, metric->name)))
            best = model;
    return best;
}

static const rx_step_numbers *collect_steps(rx_arena *arena, const rx_plan *plan,
                                            const rx_work *work, size_t analysis) {
    rx_step_numbers *steps = RX_NEW(arena, rx_step_numbers, plan->experiment->model_count);
    for (size_t model = 0; model < plan->experiment->model_count; model++)
        steps[model].folds = RX_NEW(arena, rx_numbers, plan->folds.count);
    for (size_t i = 0; i < work->count; i++) {
        rx_task task = work->tasks[i];
        rx_step_numbers *to = &steps[task.model];
        const rx_task_result *from = &work->results[i];
        if (task.analysis == analysis)
            *RX_PUSH(arena, to->own_tasks, to->own_task_count) = from->own_numbers;
        if (task.fold != RX_NONE)
            to->folds[task.fold] = from->fold_numbers[analysis];
        if (task.final)
            to->final_fit = from->final_numbers[analysis];
    }
    return steps;
}

static rx_status gather_analysis(const rx_analysis *analysis, const rx_plan *plan,
                                 rx_gathering gathering, rx_error *error) {
    rx_arena *scratch = gathering.scratch;
    for (size_t model = 0; model < plan->experiment->model_count; model++) {
        const char *why_not = NULL;
        gathering.scratch = rx_arena_new(scratch);
        bool applies = !analysis->applies || analysis->applies(plan, model, &why_not);
        if (applies && analysis->gather_model)
            RX_TRY(analysis->gather_model(&gathering, model, error));
        if (why_not)
            rx_analysis_say(&gathering, "'%s' is left out: %s.",
                            plan->experiment->models[model].name, why_not);
        rx_arena_free(gathering.scratch);
    }
    gathering.scratch = scratch;
    if (analysis->gather)
        analysis->gather(&gathering);
    return RX_OK;
}

rx_status rx_gather_analyses(rx_arena *arena, const rx_plan *plan, const rx_work *work,
                             rx_results *results, rx_error *error) {
    for (size_t i = 0; i < plan->analysis_count; i++) {
        const rx_analysis *analysis = plan->analyses[i];
        rx_arena *scratch = rx_arena_new(arena);
        rx_analysis_result *out = RX_PUSH(arena, results->analyses, results->analysis_count);
        *out =
            (rx_analysis_result){analysis->name, analysis->title,
                                 .figure_data = RX_NEW(arena, const void *, results->model_count)};
        rx_gathering gathering = {arena,   scratch,
                                  results, collect_steps(scratch, plan, work, i),
                                  out,     &results->findings};
        RX_TRY(gather_analysis(analysis, plan, gathering, error));
        rx_arena_free(scratch);
    }
    return RX_OK;
}
