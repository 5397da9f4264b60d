/* The weights that each blend gave its members, in the folds and in the final fit. */
#include "model/types/blend.h"
#include "run/analyses/analysis.h"

#include <math.h>

static bool wanted(const rx_experiment *experiment) {
    for (size_t i = 0; i < experiment->model_count; i++)
        if (experiment->models[i].of.count)
            return true;
    return false;
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    return plan->experiment->models[model].of.count > 0;
}

static rx_status take_weights(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    (void)error;
    const rx_blend *blend = input->predictor->state;
    *numbers = (rx_numbers){blend->weights, blend->count};
    return RX_OK;
}

static void add_row(const rx_gathering *gathering, const rx_model_spec *spec, size_t member,
                    double weight, double lowest, double highest) {
    static const char *const columns[] = {"model",          "member",          "weight",
                                          "lowest_in_fold", "highest_in_fold", NULL};
    rx_add_result_row(gathering->arena, gathering->out, "blend_weights", columns,
                      (rx_result_cell[]){{.text = spec->name},
                                         {.text = spec->of.items[member].text},
                                         {.number = weight},
                                         {.number = lowest},
                                         {.number = highest}});
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    rx_arena *arena = gathering->arena;
    const rx_model_spec *spec = gathering->results->models[model].spec;
    const rx_step_numbers *steps = &gathering->steps[model];
    size_t folds = gathering->results->fold_count;
    rx_add_page_table(gathering, rx_format(arena, "The members of '%s'", spec->name),
                      folds > 1 ? "Member|#Weight|#Range over the folds" : "Member|#Weight");
    for (size_t m = 0; m < spec->of.count; m++) {
        double weight = steps->final_fit.values[m], lowest = NAN, highest = NAN;
        for (size_t fold = 0; fold < folds; fold++) {
            lowest = fmin(lowest, steps->folds[fold].values[m]);
            highest = fmax(highest, steps->folds[fold].values[m]);
        }
        add_row(gathering, spec, m, weight, lowest, highest);
        rx_add_page_cell(gathering, spec->of.items[m].text);
        rx_add_page_cell(gathering, rx_format(arena, "%.2f", weight));
        if (folds > 1)
            rx_add_page_cell(gathering, rx_format(arena, "%.2f to %.2f", lowest, highest));
    }
    return RX_OK;
}

static void gather(const rx_gathering *gathering) {
    rx_outcome_kind kind = gathering->results->dataset->outcome.kind;
    rx_analysis_say(
        gathering,
        "A blend adds up its members' %s, each times its weight. The weights are learned inside "
        "the training rows, and those shown are the saved model's. Members that predict alike can "
        "trade weight freely, so a small weight does not mean a poor model.",
        kind == RX_REGRESSION    ? "predictions"
        : kind == RX_TWO_CLASSES ? "log-odds"
                                 : "log-probabilities");
}

const rx_analysis rx_blend_weights_analysis = {.name = "blend_weights",
                                               .title = "Blends",
                                               .wanted = wanted,
                                               .applies = applies,
                                               .in_fold = take_weights,
                                               .in_final_fit = take_weights,
                                               .gather_model = gather_model,
                                               .gather = gather};
