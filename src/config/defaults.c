/* The defaults of keys that cannot be written in the key table as constants. */
#include "config/defaults.h"

#include "base/files.h"

#include <string.h>

const char *rx_default_name(const rx_key_context *context) {
    char *stem = rx_path_name(context->arena, context->experiment->path);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

const char *rx_default_title(const rx_key_context *context) {
    return context->experiment->name;
}

const char *rx_default_method(const rx_key_context *context) {
    const rx_experiment *experiment = context->experiment;
    const rx_yaml *validation = rx_yaml_find(experiment->document, "validation");
    bool needs_folds = rx_yaml_find(validation, "folds") || rx_yaml_find(validation, "repeats");
    for (size_t i = 0; i < rx_baseline_index(experiment); i++) {
        const rx_model_spec *model = &experiment->models[i];
        needs_folds |=
            !rx_model_can(model->type, RX_PRETRAINED) || rx_spec_needs_inner_scores(model);
    }
    return needs_folds ? "kfold" : "none";
}

const char *rx_default_synthetic_features(const rx_key_context *context) {
    return rx_shape_is_regression(context->experiment->data.synthetic.shape) ? "1" : "2";
}

const char *rx_default_noise(const rx_key_context *context) {
    return rx_shape_is_regression(context->experiment->data.synthetic.shape) ? "0.5" : "0.2";
}

const char *rx_default_positive(const rx_key_context *context) {
    return context->experiment->found_positive;
}

const char *rx_default_header(const rx_key_context *context) {
    return context->experiment->found_csv ? "true" : NULL;
}

const char *rx_default_quote(const rx_key_context *context) {
    return context->experiment->found_csv ? "\"" : NULL;
}

const char *rx_default_encoding(const rx_key_context *context) {
    return context->experiment->found_csv ? "utf-8" : NULL;
}

const char *rx_default_grid(const rx_model_spec *model, const char *hyperparameter) {
    size_t index = rx_hyperparameter_index(model->type, hyperparameter);
    return model->grids[index].automatic ? "auto" : model->type->hyperparameters[index]->fallback;
}

const char *rx_default_tune_metric(const rx_key_context *context) {
    const rx_model_spec *model = context->model;
    return model->tune_metric && rx_spec_is_tuned(model) ? model->tune_metric->name : NULL;
}

const char *rx_default_rank_by(const rx_key_context *context) {
    const rx_metric *metric = context->experiment->report.rank_by;
    return metric ? metric->name : NULL;
}
