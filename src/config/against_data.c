/* Resolves an experiment against its data: checks the models against the outcome and the columns,
 * and fills in the defaults that depend on them. */
#include "config/document.h"
#include "config/related_models.h"
#include "data/checks/profile.h"
#include "model/types/saved.h"

typedef struct {
    rx_arena *arena;
    rx_experiment *experiment;
    const rx_dataset *dataset;
    const rx_outcome *outcome;
    rx_error *error;
} resolver;

static const char *task_in_words(const resolver *s) {
    if (s->outcome->kind == RX_REGRESSION)
        return rx_format(s->arena, "\"%s\" is the target of a regression", s->outcome->name);
    return rx_format(s->arena, "\"%s\" has %zu classes", s->outcome->name, s->outcome->classes);
}

static rx_status refuse_without_two_classes(const resolver *s, rx_place place, const char *key) {
    return RX_INVALID_AT(
        s->error, place,
        "`%s` needs two classes, but %s; remove it, or name one class in `data.positive`", key,
        task_in_words(s));
}

static rx_status resolve_format(const resolver *s) {
    rx_experiment *experiment = s->experiment;
    experiment->found_csv = experiment->data.path.text && s->dataset->read.format == RX_FORMAT_CSV;
    const rx_yaml *data = rx_yaml_find(experiment->document, "data");
    for (size_t i = 0; i < data->count && !experiment->found_csv; i++)
        if (rx_key_find(&rx_data_section, data->keys[i]->text)->only == RX_FROM_CSV)
            return RX_INVALID_AT(s->error, data->keys[i]->place,
                                 "`%s` does not apply to a file of this format; remove it, or set "
                                 "`format: csv`",
                                 data->keys[i]->text);
    return RX_OK;
}

/* ---- The model and the task ---- */

static rx_status check_task(const resolver *s, const rx_model_spec *model) {
    rx_ability needed = rx_ability_for(s->outcome);
    if (rx_model_can(model->type, needed))
        return RX_OK;
    rx_text types = rx_text_new(s->arena);
    for (size_t i = 0; rx_model_type_at(i); i++)
        if (rx_model_can(rx_model_type_at(i), needed))
            rx_text_item(&types, ", ", "%s", rx_model_type_at(i)->name);
    const char *other_way = "";
    if (!rx_model_can(model->type, RX_FOR_TWO_CLASSES))
        other_way = "keep classifiers and `positive` out of a regression, or ";
    else if (s->outcome->kind == RX_MANY_CLASSES)
        other_way = "name one class in `data.positive` to set it against the rest, or ";
    return RX_INVALID_AT(s->error, rx_place_of(model->node, "type"),
                         "the type %s does not apply, as %s; %suse one of: %s", model->type->name,
                         task_in_words(s), other_way, types.chars);
}

static rx_status check_class_keys(const resolver *s, const rx_model_spec *model) {
    for (const rx_key *key = rx_keys_of(&rx_model_section);
         s->outcome->kind == RX_REGRESSION && key->name; key++) {
        const rx_yaml *node = rx_yaml_find(model->node, key->name);
        if (node && (key->only & RX_CLASS_TRAITS) && !rx_key_is_off(key, node))
            return RX_INVALID_AT(s->error, node->place,
                                 "`%s` does not apply to a regression; remove it, or name a class "
                                 "in `data.positive`",
                                 key->name);
    }
    if (s->outcome->kind == RX_MANY_CLASSES && model->threshold.kind != RX_THRESHOLD_DEFAULT)
        return refuse_without_two_classes(s, rx_place_of(model->node, "threshold"), "threshold");
    return RX_OK;
}

static rx_status check_stated_task(const resolver *s) {
    const rx_experiment *experiment = s->experiment;
    if (experiment->task == RX_TASK_UNSET ||
        (experiment->task == RX_TASK_REGRESSION) == (s->outcome->kind == RX_REGRESSION))
        return RX_OK;
    return RX_INVALID_AT(s->error, rx_place_of(experiment->document, "task"),
                         "`task` does not fit the data, as %s; a regression needs a target of "
                         "numbers and no `data.positive`",
                         task_in_words(s));
}

static rx_status check_costs(const resolver *s) {
    const rx_yaml *given = rx_yaml_find(rx_yaml_find(s->experiment->document, "report"), "costs");
    if (given && !s->outcome->has_costs)
        return refuse_without_two_classes(s, given->place, "costs");
    return RX_OK;
}

static rx_status check_units(const resolver *s) {
    rx_number_map units = s->experiment->report.units;
    for (size_t i = 0; i < units.count; i++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(s->dataset, units.items[i].key, &column, s->error));
        if (column->kind != RX_COLUMN_NUMBER)
            return RX_INVALID_AT(s->error, units.items[i].key.place,
                                 "`units` names \"%s\", which is no numeric feature; remove it, or "
                                 "name one that is",
                                 column->name);
    }
    return RX_OK;
}

static rx_status refuse_without_costs(const resolver *s, rx_place place, const char *what) {
    return RX_INVALID_AT(
        s->error, place,
        "%s needs costs; state them under `report`, as in `costs: {fp: 1, fn: 20}`", what);
}

static rx_status check_threshold(const resolver *s, const rx_model_spec *model) {
    rx_threshold_rule rule = model->threshold;
    if (rule.kind == RX_THRESHOLD_ROW_COSTS && !s->outcome->has_costs)
        return refuse_without_costs(s, rx_place_of(model->node, "threshold"), "`threshold: cost`");
    if (rule.kind == RX_THRESHOLD_FIXED && rx_spec_ends_in_probabilities(model) &&
        (rule.value < 0 || rule.value > 1))
        return RX_INVALID_AT(s->error, rx_place_of(model->node, "threshold"),
                             "`threshold` cannot be %g, as this model gives probabilities; give a "
                             "number from 0 to 1%s",
                             rule.value,
                             rx_spec_assumes_probabilities(model) ? ", or set `kind: score`" : "");
    return RX_OK;
}

static rx_status resolve_class_weights(const resolver *s, rx_model_spec *model) {
    if (model->class_weight.count == 0)
        return RX_OK;
    double *weights = RX_NEW(s->arena, double, s->outcome->classes);
    for (size_t i = 0, index; i < model->class_weight.count; i++) {
        const rx_number_entry *entry = &model->class_weight.items[i];
        RX_TRY(rx_outcome_class(s->outcome, entry->key, &index, s->error));
        if (weights[index] > 0)
            return RX_INVALID_AT(s->error, entry->key.place,
                                 "`class_weight` names the class \"%s\" twice; keep one",
                                 s->outcome->labels[index]);
        weights[index] = entry->value;
    }
    for (size_t c = 0; c < s->outcome->classes; c++)
        weights[c] = weights[c] > 0 ? weights[c] : 1;
    model->class_weights = weights;
    return RX_OK;
}

/* ---- Given scores ---- */

static rx_status use_score_column(const resolver *s, rx_model_spec *model, rx_name name,
                                  const char **spelling) {
    const rx_column *column;
    RX_TRY(rx_dataset_column(s->dataset, name, &column, s->error));
    if (column->kind != RX_COLUMN_NUMBER)
        return RX_INVALID_AT(s->error, name.place,
                             "the column \"%s\" holds no scores; name a column of numbers",
                             column->name);
    size_t rows = s->dataset->rows;
    rx_extremes range = rx_number_range(column, (rx_rows){.count = rows});
    size_t row = range.least < 0 || range.most > 1 ? 0 : rows;
    while (row < rows && !(rx_number_at(column, row) < 0 || rx_number_at(column, row) > 1))
        row++;
    if (row < rows && model->score_kind == RX_KIND_PROBABILITY)
        return RX_INVALID_AT(s->error, rx_place_of(model->node, "kind"),
                             "the column \"%s\" holds %.10g in row %zu, which is no probability; "
                             "give numbers from 0 to 1, or set `kind: score`",
                             column->name, rx_number_at(column, row),
                             rx_row_number(s->dataset, row));
    model->options.given_probabilities &= row == rows;
    *spelling = column->name;
    return RX_OK;
}

/* The column that the model names for each class, where it names one. */
static rx_status columns_by_class(const resolver *s, const rx_model_spec *model, rx_name *names) {
    if (model->column.text) {
        if (s->outcome->kind == RX_MANY_CLASSES)
            return RX_INVALID_AT(s->error, model->column.place,
                                 "one `column` serves two classes, but %s; map each class to its "
                                 "column with `columns`, or name one class in `data.positive`",
                                 task_in_words(s));
        names[s->outcome->positive] = model->column;
    }
    size_t merged = s->experiment->data.positive.count;
    for (size_t i = 0, index; i < model->columns.count; i++) {
        const rx_name_entry *entry = &model->columns.items[i];
        if (merged > 1)
            return RX_INVALID_AT(s->error, entry->key.place,
                                 "`columns` has no column for the labels that `positive` merges; "
                                 "name the one that scores them in `column`");
        rx_status status = rx_outcome_class(s->outcome, entry->key, &index, s->error);
        /* One class against the rest leaves the other labels no class of their own. */
        if (merged && (status != RX_OK || index != s->outcome->positive))
            continue;
        RX_TRY(status);
        if (names[index].text)
            return RX_INVALID_AT(s->error, entry->key.place,
                                 "`columns` names the class \"%s\" twice; keep one",
                                 s->outcome->labels[index]);
        names[index] = entry->values.items[0];
    }
    return RX_OK;
}

static rx_status resolve_score_columns(const resolver *s, rx_model_spec *model) {
    size_t classes = s->outcome->classes, count = rx_score_columns(s->outcome);
    rx_name *names = RX_NEW(s->arena, rx_name, classes);
    RX_TRY(columns_by_class(s, model, names));
    const char **columns = RX_NEW(s->arena, const char *, count);
    model->options.score_columns = columns;
    /* Only with two classes does one class's probability give that of the other. */
    bool low_of_many = count > 1 && model->options.direction == RX_LOWER_IS_POSITIVE;
    if (low_of_many && model->score_kind == RX_KIND_PROBABILITY)
        return RX_INVALID_AT(s->error, rx_place_of(model->node, "direction"),
                             "`direction: lower` with probabilities needs two classes, but %s; "
                             "remove it, or set `kind: score`",
                             task_in_words(s));
    model->options.given_probabilities = model->score_kind != RX_KIND_SCORE && !low_of_many;
    for (size_t i = 0; i < count; i++) {
        size_t index = s->outcome->kind == RX_TWO_CLASSES ? s->outcome->positive : i;
        if (!names[index].text)
            return RX_INVALID_AT(s->error, rx_place_of(model->node, "columns"),
                                 "`columns` lacks the class \"%s\"; add its column",
                                 s->outcome->labels[index]);
        RX_TRY(use_score_column(s, model, names[index], &columns[i]));
    }
    return RX_OK;
}

/* ---- Saved models ---- */

static rx_status resolve_saved(const resolver *s, rx_model_spec *model) {
    if (rx_saved_model_resolve(s->arena, s->dataset, model->calibrate != RX_CALIBRATE_NONE,
                               &model->options, s->error) == RX_OK)
        return RX_OK;
    return RX_INVALID_AT(s->error, model->path.place,
                         "the saved model '%s' does not fit the data: %s", model->name,
                         s->error->message);
}

/* ---- Features and hyperparameters ---- */

/* Fills the grids that are `auto`. With text, a penalty that is not given counts as `auto` too,
 * unless the model has Firth's penalty. */
static void fill_auto_grids(rx_arena *arena, rx_model_spec *model, bool has_text) {
    for (size_t i = 0; i < rx_hyperparameter_count(model->type); i++) {
        const rx_hyperparameter *parameter = model->type->hyperparameters[i];
        bool by_default = has_text && parameter->auto_with_text && !model->options.solver.firth &&
                          !rx_yaml_find(model->node, parameter->name);
        if (parameter->auto_grid && (by_default || model->grids[i].automatic))
            model->grids[i] = parameter->auto_grid(arena, has_text);
        else if (parameter->auto_values.count && model->grids[i].automatic)
            model->grids[i] = parameter->auto_values;
    }
}

static rx_status resolve_features(const resolver *s, rx_model_spec *model) {
    rx_feature_plan *plan;
    model->features.order = s->experiment->data.features;
    model->features.indicators = s->dataset->read.missing == RX_MISSING_INDICATOR &&
                                 rx_model_can(model->type, RX_TAKES_DESIGN) &&
                                 !rx_model_can(model->type, RX_FITS_CURVE);
    RX_TRY(rx_feature_plan_make(s->arena, s->dataset, &model->features, &plan, s->error));
    model->plan = plan;
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(plan, &count);
    if (rx_model_can(model->type, RX_FITS_CURVE) &&
        (count != 1 || columns[0]->kind != RX_COLUMN_NUMBER))
        return RX_INVALID_AT(s->error, rx_place_of(model->node, "features"),
                             "the type %s takes exactly one numeric feature; name it in `features`",
                             model->type->name);
    bool has_text = false;
    for (size_t i = 0; i < count; i++)
        has_text |= columns[i]->kind == RX_COLUMN_TEXT;
    fill_auto_grids(s->arena, model, has_text);
    rx_problem problem = {model->type,     model->name, model->place,
                          &model->options, s->dataset,  .plan = plan};
    return model->type->check ? model->type->check(s->arena, &problem, s->error) : RX_OK;
}

/* ---- Metrics ---- */

static rx_status check_metric(const resolver *s, const rx_metric *metric, bool probabilities,
                              rx_place place, const char *remedy) {
    if (metric->needs_costs && s->outcome->kind == RX_TWO_CLASSES && !s->outcome->has_costs)
        return refuse_without_costs(s, place, "the metric cost");
    if (!rx_metric_applies(metric, s->outcome))
        return RX_INVALID_AT(s->error, place, "the metric %s does not apply, as %s; use %s",
                             metric->name, task_in_words(s), remedy);
    if (metric->needs_probabilities && !probabilities)
        return RX_INVALID_AT(s->error, place,
                             "the metric %s needs probabilities, and there are only scores; use %s",
                             metric->name, remedy);
    return RX_OK;
}

static rx_status resolve_tune_metric(const resolver *s, rx_model_spec *model) {
    bool probabilities = rx_spec_gives_probabilities(model);
    const char *usual = s->outcome->kind == RX_REGRESSION ? "rmse"
                        : probabilities                   ? "log_loss"
                                                          : "roc_auc";
    const rx_yaml *given = rx_yaml_find(rx_yaml_find(model->node, "tune"), "metric");
    if (given)
        return check_metric(s, model->tune_metric, probabilities, given->place, usual);
    model->tune_metric = rx_metric_find(usual);
    return RX_OK;
}

static bool positive_is_majority(rx_arena *arena, const rx_dataset *dataset) {
    rx_truth own = rx_dataset_truth(arena, dataset, (rx_rows){.count = dataset->own_rows});
    const double *totals = rx_class_totals(arena, &own, 2);
    return totals[dataset->outcome.positive] > totals[1 - dataset->outcome.positive];
}

static rx_status resolve_rank_by(const resolver *s) {
    rx_experiment *experiment = s->experiment;
    const char *usual = s->outcome->kind == RX_REGRESSION ? "rmse" : "f1";
    if (s->outcome->kind == RX_TWO_CLASSES && positive_is_majority(s->arena, s->dataset))
        usual = "balanced_accuracy";
    if (s->outcome->has_costs)
        usual = "cost";
    const rx_yaml *given = rx_yaml_find(rx_yaml_find(experiment->document, "report"), "rank_by");
    if (!given) {
        experiment->report.rank_by = rx_metric_find(usual);
        return RX_OK;
    }
    bool probabilities = false;
    for (size_t i = 0; i < rx_baseline_index(experiment); i++)
        probabilities |= rx_spec_ends_in_probabilities(&experiment->models[i]);
    return check_metric(s, experiment->report.rank_by, probabilities, given->place, usual);
}

static rx_status resolve_model(const resolver *s, rx_model_spec *model) {
    RX_TRY(check_task(s, model));
    RX_TRY(check_class_keys(s, model));
    if (rx_model_can(model->type, RX_TAKES_COLUMNS))
        RX_TRY(resolve_score_columns(s, model));
    if (rx_model_can(model->type, RX_TAKES_FILE))
        RX_TRY(resolve_saved(s, model));
    if (rx_model_can(model->type, RX_TAKES_FEATURES))
        RX_TRY(resolve_features(s, model));
    RX_TRY(resolve_class_weights(s, model));
    RX_TRY(check_threshold(s, model));
    return resolve_tune_metric(s, model);
}

rx_status rx_experiment_resolve(rx_arena *arena, rx_experiment *experiment,
                                const rx_dataset *dataset, rx_error *error) {
    resolver s = {arena, experiment, dataset, &dataset->outcome, error};
    RX_TRY(resolve_format(&s));
    RX_TRY(check_stated_task(&s));
    RX_TRY(check_costs(&s));
    RX_TRY(check_units(&s));
    rx_model_spec *models =
        rx_copy(arena, experiment->models, experiment->model_count, sizeof *models);
    experiment->models = models;
    for (size_t i = 0; i < rx_baseline_index(experiment); i++)
        RX_TRY(resolve_model(&s, &models[i]));
    RX_TRY(resolve_tune_metric(&s, &models[rx_baseline_index(experiment)]));
    RX_TRY(rx_relate_models(arena, models, experiment->model_count, s.outcome, error));
    if (s.outcome->kind == RX_TWO_CLASSES)
        experiment->found_positive = s.outcome->labels[s.outcome->positive];
    return resolve_rank_by(&s);
}
