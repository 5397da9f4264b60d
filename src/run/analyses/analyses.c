/* The table of analyses, and the gathering of what their steps gave. */
#include "run/analyses/analyses.h"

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

void rx_choose_analyses(rx_arena *arena, rx_plan *plan) {
    plan->analyses = RX_NEW(arena, const rx_analysis *, RX_COUNT(analyses));
    for (size_t i = 0; i < RX_COUNT(analyses); i++)
        if (!analyses[i]->wanted || analyses[i]->wanted(plan->experiment))
            plan->analyses[plan->analysis_count++] = analyses[i];
}

void rx_analysis_say(const rx_gathering *gathering, const char *text) {
    rx_analysis_result *out = gathering->out;
    *RX_PUSH(gathering->arena, out->sentences, out->sentence_count) = text;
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
                rx_analysis_say(gathering,
                                rx_format(gathering->arena,
                                          "What is said of '%s' holds for %s too.", other, name));
                return;
            }
    }
    rx_analysis_say(gathering, text);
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
    rx_arena *arena = gathering.arena, *scratch = gathering.scratch;
    rx_analysis_result *out = gathering.out;
    for (size_t model = 0; model < plan->experiment->model_count; model++) {
        const char *why_not = NULL;
        gathering.scratch = rx_arena_new(scratch);
        if (analysis->applies(plan, model, &why_not) && analysis->gather_model)
            RX_TRY(analysis->gather_model(&gathering, model, error));
        if (why_not)
            *RX_PUSH(arena, out->sentences, out->sentence_count) = rx_format(
                arena, "'%s' is left out: %s.", plan->experiment->models[model].name, why_not);
        rx_arena_free(gathering.scratch);
    }
    gathering.scratch = scratch;
    return analysis->gather ? analysis->gather(&gathering, error) : RX_OK;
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
