/* Checks that span several keys, and what the models ask of the data loader. */
#include "config/complete.h"

#include "base/dictionary.h"
#include "config/defaults.h"
#include "config/document.h"
#include "config/related_models.h"
#include "model/saved.h"

#include <string.h>

/* ---- data and validation ---- */

static rx_status check_synthetic(const rx_key_context *context, const rx_yaml *data_node) {
    rx_data_options *data = &context->experiment->data;
    data->synthetic.place = rx_place_of(data_node, "synthetic");
    if (data->test_path.text)
        return RX_INVALID_AT(context->error, data->test_path.place,
                             "the method file does not apply beside `synthetic`; use holdout");
    if (data->positive.count && rx_shape_is_regression(data->synthetic.shape))
        return RX_INVALID_AT(context->error, rx_place_of(data_node, "positive"),
                             "`positive` does not apply to a regression's shape; remove it");
    return RX_OK;
}

static rx_status check_data(const rx_key_context *context) {
    const rx_data_options *data = &context->experiment->data;
    const rx_yaml *node = rx_yaml_find(context->experiment->document, "data");
    if (data->synthetic.shape != RX_SHAPE_NONE)
        return check_synthetic(context, node);
    if (data->weight_kind != RX_WEIGHT_KIND_UNSET && !data->weight.text)
        return RX_INVALID_AT(context->error, rx_place_of(node, "weight_kind"),
                             "`weight_kind` needs `weight`; name the column of weights there");
    if (!data->read.no_quote && data->read.separator == (data->read.quote ? data->read.quote : '"'))
        return RX_INVALID_AT(context->error, rx_place_of(node, "separator"),
                             "`separator` is the quote too; set `quote: none`");
    return RX_OK;
}

static rx_status complete_validation(const rx_key_context *context) {
    rx_experiment *experiment = context->experiment;
    rx_validation *validation = &experiment->validation;
    rx_data_options *data = &experiment->data;
    const rx_yaml *node = rx_yaml_find(experiment->document, "validation");
    validation->place = rx_place_of(experiment->document, "validation");
    if (validation->method == RX_VALIDATE_KFOLD && validation->folds < 2)
        return RX_INVALID_AT(context->error, rx_place_of(node, "folds"),
                             "`folds` cannot be 1; give at least 2, or use the method holdout");
    if (data->time_format.text && !data->time.count)
        return RX_INVALID_AT(context->error, data->time_format.place,
                             "`time_format` has no column to read; name one with `column`");
    if (validation->method == RX_VALIDATE_COLUMN) {
        if (data->time.count != 1)
            return RX_INVALID_AT(context->error, rx_place_of(node, "column"),
                                 "the method column needs exactly one `column`; name the one that "
                                 "gives each row's fold");
        data->fold = data->time.items[0];
        data->time = (rx_names){0};
    }
    return RX_OK;
}

/* ---- models ---- */

static rx_status check_model(const rx_model_spec *model, rx_error *error) {
    const rx_yaml *node = model->node;
    if (rx_model_can(model->type, RX_TAKES_COLUMNS) && !model->column.text == !model->columns.count)
        return RX_INVALID_AT(error, model->place,
                             "the type %s needs either `column` or `columns`; name the column of "
                             "scores, or map each class to its column",
                             model->type->name);
    const char *key = NULL, *conflict = NULL;
    if (model->type->conflict)
        conflict = model->type->conflict(model->type, &model->options, model->grids, &key);
    if (conflict)
        return RX_INVALID_AT(error, rx_place_of(node, key), "%s", conflict);
    if (model->tune_metric && !rx_hyperparameter_count(model->type))
        return RX_INVALID_AT(error, rx_place_of(node, "tune"),
                             "the type %s has no penalty to tune; remove `metric` from `tune`",
                             model->type->name);
    return RX_OK;
}

static rx_status check_models(const rx_key_context *context) {
    const rx_experiment *experiment = context->experiment;
    rx_arena *scratch = rx_arena_new(context->arena);
    rx_dictionary *names = rx_dictionary_new(scratch);
    for (size_t i = 0; i < rx_baseline_index(experiment); i++) {
        const rx_model_spec *model = &experiment->models[i];
        rx_place place = rx_place_of(model->node, "name");
        if (strcmp(model->name, rx_baseline_type.name) == 0)
            return RX_INVALID_AT(context->error, place,
                                 "a model named baseline is always added; choose another name");
        if (rx_dictionary_add(names, model->name, strlen(model->name)) != i)
            return RX_INVALID_AT(context->error, model->place,
                                 "two models are named \"%.200s\"; give each its own `name`",
                                 model->name);
        RX_TRY(check_model(model, context->error));
    }
    rx_arena_free(scratch);
    return RX_OK;
}

/* Saved models are read before the data, because they say which columns and what outcome it must
 * have. */
static rx_status follow_references(const rx_key_context *context) {
    rx_experiment *experiment = context->experiment;
    rx_model_spec *models =
        rx_copy(context->arena, experiment->models, experiment->model_count, sizeof *models);
    experiment->models = models;
    for (size_t i = 0; i < rx_baseline_index(experiment); i++) {
        rx_predictor *saved;
        if (!models[i].path.text)
            continue;
        RX_TRY(rx_predictor_load(context->arena, models[i].path.text, &saved, context->error));
        models[i].options.saved = saved;
    }
    return rx_find_members(context->arena, models, rx_baseline_index(experiment), context->error);
}

/* ---- What the models ask of the data ---- */

static void append_names(rx_arena *arena, rx_names *to, rx_names from) {
    for (size_t i = 0; i < from.count; i++)
        *RX_PUSH(arena, to->items, to->count) = from.items[i];
}

static void add_saved_needs(rx_arena *arena, const rx_model_spec *model, rx_data_options *data) {
    rx_wanted_columns wanted = rx_predictor_columns(arena, model->options.saved);
    for (size_t i = 0; i < wanted.count; i++)
        *RX_PUSH(arena, data->model_features.items, data->model_features.count) =
            (rx_name){wanted.items[i].name, model->path.place};
    data->regression &= model->options.saved->outcome.kind == RX_REGRESSION;
}

static rx_status collect_needs(const rx_key_context *context) {
    rx_arena *arena = context->arena;
    rx_data_options *data = &context->experiment->data;
    data->seed = context->experiment->seed;
    rx_task_kind task = context->experiment->task;
    data->regression = data->positive.count == 0 && task != RX_TASK_CLASSIFICATION;
    data->features_unused = true;
    data->splits_ungrouped_rows =
        context->experiment->validation.method != RX_VALIDATE_NONE && !data->group.text;
    for (size_t i = 0; i < rx_baseline_index(context->experiment); i++) {
        const rx_model_spec *model = &context->experiment->models[i];
        bool regresses = rx_model_can(model->type, RX_FOR_REGRESSION);
        if (task == RX_TASK_REGRESSION && !regresses)
            return RX_INVALID_AT(context->error, rx_place_of(model->node, "type"),
                                 "the type %s only classifies; remove it, or `task: regression`",
                                 model->type->name);
        if (task == RX_TASK_UNSET &&
            (!regresses || rx_model_can(model->type, RX_CLASSIFIES_BY_DEFAULT)))
            data->regression = false;
        if (rx_model_can(model->type, RX_TAKES_FEATURES) && !model->features.columns.count)
            data->features_unused = false;
        if (model->options.saved)
            add_saved_needs(arena, model, data);
        rx_names in_terms = {0};
        RX_TRY(rx_term_columns(arena, model->features.terms, &in_terms, context->error));
        append_names(arena, &data->model_features, model->features.columns);
        append_names(arena, &data->model_features, in_terms);
        if (model->column.text)
            *RX_PUSH(arena, data->score_columns.items, data->score_columns.count) = model->column;
        for (size_t c = 0; c < model->columns.count; c++)
            append_names(arena, &data->score_columns, model->columns.items[c].values);
    }
    if (data->synthetic.shape != RX_SHAPE_NONE)
        data->regression = rx_shape_is_regression(data->synthetic.shape);
    return RX_OK;
}

/* Without `report.costs`, the costs are those on which the models' thresholds agree. */
static void take_costs_from_thresholds(rx_experiment *experiment) {
    rx_costs agreed = {0};
    for (size_t i = 0; i < rx_baseline_index(experiment); i++) {
        const rx_threshold_rule *rule = &experiment->models[i].threshold;
        if (rule->kind != RX_THRESHOLD_COST)
            continue;
        if (agreed.stated &&
            (rule->cost_fp != agreed.fp.amount || rule->cost_fn != agreed.fn.amount))
            return;
        agreed = (rx_costs){true, .fp.amount = rule->cost_fp, .fn.amount = rule->cost_fn};
    }
    experiment->data.costs = agreed;
}

rx_status rx_experiment_complete(const rx_key_context *context) {
    RX_TRY(check_data(context));
    RX_TRY(check_models(context));
    RX_TRY(rx_find_comparator(context->arena, context->experiment, context->error));
    RX_TRY(complete_validation(context));
    RX_TRY(follow_references(context));
    if (!context->experiment->data.costs.stated)
        take_costs_from_thresholds(context->experiment);
    return collect_needs(context);
}
