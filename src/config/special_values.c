/* Readers for the kinds of value that serve only a few keys, such as a grid or a threshold. */
#include "config/values.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* ---- data ---- */

static rx_status refuse(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                        const char *choices) {
    return RX_INVALID_AT(context->error, node->place, "`%s` cannot be \"%.80s\"; write %s",
                         key->name, node->text, choices);
}

static bool is_one_of(const char *text, const char *characters) {
    return text[0] && !text[1] && strchr(characters, text[0]);
}

static rx_status read_separator(const rx_key_context *context, const rx_key *key,
                                const rx_yaml *node, void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    const char *text = node->text;
    if (strcasecmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        text = "\t";
    else if (strcasecmp(text, "space") == 0)
        text = " ";
    if (strlen(text) != 1 || is_one_of(text, "\r\n"))
        return refuse(context, key, node, "tab, space, or one ASCII character in quotes");
    *(char *)field = text[0];
    return RX_OK;
}

static rx_status read_decimal(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                              void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    *(char *)field = node->text[0];
    return is_one_of(node->text, ".,") ? RX_OK : refuse(context, key, node, "\".\" or \",\"");
}

static rx_status read_quote(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                            void *field) {
    rx_read_options *options = field;
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    options->no_quote = strcasecmp(node->text, "none") == 0;
    options->quote = strcmp(node->text, "'") == 0 ? '\'' : '\0';
    if (!options->no_quote && !is_one_of(node->text, "\"'"))
        return refuse(context, key, node, "'\"', \"'\" or none");
    return RX_OK;
}

/* ---- models ---- */

static rx_status read_models(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             void *field) {
    (void)field;
    size_t count = rx_item_count(node);
    if (count == 0)
        return RX_INVALID_AT(context->error, node->place,
                             "`models` is empty; add one, such as {type: logistic}");
    rx_model_spec *models = RX_NEW(context->arena, rx_model_spec, count + 1);
    rx_key_context within = *context;
    for (size_t i = 0; i < count; i++) {
        const rx_yaml *item = rx_item(node, i);
        RX_TRY(rx_expect(context, key->name, item, RX_YAML_MAP));
        models[i].place = item->place;
        models[i].node = item;
        within.model = &models[i];
        RX_TRY(rx_section_read(&within, key->section, item));
    }
    models[count].place = node->place;
    models[count].name = rx_baseline_type.name;
    models[count].type = &rx_baseline_type;
    models[count].tune_folds = models[0].tune_folds;
    context->experiment->models = models;
    context->experiment->model_count = count + 1;
    return RX_OK;
}

static rx_status read_model_kind(const rx_key_context *context, const rx_key *key,
                                 const rx_yaml *node, void *field) {
    size_t index;
    RX_TRY(rx_read_word(context, key, node, &index));
    *(const rx_model_type **)field = rx_model_type_at(index);
    return RX_OK;
}

static rx_status read_minimizer(const rx_key_context *context, const rx_key *key,
                                const rx_yaml *node, void *field) {
    size_t index;
    RX_TRY(rx_read_word(context, key, node, &index));
    *(const rx_minimizer **)field = index ? rx_minimizer_at(index - 1) : NULL;
    return RX_OK;
}

static rx_status read_metric(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             void *field) {
    size_t index;
    RX_TRY(rx_read_word(context, key, node, &index));
    *(const rx_metric **)field = rx_metric_find(rx_key_word(key, index));
    return RX_OK;
}

static int largest_first(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

static rx_status read_grid(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    (void)field;
    size_t index = rx_hyperparameter_index(context->model->type, key->name);
    const rx_hyperparameter *parameter = context->model->type->hyperparameters[index];
    rx_grid *grid = &context->model->grids[index];
    size_t count = rx_item_count(node);
    if (count == 0)
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` is an empty list; give numbers, or auto", key->name);
    const rx_yaml *first = rx_item(node, 0);
    if (count == 1 && first->text && strcasecmp(first->text, "auto") == 0) {
        *grid = (rx_grid){rx_copy(context->arena, &(double){NAN}, 1, sizeof(double)), 1, true};
        return RX_OK;
    }
    rx_key range = {.name = key->name,
                    .open = parameter->open,
                    .least = parameter->least,
                    .most = parameter->most};
    double *values = RX_NEW(context->arena, double, count);
    for (size_t i = 0, whole; i < count; i++) {
        RX_TRY(rx_read_number(context, &range, rx_item(node, i), &values[i]));
        if (parameter->whole)
            RX_TRY(rx_count_type.read(context, &range, rx_item(node, i), &whole));
    }
    qsort(values, count, sizeof *values, largest_first);
    double *distinct = RX_NEW(context->arena, double, count);
    *grid = (rx_grid){.values = distinct};
    for (size_t i = 0; i < count; i++) {
        double value = values[parameter->larger_is_simpler ? i : count - 1 - i];
        if (i == 0 || value != grid->values[grid->count - 1])
            distinct[grid->count++] = value == 0 ? 0 : value; /* -0 would print its sign */
    }
    return RX_OK;
}

static rx_status read_class_weight(const rx_key_context *context, const rx_key *key,
                                   const rx_yaml *node, void *field) {
    if (node->kind == RX_YAML_MAP)
        return rx_read_number_map(context, key, node, field);
    if (node->kind == RX_YAML_LIST || strcasecmp(node->text, "balanced") != 0)
        return RX_INVALID_AT(context->error, node->place,
                             "`class_weight` cannot be that; write balanced, none, or a map such "
                             "as {yes: 5, no: 1}");
    context->model->balanced = true;
    return RX_OK;
}

static rx_status read_threshold_goal(const rx_key_context *context, const rx_key *key,
                                     const rx_yaml *node, rx_threshold_rule *rule) {
    RX_TRY(rx_section_read(context, key->section, node));
    if (node->count == 1 && (rx_yaml_find(node, "recall") || rx_yaml_find(node, "sensitivity")))
        rule->kind = RX_THRESHOLD_RECALL;
    else if (node->count == 1 && (rx_yaml_find(node, "precision") || rx_yaml_find(node, "ppv")))
        rule->kind = RX_THRESHOLD_PRECISION;
    else if (node->count == 1 && rx_yaml_find(node, "specificity"))
        rule->kind = RX_THRESHOLD_SPECIFICITY;
    else if (node->count == 1 && rx_yaml_find(node, "top"))
        rule->kind = RX_THRESHOLD_TOP;
    else if (node->count == 2 && rule->cost_fp > 0 && rule->cost_fn > 0)
        rule->kind = RX_THRESHOLD_COST;
    else
        return RX_INVALID_AT(
            context->error, node->place,
            "`threshold` takes one goal; give `recall` (`sensitivity`), `precision` (`ppv`), "
            "`specificity` or `top`, or both "
            "`cost_fp` and `cost_fn`");
    return RX_OK;
}

static rx_status read_threshold(const rx_key_context *context, const rx_key *key,
                                const rx_yaml *node, void *field) {
    rx_threshold_rule *rule = field;
    if (node->kind == RX_YAML_MAP)
        return read_threshold_goal(context, key, node, rule);
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    if (strspn(node->text, "+-.0123456789") > 0) {
        rule->kind = RX_THRESHOLD_FIXED;
        return rx_read_number(context, key, node, &rule->value);
    }
    size_t index = rx_key_word_index(key, node->text);
    if (index == RX_NONE)
        return refuse(context, key, node,
                      "a number, f1, youden, mcc, cost, {recall: 0.9}, {precision: 0.9}, "
                      "{specificity: 0.9}, {top: 0.1} or "
                      "{cost_fp: 1, cost_fn: 20}");
    rule->kind = (rx_threshold_kind)index;
    return RX_OK;
}

/* ---- report ---- */

static rx_status read_costs(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                            void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_MAP));
    ((rx_costs *)field)->stated = true;
    return rx_section_read(context, key->section, node);
}

static rx_status read_cost(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    rx_cost *cost = field;
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    if (rx_parse_number(node->text, strlen(node->text), '.', &cost->amount))
        return rx_read_number(context, key, node, &cost->amount);
    return rx_name_type.read(context, key, node, &cost->column);
}

#define NUMBER "'type': 'number', $"

const rx_key_type rx_separator_type = {
    read_separator, "'anyOf': [{'enum': ['tab', 'space']}, {'type': 'string', 'maxLength': 1}]",
    false};
const rx_key_type rx_decimal_type = {read_decimal, "'enum': ['.', ',']", false};
const rx_key_type rx_quote_type = {read_quote, "'enum': ['\\u0022', '\\u0027', 'none']", false};
const rx_key_type rx_models_type = {
    read_models,
    "'anyOf': [{'type': 'array', 'minItems': 1, 'items': {'anyOf': [{#}, {'type': 'string'}]}}, "
    "{'type': ['object', 'string']}]",
    false};
const rx_key_type rx_model_kind_type = {read_model_kind, "@", false};
const rx_key_type rx_minimizer_type = {read_minimizer, "@", false};
const rx_key_type rx_metric_type = {read_metric, "@", false};
const rx_key_type rx_grid_type = {
    read_grid,
    "'anyOf': [{" NUMBER "}, {'const': 'auto'}, {'type': 'array', 'items': {" NUMBER "}}]", false};
const rx_key_type rx_class_weight_type = {read_class_weight,
                                          "'anyOf': [{'enum': ['balanced', 'none']}, "
                                          "{'type': 'object', 'additionalProperties': {" NUMBER
                                          "}}]",
                                          true};
const rx_key_type rx_threshold_type = {read_threshold, "'anyOf': [{'type': 'number'}, {@}, {#}]",
                                       false};
const rx_key_type rx_costs_type = {read_costs, "#", false};
const rx_key_type rx_cost_type = {read_cost, "'type': ['number', 'string']", false};
const rx_key_type rx_sweep_type = {NULL, "'type': 'object'", true};
